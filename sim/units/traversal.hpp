// The traversal unit: it walks a BVH through the L1, with the box and triangle pipelines.
#pragma once

#include "bvh_walk.hpp"

namespace traxlab::units {

struct Traversal {
  struct Operands {
    PreparedRay ray;
    float limit;
    unsigned any_hit;
    BvhLayout bvh;
  };
  using Results = BvhHit;

  static constexpr Number kPipelines[] = {kRayBox, kRayTri};
  /// To sort four children, to keep the nearest hit, and to form addresses.
  static constexpr Parts kParts = {.comparators = 18, .integer_adders = 4};
  /// To unpack a quantised box. Its multipliers are 8 by 16 bits, where a float's is 24 by 24.
  static constexpr Parts kExtraParts = {
      .adders = 3, .multipliers = 6 * (8 * 16) / (24.F * 24), .converters = 6};
  /// The node that a ray is at, and its stack.
  static constexpr unsigned kBytesPerRay = 4 * kWideNodeWords + 8 * kStackEntries;

  template <class Memory>
  static Results walk(const Operands& in, Memory& memory) {
    BvhWalk<ArithmeticTests, Memory> walk(memory, in.bvh, in.ray, in.limit, in.any_hit != 0);
    if (in.bvh.node_words == kBinaryNodeWords) return walk.template run<kBinaryNodeWords>();
    if (in.bvh.node_words == kTreeletNodeWords) return walk.template run<kTreeletNodeWords>();
    if (!memory.require(in.bvh.node_words == kWideNodeWords, "a node has 8, 10 or 16 words")) {
      return {in.limit};
    }
    return walk.template run<kWideNodeWords>();
  }
};

}  // namespace traxlab::units
