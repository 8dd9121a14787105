// The scene's part of global memory: everything from the materials to the light.
#pragma once

#include <array>
#include <optional>

#include "workloads/scene/layout.hpp"
#include "workloads/scene/memory_map.hpp"
#include "workloads/scene/treelets.hpp"
#include "workloads/scene/wide_bvh.hpp"

namespace traxlab::scene {

/// Gives out addresses in ascending order.
class AddressCounter {
 public:
  /// The address of `count` new words. Throws InputError if they pass the end of global memory.
  std::uint32_t take(std::uint64_t count);
  std::uint32_t next() const { return next_; }

 private:
  std::uint32_t next_ = 0;
};

using Header = std::array<std::uint32_t, kHeaderWords>;

/// Addresses come first, so that memory is allocated once and each word is written in place.
class SceneLayout {
 public:
  /// Takes the scene's addresses, and enters them in `header`.
  SceneLayout(const Scene& scene, const LayoutOptions& options, AddressCounter& addresses,
              Header& header);

  /// `words` is zeroed, and large enough.
  void write(std::span<std::uint32_t> words) const;

 private:
  const std::vector<BvhNode>& nodes() const;
  void place_materials(AddressCounter& addresses);
  void place_geometry(AddressCounter& addresses);
  void write_materials(std::span<std::uint32_t> words) const;
  void write_textures(std::span<std::uint32_t> words) const;
  std::uint32_t count_word(const BvhNode& node) const;
  void write_nodes(std::span<std::uint32_t> words) const;
  void write_node_arrays(std::span<std::uint32_t> words) const;
  void write_triangles(std::span<std::uint32_t> words) const;
  void write_camera(WordWriter out) const;

  const Scene& scene_;
  const LayoutOptions& options_;
  Header& header_;
  std::optional<Treelets> treelets_;
  std::optional<WideBvh> wide_;
  std::optional<std::uint32_t> emission_table_;
  std::vector<std::uint32_t> texture_addresses_;
};

}  // namespace traxlab::scene
