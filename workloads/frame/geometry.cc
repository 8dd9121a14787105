#include "workloads/frame/geometry.hpp"

#include <fmt/core.h>

#include <bit>
#include <cassert>
#include <cstring>

#include "compiler/graph/graph.hpp"
#include "support/hash.hpp"
#include "support/recent_work.hpp"
#include "workloads/programs/material/table_format.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::frame {
namespace {

using scene::Attribute;
using scene::Corners;
using scene::Mesh;

constexpr std::uint32_t kVertexWords = sizeof(pass_format::Vertex) / sizeof(std::uint32_t);

/// A mirrored triangle keeps its front by having its corners reversed.
Corners moved(Corners corners, std::size_t first, bool mirrors) {
  for (std::uint32_t& index : corners) index += index == Attribute::kAbsent ? 0 : first;
  if (mirrors) std::swap(corners[0], corners[2]);
  return corners;
}

/// At `centre` in the object's space, and `size` times as large.
void append_copy(Mesh& all, const Placement& placement, Vec3 centre, float size) {
  const Mesh& mesh = *placement.mesh;
  const Transform& to_world = placement.to_world;
  const bool mirrors = to_world.mirrors();
  const auto append = [&](Attribute Mesh::*member, const auto& change) {
    Attribute& to = all.*member;
    for (std::size_t i = all.triangles.size(); const Corners& corners : (mesh.*member).corners) {
      to.set(i++, moved(corners, to.values.size(), mirrors));
    }
    std::ranges::transform((mesh.*member).values, std::back_inserter(to.values), change);
  };
  append(&Mesh::normals, [&](Vec3 normal) { return to_world.normal(normal); });
  for (const auto member : {&Mesh::tangents, &Mesh::bitangents}) {
    append(member, [&](Vec3 tangent) { return unit(to_world.vector(tangent)); });
  }
  for (const auto member : {&Mesh::texture_coordinates, &Mesh::second_texture_coordinates,
                            &Mesh::colors, &Mesh::opacities}) {
    append(member, std::identity());
  }
  for (const scene::Triangle& triangle : mesh.triangles) {
    all.triangles.push_back({moved(triangle.positions, all.positions.size(), mirrors),
                             static_cast<std::uint32_t>(triangle.material + all.materials.size())});
  }
  for (const Vec3 position : mesh.positions)
    all.positions.push_back(to_world.point(centre + position * size));
}

/// A point with no radius, or one that has flown off, is left out. But a BVH needs a triangle.
void append_placed(Mesh& all, const Placement& placement) {
  constexpr float kFarthestPoint = 1e9F;
  const std::size_t before = all.triangles.size();
  for (const auto& [x, y, z, radius] : placement.places) {
    const bool is_near = std::abs(x) + std::abs(y) + std::abs(z) + radius < kFarthestPoint;
    if (radius > 0 && is_near) append_copy(all, placement, {x, y, z}, radius);
  }
  if (all.triangles.size() == before)
    append_copy(all, placement, {}, placement.places.empty() ? 1 : 0);
  std::ranges::copy(placement.mesh->materials, std::back_inserter(all.materials));
}

/// The test of a ray against a triangle rounds in proportion to the triangle's size, even where it
/// passes through the origin.
float rounding_of_hits(const Mesh& mesh) {
  float longest = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.points(i);
    longest = std::max(longest, largest(max(max(a, b), c) - min(min(a, b), c)));
  }
  return longest * 0x1p-22F;
}

/// With a leaf for every triangle, and every array that any layout has.
std::uint64_t most_map_words(std::uint64_t triangles, const std::vector<Placement>& placements) {
  std::uint64_t words = 128 + 80 * triangles;
  for (const Placement& each : placements) words += 32 * each.mesh->materials.size();
  return words;
}

template <class Item>
std::string hash_of_items(const std::vector<Item>& items) {
  return content_hash({reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes()});
}

scene::Bvh bvh_of(const Mesh& mesh) {
  return recall(
      [&] { return "bvh " + hash_of_items(mesh.positions) + hash_of_items(mesh.triangles); },
      [&] { return scene::build_bvh(mesh); },
      [](const scene::Bvh& bvh) {
        return Footprint{std::span(bvh.nodes).size_bytes() + std::span(bvh.order).size_bytes()};
      });
}

}  // namespace

Geometry::Geometry(std::vector<Placement> placements) : placements_(std::move(placements)) {
  for (const Placement& placement : placements_) {
    const std::size_t count = placement.mesh->triangles.size() * placement.copies;
    if (placement.transfer_rays > 0) most_vertices_ += 3 * count;
    if ((triangles_ += count) > Mesh::kMaxTriangles) {
      graph::refuse(placement.node->place, fmt::format("with '{}', a layer has over {} triangles",
                                                       placement.node->name, Mesh::kMaxTriangles));
    }
  }
}

std::uint64_t Geometry::fewest_words() const {
  return most_map_words(triangles_, placements_) + 3 * triangles_ * corner_format::words(1);
}

void Geometry::place(scene::AddressCounter& addresses, const scene::LayoutOptions& layout,
                     int texture_spaces) {
  const auto take = [&](std::uint64_t words) {
    return static_cast<int>(take_aligned(addresses, words));
  };
  layout_ = layout;
  texture_spaces_ = texture_spaces;
  address_ = take(most_map_words(triangles_, placements_));
  record_.corners = take(3 * triangles_ * corner_format::words(texture_spaces));
  record_.corner_vertices = take(most_vertices_ == 0 ? 0 : 3 * triangles_);
  record_.vertices = take(most_vertices_ * kVertexWords);
  record_.transfer = take(most_vertices_ * pass_format::kHarmonics);
}

pass_format::Layer Geometry::use(const std::vector<Placement>& placements, Memory memory) {
  if (!is_written_ || placements != placements_) {
    placements_ = placements;
    write(memory);
    is_written_ = true;
  }
  std::ranges::copy(header_, memory.begin());
  return record_;
}

void Geometry::write(Memory memory) {
  scene::Scene scene;
  for (const Placement& placement : placements_) append_placed(scene.mesh, placement);
  scene.bvh = bvh_of(scene.mesh);
  // Boxes are padded for rays that start as far away as the eye.
  const scene::Box bounds = scene.bvh.nodes.front().box;
  scene.view.eye = bounds.high + Vec3{8, 8, 8} * largest(bounds.size());

  scene::AddressCounter addresses;
  addresses.take(address_);
  std::copy_n(memory.begin(), header_.size(), header_.begin());
  header_[TRAX_EPSILON] =
      std::bit_cast<std::uint32_t>(layout_.epsilon + rounding_of_hits(scene.mesh));
  const scene::SceneLayout layout(scene, layout_, addresses, header_);
  assert(addresses.next() - address_ <= most_map_words(triangles_, placements_));
  std::fill(&memory[address_], &memory[addresses.next()], 0);
  layout.write(memory);
  scene.bvh.nodes =
      std::vector<scene::BvhNode>();  // the largest part, and only `order` is needed from here on
  tracer::write_corners(scene.mesh, scene.bvh, texture_spaces_, memory.subspan(record_.corners));
  areas_ = tracer::material_areas(scene.mesh);
  facets_ = tracer::facets_of(scene.mesh, scene.bvh);
  if (most_vertices_ != 0) write_vertices(scene, memory);
}

/// Corners of one position and normal are one vertex, whether or not the model says so.
void Geometry::write_vertices(const scene::Scene& scene, Memory memory) {
  const Mesh& mesh = scene.mesh;
  std::vector<int> rays;  // by material
  for (const Placement& each : placements_) {
    rays.insert(rays.end(), each.mesh->materials.size(), each.transfer_rays);
  }
  std::map<std::array<std::uint32_t, kVertexWords>, std::uint32_t> numbers;
  for (std::size_t place = 0; place < scene.bvh.order.size(); ++place) {
    const std::uint32_t triangle = scene.bvh.order[place];
    const int count = rays[mesh.triangles[triangle].material];
    const auto points = mesh.points(triangle);
    const Vec3 flat =
        unit(cross(unit(points[1] - points[0]), unit(points[2] - points[0])), {0, 0, 1});
    for (int corner = 0; corner < 3 && count > 0; ++corner) {
      std::array<std::uint32_t, kVertexWords> words{};
      scene::WordWriter(words, 0).put(points[corner],
                                      unit(mesh.normals.at(triangle, corner, {}), flat),
                                      static_cast<std::uint32_t>(count));
      const std::uint32_t number = numbers.emplace(words, numbers.size()).first->second;
      std::ranges::copy(words, &memory[record_.vertices + number * kVertexWords]);
      memory[record_.corner_vertices + 3 * place + corner] = number;
    }
  }
  record_.vertex_count = static_cast<int>(numbers.size());
}

}  // namespace traxlab::frame
