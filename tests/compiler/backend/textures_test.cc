#include <fmt/core.h>
#include <stb_image_write.h>

#include "compiler/backend/textures/texture_pack.hpp"
#include "tests/compiler/backend/fixture.hpp"
#include "tests/support/dice.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

constexpr float kByte = 1.F / 255;

std::vector<ShadingPoint> at(const std::vector<Float3>& coordinates) {
  std::vector<ShadingPoint> points;
  points.reserve(coordinates.size());
  for (const Float3& position : coordinates) points.push_back({position});
  return points;
}

class Textures : public Backend {
 protected:
  /// The top row comes first.
  void png(const std::string& name, int width, int channels,
           const std::vector<std::uint8_t>& bytes) {
    const int height = static_cast<int>(bytes.size()) / width / channels;
    ASSERT_NE(stbi_write_png((folder_ / name).c_str(), width, height, channels, bytes.data(), 0),
              0);
  }

  void noise_png(const std::string& name, int width, int height) {
    Dice dice(width);
    std::vector<std::uint8_t> bytes(4 * width * height);
    for (std::uint8_t& byte : bytes) byte = dice.below(256);
    png(name, width, 4, bytes);
  }

  /// `fields` are words of the header, by their place. The texels are bytes of grey by default.
  void dds(const std::string& name, const std::map<int, std::uint32_t>& fields,
           const std::string& texels) {
    std::array<std::uint32_t, 32> header = {0x20534444, 124};
    header[19] = 32, header[20] = 0x20000, header[22] = 8, header[23] = 255;
    for (const auto& [place, value] : fields) header[place] = value;
    folder_.write(name, std::string(reinterpret_cast<const char*>(header.data()), 128) + texels);
  }

  /// An expression of `p` and `uv`, which are the position, with its derivatives.
  static std::string function_of(const std::string& expression, const std::string& name = "f") {
    return fmt::format(
        "export auto {}() {{ float3 p = state::position(); "
        "float2 uv = float2(p.x, p.y); return {}; }}\n",
        name, expression);
  }

  std::vector<float> sample(const std::string& expression,
                            const std::vector<ShadingPoint>& points) {
    return run(function_of(expression), points, {.derivatives = true});
  }

  static std::string linear(const std::string& shape, const std::string& file) {
    return fmt::format("texture_{}(\"./{}\", tex::gamma_linear)", shape, file);
  }
};

TEST_F(Textures, TheOriginIsAtTheLowerLeftAndTexelsBlendBilinearly) {
  png("a.png", 2, 1, {30, 90, 10, 20});
  EXPECT_THAT(sample("255.0 * tex::lookup_float(" + linear("2d", "a.png") + ", uv)",
                     at({{0.25, 0.25}, {0.75, 0.25}, {0.25, 0.75}, {0.5, 0.5}, {0.375, 0.75}})),
              AreNear({10, 20, 30, 37.5, 45}, 1e-3F));
}

TEST_F(Textures, WrapAndCropAsTheSpecificationSays) {
  png("a.png", 4, 1, {10, 20, 40, 80});
  const auto lookup = [&](const std::string& more) {
    return "tex::lookup_float(" + linear("2d", "a.png") + ", uv, " + more + ")";
  };
  const std::string all =
      fmt::format("float[5]({}, {}, {}, {}, {})", lookup("tex::wrap_clamp"),
                  lookup("tex::wrap_repeat"), lookup("tex::wrap_mirrored_repeat"),
                  lookup("tex::wrap_clip"), lookup("crop_u: float2(0.25, 0.75)"));
  std::vector<float> results = sample(all, at({{1.375}, {-0.125}, {0}, {1}}));
  for (float& value : results) value *= 255;
  EXPECT_THAT(results, AreNear({80, 20, 40, 0,  25,  // past the end
                                10, 80, 10, 0,  35,  // before the start
                                10, 45, 10, 10, 30,  // on the seam
                                80, 45, 80, 0,  30},
                               1e-3F));
}

TEST_F(Textures, GammaIsUndoneBeforeFilteringButNotOnAlpha) {
  png("a.png", 2, 4, {0, 188, 10, 128, 255, 188, 10, 128});
  const auto lookup = [&](const std::string& more) {
    return sample("tex::lookup_float4(texture_2d(\"./a.png\"" + more + "), uv)", at({{0.5}}));
  };
  const std::vector<float> srgb = {0.5, 0.502886F, 0.003035F, 128 * kByte};
  EXPECT_THAT(lookup(""), AreNear(srgb));
  EXPECT_THAT(lookup(", tex::gamma_linear"), AreNear({0.5, 188 * kByte, 10 * kByte, 128 * kByte}));
  EXPECT_THAT(lookup(", tex::gamma_srgb, \"G\""), AreNear({srgb[1], srgb[1], srgb[1], 1}));
  EXPECT_THAT(lookup(", selector: \"A\""), AreNear({srgb[3], srgb[3], srgb[3], 1}));
}

TEST_F(Textures, FloatsKeepTheirRange) {
  scene::write_image(folder_ / "a.exr", {1, 2, {5, -1, 0.25, 100, 200, 300}});
  EXPECT_THAT(sample("tex::texel_float3(texture_2d(\"./a.exr\"), int2(uv))",
                     at({{0, 0}, {0, 1}, {0, 2}, {-1, 0}})),
              AreNear({5, -1, 0.25, 100, 200, 300, 0, 0, 0, 0, 0, 0}));
}

TEST_F(Textures, TheFootprintPicksTheLevelThroughACall) {
  png("a.png", 4, 1, {200, 0, 0, 40, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 80});
  std::vector<ShadingPoint> points;
  for (const float texels : {0.5F, 2.F, std::sqrt(2.F), 4.F, 100.F, 1.18F, 3.F}) {
    points.push_back({.position = {0.125 / 8, 0.875 / 8}, .position_dy = {0, texels / 4 / 8}});
  }
  EXPECT_THAT(sample("255.0 * tex::lookup_float(" + linear("2d", "a.png") +
                         ", math::lerp(uv, 15.0 * uv, 0.5), tex::wrap_clamp, tex::wrap_clamp)",
                     points),
              AreNear({200, 50, 125, 20, 20, 164.182F, 32.451F}, 1e-2F));
}

TEST_F(Textures, MipmapsOfAnySizeKeepTheMeanInLinearLight) {
  png("a.png", 5, 1, {255, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255});
  EXPECT_THAT(sample("tex::lookup_float(texture_2d(\"./a.png\"), uv)", {{.position_dx = {9}}}),
              AreNear({0.2F}, 0.003F));
}

TEST_F(Textures, AVolumeBlendsItsSlices) {
  png("strip.png", 4, 1, {0, 0, 0, 80, 20, 0, 60, 0});
  dds("a.dds", {{3, 2}, {4, 2}, {6, 2}, {28, 0x200000}}, {0, 0, 20, 0, 0, 80, 60, 0});
  for (const char* file : {"strip.png", "a.dds"}) {
    std::vector<ShadingPoint> points =
        at({{0.25, 0.25, 0.25}, {0.25, 0.25, 0.5}, {0.75, 0.75, 0.75}});
    points.push_back({.position_dx = {0, 0, 1}});
    EXPECT_THAT(sample("255.0 * tex::lookup_float(" + linear("3d", file) + ", p)", points),
                AreNear({20, 40, 80, 20}, 1e-3F))
        << file;
  }
}

TEST_F(Textures, ACubesFacesLieAsInDirect3d) {
  // Each face has 10 times its number, plus 1 to 4 in reading order, and then a level of mipmap.
  std::string texels;
  for (char face = 0; face < 60; face += 10) {
    for (const int texel : {1, 2, 3, 4, 0}) texels += static_cast<char>(face + texel);
  }
  dds("a.dds", {{3, 2}, {4, 2}, {7, 2}, {28, 0xFE00}}, texels);
  EXPECT_THAT(sample("255.0 * tex::lookup_float(" + linear("cube", "a.dds") + ", p)",
                     at({{2, 1, 1}, {-2, 1, 1}, {1, 2, 1}, {1, -2, 1}, {1, -1, 2}, {1, -1, -2}})),
              AreNear({1, 12, 24, 32, 44, 53}, 1e-3F));
}

TEST_F(Textures, TilesAndFramesAreFoundByName) {
  png("t1001.png", 1, 1, {10});
  png("t1012.png", 2, 1, {20, 20});
  png("s_u-1_v02.7.png", 1, 1, {30});
  png("s_u-1_v02.09.png", 1, 1, {40});
  const std::string udim = linear("2d", "t<UDIM>.png"),
                    moving = linear("2d", "s<UVTILE1>.<##>.png");
  EXPECT_THAT(sample(fmt::format("255.0 * (tex::lookup_float({}, uv) + "
                                 "tex::lookup_float({}, uv, frame: p.z))",
                                 udim, moving),
                     at({{0.5, 0.5},
                         {1.5, 1.5},
                         {1.5, 0.5},
                         {-1.5, 1.5, 7},
                         {-1.5, 1.5, 8},
                         {-1.5, 1.5, 9.5}})),
              AreNear({10, 20, 0, 30, 0, 40}, 1e-3F));
  EXPECT_THAT(sample(fmt::format("float4(tex::width({0}, int2(1)), tex::height({0}, int2(5)), "
                                 "tex::first_frame({1}), tex::last_frame({1}))",
                                 udim, moving),
                     at({{}})),
              AreNear({2, 0, 7, 9}));
}

TEST_F(Textures, LookupsAgreeOnEveryTarget) {
  noise_png("a.png", 37, 16);
  noise_png("cube.png", 48, 8);
  noise_png("t1001.png", 4, 4);
  scene::write_image(folder_ / "a.exr", {2, 1, {5, -1, 0.25, 1, 2, 3}});
  const std::string text =
      function_of(
          "tex::lookup_float4(texture_2d(\"./a.png\"), uv, tex::wrap_mirrored_repeat, "
          "crop_v: float2(0.1, 0.8))",
          "flat") +
      function_of(
          "tex::lookup_color(texture_2d(\"./t<UDIM>.png\"), uv) + "
          "tex::lookup_color(texture_2d(\"./a.exr\"), uv)",
          "tiled") +
      function_of("tex::lookup_float(texture_3d(\"./cube.png\"), p, tex::wrap_clip)", "solid") +
      function_of("tex::lookup_float2(texture_cube(\"./cube.png\"), p)", "around");
  backend::LinkUnit unit = link_all(load(text), {.derivatives = true});
  Batch(unit, random_points(200)).expect_agreement("textures");
  // The chip faults on a wild address.
  const Batch wild(unit, {{.position = {NAN, INFINITY, -1e30F}, .position_dx = {NAN, INFINITY}},
                          {.position_dx = {1e30F}}});
  EXPECT_EQ(wild.run_on_chip().size(), 20);
}

TEST_F(Textures, BadFilesAreNamed) {
  const auto pack = [&](const std::string& texture) {
    return [=, this] { sample("tex::width(" + texture + ")", at({{}})); };
  };
  folder_.write("text.png", "not a picture");
  EXPECT_THAT(pack(linear("2d", "text.png")), RefusesWith("text.png: the built-in runtime reads"));
  png("a.png", 3, 1, {1, 2, 3});
  EXPECT_THAT(pack(linear("cube", "a.png")), RefusesWith("six square faces"));
  EXPECT_THAT(pack("texture_2d(\"./a.png\", selector: \"depth\")"), RefusesWith("no \"depth\""));
  dds("short.dds", {{3, 2}, {4, 2}}, "abc");
  EXPECT_THAT(pack(linear("2d", "short.dds")), RefusesWith("cut short"));
  dds("dxt.dds", {{3, 4}, {4, 4}, {20, 4}, {21, 0x31545844}}, "12345678");
  EXPECT_THAT(pack(linear("2d", "dxt.dds")), RefusesWith("uncompressed"));
  dds("huge.dds", {{3, 1 << 30}, {4, 1 << 30}}, "");
  EXPECT_THAT(pack(linear("2d", "huge.dds")), RefusesWith("1 GiB"));
}

}  // namespace
}  // namespace traxlab::test
