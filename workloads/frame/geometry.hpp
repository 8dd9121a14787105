// The triangles of a layer in global memory: one mesh in the world's space, in the usual memory
// map.
#pragma once

#include "workloads/frame/targets.hpp"
#include "workloads/tracer/scene_tables.hpp"

namespace traxlab::frame {

class Geometry {
 public:
  /// Throws InputError if they have too many triangles.
  explicit Geometry(std::vector<Placement> placements);

  const std::vector<Placement>& placements() const { return placements_; }
  /// `place` takes at least these.
  std::uint64_t fewest_words() const;
  /// Takes room for any BVH of its triangles.
  void place(scene::AddressCounter& addresses, const scene::LayoutOptions& layout,
             int texture_spaces);
  /// Memory is new, or has been cleared.
  void forget() { is_written_ = false; }

  /// Makes the header describe it, and gives all of the record but its `surfaces`. The BVH is built
  /// again only if something has moved.
  pass_format::Layer use(const std::vector<Placement>& placements, Memory memory);
  /// Of each material of each placement, as of the last `use`.
  const std::vector<double>& areas() const { return areas_; }
  /// Likewise.
  const std::vector<tracer::Facet>& facets() const { return facets_; }

 private:
  void write(Memory memory);
  void write_vertices(const scene::Scene& scene, Memory memory);

  std::vector<Placement> placements_;
  std::uint64_t triangles_ = 0;
  std::uint64_t most_vertices_ = 0;
  scene::LayoutOptions layout_;
  int texture_spaces_ = 1;
  std::uint32_t address_ = 0;
  bool is_written_ = false;
  scene::Header header_{};
  pass_format::Layer record_{};
  std::vector<double> areas_;
  std::vector<tracer::Facet> facets_;
};

}  // namespace traxlab::frame
