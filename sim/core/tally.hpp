#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sim/core/address_space.hpp"
#include "sim/core/code.hpp"
#include "sim/core/profiler.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::sim {

/// The running counts of some TMs, in the form that is cheapest to keep. Instructions are counted
/// a run at a time, when a thread runs ahead through them, and with them their gaps; what then
/// does not happen is taken back. The counts wrap around on the way, and sum to the truth.
///
/// A slot is an instruction's index, or its place in the Profiler if there is one.
struct Tally {
  using ByRange = std::array<std::uint64_t, GlobalMemory::kMaxRanges>;

  Tally(const Code& code, bool profile);

  void count_run(std::uint32_t first_slot, std::uint32_t length) {
    ++run_edges[first_slot];
    --run_edges[first_slot + length];
  }
  /// When profiling.
  std::uint32_t slot(const CallPosition& position, std::uint32_t index) {
    const std::uint32_t found = profiler->slot(position.context, index);
    if (found >= run_edges.size()) [[unlikely]]
      run_edges.resize(profiler->slots());
    return found;
  }
  /// Takes back an instruction that was counted in a run and has not issued.
  void retract(std::uint32_t slot, Token token, const Code& code);
  /// Takes back cycles of an instruction's gap in which nothing waited for it.
  void refund_gap(std::uint32_t slot, Token token, std::uint64_t cycles) {
    if (token::unit(token) != isa::Unit::kBlt) waited_for[token::unit(token)] -= cycles;
    if (profiler) (*profiler)[slot].gap_refund += cycles;
  }

  /// For each slot, how often it issued.
  std::vector<std::uint64_t> issue_counts() const;
  /// All but the cycles, and what happens beyond the TMs.
  Statistics statistics(const Code& code, const AddressSpace& space) const;

  ThreadCycles thread_cycles;
  ByRange loads{};
  ByRange stores{};
  ByRange misses{};
  CacheStatistics l1;  ///< less what those three give
  UnitCounts conflicts;
  UnitCounts waited_for;  ///< less the gaps
  std::uint64_t processor_conflicts = 0;
  std::uint64_t register_port_stalls = 0;
  std::uint64_t icache_fills = 0;
  std::array<PlugInStatistics, isa::kPlugInCount> plug_ins{};
  std::map<std::uint32_t, std::uint64_t> counters;  ///< by the address of the name
  std::array<RegionStatistics, kRegionCount> regions{};

  /// How many more runs begin at each slot than end before it.
  std::vector<std::uint64_t> run_edges;
  std::optional<Profiler> profiler;
};

}  // namespace traxlab::sim
