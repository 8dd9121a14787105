// Part of trax.hpp: the plug-in units, whose files are in sim/units. docs/units.md describes them.
#pragma once

#include "../../sim/units/traversal.hpp"

#if TRAX
#include "trax_unit_chip.hpp"
#endif

namespace trax_detail {

template <class Whole>
struct Words {
  float each[sizeof(Whole) / 4];
};

template <class Point>
TRAX_INLINE traxlab::units::Float3 float3(const Point& point) {
  return {point.x, point.y, point.z};
}

}  // namespace trax_detail

/// What a walk reads through when software does it.
struct TraxMemory {
  TRAX_INLINE unsigned word(unsigned base, unsigned offset) { return loadi(base, offset); }
  TRAX_INLINE float number(unsigned base, unsigned offset) { return loadf(base, offset); }
  TRAX_INLINE void step(unsigned /*address*/, unsigned /*words*/,
                        traxlab::units::Number /*pipeline*/ = {}, unsigned /*operations*/ = 0) {}
  TRAX_INLINE void use_extra_parts(unsigned /*times*/) {}
  TRAX_INLINE bool require(bool holds, const char* cause) {
    if (TRAX || holds) return true;
    printf("%s\n", cause);
    __builtin_trap();
  }
};

/// The instruction of any plug-in unit. Under --native it is the unit's own arithmetic.
template <class Unit>
TRAX_INLINE typename Unit::Results trax_unit(const typename Unit::Operands& operands) {
#if TRAX
  const auto in = __builtin_bit_cast(trax_detail::Words<typename Unit::Operands>, operands);
  trax_detail::Words<typename Unit::Results> out;
  trax_detail::issue(static_cast<const Unit*>(nullptr), in.each, out.each);
  return __builtin_bit_cast(typename Unit::Results, out);
#else
  if constexpr (requires { Unit::compute(operands); }) {
    return Unit::compute(operands);
  } else {
    TraxMemory memory;
    return Unit::walk(operands, memory);
  }
#endif
}

/// How many of a unit each TM has: `trax_unit_count(traxlab::units::kRayBox)`. 1 under --native.
TRAX_INLINE int trax_unit_count(traxlab::units::Number unit) {
  return TRAX ? trax_getid(traxlab::units::kFirstUnitId + unit) : 1;
}

// ---- Rays. A Point is any type with x, y and z. ------------------------------------------------

using TraxRay = traxlab::units::PreparedRay;
using TraxTriangleHit = traxlab::units::TriangleHit;
using TraxBvh = traxlab::units::BvhLayout;
using TraxHit = traxlab::units::BvhHit;

/// Works out, in software, what the units need of a ray. Distances are in lengths of `direction`.
template <class Point>
TRAX_INLINE TraxRay trax_ray(const Point& origin, const Point& direction) {
  return traxlab::units::prepare_ray(trax_detail::float3(origin), trax_detail::float3(direction));
}

/// Where the ray enters the box, or 0 if it starts inside; -1 if it does not by `limit`.
template <class Point>
TRAX_INLINE float trax_raybox(const TraxRay& ray, float limit, const Point& low,
                              const Point& high) {
  using trax_detail::float3;
  return trax_unit<traxlab::units::RayBox>(
      {ray.origin, ray.inverse, limit, float3(low), float3(high)});
}

/// False unless the ray meets the triangle, from either side, after 0 and by `limit`.
template <class Point>
TRAX_INLINE TraxTriangleHit trax_raytri(const TraxRay& ray, float limit, const Point& a,
                                        const Point& b, const Point& c) {
  using trax_detail::float3;
  return trax_unit<traxlab::units::RayTri>(
      {ray.origin, ray.inverse, limit, float3(a), float3(b), float3(c), ray.shear});
}

/// The model's BVH: the wide one, if there is one. It is a few loads: keep it out of inner loops.
TRAX_INLINE TraxBvh trax_bvh() {
  using namespace traxlab::isa::bvh;
  const int wide_root = loadi(0, TRAX_START_ALT_BVH);
  const unsigned triangles = GetStartTriangles(), edges = loadi(0, TRAX_TRIANGLES_STORE_EDGES);
  if (wide_root > 0) return {static_cast<unsigned>(wide_root), triangles, kWideNodeWords, edges};
  return {static_cast<unsigned>(GetBVH()), triangles,
          loadi(0, TRAX_NUM_SUBTREES) != 0 ? kTreeletNodeWords : kBinaryNodeWords, edges};
}

/// The nearest hit after 0 and before `limit`; with `any_hit`, the first that is found.
TRAX_INLINE TraxHit trax_traversal(const TraxBvh& bvh, const TraxRay& ray, float limit,
                                   bool any_hit = false) {
  return trax_unit<traxlab::units::Traversal>({ray, limit, any_hit, bvh});
}
