// Numbers and directions to sample with.
#pragma once

#include <fmt/core.h>

#include <numbers>

#include "compiler/backend/target/mdl_types.h"
#include "tests/compiler/lobes/scatterer.hpp"
#include "tests/support/dice.hpp"

namespace traxlab::test {

constexpr double kHalfTurn = std::numbers::pi;

/// In [0, 1), and exact as a float.
inline double random_unit(Dice& dice) { return (dice.bits() >> 8) * 0x1p-24; }

inline Triple random_triple(Dice& dice) {
  return {random_unit(dice), random_unit(dice), random_unit(dice)};
}

inline Triple random_direction(Dice& dice) {
  const Triple xi = random_triple(dice);
  return direction_at(1 - 2 * xi.x, 2 * kHalfTurn * xi.y);
}

/// Point i of Hammersley's set, which fills the unit cube evenly.
inline Triple even_triple(int i, int count) {
  const auto reversed = [i](int base, double offset) {
    double digit = 1;
    for (int rest = i; rest > 0; rest /= base) offset += rest % base * (digit /= base);
    return std::floor((offset - std::floor(offset)) * 0x1p24) * 0x1p-24;
  };
  return {(i + 0.5) / count, reversed(2, 0.3183), reversed(3, 0.1234)};
}

inline bool has_density(const Scatterer::Sample& sample) {
  return sample.event != MDL_EVENT_ABSORB && (sample.event & MDL_EVENT_SPECULAR) == 0;
}

inline std::string text_of(Triple a) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g})", a.x, a.y, a.z);
}

}  // namespace traxlab::test
