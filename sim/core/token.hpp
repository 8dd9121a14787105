#pragma once

#include <cstdint>

#include "isa/unit.hpp"

namespace traxlab::sim {

/// All that the issue loop needs to know of one instruction, in one lane of a vector:
///
///     31      25     24      23    20  19            0
///     |   gap   | attention |  unit  |     index      |
///
/// The gap is how many cycles the next instruction loses to this one: a branch's penalty, or the
/// rest of the latency if it reads this one's result. Attention asks for `Tm::after_issue`.
using Token = std::uint32_t;

namespace token {

inline constexpr unsigned kUnitShift = 20;
inline constexpr unsigned kUnitBits = 4;
inline constexpr unsigned kUnits = 1U << kUnitBits;
inline constexpr unsigned kGapShift = 25;
inline constexpr Token kIndexMask = (1U << kUnitShift) - 1;
inline constexpr Token kUnitMask = ((1U << kUnitBits) - 1) << kUnitShift;
inline constexpr Token kAttention = 1U << 24;
inline constexpr unsigned kMaxGap = ~0U >> kGapShift;

/// What a token has for any of the plug-in units.
inline constexpr isa::Unit kPlugIn = isa::plug_in_unit(0);
static_assert(isa::index(kPlugIn) < kUnits);

constexpr Token of_unit(isa::Unit unit) {
  return isa::index(is_plug_in(unit) ? kPlugIn : unit) << kUnitShift;
}
constexpr Token of_gap(unsigned gap) { return gap << kGapShift; }

/// The instruction's place in the program: its address less the first one's, over 4.
constexpr std::uint32_t index(Token token) { return token & kIndexMask; }
constexpr isa::Unit unit(Token token) {
  return static_cast<isa::Unit>((token & kUnitMask) >> kUnitShift);
}
constexpr unsigned gap(Token token) { return token >> kGapShift; }

}  // namespace token
}  // namespace traxlab::sim
