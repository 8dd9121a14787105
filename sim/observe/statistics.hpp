#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "isa/unit.hpp"
#include "sim/cycle.hpp"
#include "sim/observe/dram_statistics.hpp"

namespace traxlab::sim {

/// What a thread did in a cycle. Each thread-cycle has exactly one.
enum class Activity : std::uint8_t {
  kIssued,
  kIcacheConflict,
  kIcacheMiss,
  kResourceConflict,
  kDataDependence,
  kBranch,
  kSync,
  kHalted,
};
inline constexpr std::size_t kActivityCount = 8;
inline constexpr std::array<std::string_view, kActivityCount> kActivityNames = {
    "issued",          "icache_conflict", "icache_miss", "resource_conflict",
    "data_dependence", "branch",          "sync",        "halted"};

/// Counts, indexed by an enumeration.
template <class Key, std::size_t kSize>
struct CountsBy : std::array<std::uint64_t, kSize> {
  using Array = std::array<std::uint64_t, kSize>;
  using Array::operator[];

  constexpr CountsBy() : Array{} {}
  std::uint64_t& operator[](Key key) { return (*this)[static_cast<std::size_t>(key)]; }
  std::uint64_t operator[](Key key) const { return (*this)[static_cast<std::size_t>(key)]; }

  CountsBy& operator+=(const CountsBy& other) {
    for (std::size_t i = 0; i < kSize; ++i) (*this)[i] += other[i];
    return *this;
  }

  std::uint64_t total() const {
    std::uint64_t sum = 0;
    for (const std::uint64_t count : *this) sum += count;
    return sum;
  }
};
using ThreadCycles = CountsBy<Activity, kActivityCount>;
using UnitCounts = CountsBy<isa::Unit, isa::kUnitCount>;

/// Summed over every cache of one level.
struct CacheStatistics {
  std::uint64_t loads = 0;  ///< hits + misses; an L2's include the icaches' fetches
  std::uint64_t stores = 0;
  std::uint64_t hits = 0;
  std::uint64_t misses = 0;
  std::uint64_t merged = 0;  ///< misses to a line already on its way, which fetch nothing
  /// L1: attempts that were refused. L2: cycles that requests queued for a bank.
  std::uint64_t bank_conflicts = 0;
  /// L1: attempts refused because the misses or stores in flight, or the link, were used up.
  /// L2: cycles that requests queued for the DRAM on account of the same.
  std::uint64_t limit_stalls = 0;

  bool operator==(const CacheStatistics&) const = default;
};

/// The traffic to one named part of memory. Code and constant tables are named "program".
struct RangeStatistics {
  std::uint64_t loads = 0;
  std::uint64_t stores = 0;
  std::uint64_t l1_misses = 0;
  std::uint64_t l2_loads = 0;
  std::uint64_t l2_misses = 0;
  std::uint64_t dram_reads = 0;

  bool operator==(const RangeStatistics&) const = default;
  RangeStatistics& operator+=(const RangeStatistics& other);
};

/// One of the regions that a program times with `profile(n)`. Counted when a thread leaves it.
struct RegionStatistics {
  std::uint64_t calls = 0;
  std::uint64_t thread_cycles = 0;

  bool operator==(const RegionStatistics&) const = default;
};
inline constexpr std::size_t kRegionCount = 16;

/// What a plug-in unit counts besides its instructions.
struct PlugInStatistics {
  // A pipeline's.
  std::uint64_t from_walkers = 0;   ///< operations
  std::uint64_t queued_cycles = 0;  ///< that those waited for it
  // A walker's.
  std::uint64_t steps = 0;
  std::uint64_t reads = 0;          ///< each is also a load of the L1
  std::uint64_t refused_reads = 0;  ///< for want of a bank, or of a place for a miss
  std::uint64_t extra_uses = 0;     ///< of the parts that not every step needs

  bool operator==(const PlugInStatistics&) const = default;
};

/// Everything counted over a span of cycles, for the whole chip.
struct Statistics {
  Cycle cycles = 0;
  ThreadCycles thread_cycles;  ///< sums to cycles x threads

  /// Instructions, by the unit they took. A kFused one also takes an fpmul and an fpadd slot.
  UnitCounts issued;
  /// These two sum to the resource conflicts.
  UnitCounts conflicts;
  std::uint64_t processor_conflicts = 0;  ///< another thread of the same processor went first
  /// These two sum to the data dependence.
  UnitCounts waited_for;  ///< by the unit of the instruction waited for
  std::uint64_t register_port_stalls = 0;
  std::array<PlugInStatistics, isa::kPlugInCount> plug_ins{};

  std::map<std::string, std::uint64_t> instruction_mix;  ///< by mnemonic; no zeros
  std::uint64_t register_reads = 0;
  std::uint64_t register_writes = 0;
  std::uint64_t local_loads = 0;
  std::uint64_t local_stores = 0;
  std::uint64_t icache_fills = 0;  ///< lines asked of the L2

  CacheStatistics l1;
  CacheStatistics l2;
  DramStatistics dram;
  std::map<std::string, RangeStatistics> ranges;

  std::map<std::string, std::uint64_t> counters;  ///< the program's own, from `trax_count`
  std::array<RegionStatistics, kRegionCount> regions{};

  bool operator==(const Statistics&) const = default;
  Statistics& operator+=(const Statistics& other);
  Statistics& operator-=(const Statistics& earlier);
};

}  // namespace traxlab::sim
