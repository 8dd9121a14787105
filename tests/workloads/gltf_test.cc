// Reading glTF: geometry, cameras, lights, files and faults.
#include <gtest/gtest.h>

#include "support/files.hpp"
#include "tests/workloads/gltf_file.hpp"
#include "workloads/scene/corner_data.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/scene/memory_map.hpp"

namespace traxlab::scene {
namespace {

using test::GltfFile;
using test::IsNear;
using test::RefusesWith;
using testing::ElementsAre;
using testing::HasSubstr;

Vec3 front_of(const Mesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.points(triangle);
  return unit(cross(b - a, c - a));
}

TEST(Gltf, ScalesThenTurnsThenMovesAndPutsParentsLast) {
  GltfFile file;
  file.set("/nodes", R"([{"children": [1], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,20,30,1]},
      {"mesh": 0, "scale": [2,3,1], "rotation": [0,0,0.70710678,0.70710678], "translation": [1,0,0]}])");
  EXPECT_THAT(file.read().points(0),
              ElementsAre(IsNear(11, 20, 30), IsNear(11, 22, 30), IsNear(8, 20, 30)));
}

TEST(Gltf, KeepsTheFrontAndTheTangentsOfAMirroredInstance) {
  GltfFile file;
  file.attribute("NORMAL") = file.accessor<float>("VEC3", {.6, 0, .8, .6, 0, .8, .6, 0, .8});
  file.attribute("TANGENT") = file.accessor<float>("VEC4", {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1});
  file.set("/nodes/1", R"({"mesh": 0, "scale": [-0.75, 1, 1]})");
  const Mesh mesh = file.read();
  ASSERT_EQ(mesh.triangles.size(), 2);
  EXPECT_THAT(front_of(mesh, 1), IsNear(0, 0, 1));
  const CornerSource corners(mesh);
  EXPECT_THAT(corners.at(0)[0].tangent_v, IsNear(.8, 0, -.6));
  const float half = std::sqrt(0.5F);
  EXPECT_THAT(corners.at(1)[0].normal, IsNear(-half, 0, half));
  EXPECT_THAT(corners.at(1)[0].tangent_u, IsNear(0, 1, 0));
  EXPECT_THAT(corners.at(1)[0].tangent_v, IsNear(-half, 0, -half));
}

TEST(Gltf, MakesTangentsThatFollowTheNormalMapsCoordinates) {
  GltfFile file;
  file.attribute("TEXCOORD_0") = file.accessor<float>("VEC2", {0, 1, 1, 1, 0, 0});  // upright
  file.attribute("TEXCOORD_1") = file.accessor<float>("VEC2", {0, 1, 0, 0, 1, 1});  // transposed
  file.texture(test::png_of(1, 1, {128, 128, 255}));
  file.material("{}");
  file.material(R"({"normalTexture": {"index": 0, "texCoord": 1}})");
  const Mesh mesh = file.read();
  const CornerSource corners(mesh);
  EXPECT_THAT(corners.at(0)[2].normal, IsNear(0, 0, 1));
  EXPECT_THAT(corners.at(0)[2].tangent_u, IsNear(1, 0, 0));
  EXPECT_THAT(corners.at(0)[2].tangent_v, IsNear(0, 1, 0));
  EXPECT_THAT(corners.at(1)[2].tangent_u, IsNear(0, 1, 0));
  EXPECT_THAT(corners.at(1)[2].tangent_v, IsNear(1, 0, 0));
  EXPECT_THAT(corners.at(1)[2].texture_spaces,
              ElementsAre(IsNear(0, 1, 0), IsNear(1, 0, 0), IsNear(1, 1, 1), IsNear(1, 0, 0)));
}

TEST(Gltf, MakesTangentsThatFollowAPublishedModelsCoordinates) {
  SKIP_WITHOUT_SHARED("data/scenes/clearcoat_wicker");
  LoadReport report;
  const Mesh given =
      read_model(test::shared_file("data/scenes/clearcoat_wicker/ClearcoatWicker.glb"), report);
  ASSERT_EQ(given.triangles.size(), 3072);
  const CornerSource corners(given);
  // On a smooth surface, a step along a triangle's edge changes u and v as the tangents say.
  int agreeing = 0;
  for (std::size_t i = 0; i < given.triangles.size(); ++i) {
    const auto at = corners.at(i);
    const Vec3 edge = unit(given.points(i)[1] - given.points(i)[0]);
    const Vec3 step = unit(at[1].texture_spaces[0] - at[0].texture_spaces[0]);
    agreeing += dot(edge, at[0].tangent_u * step.x + at[0].tangent_v * step.y) > 0.8F ? 1 : 0;
  }
  EXPECT_GE(agreeing, 3060);  // all but a few slivers
}

TEST(Gltf, CutsStripsAndFansSoThatAllFaceOneWay) {
  for (const auto& [mode, order] :
       {std::pair{5, std::vector<std::uint8_t>{0, 1, 3, 2, 4}}, {6, {0, 1, 2, 4, 3}}}) {
    GltfFile file;
    file.attribute("POSITION") =
        file.accessor<float>("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, .5, 2, 0});
    file.primitive()["indices"] = file.accessor("SCALAR", order);
    file.primitive()["mode"] = mode;
    const Mesh mesh = file.read();
    ASSERT_EQ(mesh.triangles.size(), 3);
    float area = 0;
    for (int i = 0; i < 3; ++i) {
      const auto [a, b, c] = mesh.points(i);
      area += cross(b - a, c - a).z / 2;
    }
    EXPECT_FLOAT_EQ(area, 1.5);
  }
}

TEST(Gltf, ReadsSparseNormalisedAndInterleavedAccessors) {
  GltfFile file;
  const int indices = file.view("\2"), values = file.view(test::bytes_of<float>({0, 5, 0}));
  file.json["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", indices}, {"componentType", 5121}}},
      {"values", {{"bufferView", values}}}};
  file.attribute("COLOR_0") =
      file.accessor<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 255, 51, 0, 102}, true);
  const int both =
      file.accessor<std::int16_t>("VEC4", {9, 9, 0, 0, 9, 9, 0, 0, 9, 9, -32768, 32767}, true);
  file.json["bufferViews"].back()["byteStride"] = 8;
  file.json["accessors"][both].update({{"type", "VEC2"}, {"byteOffset", 4}});
  file.attribute("TEXCOORD_0") = both;
  const Mesh mesh = file.read();
  EXPECT_THAT(mesh.points(0), ElementsAre(IsNear(0, 0, 0), IsNear(1, 0, 0), IsNear(0, 5, 0)));
  EXPECT_THAT(CornerSource(mesh).at(0)[2].texture_spaces,
              ElementsAre(IsNear(-1, 0, 0), IsNear(0, 0, 0), IsNear(1, .2, 0), IsNear(.4, 0, 0)));
  file.json["accessors"][0].erase("bufferView");
  EXPECT_THAT(file.read().points(0),
              ElementsAre(IsNear(0, 0, 0), IsNear(0, 0, 0), IsNear(0, 5, 0)));
}

TEST(Gltf, AppliesMorphWeightsSkinsAndGpuInstances) {
  GltfFile file;
  file.primitive()["targets"][0]["POSITION"] = 0;
  file.set("/meshes/0/weights", "[0.5]");
  file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      file.accessor<float>("VEC3", {0, 0, 1, 0, 0, 2});
  EXPECT_THAT(file.read().points(1)[1], IsNear(1.5, 0, 2));

  file.attribute("JOINTS_0") =
      file.accessor("VEC4", std::vector<std::uint8_t>{0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
  file.attribute("WEIGHTS_0") =
      file.accessor<float>("VEC4", {1, 0, 0, 0, .5, .5, 0, 0, 0, 1, 0, 0});
  file.set("/skins", R"([{"joints": [1, 2]}])");
  file.set(
      "/nodes",
      R"([{"mesh": 0, "skin": 0, "weights": [0], "scale": [9,9,9]}, {}, {"translation": [0,0,4]}])");
  EXPECT_THAT(file.read().points(0),
              ElementsAre(IsNear(0, 0, 0), IsNear(1, 0, 2), IsNear(0, 1, 4)));
}

TEST(Gltf, ShowsOnlyTheDefaultScene) {
  GltfFile file;
  file.set("/nodes/1", R"({"mesh": 0, "translation": [7,0,0]})").set("/scene", "1.0");
  file.set("/scenes", R"([{"nodes": [0]}, {"nodes": [1]}])");
  const Mesh mesh = file.read();
  ASSERT_EQ(mesh.triangles.size(), 1);
  EXPECT_THAT(mesh.points(0)[0], IsNear(7, 0, 0));
}

TEST(Gltf, PlacesCamerasAndLights) {
  GltfFile file;
  file.set(
      "/cameras",
      R"([{"type": "perspective", "perspective": {"yfov": 1.5707963, "znear": 1, "aspectRatio": 2}},
      {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9}}])");
  file.set("/extensions/KHR_lights_punctual/lights",
           R"([{"type": "spot", "color": [1,0.5,0], "intensity": 8,
      "range": 5, "spot": {"outerConeAngle": 1.0471976}}])");
  file.set("/nodes/1",
           R"({"camera": 0, "translation": [3,0,0], "rotation": [0,0.70710678,0,0.70710678],
      "scale": [2,2,2], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  file.set("/nodes/2", R"({"camera": 1, "name": "Plan"})");
  SceneFiles files{file.folder.write("m.glb", file.glb()), {}, {}};
  const Scene scene = load_scene(files);
  const Light& light = scene.mesh.lights.at(0);
  EXPECT_THAT((std::array{scene.light, light.direction, light.intensity,
                          Vec3{light.range, light.cos_inner, light.cos_outer}}),
              ElementsAre(IsNear(3, 0, 0), IsNear(-1, 0, 0), IsNear(8, 4, 0), IsNear(5, 1, .5)));

  // In a square picture, all that the camera sees is kept, and nothing is stretched.
  const std::vector<std::uint32_t> words = lay_out(&scene, {}).words;
  std::array<Vec3, 4> camera;
  std::memcpy(static_cast<void*>(camera.data()), &words[words[TRAX_START_CAMERA]], sizeof camera);
  EXPECT_THAT(camera,
              ElementsAre(IsNear(3, 0, 0), IsNear(2, -2, 2), IsNear(0, 0, -4), IsNear(0, 4, 0)));

  for (const char* name : {"Plan", "1"}) {
    files.camera = name;
    EXPECT_THAT(load_scene(files).view.eye, IsNear(0, 0, 200));
  }
  files.camera = "auto";
  EXPECT_LT(load_scene(files).view.gaze.z, -0.5);
  files.camera = "plam";
  EXPECT_THAT([&] { load_scene(files); }, RefusesWith("did you mean 'Plan'"));
}

TEST(Gltf, TakesOnlyASpaceWithAFloorForARoom) {
  GltfFile file;
  file.attribute("POSITION") =
      file.accessor<float>("VEC3", {-9, -9, -1, 9, -9, -1, 9, 9, -1, -9, 9, -1});
  file.primitive()["mode"] = 6;
  const auto is_seen_from_inside = [&](const char* nodes) {
    file.set("/nodes", nodes);
    return length(load_scene({file.folder.write("m.glb", file.glb()), {}, {}}).view.eye) < 9;
  };
  EXPECT_TRUE(is_seen_from_inside(
      R"([{"mesh": 0, "rotation": [1,0,0,1]}, {"mesh": 0, "rotation": [-1,0,0,1]},
      {"mesh": 0, "translation": [0,0,-8]}, {"mesh": 0, "translation": [0,0,8], "rotation": [0,1,0,0]},
      {"mesh": 0, "translation": [-8,0,0], "rotation": [0,1,0,1]}, {"mesh": 0, "translation": [8,0,0], "rotation": [0,-1,0,1]}])"));
  file.set("/nodes", R"([{"mesh": 0}, {"mesh": 0, "rotation": [0,1,0,0]}])");
  EXPECT_GT(load_scene({file.folder.write("m.glb", file.glb()), {}, {}}).view.eye.z, 9);
}

TEST(Gltf, FindsBuffersAndImagesWhereverTheyAre) {
  GltfFile file;
  file.folder.write("a b+c/Größe.bin", file.binary + "more");
  file.folder.write("100%.PNG", test::png_of(1, 1, {1, 2, 3}));
  file.set("/buffers/0/uri", R"("a%20b+c/Gr%C3%B6%C3%9Fe.bin")");
  file.set(
      "/images",
      R"([{"uri": "100%.png"}, {"uri": "data:image/x-ppm;base64,UDYgMSAxIDI1NQoEBQY="}, {"uri": "unused.png"}])");
  file.set("/textures", R"([{"source": 0}, {"source": 1}])");
  file.material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  file.material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}})");
  const Mesh mesh = read_model(
      file.folder.write("m.GLTF", "\xEF\xBB\xBF" + file.json.dump(1) + "\r\n"), file.report);
  ASSERT_EQ(mesh.textures.size(), 2);
  EXPECT_THAT(mesh.textures[0].texels, ElementsAre(1, 2, 3));
  EXPECT_THAT(mesh.textures[1].texels, ElementsAre(4, 5, 6));
  EXPECT_EQ(file.report.files.size(), 3);
}

TEST(Gltf, GivesTheMemoryMapTheSameWordsAsAnObjFileDoes) {
  GltfFile file;
  file.attribute("TEXCOORD_0") = file.accessor<float>("VEC2", {0, 1, 1, 1, 0, .25});
  file.folder.write("t.png", test::png_of(1, 2, {1, 2, 3, 4, 5, 6}));
  file.texture(read_file(file.folder / "t.png"));
  file.material(
      R"({"emissiveFactor": [1,0,0], "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.5,0.25,1,1],
      "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2,4], "offset": [0.5,0.25]}}}}})");
  file.folder.write("m.mtl",
                    "newmtl a\nillum 2\nKa .5 .25 1\nKd .5 .25 1\nKs .04\nKe 1 0 0\nNi 1.5\nmap_Kd "
                    "-s 2 4 -o .5 -3.25 t.png");
  const auto words_of = [&](const char* name, const std::string& text) {
    const Scene scene = load_scene({file.folder.write(name, text), {}, {}});
    return lay_out(&scene, {.width = 2, .height = 2, .program = {}}).words;
  };
  EXPECT_EQ(
      words_of("m.glb", file.glb()),
      words_of("m.obj",
               "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 .75\nf 1/1 2/2 3/3"));
}

TEST(Gltf, WarnsOfAnExtensionThatItPassesOver) {
  GltfFile file;
  file.set("/extensionsUsed", R"(["KHR_materials_sheen", "KHR_materials_iridescence"])").read();
  EXPECT_THAT(file.report.warnings,
              ElementsAre(HasSubstr("'KHR_materials_iridescence' is passed over")));
}

TEST(Gltf, NamesEachFault) {
  const std::vector<std::array<std::string, 3>> faults = {
      {"/asset/version", R"("1.0")", "it is glTF '1.0'"},
      {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])",
       "'KHR_draco_mesh_compression' is not supported"},
      {"/nodes/0/translation", "[1, 2]", "m.glb: nodes[0].translation must be 3 numbers"},
      {"/nodes/0/mesh", "-1", "nodes[0].mesh must be a whole number"},
      {"/nodes/0/mesh", "1", "nodes[0].mesh: index 1 is out of range"},
      {"/nodes/0/children", "[0]", "their own descendants"},
      {"/nodes/1", R"({"children": [0, 0]})", "nodes[0]: it is a child twice over"},
      {"/nodes/0/scale", "[1e30, 1, 1]", "vertex 1 is placed more than 1e+12 away"},
      {"/accessors/0/count", "6", "accessors[0]: it needs 72 bytes, and bufferViews[0] has 36"},
      {"/accessors/0/count", "2", "not whole triangles"},
      {"/accessors/0/type", R"("VEC2")", "POSITION: it needs 3 numbers"},
      {"/accessors/0/componentType", "5124", "5124 is not a componentType"},
      {"/bufferViews/0/byteOffset", "4", "runs past the 36 bytes"},
      {"/buffers/0/byteLength", "40", "its byteLength is 40, and it has 36 bytes"},
      {"/buffers/0/uri", R"("gone.bin")", "buffers[0]: cannot find the file 'gone.bin'"},
      {"/meshes/0/primitives/0", "{}", "meshes[0].primitives[0] must have 'attributes'"},
      {"/meshes/0/primitives/0/material", "0", "material: index 0 is out of range"},
      {"/meshes/0/primitives/0/mode", "1", "the model has no faces"}};
  for (const auto& [pointer, value, cause] : faults) {
    GltfFile faulty;
    faulty.set(pointer, value);
    EXPECT_THAT([&] { faulty.read(); }, RefusesWith(cause));
  }
  GltfFile file;
  const auto read = [&](const std::string& text) {
    return [&, text] { read_model(file.folder.write("m.gltf", text), file.report); };
  };
  EXPECT_THAT(read("{\n\"asset\":\n}"), RefusesWith("m.gltf:3: not glTF's JSON"));
  EXPECT_THAT(read(file.glb().substr(0, 99)), RefusesWith("cut short"));
  EXPECT_THAT(read(R"({"asset": {"version": "2.0"}, "extras":)" + std::string(100'000, '[') +
                   std::string(100'000, ']') + "}"),
              RefusesWith("no faces"));
}

TEST(Gltf, RefusesTooManyInstancesBeforeMakingAny) {
  GltfFile file;
  file.set("/accessors/1", R"({"componentType": 5126, "type": "VEC3", "count": 13000000})");
  file.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "1");
  EXPECT_THAT([&] { file.read(); }, RefusesWith("more triangles than the limit"));
}

TEST(Gltf, ReadsOrRefusesAFileWithAnyValueChanged) {
  GltfFile file;
  file.primitive()["indices"] = file.accessor<std::uint16_t>("SCALAR", {0, 1, 2});
  file.attribute("NORMAL") = file.attribute("COLOR_0") = 0;
  file.texture(test::png_of(1, 1, {1, 2, 3}));
  file.material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 0}},
      "extensions": {"KHR_materials_sheen": {"sheenColorFactor": [1,1,1], "sheenColorTexture": {"index": 0}}}})");
  file.set("/accessors/0/sparse",
           R"({"count": 1, "indices": {"bufferView": 1, "byteOffset": 0, "componentType": 5123},
      "values": {"bufferView": 0, "byteOffset": 0}})");
  file.set("/nodes/1", R"({"children": [0], "camera": 0, "rotation": [0,0,0,1]})");
  file.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
  const nlohmann::json whole = file.json, leaves = whole.flatten();
  int read = 0, refused = 0;
  for (const auto& leaf : leaves.items()) {
    for (const char* value :
         {"0", "1", "2", "5121", "2147483647", "-1", "1e38", "null", "[]", "{}", R"("x")"}) {
      file.json = whole;
      try {
        const Mesh mesh = file.set(leaf.key(), value).read();
        read += std::isfinite(length(CornerSource(mesh).at(0)[0].tangent_v)) ? 1 : -1'000'000;
      } catch (const InputError&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(read, 50);
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace traxlab::scene
