#include <fmt/core.h>

#include <set>

#include "tests/compiler/fields/fixture.hpp"

namespace traxlab::graph {
namespace {

constexpr const char* kLopsided = "{type: box_sdf, center: [0.2, 0.1, 0.5], size: [1, 1.6, 0.6]}";
constexpr const char* kBall = "{type: sphere_sdf, radius: 0.4}";

std::string around(const std::string& attributes, const std::string& inner = kLopsided) {
  return fmt::format("{{field: {}, type: {}}}", inner, attributes);
}

std::vector<std::string> combinations() {
  std::vector<std::string> all;
  const auto add = [&](const char* type, std::initializer_list<const char*> methods) {
    for (const char* method : methods) {
      all.push_back(fmt::format(
          "{{type: {}, method: {}, k: 0.4, fields: [{}, {{type: cylinder_sdf, height: 2.4}}]}}",
          type, method, kLopsided));
    }
  };
  add("combine_sdf", {"union_hard", "union_soft", "union_round", "union_chamfer", "union_smooth",
                      "cut_out", "cut_out_round", "cut_out_chamfer", "intersect", "intersect_round",
                      "intersect_chamfer", "pipe", "engrave"});
  add("stair_combine_sdf",
      {"union_stairs", "union_columns", "difference_stairs", "groove", "tongue",
       "difference_columns", "intersection_stairs", "intersection_columns"});
  add("combine_field_color", {"add"});
  return all;
}

/// A repeat without a mirror joins up only if its cell is symmetrical, so those are given a ball.
std::vector<std::string> continuous_fields() {
  std::vector<std::string> all = combinations();
  for (const char* shape : {"sphere_sdf", "box_sdf", "torus_sdf", "capped_torus_sdf", "prism_sdf",
                            "capsule_line_sdf", "chain_link_sdf", "cylinder_sdf", "plane_sdf",
                            "triangular_prism_field", "octahedron_sdf", "pyramid_sdf"}) {
    all.push_back(fmt::format("{{type: {}, center: 0.2}}", shape));
  }
  for (const char* attributes :
       {"translate_field, translation: 0.7", "rotate_field, rotation: [20, 50, 80]",
        "transform_field, scale: [2, -0.5, 1], rotation: 30, shear: [0.5, -0.3, 0.8], pivot: 0.4",
        "reflect_field, plane_normal: [1, 2, 0], offset: 0.2", "twist_field, amount: 150",
        "twist_field, amount: -60, axis: x", "bend_field, amount: 70",
        "polar_repeat, repetitions: 7, mirror: true, offset: 10", "repeat_with_mirror, size: 1.3",
        "repeat_field_at_points, points: [[0, 0, 0], [1, 1, 0], [0, -1, 1]], method: union_round",
        "spatial_displace_sdf, amount: 0.4, v_scale: [1, 0.4, 2]", "push_pull_sdf, amount: 0.5",
        "push_pull_sdf, amount: -0.4, amount_field: {type: torus_sdf}",
        "noise_displace_sdf, amount: 0.4", "invert_sdf", "translate_uv", "set_sdf_material",
        "sdf_to_color"}) {
    all.push_back(around(attributes));
  }
  for (const char* attributes : {"repeat_field3, size: [1, 0, 1.5]", "repeat_axis, size: 1.1",
                                 "repeat_field_limit, size: 0.9, start: 0, stop: 2, axis: z"}) {
    all.push_back(around(attributes, kBall));
  }
  all.push_back(around("polar_repeat, repetitions: 5", "{type: sphere_sdf, center: [0, 0, 1.5]}"));
  all.push_back(around("twist_field", around("noise_displace_sdf", around("bend_field"))));
  return all;
}

using Operators = Fields;

TEST_F(Operators, KeepToTheirLipschitzBoundsAndTheirBoxes) {
  for (const std::string& node : continuous_fields()) {
    const Sampled sampled = field(node);
    float tightest = 0;
    for (int i = 0; i < 120; ++i) {
      const Vec3 p = random_point(i % 2 == 0 ? 3 : 1.2F);
      const Vec3 q = i % 3 == 0 ? random_point(1) : p + random_point(0.02F);
      const ir::Value here = sampled.at(p);
      const float distance = here[0].as_float(), most = here[3][0].as_float() * length(q - p);
      const float there = sampled.distance(q), change = std::abs(there - distance);
      const float most_if_near = here[3][1].as_float() * length(q - p);
      ASSERT_TRUE(there > 0.1F || change <= most_if_near + 1e-5F) << node;
      ASSERT_LE(change, most + 1e-5F) << node;
      tightest = std::max(tightest, change / most);
      const ir::Value& box = here[4];
      ASSERT_LE(largest(max(as_vec3(box[0]) - p, p - as_vec3(box[1]))),
                std::max(distance, 0.F) * box[2].as_float() + 1e-5F)
          << node;
    }
    EXPECT_GT(tightest, 0.2) << node << " has a bound that wastes steps";
  }
}

TEST_F(Operators, OfSpacePutThingsWhereTheySay) {
  const auto expect_centre = [&](const std::string& attributes, Vec3 centre, float radius = 0.1F) {
    const Sampled moved =
        field(around(attributes, "{type: sphere_sdf, center: [0, 1, 2], radius: 0.1}"));
    EXPECT_NEAR(moved.distance(centre), -radius, 1e-5) << attributes;
  };
  expect_centre("translate_field, translation: [1, 2, 3]", {1, 3, 5});
  expect_centre("rotate_field, rotation: [90, 0, 90]", {2, 0, 1});
  expect_centre("transform_field, uniform_scale: 2, pivot: [0, 1, 0], translation: 1", {1, 2, 5},
                0.2F);
  expect_centre("transform_field, shear: [1, 2, 3]", {5, 7, 2});
  expect_centre("reflect_field, plane_normal: [0, 0, 2], offset: 0.5", {0, 1, -1});
  expect_centre("twist_field, amount: 90", {2, 1, 0});
  expect_centre("polar_repeat, repetitions: 4", {-2, 1, 0});
  expect_centre("polar_repeat, repetitions: 3, offset: 60", {0, 1, -2});
  expect_centre("polar_repeat, repetitions: 10000", {2, 1, 0});
  expect_centre("repeat_field3, size: [3, 4, 5]", {-6, 5, 12});
  expect_centre("repeat_with_mirror, size: 5, axis: z", {0, 1, -7});
  expect_centre("repeat_field_limit, stop: 2", {6, 1, 2});
  expect_centre("repeat_field_limit, stop: 2", {9, 1, 2}, -2.9F);
  expect_centre("repeat_field_at_points, points: [[5, 0, 0], [7, 0, 0]]", {7, 1, 2});
}

TEST_F(Operators, JoinTwoPlanesAsTheirSectionsSay) {
  // The distances are x and y, and each point lies on the joined surface.
  const auto expect_surface = [&](const std::string& attributes, float x, float y) {
    const Sampled joined = field(
        "{k: 1, fields: [{type: plane_sdf, axis: x}, {type: plane_sdf}], type: " + attributes +
        "}");
    EXPECT_NEAR(joined.distance({x, y, 0}), 0, 1e-5) << attributes;
    EXPECT_GT(std::abs(joined.distance({x + 0.02F, y + 0.05F, 0})), 0.005) << attributes;
  };
  expect_surface("combine_sdf, method: union_round", 1 - 0.6F, 1 - 0.8F);
  expect_surface("combine_sdf, method: intersect_round", 0.6F - 1, 0.8F - 1);
  expect_surface("combine_sdf, method: cut_out_round", 0.6F - 1, 1 - 0.8F);
  expect_surface("combine_sdf, method: union_chamfer", 0.3F, 0.7F);
  expect_surface("combine_sdf, method: intersect_chamfer", -0.3F, -0.7F);
  expect_surface("combine_sdf, method: cut_out_chamfer", -0.3F, 0.7F);
  expect_surface("combine_sdf, method: union_smooth", 0.25F, 0.25F);
  expect_surface("combine_sdf, method: union_soft", 1.F / 6, 1.F / 6);
  expect_surface("combine_sdf, method: cut_out", -2, 0);
  expect_surface("combine_sdf, method: intersect", 0, -2);
  expect_surface("combine_sdf, method: pipe", 0.6F, -0.8F);
  expect_surface("combine_sdf, method: engrave", -0.7F, 0.3F);
  expect_surface("stair_combine_sdf", 0.4F, 0.5F);
  expect_surface("stair_combine_sdf, method: difference_stairs", -0.75F, 0.1F);
  expect_surface("stair_combine_sdf, method: intersection_stairs", -0.1F, -0.75F);
  expect_surface("stair_combine_sdf, method: union_columns, steps: 1", 0.95F, 0.95F);
  expect_surface("stair_combine_sdf, method: groove", -1, 0.2F);
  expect_surface("stair_combine_sdf, method: tongue", 1, 0.2F);
}

TEST_F(Operators, CarryColoursThroughSpaceAndBlendThemAtJoins) {
  const Sampled pair = output_of(R"(
  red: {type: set_sdf_material, albedo: [1, 0, 0], field: {type: sphere_sdf}}
  moving: {type: set_sdf_material, albedo: {type: position}, field: {type: sphere_sdf}}
  both: {type: combine_sdf, method: union_smooth, fields: [$red, {type: translate_field, field: $moving, translation: [2, 0, 0]}]})");
  EXPECT_EQ(pair.tint({-1, 0, 0}), (Vec3{1, 0, 0}));
  EXPECT_EQ(pair.tint({2, 1, 0}), (Vec3{0, 1, 0}));
  EXPECT_EQ(pair.tint({1, 0, 2}), (Vec3{0, 0, 1}));
  EXPECT_EQ(as_vec3(pair.at({2, 1, 0})[2]), (Vec3{0, 1, 0})) << "the local point";

  const Sampled grid = field("{type: raster_3d_field, color_b: 0, scale: 1}");
  EXPECT_EQ(grid.tint({0.5F, 0.3F, 2.02F}).x, 0);
  EXPECT_EQ(grid.tint({0.5F, 0.3F, 2.2F}).x, 1);
  EXPECT_NEAR(field(around("sdf_to_color", kBall)).tint({0.9F, 0, 0}).y, 0.25, 1e-6);
  const Sampled cells = field(
      "{type: sub_div_pattern_3d, max_subdivisions: 3, threshold: 0, padding: 0, feather: 0}");
  std::set<float> shades;
  for (int i = 0; i < 200; ++i)
    shades.insert(cells.tint(random_point(0.49F) + Vec3{0.5F, 0.5F, 0.5F}).x);
  EXPECT_EQ(shades.size(), 8);
}

}  // namespace
}  // namespace traxlab::graph
