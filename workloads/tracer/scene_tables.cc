#include "workloads/tracer/scene_tables.hpp"

#include <bit>
#include <numeric>

#include "workloads/programs/material/table_format.hpp"
#include "workloads/scene/corner_data.hpp"
#include "workloads/scene/memory_map.hpp"
#include "workloads/tracer/material_traits.hpp"

namespace traxlab::tracer {
namespace {

using scene::Vec3;
using Words = std::vector<std::uint32_t>;

void append(Words& words, double number) {
  words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
}

void append(Words& words, Vec3 vector) {
  for (int axis = 0; axis < 3; ++axis) append(words, vector[axis]);
}

double triangle_area(const scene::Mesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.points(triangle);
  return 0.5 * length(cross(b - a, c - a));
}

/// Up to its items. The weights have a sum above 0.
Words start_choice(const std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Words words = {static_cast<std::uint32_t>(weights.size())};
  for (double sum = 0; const double weight : weights) append(words, (sum += weight) / total);
  return words;
}

void append_lamp(Words& words, const scene::Light& light) {
  words.push_back(light.kind == scene::Light::Kind::kDirectional ? 1 : 0);
  for (const Vec3 vector : {light.position, light.direction, light.intensity})
    append(words, vector);
  append(words, light.range > 0 ? 1 / light.range : 0);
  const bool is_spot = light.kind == scene::Light::Kind::kSpot;
  const float scale = is_spot ? 1 / std::max(light.cos_inner - light.cos_outer, 1e-3F) : 0;
  append(words, scale);
  append(words, is_spot ? -light.cos_outer * scale : 1);
}

}  // namespace

void write_corners(const scene::Mesh& mesh, const scene::Bvh& bvh, int texture_spaces,
                   std::span<std::uint32_t> words) {
  const scene::CornerSource source(mesh);
  scene::WordWriter out(words, 0);
  for (const std::uint32_t triangle : bvh.order) {
    for (const scene::CornerData& corner : source.at(triangle)) {
      out.put(corner.tangent_u, corner.tangent_v);
      for (int space = 1; space < texture_spaces; ++space) out.put(corner.texture_spaces[space]);
    }
  }
}

Words pack_corners(const scene::Mesh& mesh, const scene::Bvh& bvh, int texture_spaces) {
  Words words(bvh.order.size() * 3 * corner_format::words(texture_spaces));
  write_corners(mesh, bvh, texture_spaces, words);
  return words;
}

std::vector<double> material_areas(const scene::Mesh& mesh) {
  std::vector<double> areas(mesh.materials.size());
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    areas[mesh.triangles[i].material] += triangle_area(mesh, i);
  }
  return areas;
}

std::vector<Facet> facets_of(const scene::Mesh& mesh, const scene::Bvh& bvh) {
  std::vector<Facet> facets;
  facets.reserve(bvh.order.size());
  for (const std::uint32_t triangle : bvh.order) {
    facets.push_back({mesh.triangles[triangle].material, triangle_area(mesh, triangle)});
  }
  return facets;
}

Words pack_emitters(const scene::Mesh& mesh, const scene::Bvh& bvh,
                    const std::vector<TableMaterial>& materials) {
  std::vector<double> exitances;
  for (const TableMaterial& material : materials) {
    const MaterialTraits traits =
        material.is_used && !material.is_unlit ? traits_of(material.compiled) : MaterialTraits{};
    exitances.push_back(traits.exitance(material.area));
  }
  return pack_emitters(facets_of(mesh, bvh), exitances);
}

Words pack_emitters(const std::vector<Facet>& facets, const std::vector<double>& exitances) {
  std::vector<double> powers;
  Words places;
  for (std::size_t place = 0; place < facets.size(); ++place) {
    const double power = exitances[facets[place].material] * facets[place].area;
    if (!(power > 0)) continue;
    powers.push_back(power);
    places.push_back(place);
  }
  if (powers.empty()) return {};
  Words words = start_choice(powers);
  words.insert(words.end(), places.begin(), places.end());
  const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
  for (const double exitance : exitances) append(words, exitance / total);
  return words;
}

Words pack_lamps(const std::vector<scene::Light>& lights, float distance) {
  std::vector<double> weights;
  Words lamps;
  for (const scene::Light& light : lights) {
    const bool is_far = light.kind == scene::Light::Kind::kDirectional;
    const double weight = largest(light.intensity) / (is_far ? 1 : double{distance} * distance);
    if (!(weight > 0)) continue;
    weights.push_back(weight);
    append_lamp(lamps, light);
  }
  // A dim lamp may be all that lights its own corner, so each gets a part of the mean too.
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / std::ssize(weights);
  for (double& weight : weights) weight += mean / 4;
  Words words = start_choice(weights);
  words.insert(words.end(), lamps.begin(), lamps.end());
  return words;
}

}  // namespace traxlab::tracer
