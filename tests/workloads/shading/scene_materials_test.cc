// A model's materials as MDL, and bindings by name.
#include "workloads/shading/scene_materials.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "tests/compiler/lobes/statistics.hpp"
#include "tests/workloads/gltf_file.hpp"
#include "tests/workloads/shading/values.hpp"

namespace traxlab::shading {
namespace {

using test::GltfFile;
using test::IsNear;
using test::RefusesWith;
using test::Triple;

std::vector<SceneMaterial> materials_of(const scene::Mesh& mesh,
                                        const std::vector<Binding>& bindings = {}) {
  mdl::Loader loader;
  return scene_materials(mesh, bindings, loader).materials;
}

/// What a parameter is given, on its own.
test::Values::Wanted input_of(const SceneMaterial& material, const char* name) {
  return {material::compile(material.instance.get(name).call()), ""};
}

scene::Vec3 constant_at(const SceneMaterial& material, const std::string& path) {
  const ir::Value value = material.instance.get(path).value();
  if (value.parts().empty()) return {value.as_float()};
  return {value[0].as_float(), value[1].as_float(), value[2].as_float()};
}

TEST(GltfMaterials, ReadTexturesAsTheSpecificationSays) {
  GltfFile file;
  file.texture(test::png_of(2, 2, {255, 0, 0, 0, 255, 0, /* top */ 0, 0, 255, 188, 51, 102}));
  file.set("/textures/1", R"({"source": 0, "sampler": 0})");
  file.set("/samplers/0", R"({"magFilter": 9728, "wrapS": 33648, "wrapT": 33071})");
  file.attribute("COLOR_0") = file.accessor("VEC4", std::vector<float>(12, 1));
  file.material(R"({"alphaMode": "MASK", "alphaCutoff": 0.3, "emissiveFactor": [1,1,0.5],
      "pbrMetallicRoughness": {"baseColorFactor": [1,1,1,0.5], "roughnessFactor": 0.5,
        "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}},
      "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 1, "texCoord": 1, "strength": 0.5},
      "emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1.57079633, "offset": [0,1]}}},
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 10}}})");
  const SceneMaterial m = materials_of(file.read())[0];
  const test::Values values({input_of(m, "base_color"), input_of(m, "roughness"),
                             input_of(m, "metallic"), input_of(m, "normal"),
                             input_of(m, "occlusion"), input_of(m, "emissive"),
                             input_of(m, "opacity")});
  const test::ValuePoint top_right{{{{.75, .75}, {2.1, -7}, {1, 0, 0}, {.7}}}};
  EXPECT_THAT(values.at(0, top_right), IsNear(0.502886, 0, 0));  // sRGB 188, times the vertex's
  EXPECT_THAT(values.at(1, top_right), IsNear(0.1, 0, 0));
  EXPECT_THAT(values.at(2, top_right), IsNear(0.4, 0, 0));
  const scene::Vec3 bump{-2.F / 3, -2.F / 3, 1.F / 3};
  EXPECT_THAT(values.at(3, {{{{.25, .75}}}, -bump}), test::IsNearVec3(bump));
  // From above, that bump would mirror the surface itself, so it is turned to under 45 degrees.
  EXPECT_GT(values.at(3, {{{{.25, .75}}}}).z, 0.71);
  EXPECT_THAT(values.at(4, top_right), IsNear(1, 0, 0));
  EXPECT_THAT(values.at(4, {{{{}, {1.1, -7}}}}), IsNear(0.5, 0, 0));
  // glTF's (0.75, 0.25) turns to (0.25, -0.75), and moves to the top left.
  EXPECT_THAT(values.at(5, top_right), IsNear(0, 0, 5));
  EXPECT_EQ(values.at(6, top_right).x, 1);
  EXPECT_EQ(values.at(6, {{{{}, {}, {}, {.5}}}}).x, 0);
}

TEST(GltfMaterials, ShareCodeUnlessTheirFeaturesDiffer) {
  GltfFile file;
  file.texture(test::png_of(1, 1, {1, 2, 3}));
  file.texture(test::png_of(1, 1, {4, 5, 6}));
  for (
      const char* text :
      {R"({})",
       R"({"doubleSided": true, "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.2},
                                        "extensions": {"KHR_materials_ior": {"ior": 2}, "KHR_materials_clearcoat": {}}})",
       R"({"normalTexture": {"index": 0}})", R"({"normalTexture": {"index": 1, "scale": 3}})",
       R"({"extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}})",
       R"({"extensions": {"KHR_materials_unlit": {}}})"}) {
    file.material(text);
  }
  const std::vector<SceneMaterial> m = materials_of(file.read());
  EXPECT_EQ(m[0].compiled.hash(), m[1].compiled.hash());
  EXPECT_EQ(m[2].compiled.hash(), m[3].compiled.hash());
  EXPECT_TRUE(m[0].is_one_sided && !m[1].is_one_sided && m[5].is_unlit && !m[4].is_unlit &&
              !m[6].is_used);
  const auto lobes = [](const SceneMaterial& material) {
    return std::ranges::count_if(material::post_order(material.compiled.at("surface.scattering")),
                                 [](const material::Node* node) {
                                   return node->function != nullptr &&
                                          node->function->name.ends_with("_bsdf");
                                 });
  };
  EXPECT_EQ(lobes(m[0]), 2);
  EXPECT_EQ(lobes(m[4]), 3);
  EXPECT_EQ(lobes(m[5]), 0);
}

/// Appendix B of the specification, with the cosine, for one channel.
double gltf_brdf(double base, double metallic, double roughness, Triple view, Triple light) {
  const double a2 = std::pow(roughness, 4), pi = std::numbers::pi;
  const Triple half = (view + light).unit();
  const auto visible = [&](double c) { return 1 / (c + std::sqrt(a2 + (1 - a2) * c * c)); };
  const double gloss =
      a2 / (pi * std::pow(half.z * half.z * (a2 - 1) + 1, 2)) * visible(view.z) * visible(light.z);
  const double grazing = std::pow(1 - half.dot(view), 5), fresnel = std::lerp(0.04, 1, grazing);
  return light.z * std::lerp(std::lerp(base / pi, gloss, fresnel),
                             gloss * std::lerp(base, 1, grazing), metallic);
}

TEST(GltfMaterials, ScatterAsTheSpecificationsBrdfAndSoundly) {
  GltfFile file;
  file.material(
      R"({"pbrMetallicRoughness": {"baseColorFactor": [0.8,0.4,0.1,1], "metallicFactor": 0.3, "roughnessFactor": 0.5}})");
  file.material(
      R"({"pbrMetallicRoughness": {"metallicFactor": 0.1, "roughnessFactor": 0.6}, "extensions": {
      "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.4},
      "KHR_materials_sheen": {"sheenColorFactor": [0.5,0.2,0], "sheenRoughnessFactor": 0.6},
      "KHR_materials_transmission": {"transmissionFactor": 0.5},
      "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1,0.36787944,1]}}})");
  const std::vector<SceneMaterial> m = materials_of(file.read());
  EXPECT_THAT(constant_at(m[1], "absorption"), IsNear(0, 0.5, 0));
  const test::Kernels kernels({m[0].compiled, m[1].compiled});
  const test::Scatterer plain = kernels.at(m[0].compiled, {.thin_walled = true});
  for (const double cosine : {0.99, 0.8, 0.6}) {
    for (const double azimuth : {0., 2., 3.}) {
      const Triple view = test::direction_at(0.8), light = test::direction_at(cosine, azimuth);
      EXPECT_NEAR(plain.evaluate(view, light).value.y / gltf_brdf(0.4, 0.3, 0.5, view, light), 1,
                  0.015);
    }
  }
  EXPECT_TRUE(is_sound(plain));
  EXPECT_TRUE(is_sound(kernels.at(m[1].compiled)));
}

TEST(GltfMaterials, BumpEveryLobeOfTheBase) {
  GltfFile file;
  file.material(
      R"({"pbrMetallicRoughness": {"metallicFactor": 0.5, "roughnessFactor": 0.4}, "extensions": {
      "KHR_materials_sheen": {"sheenColorFactor": [0.5,0.2,0], "sheenRoughnessFactor": 0.6}}})");
  const scene::Mesh mesh = file.read();
  const auto smooth = materials_of(mesh)[0].compiled;
  const auto bumped =
      materials_of(mesh, {{"*", "", {"normal=float3(0.28, 0.0, 0.96)"}, {}, ""}})[0].compiled;
  const test::Kernels kernels({smooth, bumped});
  const Triple view{0, 0, 1}, light = test::direction_at(0.85);
  EXPECT_NEAR(kernels.at(bumped).evaluate(view, light).value.x /
                  kernels.at(smooth, {.normal = {0.28, 0, 0.96}}).evaluate(view, light).value.x,
              1, 1e-3);
}

scene::Mesh obj_with(const test::ScratchFolder& folder, const std::string& library) {
  std::string obj = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (std::size_t at = 0; (at = library.find("newmtl", at)) != std::string::npos; ++at) {
    obj += "usemtl" + library.substr(at + 6, library.find('\n', at) - at - 6) + "\nf 1 2 3\n";
  }
  folder.write("m.mtl", library);
  scene::LoadReport report;
  return scene::read_model(folder.write("m.obj", obj), report);
}

TEST(MtlMaterials, BecomeMatteGlossyMirrorGlassAndLight) {
  const test::ScratchFolder folder;
  folder.write("holes.png", test::png_of(1, 1, {51, 51, 51}));
  const std::vector<SceneMaterial> m = materials_of(obj_with(
      folder,
      "newmtl matte\nKd .5 .25 2\nNs junk\nnewmtl glossy\nKs .5\nNs 510\nTr .25\nnewmtl "
      "mirror\nillum 5\nKs .8\n"
      "newmtl glass\nillum 7\nNi 1.33\nnewmtl lamp\nKe 3 2 1\nmap_d holes.png\nmap_Pr gone.png\n"));
  EXPECT_EQ(m[0].compiled.at("surface.scattering.layer")->function->name,
            "diffuse_reflection_bsdf");
  EXPECT_THAT(constant_at(m[0], "base_color"), IsNear(.5, .25, 1));
  EXPECT_THAT(constant_at(m[1], "roughness"), IsNear(.25, 0, 0));
  EXPECT_THAT(constant_at(m[1], "opacity"), IsNear(.75, 0, 0));
  EXPECT_THAT(constant_at(m[2], "specular_color") * 0.04F, IsNear(.8, .8, .8));
  EXPECT_THAT(constant_at(m[3], "ior"), IsNear(1.33, 0, 0));
  EXPECT_THAT(constant_at(m[3], "transmission"), IsNear(1, 0, 0));
  EXPECT_THAT(constant_at(m[4], "emissive"), IsNear(3, 2, 1));
  EXPECT_THAT(test::Values({input_of(m[4], "opacity")}).at(0), IsNear(.2, 0, 0));
}

TEST(MtlMaterials, BumpByHeightsOrNormalsAsThePictureShows) {
  const test::ScratchFolder folder;
  folder.write("heights.png", test::png_of(2, 1, {0, 0, 0, 51, 51, 51}));
  folder.write("normals.png", test::png_of(1, 1, {153, 102, 255}));
  folder.write(
      "m.mtl",
      "newmtl a\nbump -bm 50 -clamp on heights.png\nnewmtl b\nmap_Bump -bm 1.0 normals.png\n"
      "newmtl c\nbump lost.png\nmap_bump m.mtl\n");
  scene::LoadReport report;
  const auto file =
      folder.write("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nusemtl b\nf 1 2 3");
  const std::vector<SceneMaterial> m = materials_of(scene::read_model(file, report, false));
  const test::Values values({input_of(m[0], "normal"), input_of(m[1], "normal")});
  // It rises by 0.2 in half of the picture, times 50 hundredths.
  EXPECT_THAT(values.at(0, {{{{.25, .5}}}}), test::IsNearVec3(unit(scene::Vec3{-0.2, 0, 1})));
  EXPECT_THAT(values.at(0, {{{{.75, .5}}}}), IsNear(0, 0, 1));
  EXPECT_THAT(values.at(1), test::IsNearVec3(unit(scene::Vec3{0.2, -0.2, 1})));
  EXPECT_THAT(
      report.warnings,
      testing::ElementsAre(testing::HasSubstr("m.mtl:6: cannot find the bump map 'lost.png'"),
                           testing::HasSubstr("m.mtl:7: cannot decode the bump map")));
}

TEST(Bindings, ReplaceAndEditMaterialsByName) {
  const test::ScratchFolder folder;
  const scene::Mesh mesh =
      obj_with(folder, "newmtl Wall [1]\nnewmtl Wall [2]\nnewmtl ns:Floor\nKd .5\n");
  folder.write("looks/a.png", test::png_of(1, 1, {1, 2, 3}));
  folder.write("looks/mine.mdl",
               "mdl 1.7; export material m(float x = 1.0, uniform texture_2d t = texture_2d()) = "
               "material();");
  const auto bindings = read_bindings(folder.write("looks/b.yaml", R"(format: 1
materials:
  "Wall [*": ::traxlab::mapped::lambert
  Wall [2]:
    material: mine.mdl
    arguments:
      x: 0.25
      t: texture_2d("a.png")
  ns:Floor: {arguments: {clearcoat: 0.5}}
)"));
  const std::vector<SceneMaterial> m = materials_of(mesh, bindings);
  EXPECT_EQ(m[0].compiled.name(), "::traxlab::mapped::lambert");
  EXPECT_TRUE(m[0].is_unlit);
  EXPECT_THAT(constant_at(m[1], "x"), IsNear(.25, 0, 0));
  EXPECT_TRUE(
      equivalent(m[1].instance.get("t").value().as_resource().file, folder / "looks/a.png"));
  EXPECT_THAT(constant_at(m[2], "base_color"), IsNear(.5, .5, .5));
  EXPECT_EQ(m[2].compiled.at("surface.scattering")->function->name, "custom_curve_layer");
}

TEST(Bindings, NameTheLineOfEachMistake) {
  const test::ScratchFolder folder;
  const scene::Mesh mesh = obj_with(folder, "newmtl Floor\n");
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"materials:\n  flor: a.mdl",
            "b.yaml:2: unknown material 'flor'; did you mean 'Floor'?"},
           {"materials:\n  Floor: gone.mdl", "b.yaml:2: "},
           {"materials:\n  Floor: ::traxlab::shading::highlight", "highlight is not a material"},
           {"materials:\n  Floor:\n    arguments:\n      roughnes: 1", "b.yaml:4 roughnes: "},
           {"materials:\n  Floor:\n    argument: {}", "b.yaml:3: unknown key 'argument'"},
           {"materials:\n  Floor: [1]", "b.yaml:2: expected one value"},
           {"materials:\n  Floor: a.mdl\n  Floor: b.mdl", "b.yaml:3: 'Floor' is given twice"},
           {"format: 2", "b.yaml:1: only format 1"}}) {
    const std::filesystem::path file = folder.write("b.yaml", text);
    EXPECT_THAT([&] { materials_of(mesh, read_bindings(file)); }, RefusesWith(cause));
  }
}

}  // namespace
}  // namespace traxlab::shading
