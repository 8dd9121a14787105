// The ray-box pipeline: a slab test that never misses a box which the ray touches.
#pragma once

#include "plug_in.hpp"

namespace traxlab::units {

/// A stretch of a ray, which is false if empty.
struct Crossing {
  float enter, leave;

  TRAX_UNIT_INLINE explicit operator bool() const { return enter <= leave; }
};

/// The part of a ray, from 0 to `limit`, that is in a box. On each axis, `first` is the face that
/// the ray comes to first. A ray along a face makes a NaN there, which min and max drop because it
/// is their first argument.
TRAX_UNIT_INLINE Crossing cross_box(Float3 origin, Float3 inverse, float limit, Float3 first,
                                    Float3 second) {
  // Entering early covers the rounding, here and in the triangle test, that grows with distance.
  constexpr float kEarly = 1 - 0x1p-19F;
  const Float3 in = first - origin, out = second - origin;
  return {max(in.z * inverse.z, max(in.y * inverse.y, max(in.x * inverse.x, 0.F))) * kEarly,
          min(out.z * inverse.z, min(out.y * inverse.y, min(out.x * inverse.x, limit)))};
}

struct RayBox {
  struct Operands {
    Float3 origin, inverse;
    float limit;
    Float3 low, high;
  };
  using Results = float;

  static constexpr Parts kParts = {.adders = 6, .multipliers = 7, .comparators = 13};

  static TRAX_UNIT_INLINE Results compute(const Operands& in) {
    const auto faces = [&in](Float3 rising, Float3 falling) -> Float3 {
      return {__builtin_signbit(in.inverse.x) ? falling.x : rising.x,
              __builtin_signbit(in.inverse.y) ? falling.y : rising.y,
              __builtin_signbit(in.inverse.z) ? falling.z : rising.z};
    };
    const Crossing crossing =
        cross_box(in.origin, in.inverse, in.limit, faces(in.low, in.high), faces(in.high, in.low));
    return crossing ? crossing.enter : kMiss;
  }
};

}  // namespace traxlab::units
