#include "workloads/baking/dependence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/backend/state_use.hpp"

namespace traxlab::baking {

std::string Dependence::text() const {
  const std::pair<bool, const char*> all[] = {{uv, "the texture coordinates"},
                                              {position, "the position"},
                                              {frame, "the normal or tangents"},
                                              {other_spaces, "a further texture space"},
                                              {object, "the object's id"},
                                              {transform, "the object's transform"},
                                              {time, "the time"},
                                              {ray, "the ray's direction or the motion"}};
  std::vector<std::string> names;
  for (const auto& [is_read, name] : all) {
    if (is_read) names.emplace_back(name);
  }
  if (names.size() < 2) return names.empty() ? "" : names.front();
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

Dependence dependence_of(const material::CompiledMaterial& material, const material::Node& node) {
  if (node.is_constant()) return {};
  const backend::StateUse use = backend::state_use(material, node);
  const auto reads = [&](auto... names) { return (use.fields.contains(names) || ...); };
  return {.uv = reads("text_coords"),
          .position = reads("position"),
          .frame = reads("normal", "geom_normal", "tangent_u", "tangent_v"),
          .other_spaces = use.other_spaces,
          .object = reads("object_id"),
          .transform = reads("world_to_object", "object_to_world"),
          .time = reads("animation_time"),
          .ray = reads("direction", "motion")};
}

bool is_filtered(const material::CompiledMaterial& material, const material::Node& node) {
  return std::ranges::any_of(
      backend::state_use(material, node, /*with_derivatives=*/true).fields,
      [](std::string_view field) { return field.ends_with("_dx") || field.ends_with("_dy"); });
}

}  // namespace traxlab::baking
