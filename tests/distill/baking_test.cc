#include <numbers>

#include "compiler/backend/textures/image_file.hpp"
#include "support/files.hpp"
#include "tests/distill/fixture.hpp"
#include "workloads/baking/baked_material.hpp"
#include "workloads/baking/dependence.hpp"

namespace traxlab::test {
namespace {

using baking::Meaning;
using baking::Texture;
using scene::Vec3;

class Baking : public Distilling {
 protected:
  material::CompiledMaterial value(const std::string& expression) {
    return compiled("export auto it() = " + expression + ";");
  }

  Texture baked(const std::string& expression, const baking::BakeOptions& options,
                Meaning meaning = Meaning::kData) {
    return *baking::bake(value(expression), {{"", meaning}}, options).textures[0];
  }

  static constexpr const char* kTint = "surface.scattering.tint";
  /// A diffuse material of that tint, baked to 8 x 8 texels of 8 bits.
  material::CompiledMaterial with_baked_tint(const std::string& tint,
                                             baking::Mipmaps mipmaps = baking::Mipmaps::kAsBefore) {
    const baking::StoredValues stored = baking::store(
        baking::bake_values(with_bsdf("matte(" + tint + ")"), {.width = 8, .height = 8}),
        folder_ / fmt::format("{}_", ++bakes_), baking::PixelFormat::kPng8,
        baking::Packing::kPacked, mipmaps);
    for (const baking::File& file : stored.files) write_file(file.path, file.bytes);
    return stored.source;
  }

  /// Two triangles in the plane z = `height`, where (x, y) is ten times (u, v).
  static baking::Faces square(float low, float high, float height) {
    const auto corner = [&](float u, float v) {
      return baking::Vertex{{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {Vec3{u, v, 0}}},
                            {10 * u, 10 * v, height}};
    };
    return {{corner(low, low), corner(high, low), corner(high, high)},
            {corner(low, low), corner(high, high), corner(low, high)}};
  }

  static baking::BakeOptions over(baking::Faces faces, std::uint32_t side) {
    return {
        .width = side, .height = side, .mesh = std::make_shared<baking::Faces>(std::move(faces))};
  }

 private:
  int bakes_ = 0;
};

// The front end's evaluator shares no code with what the baker runs.
TEST_F(Baking, ATexelIsItsExpressionAtItsCentre) {
  const material::CompiledMaterial noise =
      value("perlin_noise_texture(color1: color(0.9, 0.1, 0.3), size: 0.3, noise_levels: 2).tint");
  const baking::BakeOptions options = {
      .width = 8, .height = 4, .range = {{-1, 0.5F, 3, 1}}, .jobs = 3};
  const Texture texture = *baking::bake(noise, {{"", Meaning::kColor}}, options).textures[0];
  for (int texel = 0; texel < 32; ++texel) {
    const ir::Value uvw =
        ir::Value::of_parts(ir::vector_type(ir::float_type(), 3),
                            {ir::Value::of_float(-0.75F + 0.5F * static_cast<float>(texel % 8)),
                             ir::Value::of_float(0.5625F + 0.125F * static_cast<float>(texel >> 3)),
                             ir::Value::of_float(0)});
    const auto state = [&](const ir::Function& asked, std::span<const ir::Value>) {
      return std::optional(asked.name == "texture_coordinate" ? uvw
                                                              : ir::Value::zero(asked.result));
    };
    const ir::Value expected = evaluate(noise.root(), {}, {.external = state}).value();
    for (int c = 0; c < 3; ++c) EXPECT_EQ(texture.at(texel, c), expected[c].as_float()) << texel;
  }
}

TEST_F(Baking, SamplesAverageATexelAndEvenValuesAreConstants) {
  const material::CompiledMaterial both =
      compiled(R"(export struct s { float edge; float even; int fixed; };
      export s it() = s(u() < 0.375 ? 1.0 : 0.0, min(u() + 2.0, 0.7), 3);)");
  const baking::BakedValues found =
      baking::bake_values(both, {.width = 2, .height = 1, .samples = 16});
  EXPECT_THAT(found.at("edge").values, testing::ElementsAre(0.75F, 0));
  EXPECT_THAT(found.at("even").values, testing::ElementsAre(testing::FloatNear(0.7F, 1e-6F)));
  EXPECT_THAT(found.at("fixed").values, testing::ElementsAre(3));
}

TEST_F(Baking, DependenceIsWhatIsReallyRead) {
  folder_.write("1/grid.png", read_file(example_materials() / "grid.png"));
  const auto reads = [&](const std::string& text) {
    const material::CompiledMaterial material = compiled(text);
    return baking::dependence_of(material, *material.root()).text();
  };
  EXPECT_EQ(reads(R"(export color it() = file_texture(texture_2d("./grid.png")).tint;)"),
            "the texture coordinates");
  EXPECT_EQ(reads("float f(float k) { return k > 1.0 ? position().x : u(); } export float it() = "
                  "f(0.5) + f(2.0);"),
            "the texture coordinates and the position");
  EXPECT_EQ(
      reads("float2 f() { return float2(u(), animation_time()); } export float it() = f().y;"),
      "the time");
}

TEST_F(Baking, AUniformResultThatIsReturnedUnderAVaryingConditionVaries) {
  const std::string side =
      "export uniform float side(float x) { if (x > 0.5) return 1.0; return 0.0; }";
  const material::CompiledMaterial material =
      compiled(side + "export material it() = of(matte(color(side(u()))));");
  EXPECT_TRUE(material.at("surface.scattering.tint")->varying);
  EXPECT_THAT(
      baking::bake_values(material, {.width = 2, .height = 1}).at("surface.scattering.tint").values,
      testing::ElementsAre(0, 0, 0, 1, 1, 1));
  // To MDL it is uniform all the same.
  EXPECT_NO_THROW(compiled(side + "export float it(uniform float x = side(position().x)) = x;"));
}

TEST_F(Baking, WhatNeedsMoreThanCoordinatesIsRefusedWithTheReason) {
  const baking::BakeOptions small = {.width = 2, .height = 2};
  EXPECT_THAT([&] { baked("position().x", small); }, RefusesWith("depends on the position"));
  EXPECT_THAT([&] { baked("normal().y", small); }, RefusesWith("the normal or tangents"));
  EXPECT_THAT([&] { baked("texture_coordinate(1)", small); },
              RefusesWith("a further texture space"));
  EXPECT_THAT([&] { baked("animation_time()", small); }, RefusesWith("--time"));
  EXPECT_THAT([&] { baked("direction()", over(square(0, 1, 0), 2)); },
              RefusesWith("no texture can hold"));
  EXPECT_THAT([&] { baked("float3x3(u())", small); }, RefusesWith("is a float3x3"));
  EXPECT_THAT(
      [&] { baked("normalize(normal() + float3(0.0, 0.1, 0.0))", small, Meaning::kDirection); },
      RefusesWith("which way the surface faces"));
}

TEST_F(Baking, NormalsAreInTangentSpaceOnAnySurface) {
  const material::CompiledMaterial both =
      compiled(R"(export struct s { float3 normal; float3 place; };
      export s it() = s(leaning(u(), -0.5), position());)");
  baking::BakeOptions options = over(baking::ball_faces(32), 4);
  const baking::BakedValues found = baking::bake_values(both, options);
  for (int texel = 0; texel < 16; ++texel) {
    const float u = -0.25F + 0.5F * static_cast<float>(texel % 4);
    const float latitude = std::numbers::pi_v<float> * (static_cast<float>(texel >> 2) - 1.5F) / 4;
    const Vec3 lean = unit(Vec3{u, -0.5F, 1});
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(found.at("normal").at(texel, c), lean[c], 1e-5);
    EXPECT_NEAR(found.at("place").at(texel, 0),
                std::cos(latitude) * std::sin(std::numbers::pi * (u - 0.5)), 3e-3);
    EXPECT_NEAR(found.at("place").at(texel, 1), std::sin(latitude), 3e-3);
  }
}

TEST_F(Baking, IslandsGetGuttersAndOverlapIsRefused) {
  baking::BakeOptions options = over(square(0.375F, 0.625F, 0), 16);
  options.gutter = 2;
  const Texture x = baked("position().x", options);
  constexpr int kRow = 8 * 16;
  EXPECT_FLOAT_EQ(x.at(kRow + 7), 7.5F / 16 * 10);
  for (const int column : {3, 4, 5}) EXPECT_FLOAT_EQ(x.at(kRow + column), 3.75F);
  EXPECT_NEAR(x.at(kRow + 2), 5, 1e-5);

  // A face that holds no texel's centre still gets its colour.
  baking::Faces faces = square(0.5F, 1, 0);
  std::ranges::copy(square(0.12F, 0.13F, 0), std::back_inserter(faces));
  EXPECT_NEAR(baked("position().x", over(faces, 16)).at(16 + 1), 1.2F, 1e-5);

  std::ranges::copy(square(0.7F, 1, 3), std::back_inserter(faces));
  options = over(faces, 16);
  EXPECT_THAT([&] { baked("position().x", options); }, RefusesWith("belong to two places"));
  options.allow_overlap = true;
  EXPECT_NO_THROW(baked("position().x", options));

  faces = square(0, 1, 0);
  for (baking::Vertex& vertex : faces[1]) vertex.texture_spaces[0] = {};
  EXPECT_THAT([&] { baked("position().x", over(faces, 16)); },
              RefusesWith("50.0% of the mesh's surface has no"));
}

// Read back by the texture runtime's own reader.
TEST_F(Baking, FilesHaveTheirColourSpaces) {
  const auto read_back = [&](const Texture& texture, baking::PixelFormat format) {
    const auto file = folder_.write("texture" + extension_of(format),
                                    encode_texture(texture, format, encoding_of(texture, format)));
    const ir::Resource as_stored = {"", file, "", ir::Gamma::kLinear, ""};
    return backend::read_image(
               file, ir::Value::of_resource(ir::basic_type(ir::TypeKind::kTexture2d), as_stored))
        .texel(0)[0];
  };
  const std::vector<float> values = {0.2F, 0, 0, 1, 1, 1};
  EXPECT_FLOAT_EQ(read_back({Meaning::kColor, 3, 1, 2, values}, baking::PixelFormat::kPng8),
                  124.F / 255);
  EXPECT_NEAR(read_back({Meaning::kColor, 3, 1, 2, values}, baking::PixelFormat::kPng16), 0.484529,
              1e-5);
  EXPECT_EQ(read_back({Meaning::kColor, 3, 1, 2, values}, baking::PixelFormat::kExr), 0.2F);
  EXPECT_FLOAT_EQ(read_back({Meaning::kData, 3, 1, 2, values}, baking::PixelFormat::kPng8), 0.2F);
  EXPECT_FLOAT_EQ(read_back({Meaning::kDirection, 3, 1, 2, values}, baking::PixelFormat::kPng8),
                  0.6F);
  EXPECT_FLOAT_EQ(read_back({Meaning::kData, 1, 1, 3, {0, -2, 8}}, baking::PixelFormat::kPng8),
                  0.2F);
}

TEST_F(Baking, ABakedMaterialReadsBackItsValuesHoweverTheyArePacked) {
  using baking::Packing, baking::PixelFormat;
  struct Case {
    const char* bsdf;
    PixelFormat format;
    Packing packing;
    std::size_t files;  // with those of the normal and the emission
  };
  const char* const one_scalar = "ggx(3.0 * v() * v(), color(u() * 0.5, 0.02, v()))";
  const char* const four_scalars =
      "weighted_layer(u() - 1.0, ggx(v()), fresnel_layer(1.0 + u(), u() * v(), ggx(0.1)))";
  for (const auto& [bsdf, format, packing, files] :
       {Case{one_scalar, PixelFormat::kPng16, Packing::kSeparate, 4},
        Case{one_scalar, PixelFormat::kPng16, Packing::kPacked, 3},
        Case{one_scalar, PixelFormat::kExr, Packing::kPacked, 4},
        Case{four_scalars, PixelFormat::kPng16, Packing::kPacked, 3},
        Case{four_scalars, PixelFormat::kExr, Packing::kPacked, 4}}) {
    const material::CompiledMaterial original =
        compiled(fmt::format(R"(export material it() = material(
        surface: material_surface({}, material_emission(diffuse_edf(), color(40.0 * u()))),
        geometry: material_geometry(normal: leaning(u(), -v())));)",
                             bsdf));
    const baking::BakeOptions options = {.width = 4, .height = 4, .range = {{0, 0.5F, 2, 1}}};
    const baking::BakedValues first = baking::bake_values(original, options);
    const baking::StoredValues stored = baking::store(first, folder_ / "m_", format, packing);
    EXPECT_EQ(stored.files.size(), files) << bsdf;
    for (const baking::File& file : stored.files) write_file(file.path, file.bytes);
    const baking::BakedValues second = baking::bake_values(stored.source, options);
    for (const baking::Request& request : first.requests) {
      const float tolerance = request.path.ends_with("intensity") ? 2e-3F : 5e-5F;
      EXPECT_THAT(second.at(request.path).values,
                  testing::Pointwise(testing::FloatNear(tolerance), first.at(request.path).values))
          << bsdf << ": " << request.path;
    }
  }
}

TEST_F(Baking, OnlyWhatWasFilteredReadsAMipmapUnlessAllAreAskedTo) {
  const auto is_filtered = [&](const std::string& tint, baking::Mipmaps mipmaps) {
    const material::CompiledMaterial stored = with_baked_tint(tint, mipmaps);
    return baking::is_filtered(stored, *stored.at(kTint));
  };
  EXPECT_FALSE(is_filtered("color(u(), v(), u() * v())", baking::Mipmaps::kAsBefore));
  EXPECT_TRUE(is_filtered("color(u(), v(), u() * v())", baking::Mipmaps::kAlways));
  EXPECT_TRUE(is_filtered(
      R"(u() * lookup_color(texture_2d("/1_surface_scattering_tint.png"), float2(v(), u())))",
      baking::Mipmaps::kAsBefore));
}

TEST_F(Baking, AChannelIsReadOnlyIfItDiffersFromTheOthersAndVaries) {
  const material::CompiledMaterial grey = with_baked_tint("color(u(), u(), 0.5 + 1e-4 * v())");
  const material::Node& tint = *grey.at(kTint);
  ASSERT_TRUE(tint.is(ir::Op::kConstruct));
  EXPECT_EQ(tint.operand(0), tint.operand(1));
  ASSERT_TRUE(tint.operand(2)->is_constant());
  EXPECT_NEAR(tint.operand(2)->value.as_float(), 0.50005, 1e-6);
  const baking::BakedValues again = baking::bake_values(grey, {.width = 8, .height = 8});
  EXPECT_NEAR(again.at(kTint).at(2, 1), 2.5 / 8, 0.003);

  // Near black, an sRGB file shows less than a linear one's step.
  const material::CompiledMaterial dark = with_baked_tint("color(u(), u(), 2e-3 * v())");
  EXPECT_FALSE(dark.at(kTint)->operand(2)->is_constant());
}

}  // namespace
}  // namespace traxlab::test
