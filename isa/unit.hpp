#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace traxlab::isa {

/// What an instruction needs in order to issue, and so what its result is waited for from.
enum class Unit : std::uint8_t {
  kNone,  ///< moves, constants and the local store: one cycle, and never a conflict
  kFpAdd,
  kFpMin,
  kFpCmp,
  kIntAdd,
  kFpMul,
  kIntMul,
  kInvSqrt,  ///< one pipe of an fpinv
  kDivide,   ///< the other
  kConv,
  kBlt,
  kBitwise,
  kFused,   ///< an fpmul and an fpadd slot at once
  kMemory,  ///< the L1, and all behind it
  kGlobalRegister,
#define TRAX_UNIT(Class, ...) k##Class,
#include "isa/target/trax_units.def"
#undef TRAX_UNIT
};

/// One row of trax_units.def.
struct PlugInInfo {
  std::uint8_t operands;
  std::uint8_t results;
  std::uint32_t latency;
  std::uint32_t rays;
};

inline constexpr std::array kPlugIns = {
#define TRAX_UNIT(Class, name, operands, results, latency, rays, description) \
  PlugInInfo{operands, results, latency, rays},
#include "isa/target/trax_units.def"
#undef TRAX_UNIT
};

/// The plug-in units come after those that every machine has.
inline constexpr std::size_t kFixedUnitCount = 15;
inline constexpr std::size_t kPlugInCount = kPlugIns.size();
inline constexpr std::size_t kUnitCount = kFixedUnitCount + kPlugInCount;

inline constexpr std::array<std::string_view, kUnitCount> kUnitNames = {
    "none",   "fpadd", "fpmin", "fpcmp",   "intadd", "fpmul",  "intmul",           "invsqrt",
    "divide", "conv",  "blt",   "bitwise", "fma",    "memory", "global_registers",
#define TRAX_UNIT(Class, name, ...) #name,
#include "isa/target/trax_units.def"
#undef TRAX_UNIT
};

constexpr std::size_t index(Unit unit) { return static_cast<std::size_t>(unit); }

constexpr bool is_plug_in(Unit unit) { return index(unit) >= kFixedUnitCount; }
constexpr std::size_t plug_in_number(Unit unit) { return index(unit) - kFixedUnitCount; }
constexpr Unit plug_in_unit(std::size_t number) {
  return static_cast<Unit>(kFixedUnitCount + number);
}

/// A plug-in unit is a pipeline, whose results follow from its operands after a fixed time, or a
/// walker, which reads global memory while its thread waits.
constexpr bool is_walker(Unit unit) {
  return is_plug_in(unit) && kPlugIns[plug_in_number(unit)].rays != 0;
}
constexpr bool is_pipeline(Unit unit) { return is_plug_in(unit) && !is_walker(unit); }

}  // namespace traxlab::isa
