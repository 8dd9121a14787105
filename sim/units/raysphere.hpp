// The ray-sphere pipeline, which is the example of docs/adding-a-unit.md.
#pragma once

#include "plug_in.hpp"

namespace traxlab::units {

struct RaySphere {
  struct Operands {
    Float3 origin;
    Float3 direction;  ///< of length 1
    Float3 centre;
    float radius;
  };
  using Results = float;

  static constexpr Parts kParts = {.adders = 11, .multipliers = 8, .comparators = 4, .dividers = 1};

  static Results compute(const Operands& in) {
    const Float3 offset = in.centre - in.origin;
    const float middle = dot(offset, in.direction);
    const float square = middle * middle - (dot(offset, offset) - in.radius * in.radius);
    const float half = __builtin_sqrtf(square);  // a NaN if the ray passes by
    if (middle - half > 0) return middle - half;
    return middle + half > 0 ? middle + half : kMiss;
  }
};

}  // namespace traxlab::units
