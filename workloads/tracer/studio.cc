#include "workloads/tracer/studio.hpp"

#include "compiler/mdl/loader.hpp"
#include "support/data_directory.hpp"

namespace traxlab::tracer {
namespace {

using scene::Vec3;

constexpr Vec3 kTowardsKeyLight = {-0.55F, 0.7F, 0.45F};

/// A rectangle of light, at distance 1.
struct SoftBox {
  Vec3 towards;
  float half_width, half_height;
  Vec3 radiance;

  Vec3 seen_along(Vec3 direction) const {
    const Vec3 axis = unit(towards), right = unit(cross(axis, {0, 1, 0})), up = cross(right, axis);
    const float depth = dot(direction, axis);
    if (depth <= 0) return {};
    const auto within = [&](Vec3 side, float half) {
      return std::clamp((half - std::abs(dot(direction, side)) / depth) * 16 + 0.5F, 0.F, 1.F);
    };
    return radiance * (within(right, half_width) * within(up, half_height));
  }
};

Vec3 studio_radiance(Vec3 direction) {
  constexpr SoftBox kBoxes[] = {{kTowardsKeyLight, 0.34F, 0.26F, {2.6F, 2.5F, 2.35F}},
                                {{0.9F, 0.35F, 0.3F}, 0.16F, 0.4F, {1.2F, 1.35F, 1.6F}},
                                {{0.3F, 0.5F, -0.8F}, 0.6F, 0.08F, {1.5F, 1.5F, 1.5F}}};
  const float height = std::clamp(direction.y * 0.8F + 0.3F, 0.F, 1.F);
  Vec3 radiance = Vec3{0.2F, 0.195F, 0.19F} + Vec3{0.3F, 0.33F, 0.38F} * height;
  for (const SoftBox& box : kBoxes) radiance = radiance + box.seen_along(direction);
  return radiance;
}

}  // namespace

shading::Environment studio_environment() {
  shading::Environment map{128, 64, {}};
  for (std::uint32_t row = 0; row < map.height; ++row) {
    for (std::uint32_t column = 0; column < map.width; ++column) {
      map.texels.push_back(studio_radiance(map.direction(column, row)));
    }
  }
  return map;
}

scene::Light studio_key_light() {
  return {.kind = scene::Light::Kind::kDirectional,
          .position = {},
          .direction = -unit(kTowardsKeyLight),
          .intensity = {1.5F, 1.44F, 1.35F}};
}

material::Definition tracer_definition(std::string_view name) {
  static const mdl::ModulePtr module =
      mdl::Loader().load_file(data_directory() / "workloads/programs/material/tracer.mdl");
  return material::find_definition(module, name);
}

}  // namespace traxlab::tracer
