// What the builders of a BVH and those who walk it agree on. docs/scenes.md has the layouts.
#pragma once

namespace traxlab::isa::bvh {

inline constexpr unsigned kBinaryNodeWords = 8;
inline constexpr unsigned kTreeletNodeWords = 10;
inline constexpr unsigned kWideNodeWords = 16;
inline constexpr unsigned kTriangleWords = 11;

inline constexpr unsigned kWideChildren = 4;
/// A child of a wide node is 0, a node's address, or this bit with a count of triangles above the
/// index of the first.
inline constexpr unsigned kWideLeaf = 1U << 31;
inline constexpr unsigned kWideCountShift = 24;

/// No ray has more nodes than this postponed at once.
inline constexpr int kStackEntries = 48;

}  // namespace traxlab::isa::bvh
