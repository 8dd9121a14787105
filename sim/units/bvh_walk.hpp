// The walk through a BVH, for the traversal unit and for software alike. docs/scenes.md has the
// two layouts.
//
// Children are entered nearest first, and those behind the hit so far are passed over. No box is
// missed that holds a hit, and of two hits at one distance the triangle at the lower address wins.
// So the answer depends on neither the order of the walk nor the shape of the tree.
#pragma once

#include "../../isa/target/trax_bvh_format.hpp"
#include "raybox.hpp"
#include "raytri.hpp"

namespace traxlab::units {

using namespace isa::bvh;

/// Where a BVH lies in global memory, and in what form.
struct BvhLayout {
  unsigned root;
  unsigned triangles;
  unsigned node_words;  ///< 8, 10 with treelets, or 16 if it is wide
  unsigned stores_edges;
};

struct BvhHit {
  float t;
  int triangle = 0;    ///< its address, or 0 if the ray met nothing
  float u = 0, v = 0;  ///< the weights of its first and third vertices

  TRAX_UNIT_INLINE explicit operator bool() const { return triangle != 0; }
};

struct Word3 {
  unsigned x, y, z;
};

/// One ray's tests, by plain arithmetic. Which face of a box comes first, and how a vertex is
/// turned, depend only on the ray. So they are settled once, as the order in which words are read.
struct ArithmeticTests {
  TRAX_UNIT_INLINE explicit ArithmeticTests(const PreparedRay& ray)
      : inverse(ray.inverse),
        first{high_if_falling(inverse.x), 1 + high_if_falling(inverse.y),
              2 + high_if_falling(inverse.z)},
        second{3 - first.x, 5 - first.y, 7 - first.z},
        vertex(turned(Word3{0, 1, 2}, ray.shear.axis)),
        triangle(ray) {}

  TRAX_UNIT_INLINE Crossing box(Float3 origin, float limit, Float3 a, Float3 b) const {
    return cross_box(origin, inverse, limit, a, b);
  }

  /// The offset from a box's low face to the one that the ray meets first.
  static TRAX_UNIT_INLINE unsigned high_if_falling(float rate) {
    return __builtin_bit_cast(int, rate) >> 31 & 3;
  }

  Float3 inverse;
  Word3 first, second, vertex;
  TriangleTest triangle;
};

/// `Tests` has the members of ArithmeticTests, and `Memory` is a walker's (docs/adding-a-unit.md).
template <class Tests, class Memory>
class BvhWalk {
 public:
  TRAX_UNIT_INLINE BvhWalk(Memory& memory, const BvhLayout& bvh, const PreparedRay& ray,
                           float limit, bool any_hit)
      : memory_(memory),
        bvh_(bvh),
        origin_(ray.origin),
        tests_{ray},
        any_hit_(any_hit),
        is_ray_(!__builtin_isnan(ray.shear.x + ray.shear.y + origin_.x + origin_.y + origin_.z)),
        hit_{limit} {}

  template <unsigned kNodeWords>
  TRAX_UNIT_INLINE BvhHit run() {
    if (!is_ray_) return hit_;  // it would pass every box, and hit nothing
    Postponed stack[kStackEntries + kWideChildren];
    Postponed* top = stack;
    if constexpr (kNodeWords != kWideNodeWords) memory_.step(bvh_.root + kCount, 2);
    for (unsigned node = bvh_.root;; node = top->node) {
      if constexpr (kNodeWords == kWideNodeWords) {
        visit_wide(node, top);
      } else {
        descend<kNodeWords>(node, stack, top);
      }
      if (!may_go_on(stack, top) || (any_hit_ && hit_)) return hit_;
      do {  // back to the last postponed box that is not behind the hit
        if (top == stack) return hit_;
      } while ((--top)->enter > hit_.t);
    }
  }

 private:
  // A binary node is a box, and then these two words.
  static constexpr unsigned kCount = 6;  // low byte: a leaf's triangles, or kInterior
  static constexpr unsigned kFirst = 7;  // the first triangle's address, or the left child's index
  static constexpr unsigned kInterior = 255;
  // A wide node is a corner, and then these.
  static constexpr unsigned kScale = 3, kFaces = 6, kChildren = 12;
  static constexpr Word3 kInOrder = {0, 1, 2};

  struct Postponed {
    unsigned node;
    float enter;
  };

  TRAX_UNIT_INLINE bool may_go_on(const Postponed* stack, const Postponed* top) {
    return memory_.require(top - stack <= kStackEntries, "the BVH is too deep for its stack");
  }

  TRAX_UNIT_INLINE Word3 words(unsigned base, Word3 order, unsigned offset) {
    return {memory_.word(base + order.x, offset), memory_.word(base + order.y, offset),
            memory_.word(base + order.z, offset)};
  }
  TRAX_UNIT_INLINE Float3 numbers(unsigned base, Word3 order, unsigned offset) {
    return {memory_.number(base + order.x, offset), memory_.number(base + order.y, offset),
            memory_.number(base + order.z, offset)};
  }

  TRAX_UNIT_INLINE auto cross_node(unsigned base, unsigned offset) {
    const Float3 first = numbers(base, tests_.first, offset);
    return tests_.box(origin_, hit_.t, first, numbers(base, tests_.second, offset));
  }

  /// Goes down until the ray misses both children, or has been through a leaf. A node's last two
  /// words come with its box, so reading them is no step of its own.
  template <unsigned kNodeWords>
  TRAX_UNIT_INLINE void descend(unsigned node, const Postponed* stack, Postponed*& top) {
    while (may_go_on(stack, top)) {
      const unsigned count = memory_.word(node, kCount) & 255;
      const unsigned first = memory_.word(node, kFirst);
      if (count != kInterior) return visit_leaf(first, count);
      const unsigned left = bvh_.root + first * kNodeWords, right = left + kNodeWords;
      memory_.step(left, kNodeWords + kBinaryNodeWords, kRayBox, 2);
      const auto in_left = cross_node(left, 0), in_right = cross_node(left, kNodeWords);
      if (!in_left) {
        if (!in_right) return;
        node = right;
      } else if (!in_right) {
        node = left;
      } else if (in_left.enter <= in_right.enter) {
        *top++ = {right, in_right.enter};
        node = left;
      } else {
        *top++ = {left, in_left.enter};
        node = right;
      }
    }
  }

  /// Leaves the children that the ray crosses on the stack, the nearest on top.
  TRAX_UNIT_INLINE void visit_wide(unsigned node, Postponed*& top) {
    if ((node & kWideLeaf) != 0) {
      const unsigned index = node & ((1U << kWideCountShift) - 1);
      return visit_leaf(bvh_.triangles + index * kTriangleWords,
                        (node & ~kWideLeaf) >> kWideCountShift);
    }
    const Float3 origin = origin_ - numbers(node, kInOrder, 0);
    const Float3 scale = numbers(node, kInOrder, kScale);
    Word3 first = words(node, tests_.first, kFaces), second = words(node, tests_.second, kFaces);
    const Postponed* const bottom = top;
    unsigned children = 0;
#ifdef __clang__
#pragma nounroll  // for the icache
#endif
    for (; children < kWideChildren; ++children) {
      const unsigned child = memory_.word(node + children, kChildren);
      if (child == 0) break;
      const auto in =
          tests_.box(origin, hit_.t, next_faces(first, scale), next_faces(second, scale));
      if (!in) continue;
      Postponed* place = top++;
      for (; place != bottom && place[-1].enter < in.enter; --place) *place = place[-1];
      *place = {child, in.enter};
    }
    memory_.step(node, kWideNodeWords, kRayBox, children);
    memory_.use_extra_parts(children);
  }

  /// Takes the low byte of each. The products are exact, since a scale has 16 bits.
  static TRAX_UNIT_INLINE Float3 next_faces(Word3& bytes, Float3 scale) {
    const Word3 low = {bytes.x & 255, bytes.y & 255, bytes.z & 255};
    bytes = {bytes.x >> 8, bytes.y >> 8, bytes.z >> 8};
    return {static_cast<float>(low.x) * scale.x, static_cast<float>(low.y) * scale.y,
            static_cast<float>(low.z) * scale.z};
  }

  TRAX_UNIT_INLINE void visit_leaf(unsigned first, unsigned count) {
    if (count == 0) return;
    memory_.step(first, count * kTriangleWords - 2, kRayTri, count);
    const unsigned end = first + count * kTriangleWords;
    for (unsigned address = first; address != end; address += kTriangleWords) {
      Float3 a = numbers(address, tests_.vertex, 0);
      const Float3 b = numbers(address, tests_.vertex, 3);
      Float3 c = numbers(address, tests_.vertex, 6);
      if (__builtin_expect(bvh_.stores_edges, 0) != 0) {
        a = a + b;
        c = c + b;
      }
      const TriangleHit found = tests_.triangle(a, b, c, hit_.t);
      const auto triangle = static_cast<int>(address);
      if (found && (found.t < hit_.t || triangle < hit_.triangle)) {
        hit_ = {found.t, triangle, found.u, found.v};
      }
    }
  }

  Memory& memory_;
  const BvhLayout bvh_;
  const Float3 origin_;
  const Tests tests_;
  const bool any_hit_;
  const bool is_ray_;
  BvhHit hit_;
};

}  // namespace traxlab::units
