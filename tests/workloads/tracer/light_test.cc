// Light on surfaces, against closed forms, by each way of finding it.
#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "tests/workloads/tracer/stage.hpp"

namespace traxlab::test {
namespace {

using std::numbers::pi;

/// The form factor from a point to a parallel square that is centred over it.
double view_of_square(double half_side, double height) {
  const double sine = half_side / std::hypot(half_side, height);
  return 4 / pi * sine * std::atan(sine);
}

class Lights : public Stage {
 protected:
  /// Each strategy must give it.
  void expect_everywhere(const testing::Matcher<Vec3>& expected, const std::string& options = "") {
    for (const char* strategy : kStrategies) {
      EXPECT_THAT(color(fmt::format("{} --param sampling={}", options, strategy)), expected)
          << strategy;
    }
  }

  /// A floor of albedo 0.5, seen from the side, under a square of side 2 that faces it from z = 1.
  void hang_over_floor(const std::string& material) {
    add_floor("ground");
    set("ground:tint=color(0.5)");
    add_square(material, {0, 0, 1}, {0, 1, 0}, {1, 0, 0});
    look({4, 0, 0.2F}, {0, 0, 0}, 1e-5F);
  }
};

TEST_F(Lights, WhiteThingsVanishInAFurnace) {
  add_floor("ground", 0, 2);
  add_box("wall", {0.5F, 0, 0.6F}, {0.5F, 0.5F, 0.5F});
  add_square("sheet", {-0.8F, 0, 1}, {0.5F, 0, 0}, {0, 0.5F, 0});
  add_square("fur", {0, 1, 1}, {0.5F, 0, 0}, {0, 0.4F, 0});
  for (const char* name : {"ground", "wall", "sheet"}) set(name + std::string(":tint=color(1)"));
  look({0, 0, 10}, {0, 0, 0}, 0.15F);
  expect_everywhere(IsColor({1, 0.5F, 2}, 0.01F), "--background 1 0.5 2 --ray-depth 200 --size 8");
}

TEST_F(Lights, AGlowingRoomSumsItsBounces) {
  add_box("wall", {0, 0, 0}, {-20, -20, -20});
  set("wall:tint=color(0.5,0.25,0.8)");
  set("wall:glow=color(1)");
  const auto sum = [](float albedo) { return (1 - std::pow(albedo, 7.F)) / (1 - albedo); };
  // Drawing the walls alone has no finite variance in a corner, so that is left out.
  for (const char* strategy : {"mis", "bsdf"}) {
    EXPECT_THAT(color(std::string("--ray-depth 6 --param sampling=") + strategy),
                IsColor({sum(0.5F), sum(0.25F), sum(0.8F)}, 0.01F));
  }
}

TEST_F(Lights, ASquareLightsAPlaneByItsFormFactor) {
  hang_over_floor("lamp");
  set("lamp:glow=color(3)");
  expect_everywhere(IsGrey(0.5 * 3 * view_of_square(1, 1), 0.01F));
}

TEST_F(Lights, PowerIsSpreadOverTheAreaInMetres) {
  hang_over_floor("bulb");
  set("bulb:power=color(10)");
  const double radiance = 10 / (4 * 0.5 * 0.5) / pi;
  expect_everywhere(IsGrey(0.5 * radiance * view_of_square(1, 1), 0.01F), "--param meters=0.5");
}

TEST_F(Lights, CutoutsDimTheLampTheShadowRayAndTheView) {
  hang_over_floor("lamp");
  set("lamp:glow=color(3)");
  set("lamp:opacity=0.5");
  add_floor("wall", 0.5F);
  add_floor("wall", 0.7F);
  set("wall:opacity=0.25");
  expect_everywhere(IsGrey(0.5 * 3 * view_of_square(1, 1) * 0.5 * 0.75 * 0.75, 0.02F),
                    "--num-samples 2048");
  look({0, 0, 0.1F}, {0, 0, 1});
  EXPECT_THAT(color("--num-samples 2048"), IsGrey(3 * 0.5 * 0.75 * 0.75, 0.02F));
}

TEST_F(Lights, OnlyAThinWallHasABackThatGlows) {
  add_square("sheet", {0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  add_square("lamp", {5, 0, 0}, {1, 0, 0}, {0, 1, 0});
  set("sheet:front=color(1,0,0)");
  set("sheet:back=color(0,2,0)");
  set("lamp:glow=color(1)");
  EXPECT_THAT(color(), IsColor({1, 0, 0}, 1e-5F));
  look({0, 0, -10}, {0, 0, 0});
  EXPECT_THAT(color(), IsColor({0, 2, 0}, 1e-5F));
  look({5, 0, -10}, {5, 0, 0});
  EXPECT_THAT(color(), IsGrey(0, 0));
}

TEST_F(Lights, TheGeometryNormalTakesTheCosine) {
  add_floor("ground", 0, 1);
  set("ground:tint=color(1)");
  folder_.write("a.light", "0 0 5");
  EXPECT_THAT(color("--light-file a.light"), IsGrey(0.6, 1e-3F));
  set("ground:lean=float3(0.75,0,0)");
  EXPECT_THAT(color("--light-file a.light"), IsGrey(0.6 * 0.8, 1e-3F));
}

TEST_F(Lights, AnEnvironmentLightsAPlaneByItsIntegral) {
  // The radiance is 1 + y, where y is up. Over the upper half, with the cosine, that is 5/3 pi.
  scene::Picture sky{8, 64, {}};
  for (std::uint32_t row = 0; row < sky.height; ++row) {
    const auto level = static_cast<float>(1 - std::cos(pi * (row + 0.5) / sky.height));
    sky.rgb.insert(sky.rgb.end(), std::size_t{3} * sky.width, level);
  }
  scene::write_image(folder_ / "sky.exr", sky);
  add_square("ground", {0, 0, 0}, {0, 0, 1}, {1, 0, 0});
  set("ground:tint=color(0.6)");
  look({0, 3, 3}, {0, 0, 0});
  expect_everywhere(IsGrey(0.6 * 5 / 3, 0.01F), "--environment sky.exr --num-samples 1024");
}

TEST_F(Lights, EveryStrategyGivesTheSamePicture) {
  add_floor("shiny", 0, 3);
  add_box("wall", {0.8F, 0, 0.5F}, {0.4F, 0.4F, 0.5F});
  add_box("glass", {-0.8F, 0, 0.55F}, {0.4F, 0.4F, 0.5F});
  add_square("lamp", {0, 2, 2}, {1, 0, 0}, {0, -0.7F, 0.7F});
  add_square("bulb", {-2, 0, 2}, {0, 0.7F, 0}, {0.5F, 0, 0.5F});
  for (const char* each : {"wall:tint=color(0.2,0.5,0.8)", "glass:ior=1.5", "lamp:glow=color(4)",
                           "glass:scattering=color(1,2,3)", "bulb:power=color(20,10,5)"}) {
    set(each);
  }
  look({0, -4, 3}, {0, 0, 0.3F}, 0.3F);
  const std::string options = "--background 0.2 0.3 0.4 --ray-depth 3 --num-samples 16384 --size 3";
  const scene::Picture both = picture(options);
  for (const auto& [strategy, noise] : {std::pair{"light", 0.025}, {"bsdf", 0.08}}) {
    const scene::Picture alone = picture(options + " --param sampling=" + strategy);
    EXPECT_NE(alone, both);
    EXPECT_THAT(mean_color(alone), IsColor(mean_color(both), 0.01F)) << strategy;
    for (std::size_t i = 0; i < both.rgb.size(); ++i) {
      EXPECT_NEAR(alone.rgb[i] / both.rgb[i], 1, noise) << strategy << " " << i;
    }
  }
}

TEST_F(Lights, AFootprintGrowsWithTheWayThatTheRayHasCome) {
  add_floor("ruler");
  const std::string options = "--num-samples 1 --size 8x4 --ray-depth 2";
  const auto footprint = [](float way) { return Vec3{2e-3F / 8, 2e-3F / 4, 0} * way; };
  EXPECT_THAT(color(options), IsColor(footprint(10), 1e-3F));
  add_floor("mirror", 14);
  look({0, 0, 10}, {0, 0, 20});
  EXPECT_THAT(color(options), IsColor(footprint(4 + 14), 1e-3F));
  // Glass makes what is behind it look nearer. A lone ray that it reflects shows nothing.
  add_box("glass", {0, 0, 5}, {9, 9, 3});
  set("glass:ior=1.5");
  look({0, 0, 10}, {0, 0, 0});
  const scene::Picture seen = picture("--num-samples 1 --size 8x4");
  const auto is_direct = [&](float red) { return std::abs(red / footprint(8).x - 1) < 1e-3F; };
  int direct = 0;
  for (std::size_t i = 0; i < seen.rgb.size(); i += 3) direct += is_direct(seen.rgb[i]) ? 1 : 0;
  EXPECT_GE(direct, 26);
}

/// A white plane at z = 0 under the lights of a glTF file, each 2 above the origin.
Vec3 lit_by(const ScratchFolder& folder, const nlohmann::json& lights, float x) {
  nlohmann::json model = nlohmann::json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "plane.bin", "byteLength": 36}]})");
  model["extensions"]["KHR_lights_punctual"]["lights"] = lights;
  for (std::size_t i = 0; i < lights.size(); ++i) {
    model["scenes"][0]["nodes"].push_back(i + 1);
    model["nodes"][i + 1]["translation"] = {0, 0, 2};
    model["nodes"][i + 1]["extensions"]["KHR_lights_punctual"]["light"] = i;
  }
  const float corners[] = {-9, -9, 0, 9, -9, 0, 0, 9, 0};
  folder.write("plane.bin", {reinterpret_cast<const char*>(corners), sizeof corners});
  folder.write("plane.gltf", model.dump());
  folder.write("plane.view", fmt::format("{} 0 1  0 0 -1  0 1 0  0 -1e-4 1e-4 -1e-4 1e-4 1", x));
  folder.write("white.mdl", R"(mdl 1.6; import ::df::*;
    export material white() = material(surface: material_surface(df::diffuse_reflection_bsdf()));)");
  run_for_record(folder, words("pathtracer --scene plane.gltf --material *=white.mdl --native "
                               "--background 0 0 0 --size 2 --num-samples 1024 --image a.exr"));
  return mean_color(scene::read_image(folder / "a.exr"));
}

TEST_F(Lights, LampsFallOffAsGltfSays) {
  using nlohmann::json;
  const json point = {{"type", "point"}, {"intensity", 8}};
  const json sun = {{"type", "directional"}, {"intensity", 3}};
  const json near = {{"type", "point"}, {"intensity", 8}, {"range", 5}};
  const json spot = {{"type", "spot"},
                     {"intensity", 8},
                     {"spot", {{"innerConeAngle", 0.2}, {"outerConeAngle", 1}}}};
  // At x = 1.5, the distance is 2.5 and the cosine 0.8.
  const double plain = 8 / (2.5 * 2.5) * 0.8 / pi;
  const double edge = (0.8 - std::cos(1)) / (std::cos(0.2) - std::cos(1));
  EXPECT_THAT(lit_by(folder_, json::array({point}), 1.5F), IsGrey(plain, 1e-3F));
  EXPECT_THAT(lit_by(folder_, json::array({sun}), 1.5F), IsGrey(3 / pi, 1e-3F));
  EXPECT_THAT(lit_by(folder_, json::array({near}), 1.5F), IsGrey(plain * 15 / 16, 1e-3F));
  EXPECT_THAT(lit_by(folder_, json::array({spot}), 1.5F), IsGrey(plain * edge * edge, 1e-3F));
  // So many are drawn one at a time.
  EXPECT_THAT(lit_by(folder_, json::array({point, sun, near, spot, sun, point}), 1.5F),
              IsGrey(plain * (2 + 15. / 16 + edge * edge) + 6 / pi, 5e-3F));
}

}  // namespace
}  // namespace traxlab::test
