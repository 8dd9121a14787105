#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "isa/unit.hpp"
#include "sim/config/dram_config.hpp"
#include "sim/cycle.hpp"

namespace traxlab::sim {

/// The kinds of functional unit that a TM's threads share: ten that every TM has, and the plug-ins.
enum class UnitKind : std::uint8_t {
  kFpAdd,
  kFpMin,
  kFpCmp,
  kIntAdd,
  kFpMul,
  kIntMul,
  kFpInv,
  kConv,
  kBlt,
  kBitwise,
#define TRAX_UNIT(Class, ...) k##Class,
#include "isa/target/trax_units.def"
#undef TRAX_UNIT
};
inline constexpr std::size_t kFixedKindCount = 10;
inline constexpr std::size_t kUnitKindCount = kFixedKindCount + isa::kPlugInCount;
inline constexpr std::array<std::string_view, kUnitKindCount> kUnitKindNames = {
    "fpadd", "fpmin", "fpcmp", "intadd", "fpmul", "intmul", "fpinv", "conv", "blt", "bitwise",
#define TRAX_UNIT(Class, name, ...) #name,
#include "isa/target/trax_units.def"
#undef TRAX_UNIT
};

/// What the instruction of a plug-in kind needs; Unit::kNone for the other kinds.
constexpr isa::Unit plug_in_of_kind(std::size_t kind) {
  return kind < kFixedKindCount ? isa::Unit::kNone : isa::plug_in_unit(kind - kFixedKindCount);
}

struct UnitConfig {
  std::uint32_t count = 1;  ///< 0 if a plug-in unit is absent
  std::uint32_t latency = 1;
  std::uint32_t interval = 1;        ///< cycles from one operation to the next, on one unit
  std::uint32_t rays_in_flight = 0;  ///< in one walker

  bool operator==(const UnitConfig&) const = default;
};

enum class Replacement : std::uint8_t { kLru, kRandom };

/// Sizes, banks and lines are powers of two, and `ways` divides the number of lines.
struct CacheConfig {
  bool enabled = true;  ///< a cache that is off holds nothing and adds no latency
  std::uint64_t size_bytes = 0;
  std::uint32_t banks = 1;
  std::uint32_t ways = 1;
  std::uint32_t latency = 1;
  Replacement replacement = Replacement::kLru;
  std::uint32_t misses_in_flight = 1;
};

struct L1Config : CacheConfig {
  std::uint32_t stores_in_flight = 32;
  bool broadcast = false;  ///< loads of one word in one cycle share a bank access
};

struct L2Config : CacheConfig {
  std::uint32_t write_buffer_lines = 64;  ///< where stores gather; 0 or a power of two
  std::uint32_t bytes_per_cycle = 256;    ///< of its link to the DRAM
};

/// Lines are replaced in the order they came.
struct IcacheConfig {
  std::uint32_t count = 2;
  std::uint32_t banks = 16;  ///< a power of two, at most 256
  std::uint32_t pumps = 2;   ///< fetches that a bank serves in a cycle
  std::uint64_t size_bytes = 4096;
  std::uint32_t ways = 1;
};

struct RegisterFileConfig {
  std::uint32_t read_ports = 3;   ///< 1 to 3
  std::uint32_t write_ports = 0;  ///< 0 for as many as are ever needed
};

struct TmConfig {
  static constexpr std::uint32_t kMaxThreads = 128;
  /// The branch penalty is below this, and the branch unit's latency at most this.
  static constexpr std::uint32_t kMaxBranchCycles = 64;

  std::uint32_t threads = 32;
  std::uint32_t threads_per_processor = 1;  ///< divides `threads`
  std::uint64_t local_store_bytes = 32 * 1024;
  std::uint32_t branch_penalty = 1;
  RegisterFileConfig register_file;
  IcacheConfig icache;
  std::array<UnitConfig, kUnitKindCount> units = {{
      // clang-format off
      {8, 2}, {16, 1}, {16, 1}, {16, 1}, {8, 2}, {2, 1}, {1, 16}, {16, 1}, {16, 1}, {16, 1},
#define TRAX_UNIT(Class, name, operands, results, latency, rays, description) {0, latency, 1, rays},
#include "isa/target/trax_units.def"
#undef TRAX_UNIT
      // clang-format on
  }};
  L1Config l1 = {{.size_bytes = 32 * 1024, .banks = 8, .latency = 1, .misses_in_flight = 32}};

  UnitConfig& unit(UnitKind kind) { return units[static_cast<std::size_t>(kind)]; }
  const UnitConfig& unit(UnitKind kind) const { return units[static_cast<std::size_t>(kind)]; }
  UnitConfig& plug_in(isa::Unit pipe) { return units[kFixedKindCount + isa::plug_in_number(pipe)]; }
  const UnitConfig& plug_in(isa::Unit pipe) const {
    return units[kFixedKindCount + isa::plug_in_number(pipe)];
  }
  bool has(isa::Unit pipe) const { return !isa::is_plug_in(pipe) || plug_in(pipe).count != 0; }
};

struct GlobalRegistersConfig {
  std::uint32_t count = 8;
  std::uint32_t latency = 4;
  std::uint32_t operations_per_cycle = 8;  ///< chip-wide
};

/// What one instance of a part costs. A figure that is absent comes from sim/cost's model; one
/// that is given holds whatever the part's shape.
struct PriceOverride {
  std::optional<double> area_mm2;
  std::optional<double> energy_nj;  ///< of one operation or access
};

/// Changes no timing.
struct CostConfig {
  std::array<PriceOverride, kUnitKindCount> units;
  PriceOverride register_file;
  PriceOverride local_store;
  PriceOverride icache;
  PriceOverride l1;
  PriceOverride l2;
  std::optional<double> leakage_w_per_mm2;
};

/// A whole chip. The values here are the default machine.
struct Machine {
  /// No unit's or cache's latency, interval or penalty is above this.
  static constexpr std::uint32_t kMaxLatency = 1000;
  static constexpr std::uint32_t kMaxTms = 4096;

  double clock_hz = 1e9;
  std::uint32_t l2s = 1;
  std::uint32_t tms_per_l2 = 1;
  std::uint32_t link_latency = 2;
  std::uint32_t link_bytes_per_cycle = 64;  ///< each way, for each TM; a request is 8 bytes
  std::uint32_t line_bytes = 64;            ///< of every cache: a power of two, 16 to 256
  std::uint64_t memory_bytes = std::uint64_t{2} << 30;  ///< the most that an image may take
  TmConfig tm;
  L2Config l2 = {{.size_bytes = 512 * 1024, .banks = 16, .latency = 3, .misses_in_flight = 128}};
  GlobalRegistersConfig global_registers;
  DramConfig dram;
  CostConfig cost;

  std::uint32_t tms() const { return l2s * tms_per_l2; }
  std::uint32_t threads() const { return tms() * tm.threads; }
  Cycle l1_latency() const { return tm.l1.enabled ? tm.l1.latency : 0; }
  Cycle l2_latency() const { return l2.enabled ? l2.latency : 0; }

  /// The shortest round trip out of a TM. Stores reach other TMs at each multiple of it.
  Cycle epoch() const {
    return 2 * Cycle{link_latency} +
           std::min<Cycle>(l1_latency() + l2_latency(), global_registers.latency);
  }
};

}  // namespace traxlab::sim
