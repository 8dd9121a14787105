#include "workloads/scene/wide_bvh.hpp"

#include <array>
#include <bit>
#include <utility>

#include "support/error.hpp"

namespace traxlab::scene {
namespace {

using isa::bvh::kWideChildren;

/// For each node, the steps down to its deepest leaf.
std::vector<int> heights_of(const Bvh& bvh) {
  std::vector<int> heights(bvh.nodes.size());
  for (std::size_t i = heights.size(); i-- > 0;) {  // children come after their parents
    const BvhNode& node = bvh.nodes[i];
    if (!node.is_leaf()) heights[i] = 1 + std::max(heights[node.first], heights[node.first + 1]);
  }
  return heights;
}

/// The faces of a node's children across one axis: a byte each, in steps of `scale` from the
/// node's own low face, rounded outward.
struct QuantisedFaces {
  QuantisedFaces(const Box& whole, const std::vector<Box>& children, int axis) {
    // A scale has 16 bits, so that its product with a byte is exact.
    const double corner = whole.low[axis];
    const float least = std::max(static_cast<float>((whole.high[axis] - corner) / 255), 1e-37F);
    scale = std::bit_cast<float>((std::bit_cast<std::uint32_t>(least) + 256) & ~255U);
    for (unsigned shift = 0; const Box& child : children) {
      low |= static_cast<std::uint32_t>(std::floor((child.low[axis] - corner) / scale)) << shift;
      high |= static_cast<std::uint32_t>(std::ceil((child.high[axis] - corner) / scale)) << shift;
      shift += 8;
    }
  }

  float scale;
  std::uint32_t low = 0, high = 0;
};

}  // namespace

WideBvh::WideBvh(const Bvh& binary) : binary_(binary), nodes_{{.children = {0}}} {
  if (constexpr std::size_t kMost = 1 << isa::bvh::kWideCountShift; binary.order.size() > kMost) {
    throw InputError(fmt::format("a wide BVH holds at most {} triangles", kMost));
  }
  const std::vector<int> heights = heights_of(binary);
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    open_children(nodes_[i], heights);
    const Node parent = nodes_[i];
    const int postponed = parent.postponed + static_cast<int>(parent.children.size()) - 1;
    for (const std::uint32_t child : parent.children) {
      const BvhNode& node = binary.nodes[child];
      if (!node.is_leaf()) nodes_.push_back({{node.first, node.first + 1}, postponed});
    }
  }
}

// The child with the largest surface gives way to its own two, as long as the stack would still do
// for a tree that was binary from there down.
void WideBvh::open_children(Node& node, const std::vector<int>& heights) const {
  const auto area = [&](std::uint32_t child) {
    return binary_.nodes[child].is_leaf() ? -1 : binary_.nodes[child].box.half_area();
  };
  while (node.children.size() < kWideChildren) {
    std::vector<std::uint32_t> opened = node.children;
    std::uint32_t& largest_child = *std::ranges::max_element(opened, {}, area);
    if (binary_.nodes[largest_child].is_leaf()) return;
    largest_child = binary_.nodes[largest_child].first;
    opened.push_back(largest_child + 1);
    const int room = isa::bvh::kStackEntries - node.postponed - static_cast<int>(opened.size());
    if (std::ranges::any_of(opened, [&](std::uint32_t child) { return heights[child] > room; })) {
      return;
    }
    node.children = std::move(opened);
  }
}

void WideBvh::write(WordWriter out, std::uint32_t address,
                    const std::function<Box(const Box&)>& padded) const {
  std::vector<Box> boxes;
  for (const Node& node : nodes_) {
    Box whole;
    std::array<std::uint32_t, kWideChildren> links{};
    boxes.clear();
    for (const std::uint32_t index : node.children) {
      const BvhNode& child = binary_.nodes[index];
      if (!child.is_leaf()) address += isa::bvh::kWideNodeWords;  // the order they were made in
      const std::uint32_t leaf = child.count << isa::bvh::kWideCountShift | child.first;
      links[boxes.size()] = child.is_leaf() ? isa::bvh::kWideLeaf | leaf : address;
      whole = whole.with(boxes.emplace_back(padded(child.box)));
    }
    const QuantisedFaces x(whole, boxes, 0), y(whole, boxes, 1), z(whole, boxes, 2);
    out.put(whole.low, x.scale, y.scale, z.scale, x.low, y.low, z.low, x.high, y.high, z.high);
    for (const std::uint32_t link : links) out.put(link);
  }
}

}  // namespace traxlab::scene
