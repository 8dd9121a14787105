// Exported glTF, judged by Khronos' validator and by the reader of models.
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/distill/fixture.hpp"
#include "tests/support/run_traxlab.hpp"
#include "workloads/baking/baked_material.hpp"
#include "workloads/scene/scene.hpp"
#include "workloads/shading/scene_materials.hpp"

namespace traxlab::test {
namespace {

/// It has a texture for every one that glTF has, and needs a mesh for none.
constexpr const char* kEverything = R"(mdl 1.8;
using ::df import *; using ::math import *; using ::state import *;
export material everything() = let {
  float u = texture_coordinate(0).x;
  float v = texture_coordinate(0).y;
  color c = color(u, 0.5, v);
  float3 n = normalize(normal() + texture_tangent_v(0) * u);
  bsdf facets = microfacet_ggx_smith_bsdf(v * v);
  bsdf body = weighted_layer(u, microfacet_ggx_smith_bsdf(v * v, tint: c, mode: scatter_transmit),
                             diffuse_reflection_bsdf(c), n);
  bsdf base = weighted_layer(0.5 * v, directional_factor(c, base: facets),
      custom_curve_layer(0.02 + 0.1 * u, weight: 1.0 - 0.5 * v, layer: facets, base: body,
                         normal: n), n);
} in material(ior: color(1.7), volume: material_volume(absorption_coefficient: color(1.0, 2.0, 4.0)),
    surface: material_surface(
        custom_curve_layer(0.04, weight: u, layer: microfacet_ggx_smith_bsdf(u * u),
            normal: normalize(normal() + texture_tangent_u(0) * v),
            base: weighted_layer(1.0, base, normal: n)),
        material_emission(diffuse_edf(), color(20.0 * u, 1.0, 0.0))),
    geometry: material_geometry(cutout_opacity: 0.5 + 0.5 * u));)";

class Gltf : public Distilling {
 protected:
  void export_as(const std::string& source, const std::string& file, const std::string& more = "") {
    folder_.write("everything.mdl", kEverything);
    const ProcessResult result =
        run_traxlab(folder_, words("material bake --size 8" + more, {source, "-o", file}));
    ASSERT_TRUE(result.status.ok()) << result.errors;
  }
};

TEST_F(Gltf, PassesKhronosValidator) {
  const char* package = std::getenv("TRAXLAB_GLTF_VALIDATOR");
  if (package == nullptr)
    GTEST_SKIP() << "needs the folder of npm's gltf-validator in TRAXLAB_GLTF_VALIDATOR";
  const auto pavilion = data_directory() / "workloads/examples/pavilion/pavilion.obj";
  std::filesystem::create_symlink(pavilion.parent_path(), folder_ / "pavilion");
  export_as("everything.mdl", "all #1.gltf");
  export_as("everything.mdl", "all.glb", " --format png16 --mesh pavilion/pavilion.obj");
  export_as(example_materials() / "glossy.mdl", "plain.glb", " --to specular_glossy");
  for (const char* file : {"all #1.gltf", "all.glb", "plain.glb"}) {
    const ProcessResult run = run_process(
        {{"node", data_directory() / "tests/distill/validate_gltf.js", package, folder_ / file}});
    const nlohmann::json issues = nlohmann::json::parse(run.output).at("issues");
    EXPECT_EQ(issues.at("numErrors"), 0) << issues.dump(1);
    EXPECT_EQ(issues.at("numWarnings"), 0) << issues.dump(1);
  }
}

TEST_F(Gltf, LoadsBackWithTheSameParameters) {
  export_as("everything.mdl", "all.gltf");
  scene::LoadReport report;
  const scene::Mesh mesh = scene::read_model(folder_ / "all.gltf", report, false);
  EXPECT_THAT(report.warnings, testing::IsEmpty());
  const baking::Face face = baking::faces_of(mesh, "everything")[2100];
  const baking::Face ball = baking::ball_faces(32)[2100];
  EXPECT_NEAR(length(face[0].uv() - ball[0].uv()), 0, 1e-6);
  EXPECT_NEAR(length(face[0].tangent_v - ball[0].tangent_v), 0, 1e-5);

  const material::Instance loaded =
      shading::scene_materials(mesh, {}, loader_).materials[0].instance;
  const material::Instance original(
      material::find_definition(loader_.load_file(folder_ / "everything.mdl"), ""));
  const auto parameters = [&](const material::Instance& one) {
    return baking::bake_values(distill::distill(compile(one), model("transmissive_pbr")).parameters,
                               {.width = 8, .height = 8});
  };
  const baking::BakedValues before = parameters(original), after = parameters(loaded);
  for (const baking::Request& request : before.requests) {
    const std::vector<float>& expected = before.at(request.path).values;
    // glTF's coat dims the emission.
    const float tolerance = request.path == "emission" ? 1.8F : 0.01F;
    EXPECT_THAT(after.at(request.path).values,
                testing::Pointwise(testing::FloatNear(tolerance), expected))
        << request.path;
  }
}

}  // namespace
}  // namespace traxlab::test
