// The ray-triangle pipeline, after Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection",
// 2013. Space is sheared so that the ray runs along z, and the test is then one of three signs in
// the plane. A vertex is sheared alike in all of its triangles and the signs are exact, so no ray
// slips between two that share an edge.
#pragma once

#include "plug_in.hpp"

namespace traxlab::units {

/// What the triangle test needs of a ray's direction, besides its inverse.
struct Shear {
  float x, y;     ///< the direction's other two components, over its largest
  unsigned axis;  ///< of the largest
};

/// A ray as the units take it.
struct PreparedRay {
  Float3 origin;
  Float3 inverse;  ///< of each component of the direction
  Shear shear;
};

/// The same three, turned so that the one on `axis` comes last.
template <class Three>
TRAX_UNIT_INLINE Three turned(Three v, unsigned axis) {
  if (axis == 0) return {v.y, v.z, v.x};
  if (axis == 1) return {v.z, v.x, v.y};
  return v;
}

TRAX_UNIT_INLINE PreparedRay prepare_ray(Float3 origin, Float3 direction) {
  const Float3 inverse = {1 / direction.x, 1 / direction.y, 1 / direction.z};
  const float x = __builtin_fabsf(direction.x), y = __builtin_fabsf(direction.y);
  const auto along = [&](unsigned axis) -> PreparedRay {
    const Float3 across = turned(direction, axis);
    const float scale = turned(inverse, axis).z;
    return {origin, inverse, {across.x * scale, across.y * scale, axis}};
  };
  if (__builtin_fabsf(direction.z) >= max(x, y)) return along(2);
  return y > x ? along(1) : along(0);
}

/// The point is u a + (1 - u - v) b + v c.
struct TriangleHit {
  float t = kMiss;
  float u = 0, v = 0;

  TRAX_UNIT_INLINE explicit operator bool() const { return t > 0; }
};

/// Tests triangles against one ray. It takes vertices that are `turned` by the ray's axis.
class TriangleTest {
 public:
  TRAX_UNIT_INLINE explicit TriangleTest(const PreparedRay& ray)
      : origin_(turned(ray.origin, ray.shear.axis)),
        shear_{ray.shear.x, ray.shear.y, turned(ray.inverse, ray.shear.axis).z} {}

  /// From either side, with t above 0 and at most `limit`. A triangle that is seen edge on makes
  /// NaNs, and is missed.
  TRAX_UNIT_INLINE TriangleHit operator()(Float3 a, Float3 b, Float3 c, float limit) const {
    a = sheared(a);
    b = sheared(b);
    c = sheared(c);
    // Rounding can turn an area into 0 but cannot change its sign, so most misses end here.
    if (signs_differ({area(b, c), area(c, a), area(a, b)})) return {};
    const Float3 weights = {exact_area(b, c), exact_area(c, a), exact_area(a, b)};
    const float scale = 1 / (weights.x + weights.y + weights.z);
    const float depth = dot(weights, {a.z, b.z, c.z});
    if (signs_differ(weights)) return {};
    const float t = depth * scale * shear_.z;
    if (t > 0 && t <= limit) return {t, weights.x * scale, weights.z * scale};
    return {};
  }

 private:
  TRAX_UNIT_INLINE Float3 sheared(Float3 vertex) const {
    const Float3 offset = vertex - origin_;
    return {offset.x - shear_.x * offset.z, offset.y - shear_.y * offset.z, offset.z};
  }

  /// Twice that of the triangle which the ray makes with an edge.
  static TRAX_UNIT_INLINE float area(Float3 p, Float3 q) { return p.x * q.y - p.y * q.x; }

  /// With the rounding of the two products undone: right in sign, and to the last bit or
  /// two however thin the triangle looks.
  static TRAX_UNIT_INLINE float exact_area(Float3 p, Float3 q) {
    const auto excess = [](float a, float b) { return __builtin_fmaf(-a, b, a * b); };
    return area(p, q) + (excess(p.y, q.x) - excess(p.x, q.y));
  }

  static TRAX_UNIT_INLINE bool signs_differ(Float3 v) {
    return min(v.x, min(v.y, v.z)) < 0 && max(v.x, max(v.y, v.z)) > 0;
  }

  Float3 origin_;
  Float3 shear_;
};

struct RayTri {
  /// They begin as the box test's do, so that a ray stays in its registers.
  struct Operands {
    Float3 origin, inverse;
    float limit;
    Float3 a, b, c;
    Shear shear;
  };
  using Results = TriangleHit;

  /// A product's rounding error is the low half of what its multiplier makes anyway.
  static constexpr Parts kParts = {
      .adders = 28, .multipliers = 19, .comparators = 34, .dividers = 1};

  static TRAX_UNIT_INLINE Results compute(const Operands& in) {
    const unsigned axis = in.shear.axis;
    return TriangleTest({in.origin, in.inverse, in.shear})(turned(in.a, axis), turned(in.b, axis),
                                                           turned(in.c, axis), in.limit);
  }
};

}  // namespace traxlab::units
