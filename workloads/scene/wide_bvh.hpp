// The 4-wide, quantised form of a BVH. It has the binary tree's leaves, and so its triangles.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "workloads/scene/bvh.hpp"
#include "workloads/scene/memory_map.hpp"

namespace traxlab::scene {

class WideBvh {
 public:
  /// Throws InputError if there are more triangles than a child's word can count.
  explicit WideBvh(const Bvh& binary);

  std::size_t node_count() const { return nodes_.size(); }
  /// Each quantised box holds the `padded` box of its binary node. `out` is at word `address`.
  void write(WordWriter out, std::uint32_t address,
             const std::function<Box(const Box&)>& padded) const;

 private:
  struct Node {
    std::vector<std::uint32_t> children;  ///< nodes of the binary tree
    int postponed = 0;                    ///< the most that a ray can have, on coming here
  };

  void open_children(Node& node, const std::vector<int>& heights) const;

  const Bvh& binary_;
  std::vector<Node> nodes_;  ///< breadth first
};

}  // namespace traxlab::scene
