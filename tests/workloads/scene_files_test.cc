// OBJ, MTL, texture, .objl, .view and .light files: clean, as people save them, and malformed.
#include <gtest/gtest.h>
#include <stb_image_write.h>
#include <tiny_obj_loader.h>

#include <numbers>
#include <random>

#include "tests/support/test_files.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::scene {
namespace {

using test::RefusesWith;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kPoints = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const std::string kRedDot = "P6 1 1 255\n\xFF\x01\x02";

class SceneFilesTest : public testing::Test {
 protected:
  Scene load(const std::string& obj) { return load_scene({folder.write("m.obj", obj), {}, {}}); }
  Scene load_with(const std::string& mtl) {
    folder.write("m.mtl", mtl);
    return load("mtllib m.mtl\n" + kPoints + "f 1 2 3\n");
  }
  std::vector<std::uint32_t> words_of(const std::string& obj) {
    const Scene scene = load(obj);
    return lay_out(&scene, {}).words;
  }

  test::ScratchFolder folder;
};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::vector<std::uint32_t> materials_of(const Mesh& mesh) {
  std::vector<std::uint32_t> materials;
  materials.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) materials.push_back(triangle.material);
  return materials;
}

TEST_F(SceneFilesTest, ReadsEveryFormOfCorner) {
  const Mesh mesh = load(kPoints + "vt .5 .25\nvt 1\nvn 0 0 2\n" +
                         "f 1 2 3\nf 1/1 2/2 3/1\nf 1//1 2//1 3//1\nf -4/-2/-1 -2/2/1 -1/1/1")
                        .mesh;
  ASSERT_EQ(mesh.triangles.size(), 4);
  const Vec3 none{9, 9, 9};
  EXPECT_EQ(mesh.texture_coordinates.at(0, 0, none), none);
  EXPECT_EQ(mesh.texture_coordinates.at(1, 0, none), (Vec3{.5, .25, 0}));
  EXPECT_EQ(mesh.texture_coordinates.at(1, 1, none), (Vec3{1, 0, 0}));
  EXPECT_EQ(mesh.normals.at(1, 0, none), none);
  EXPECT_EQ(mesh.normals.at(2, 2, none), (Vec3{0, 0, 2}));
  EXPECT_THAT(mesh.triangles[3].positions, ElementsAre(0, 2, 3));
  EXPECT_THAT(mesh.texture_coordinates.corners[3], ElementsAre(0, 1, 0));
}

TEST_F(SceneFilesTest, SavedAnyWayGivesTheSameMemory) {
  folder.write("m.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n");
  const std::string clean = "mtllib m.mtl\n" + kPoints + "usemtl b\nf 1 2 3 4\n";
  const std::vector<std::uint32_t> expected = words_of(clean);
  const std::vector<std::pair<std::string, std::string>> changes = {
      {"\n", "\r\n"},
      {"\n", "\r"},
      {" ", "\t"},
      {" ", "   "},
      {"\n", " \n\n  "},
      {"\n", " # note\n#\\\n"},
      {"mtllib", "\xEF\xBB\xBFmtllib"},
      {"3 4\n", "3 4"},
      {"f 1 2 ", "f 1 2 \\\n"},
      {"f 1 2 ", "f 1 2\\\r\n"},
      {"v 1", "V +1.0E+000"},
      {"v 0 0 0", "v 1e-60 0. .0 0.5 0.5 0.5"},
      {"1 2 3 4", "1/ 2// +3 -1"},
      {"m.mtl", ".\\M.MTL"},
      {"m.mtl", "\"m.mtl\""},
      {"m.mtl", "m.mtl m.mtl"},
      {"m.mtl", "C:\\Users\\me\\m.mtl"},
      {"m.mtl", "file:///C:/My%20Models/%6D.mtl"},
      {"m.mtl", "\\\\server\\share\\m.mtl"},
      {"usemtl", "o x\ng y z\ns off\nl 1 2\nusemtl"}};
  for (const auto& [from, to] : changes) {
    EXPECT_TRUE(words_of(replaced(clean, from, to)) == expected) << to;
  }
  EXPECT_TRUE(words_of("usemtl b\nf 1 2 3 4\n" + kPoints + "mtllib m.mtl") == expected);
}

TEST_F(SceneFilesTest, MalformedObjNamesLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"f 1 2 5", "vertex index 5 is out of range: the file has 4"},
      {"f 1 2 -5", "vertex index -5 is out of range"},
      {"f 0 1 2", "vertex index 0 is out of range"},
      {"f 1 2 4294967299", "vertex index 4294967299 is out of range"},
      {"f 1 2 18446744073709551619", "'18446744073709551619' is not a corner"},
      {"f 1/1 2/1 3/1", "texture coordinate index 1 is out of range"},
      {"f 1//2 2//2 3//2", "normal index 2 is out of range"},
      {"f 1 2 3.0", "'3.0' is not a corner"},
      {"f 1 2 3/-", "'3/-' is not a corner"},
      {"f 1 2", "a face needs from 3 to"},
      {"f" + replaced(std::string(20'001, 'x'), "x", " 1"), "a face needs from 3 to 20000"},
      {"v 1 2", "the line ends where a number should be"},
      {"v 1 2 3x", "'3x' is not a finite number"},
      {"v 1 nan 3", "'nan' is not a finite number"},
      {"vn 1 2 -1.#IND00", "'-1.#IND00' is not a finite number"},
      {"v 1,5 2 3", "'1,5' is not a finite number; use a decimal point"},
      {"v 1 2 1e30", "'1e30' is beyond the limit"},
      {"v1 2 3", "'v1' is not an OBJ statement"},
      {"mtllib lost.mtl", "cannot find the material library 'lost.mtl'"}};
  for (const auto& malformed : cases) {
    const std::string obj = replaced(kPoints, "\n", "\r\n") + malformed.first + "\nf 1 2 3\n";
    EXPECT_THAT([&] { load(obj); }, RefusesWith("m.obj:5: " + malformed.second));
  }
  EXPECT_THAT([&] { load(""); }, RefusesWith("m.obj: the model has no faces"));
  EXPECT_THAT([&] { load_scene({"m.stl", {}, {}}); }, RefusesWith("m.stl: a model is a .gltf"));
}

TEST_F(SceneFilesTest, DamagedFilesLoadOrAreRefused) {
  folder.write("m.mtl", "newmtl a\nKd 1 0 0\n");
  const std::string clean =
      "mtllib m.mtl\n" + kPoints + "vt 0 1\nvn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 3//1 -1 2\n";
  const std::string_view alphabet = "0129-+/\\#.e \r\nfv\xFF";
  std::mt19937 random(1);
  int refused = 0;
  constexpr int kTries = 300;
  for (int i = 0; i < kTries; ++i) {
    std::string obj = clean.substr(0, clean.size() - random() % 4);
    obj[random() % obj.size()] = alphabet[random() % alphabet.size()];
    try {
      const Mesh mesh = load(obj).mesh;
      for (const Triangle& triangle : mesh.triangles) {
        EXPECT_THAT(triangle.positions, testing::Each(testing::Lt(mesh.positions.size()))) << obj;
      }
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(kTries)));
}

/// Loads a polygon in a tilted plane, and expects triangles that all face its way and sum to its
/// area.
void expect_covered(const test::ScratchFolder& folder, const std::vector<Vec3>& outline) {
  std::string obj, face = "f";
  double area = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3 point = outline[i];
    obj += fmt::format("v {} {} {}\nvt {} {}\n", point.x, point.y, 2 * point.x, point.x, point.y);
    face += fmt::format(" {0}/{0}", i + 1);
    area += cross(point, outline[(i + 1) % outline.size()]).z / 2;
  }
  const Mesh mesh = load_scene({folder.write("p.obj", obj + face), {}, {}}).mesh;
  ASSERT_EQ(mesh.triangles.size(), outline.size() - 2);
  double unsigned_area = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.points(i);
    unsigned_area += std::abs(cross(b - a, c - a).z) / 2;
    EXPECT_EQ(mesh.texture_coordinates.corners[i], mesh.triangles[i].positions);
  }
  EXPECT_NEAR(unsigned_area, std::abs(area), 1e-4) << obj;
}

TEST_F(SceneFilesTest, ConcavePolygonsAreCoveredExactly) {
  const std::vector<std::vector<Vec3>> outlines = {
      {{0, 0}, {2, 1}, {4, 0}, {2, 4}},                                                   // a dart
      {{0, 0}, {1, 0}, {3, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},   // a U
      {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}};  // a frame
  for (std::vector<Vec3> outline : outlines) {
    for (std::size_t i = 0; i < 2 * outline.size(); ++i) {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      if (i == outline.size()) std::reverse(outline.begin(), outline.end());
      expect_covered(folder, outline);
    }
  }
  std::mt19937 random(2);
  for (int corners = 5; corners < 40; ++corners) {
    std::vector<Vec3> star;
    for (int i = 0; i < corners; ++i) {
      const float angle = 2 * std::numbers::pi_v<float> * i / corners;
      star.push_back(Vec3{std::cos(angle), std::sin(angle)} * (0.1F + (random() % 100) / 50.F));
    }
    expect_covered(folder, star);
  }
}

TEST_F(SceneFilesTest, MaterialsAreInFileOrderWithGreyLast) {
  folder.write("my materials.mtl",
               "newmtl first\nnewmtl Material #25\nillum 2\nKA 0.5\nKd 1 2 3\n");
  const Scene scene = load("mtllib my materials.mtl\n" + kPoints +
                           "f 1 2 3\nusemtl Material #25\nf 1 2 3\nusemtl lost\nf 1 2 3\ncurv 0 1");
  EXPECT_THAT(materials_of(scene.mesh), ElementsAre(0, 1, 2));
  const Material& second = scene.mesh.materials[1];
  EXPECT_EQ(second.illum, 2);
  EXPECT_EQ(second.ambient.color, (Vec3{.5, .5, .5}));
  EXPECT_EQ(second.diffuse.color, (Vec3{1, 2, 3}));
  EXPECT_EQ(second.specular.color, Vec3{});
  EXPECT_EQ(scene.mesh.materials.at(2).diffuse.color.x, 0.78F);
  EXPECT_THAT(scene.report.warnings,
              ElementsAre(HasSubstr("m.obj:11: 'curv' statements are ignored"),
                          HasSubstr("m.obj:9: no material is named 'lost'")));
}

TEST_F(SceneFilesTest, TexturesAreFoundAsWindowsFindsThem) {
  const auto texture = folder.write("Maps/Red Dot; rm.ppm", kRedDot);
  const Scene scene = load_with(
      "newmtl a\r\nmap_Kd -bm 1 -s 2 3 -o 0.5 0.25 0 maps\\red dot; RM.PPM\r\n"
      "Ka 0.5\r\nmap_Ka D:\\art\\Maps\\Red Dot; rm.ppm\r\nmap_Bump unread.png\r\n");
  const Material& material = scene.mesh.materials[0];
  EXPECT_THAT(material.diffuse.scale, ElementsAre(2, 3));
  EXPECT_THAT(material.diffuse.offset, ElementsAre(.5, .25));
  EXPECT_EQ(material.diffuse.color, (Vec3{1, 1, 1}));
  EXPECT_EQ(material.ambient.color, (Vec3{.5, .5, .5}));
  EXPECT_EQ(material.ambient.texture, 0);
  ASSERT_EQ(scene.mesh.textures.size(), 1);
  EXPECT_THAT(scene.mesh.textures[0].texels, ElementsAre(255, 1, 2));
  EXPECT_THAT(scene.report.files, ElementsAre(folder / "m.obj", folder / "m.mtl", texture));
}

TEST_F(SceneFilesTest, TexturesAreGreyRgbOrArgbFromTheTop) {
  const auto texels = [&](int channels) {
    const std::array<std::uint8_t, 8> pixels = {1, 2, 3, 4, 5, 6, 7, 8};
    stbi_write_png((folder / "t.png").c_str(), 1, 2, channels, pixels.data(), 0);
    return load_with("newmtl a\nmap_Kd t.png").mesh.textures.at(0).texels;
  };
  EXPECT_THAT(texels(1), ElementsAre(1, 2));
  EXPECT_THAT(texels(2), ElementsAre(2, 1, 1, 1, 4, 3, 3, 3));
  EXPECT_THAT(texels(3), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(texels(4), ElementsAre(4, 1, 2, 3, 8, 5, 6, 7));
}

TEST_F(SceneFilesTest, MalformedMtlNamesLineAndCause) {
  folder.write("text.png", "not a picture");
  folder.write("huge.ppm", "P6 20000 20000 255\n...");
  folder.write("twin.ppm", kRedDot);
  folder.write("TWIN.ppm", kRedDot);
  const auto refusal = [&](const std::string& line) {
    return [=, this] { load_with("newmtl a\n" + line); };
  };
  EXPECT_THAT(refusal("Kd 1 x 1"), RefusesWith("m.mtl:2: 'x' is not a finite number"));
  EXPECT_THAT(refusal("Kd 1 1"), RefusesWith("m.mtl:2: the line ends where a number"));
  EXPECT_THAT(refusal("map_Kd"), RefusesWith("m.mtl:2: the line ends where the texture"));
  EXPECT_THAT(refusal("map_Kd lost.png"), RefusesWith("m.mtl:2: cannot find the texture"));
  EXPECT_THAT(refusal("map_Kd Twin.ppm"), RefusesWith("m.mtl:2: 'Twin.ppm' could be"));
  EXPECT_THAT(refusal("map_Kd text.png"), RefusesWith("text.png: not a PNG"));
  EXPECT_THAT(refusal("map_Kd huge.ppm"), RefusesWith("20000 x 20000 pixels do not fit"));
  folder.write("short.ppm", "P6 # 9 9\n2 1 255\n12345");
  EXPECT_THAT(refusal("map_Kd short.ppm"), RefusesWith("cut short: it has 22 of its 23 bytes"));
  folder.write("deep.ppm", "P6 1 1 65535\n123456");
  EXPECT_THAT(refusal("map_Kd deep.ppm"), RefusesWith("deep.ppm: a 16-bit PPM"));
  folder.write("short.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\30\0rgbrg", 23));
  EXPECT_THAT(refusal("map_Kd short.tga"), RefusesWith("cut short: it has 23 of its 24 bytes"));
  EXPECT_THAT([&] { load_with("Kd 1 1 1"); }, RefusesWith("m.mtl:1: 'Kd' comes before any newmtl"));
}

TEST_F(SceneFilesTest, EachFileOfAListHasItsOwnIndicesAndMaterials) {
  folder.write("a/m.mtl", "newmtl x\nKd 1 0 0\n");
  folder.write("a/one.obj", "mtllib m.mtl\n" + kPoints + "usemtl x\nf 1 2 3\n");
  folder.write("plain.obj", kPoints + "f 1 2 3\n");
  folder.write("m.mtl", "newmtl w\nnewmtl x\nKd 0 1 0\n");
  folder.write("two b.obj", "mtllib m.mtl\n" + kPoints + "f 1 2 3\nusemtl x\nf 1 2 -1\n");
  const auto list = folder.write("all.OBJL", "./a/one.obj\r\n\r\nplain.obj\r\ntwo b.obj");
  const Scene scene = load_scene({list, {}, {}});
  EXPECT_THAT(materials_of(scene.mesh), ElementsAre(0, 3, 1, 2));
  EXPECT_THAT(scene.mesh.triangles[3].positions, ElementsAre(8, 9, 11));
  EXPECT_EQ(scene.report.files.size(), 6);

  folder.write("all.OBJL", "plain.obj\nlost.obj");
  EXPECT_THAT(
      [&] {
        load_scene({list, {}, {}});
      },
      RefusesWith("all.OBJL:2: cannot find the model"));
}

TEST_F(SceneFilesTest, ViewsAndLightsAreCheckedWhole) {
  const auto view = [&](const std::string& text) {
    return read_view(folder.write("v.view", text));
  };
  const View good = view(
      "\xEF\xBB\xBF"
      "1 2 3 # eye\r\n\r\n0 0 -1\t0 1 0\r\n.5 -1 2 -3 4 5");
  EXPECT_EQ(good.eye, (Vec3{1, 2, 3}));
  EXPECT_THAT(
      (std::array{good.aperture, good.left, good.right, good.bottom, good.top, good.distance}),
      ElementsAre(.5, -1, 2, -3, 4, 5));
  EXPECT_THAT([&] { view("1 2 3\n4 5\n"); }, RefusesWith("v.view:2: the file needs 15 numbers"));
  EXPECT_THAT([&] { view("1 2 3\n0 0 0\n0 1 0 0 -1 1 -1 1 2"); }, RefusesWith(":2: the gaze is 0"));
  EXPECT_THAT([&] { view("1 2 3\n0 2 0\n0 1 0 0 -1 1 -1 1 2"); },
              RefusesWith(":3: up is zero, or"));
  EXPECT_THAT([&] { view("1 2 3 1 0 0 0 1 0 0 1 1 -1 1 2"); }, RefusesWith("has no width"));
  EXPECT_THAT([&] { view("1 2 3 1 0 0 0 1 0 0 -1 1 1 1 2"); }, RefusesWith("has no height"));
  EXPECT_THAT([&] { view("1 2 3 1 0 0 0 1 0 0 -1 1 -1 1 0"); }, RefusesWith("must be positive"));

  EXPECT_EQ(read_light(folder.write("l.light", "1\n2\n3")), (Vec3{1, 2, 3}));
  EXPECT_THAT([&] { read_light(folder.write("l.light", "")); }, RefusesWith("and ends after 0"));
  EXPECT_THAT([&] { read_light(folder.write("l.light", "1 2 3 4")); }, RefusesWith("and has more"));
}

void expect_same_as_tinyobjloader(const std::filesystem::path& path) {
  tinyobj::ObjReader theirs;
  ASSERT_TRUE(theirs.ParseFromFile(path));
  const Mesh mesh = load_scene({path, {}, {}}).mesh;
  const auto differs = [](Vec3 ours, const float* numbers, int count) {
    return length(ours - Vec3{numbers[0], numbers[1], count == 3 ? numbers[2] : ours.z}) >
           1e-6F * length(ours);
  };
  std::size_t corner = 0, differences = 0;
  for (const tinyobj::shape_t& shape : theirs.GetShapes()) {
    for (std::size_t i = 0; i < shape.mesh.indices.size(); ++i, ++corner) {
      ASSERT_LT(corner / 3, mesh.triangles.size());
      const tinyobj::index_t index = shape.mesh.indices[i];
      const tinyobj::attrib_t& values = theirs.GetAttrib();
      differences +=
          differs(mesh.points(corner / 3)[i % 3], &values.vertices[3 * index.vertex_index], 3) ||
          static_cast<int>(mesh.triangles[corner / 3].material) != shape.mesh.material_ids[i / 3] ||
          (index.texcoord_index >= 0 && differs(mesh.texture_coordinates.at(corner / 3, i % 3, {}),
                                                &values.texcoords[2 * index.texcoord_index], 2));
    }
  }
  EXPECT_EQ(corner, 3 * mesh.triangles.size());
  EXPECT_EQ(differences, 0);
}

TEST_F(SceneFilesTest, RealModelsReadAsTinyobjloaderReadsThem) {
  for (const char* name : {"data/scenes/spot/spot.obj", "data/scenes/sponza/sponza.obj"}) {
    SKIP_WITHOUT_SHARED(name);
    expect_same_as_tinyobjloader(test::shared_file(name));
  }
}

}  // namespace
}  // namespace traxlab::scene
