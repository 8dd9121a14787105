// Finds where rays meet the model, through the BVH in global memory. docs/units.md has more.
//
//   --param intersect=software   the thread walks the BVH and does the tests (the default)
//                     pipelines  the thread walks it, and the raybox and raytri units do the tests
//                     traversal  the traversal unit does it all
//                     auto       the last of those that the machine has the units for
//
// All three are one walk, sim/units/bvh_walk.hpp, and find the same hits in any layout.
#pragma once

#include "vector.hpp"

/// `t`, `u`, `v` and `triangle`: its address, or 0 if the ray met nothing, and the hit is false.
/// The point is corner + u * edge_u + v * edge_v.
using Hit = TraxHit;

/// Seen from its second point: u runs to the first, and v to the third.
struct Triangle {
  Vector corner, edge_u, edge_v;
};

class Bvh {
 public:
  /// Between the ray's origin and `max_t`, which is in lengths of its direction.
  Hit nearest_hit(const Ray& ray, float max_t) const { return search_(layout_, ray, max_t, false); }
  bool is_blocked(const Ray& ray, float max_t) const {
    return bool(search_(layout_, ray, max_t, true));
  }

  TRAX_INLINE Triangle load_triangle(int address) const {
    const Vector first = load_vector(address), corner = load_vector(address, 3);
    const Vector third = load_vector(address, 6);
    if (layout_.stores_edges != 0) return {corner, first, third};
    return {corner, first - corner, third - corner};
  }

 private:
  enum class Way { kSoftware, kPipelines, kTraversal, kAuto };
  /// Each way and layout is a function of its own, so the icache holds only the one that is used,
  /// and both kinds of ray share it.
  using Search = Hit (*)(const TraxBvh& layout, Ray ray, float max_t, bool any_hit);
  using Float3 = traxlab::units::Float3;
  using SoftwareTests = traxlab::units::ArithmeticTests;

  static constexpr unsigned kBinary = traxlab::isa::bvh::kBinaryNodeWords;
  static constexpr unsigned kTreelets = traxlab::isa::bvh::kTreeletNodeWords;
  static constexpr unsigned kWide = traxlab::isa::bvh::kWideNodeWords;

  /// The walk's tests, on the units. They sort a box's faces and turn a vertex themselves.
  struct PipelineTests {
    struct Crossing {
      float enter;

      explicit operator bool() const { return enter >= 0; }
    };

    TRAX_INLINE Crossing box(Float3 origin, float limit, Float3 low, Float3 high) const {
      return {trax_raybox({origin, ray.inverse, ray.shear}, limit, low, high)};
    }
    TRAX_INLINE TraxTriangleHit triangle(Float3 a, Float3 b, Float3 c, float limit) const {
      return trax_raytri(ray, limit, a, b, c);
    }

    static constexpr traxlab::units::Word3 first = {0, 1, 2}, second = {3, 4, 5}, vertex = first;
    TraxRay ray;
  };

  template <class Tests, unsigned kNodeWords>
  static TRAX_INLINE Hit walk(const TraxBvh& layout, Ray ray, float max_t, bool any_hit) {
    TraxMemory memory;
    const TraxRay prepared = trax_ray(ray.origin, ray.direction);
    return traxlab::units::BvhWalk<Tests, TraxMemory>(memory, layout, prepared, max_t, any_hit)
        .template run<kNodeWords>();
  }

  static OUT_OF_LINE Hit usual_walk(const TraxBvh& layout, Ray ray, float max_t, bool any_hit) {
    return walk<SoftwareTests, kBinary>(layout, ray, max_t, any_hit);
  }

  template <class Tests, unsigned kNodeWords>
  static TRAX_ASIDE Hit other_walk(const TraxBvh& layout, Ray ray, float max_t, bool any_hit) {
    return walk<Tests, kNodeWords>(layout, ray, max_t, any_hit);
  }

  static TRAX_ASIDE Hit hand_over(const TraxBvh& layout, Ray ray, float max_t, bool any_hit) {
    return trax_traversal(layout, trax_ray(ray.origin, ray.direction), max_t, any_hit);
  }

  template <class Tests>
  Search for_layout(Search binary) const {
    if (layout_.node_words == kBinary) return binary;
    return layout_.node_words == kWide ? other_walk<Tests, kWide> : other_walk<Tests, kTreelets>;
  }

  static TRAX_ASIDE Way way_for_machine() {
    using namespace traxlab::units;
    if (trax_unit_count(kRayBox) == 0 || trax_unit_count(kRayTri) == 0) return Way::kSoftware;
    return trax_unit_count(kTraversal) == 0 ? Way::kPipelines : Way::kTraversal;
  }

  Search choose_search() const {
    Way way = trax_param_choice("intersect", Way::kSoftware, "software", "pipelines", "traversal",
                                "auto");
    if (way == Way::kAuto) way = way_for_machine();
    if (way == Way::kSoftware) return for_layout<SoftwareTests>(usual_walk);
    if (way == Way::kTraversal) return hand_over;
    return for_layout<PipelineTests>(other_walk<PipelineTests, kBinary>);
  }

  const TraxBvh layout_ = trax_bvh();
  const Search search_ = choose_search();
};
