// What the path tracer needs of a scene beyond the memory map, as arrays of words.
// programs/material/table_format.hpp has their layout.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "workloads/scene/scene.hpp"
#include "workloads/tracer/material_table.hpp"

namespace traxlab::tracer {

/// Tangents and further texture spaces, in the order of the memory map's triangles.
std::vector<std::uint32_t> pack_corners(const scene::Mesh& mesh, const scene::Bvh& bvh,
                                        int texture_spaces);
/// The same, at the start of `words`.
void write_corners(const scene::Mesh& mesh, const scene::Bvh& bvh, int texture_spaces,
                   std::span<std::uint32_t> words);

/// Of the triangles of each of the mesh's materials.
std::vector<double> material_areas(const scene::Mesh& mesh);

struct Facet {
  std::uint32_t material;
  double area;
};

/// In the order of the memory map's triangles.
std::vector<Facet> facets_of(const scene::Mesh& mesh, const scene::Bvh& bvh);

/// A choice among the triangles that emit, by their power. Its items are their places in the memory
/// map, and are followed by each material's density. Empty if there are none.
std::vector<std::uint32_t> pack_emitters(const scene::Mesh& mesh, const scene::Bvh& bvh,
                                         const std::vector<TableMaterial>& materials);
/// The same, from a guess at each material's exitance.
std::vector<std::uint32_t> pack_emitters(const std::vector<Facet>& facets,
                                         const std::vector<double>& exitances);

/// A choice among the lights, by the light that they give at `distance`.
std::vector<std::uint32_t> pack_lamps(const std::vector<scene::Light>& lights, float distance);

}  // namespace traxlab::tracer
