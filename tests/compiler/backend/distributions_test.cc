// What a renderer relies on: init and its cache, the two sides, IORs, parts, and the size of the
// code.
#include <numbers>
#include <set>

#include "compiler/backend/native_code.hpp"
#include "support/data_directory.hpp"
#include "tests/compiler/backend/agreement.hpp"
#include "tests/compiler/backend/distribution_fixture.hpp"

namespace traxlab::test {
namespace {

using backend::Language;
using material::Mode;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr float kInversePi = std::numbers::inv_pi_v<float>;
/// Where results lie among those of a surface, as Batch gives them.
enum Result {
  kBsdf = 0,
  kPdf = 3,
  kK2 = 4,
  kWeight = 8,
  kCos = 13,
  kEdf,
  kEdfK1 = 18,
  kEdfWeight = 22,
  kResults = 27
};

constexpr const char* kEverythingParameters =
    R"(uniform texture_2d image = texture_2d("grid.png"), float weight = 0.4, uniform bool glassy = true,
       uniform bool thin = false, color[3] curve = color[](color(0.1), color(0.3, 0.4, 0.5), color(1)))";
constexpr const char* kEverything = R"(
    thin_walled: thin, ior: color(1.4) * (weight + 0.7),
    geometry: material_geometry(normal: math::normalize(state::normal() + 0.1 * state::position())),
    surface: material_surface(
        thin_film(300 + 50 * state::position().x, color(1.7), fresnel_layer(1.5, weight, satin,
            measured_curve_layer(curve, math::frac(state::position().y), mirror,
                glassy && state::meters_per_scene_unit() * 2.0 > 1.0
                    ? weighted_layer(0.5, color_clamped_mix(color_bsdf_component[](
                          color_bsdf_component(color(math::abs(state::normal())), frost),
                          color_bsdf_component(color(weight * weight), clear))),
                      sheen_bsdf(0.5, color(1), color(0.8), tint(
                          tex::lookup_color(image, float2(state::texture_coordinate(0).x, 0.3)),
                          fresnel_factor(color(0.4), color(2), matte))))
                    : veil),
            state::normal() + float3(0.2 * math::sin(state::position().x), 0, 0))),
        material_emission(directional_factor(base: diffuse_edf(), grazing_tint: color(0.2)),
                          color(math::exp(state::position().y)))),
    backface: material_surface(matte, material_emission(diffuse_edf(), color(weight))))";

class Surfaces : public Distributions {
 protected:
  material::CompiledMaterial everything(Mode mode) {
    std::filesystem::copy(data_directory() / "workloads/examples/materials/grid.png",
                          folder_.path(), std::filesystem::copy_options::skip_existing);
    return material_of(kEverythingParameters, kEverything, mode);
  }

  static Words results(const material::CompiledMaterial& material,
                       const std::vector<ShadingPoint>& points,
                       const backend::CodeOptions& options = {}) {
    backend::LinkUnit unit(options);
    unit.add_surface(material);
    return Batch(unit, points, material.argument_block(unit.resources()).words()).run_natively();
  }

  /// A chain of layers, where `step` makes each of the one before, `{0}`, and a number, `{1}`.
  material::CompiledMaterial chain(int depth, const std::string& step) {
    std::string text =
        "export material m(float w = 0.1) = let { bsdf b0 = df::diffuse_reflection_bsdf();\n";
    for (int i = 1; i <= depth; ++i) {
      text +=
          fmt::format("bsdf b{} = {};\n", i,
                      fmt::format(fmt::runtime(step), fmt::format("b{}", i - 1), 0.3 + i * 1e-4));
    }
    text += fmt::format("}} in material(surface: material_surface(b{}));", depth);
    return compile(load(text, fmt::format("chain{}.mdl", runs_++)), "m", Mode::kClass);
  }
};

constexpr const char* kCoats = "df::fresnel_layer(1.5, w, df::microfacet_ggx_smith_bsdf({1}), {0})";
constexpr const char* kSharing =
    "df::custom_curve_layer({1}, 1, 5, w, df::tint(color(0.9), {0}), {0})";

TEST_F(Surfaces, EveryKindOfPartGivesTheSameBitsOnTheChip) {
  const auto material = everything(Mode::kClass);
  backend::LinkUnit unit({.text_results = 2, .derivatives = true});
  unit.add_surface(material);
  const Batch batch(unit, random_points(256), material.argument_block(unit.resources()).words());
  const Words found = batch.run_natively();
  EXPECT_GT(std::set(found.begin(), found.end()).size(), 2000);
  EXPECT_TRUE(same_bits(found, batch.run_on_chip(), batch.kinds()));
}

// Each is a shader of its own, since lavapipe takes minutes over a large one.
TEST_F(Surfaces, EveryKindOfPartAgreesOnEveryTarget) {
  const std::pair<const char*, const char*> fields[] = {
      {"film",
       "surface: material_surface(thin_film(400 * x, color(2), fresnel_factor(color(1), color(x), "
       "mirror)))"},
      {"layers", R"(ior: color(1.5), surface: material_surface(fresnel_layer(1.5, x, mirror,
           measured_curve_layer(color[](color(0.1), color(x), color(1)), 0.5, clear, matte),
           state::normal() + 0.1 * state::position())))"},
      {"mixes",
       R"(surface: material_surface(x * x * x > 0.1 ? color_clamped_mix(color_bsdf_component[](
           color_bsdf_component(color(state::position() * state::position()), veil),
           color_bsdf_component(color(x), coat_absorption_factor(color(1.5), color(x), 1, matte)))) : mirror))"},
      {"sides", R"(thin_walled: true,
           geometry: material_geometry(normal: math::normalize(state::normal() + 0.1 * state::position())),
           surface: material_surface(matte, material_emission(directional_factor(color(x), base: diffuse_edf()),
                                                              color(math::exp(state::position().y)))),
           backface: material_surface(mirror, material_emission(diffuse_edf(), color(x))))"}};
  for (const auto& [name, text] : fields) {
    const auto material = material_of("uniform float x = 0.7", text);
    backend::LinkUnit unit({.text_results = 1, .max_inline_words = 0});
    unit.add_surface(material);
    Batch(unit, random_points(128), material.argument_block(unit.resources()).words())
        .expect_agreement(name);
  }
}

TEST_F(Surfaces, TheSizeOfTheCacheChangesNoBit) {
  const auto material = everything(Mode::kClass);
  const std::vector<ShadingPoint> points = random_points(256);
  const int wanted = backend::LinkUnit().add_surface(material).bsdf.text_results_wanted;
  EXPECT_THAT(wanted, testing::AllOf(testing::Gt(2), testing::Lt(8)));
  const Words uncached = results(material, points, {.derivatives = true});
  for (const int size : {1, wanted}) {
    EXPECT_EQ(results(material, points, {.text_results = size, .derivatives = true}), uncached)
        << size;
  }
}

TEST_F(Surfaces, BothModesGiveTheSameValues) {
  const std::vector<ShadingPoint> points = random_points(256);
  EXPECT_THAT(as_floats(results(everything(Mode::kInstance), points)),
              AreNear(as_floats(results(everything(Mode::kClass), points))));
}

TEST_F(Surfaces, InitSetsTheNormalAndThenFillsTheCacheWithTheDearestValues) {
  const auto material = material_of("", R"(
      geometry: material_geometry(normal: float3(state::normal().z * 0.6, 0, 0.8)),
      surface: material_surface(weighted_layer((state::position().x + 1.0) * 0.5 - 0.5,
          diffuse_reflection_bsdf(color(math::pow(state::normal(), float3(1.5))), math::sin(state::position().y)))))");
  backend::LinkUnit unit({.text_results = 1});
  const backend::Distribution bsdf = unit.add_distribution(material, "surface.scattering");
  EXPECT_EQ(bsdf.text_results_wanted, 2);
  const backend::NativeCode code(unit.generate(Language::kCpp));
  MdlFloat4 cache[2] = {{}, {7, 7, 7, 7}};
  MdlState state = {
      .normal = {0, 0, 1}, .geom_normal = {0, 0, 1}, .position = {2, 0, 0}, .text_results = cache};
  code.function<MdlInitFunction>(bsdf.init)(&state, nullptr, nullptr);
  EXPECT_THAT(std::vector({state.normal.x, state.normal.z}), ElementsAre(0.6F, 0.8F));
  EXPECT_EQ(cache[1].x, 7);

  // The tint stays what init made of the new normal, and the weight is made again.
  state = {
      .normal = {0, 0, 1}, .geom_normal = {0, 0, 1}, .position = {1, 0, 0}, .text_results = cache};
  MdlBsdfEvaluateData data = {{1, 1, 1}, {1, 1, 1}, {0, 0, 1}, {0, 0, 1}};
  code.function<MdlBsdfEvaluateFunction>(bsdf.evaluate)(&data, &state, nullptr, nullptr);
  EXPECT_NEAR(data.bsdf.x, 0.5 * std::pow(0.6, 1.5) * kInversePi, 1e-6);
}

TEST_F(Surfaces, InitGoesThroughAccessors) {
  backend::CodeOptions options = {.text_results = 1};
  options.map_state("all", backend::StateAccess::kAccessor);
  options.includes = {folder_.write("renderer.hpp", R"(
      MdlFloat3 mdl_state_normal(const MdlState* state) { return ((MdlFloat3*)state)[0]; }
      MdlFloat3 mdl_state_geom_normal(const MdlState*) { return {0, 0, 1}; }
      MdlFloat4* mdl_state_text_results(const MdlState* state) { return (MdlFloat4*)state + 1; }
      void mdl_set_state_normal(MdlState* state, MdlFloat3 normal) { *(MdlFloat3*)state = normal; })")};
  backend::LinkUnit unit(options);
  const backend::Distribution bsdf = unit.add_distribution(material_of("", R"(
      geometry: material_geometry(normal: state::normal() * 2.0),
      surface: material_surface(diffuse_reflection_bsdf(color(math::exp(-state::normal().z)))))"),
                                                           "surface.scattering");
  const backend::NativeCode code(unit.generate(Language::kCpp));
  std::vector<float> own = {0, 0, 1, 0, 0, 0, 0, 0};
  code.function<MdlInitFunction>(bsdf.init)(reinterpret_cast<MdlState*>(own.data()), nullptr,
                                            nullptr);
  // The cache has the tint, and then the normal at unit length.
  EXPECT_THAT(own, AreNear({0, 0, 2, 0, std::exp(-2.0F), 0, 0, 1}));
}

TEST_F(Surfaces, TheBackFaceCountsOnlyOnAThinWallThatSetsIt) {
  const auto material =
      material_of("uniform bool thin = true, bool lit = true, bool matt = true", R"(
      thin_walled: thin,
      surface: material_surface(diffuse_reflection_bsdf(color(0.25)), material_emission(diffuse_edf(), color(1))),
      backface: material_surface(matt ? matte : bsdf(), material_emission(lit ? diffuse_edf() : edf(), color(3))))");
  backend::LinkUnit unit;
  unit.add_surface(material);
  const std::vector<ShadingPoint> points = {
      {.xi = {0.5, 0.5, 0.2}}, {.k1 = {0, 0, -1}, .k2 = {0, 0, -1}, .xi = {0.5, 0.5, 0.3}}};
  // Of the front and then the back: reflectance, and radiant exitance.
  const auto seen = [&](const Words& switches) {
    const std::vector<float> all = as_floats(Batch(unit, points, switches).run_natively());
    std::vector<float> some;
    for (const int i : {+kBsdf, +kEdf, kResults + kBsdf, kResults + kEdf})
      some.push_back(all[i] / kInversePi);
    return some;
  };
  EXPECT_THAT(seen({1, 1, 1}), AreNear({0.25, 1, 1, 3}));
  EXPECT_THAT(seen({0, 1, 1}), AreNear({0.25, 1, 0.25, 0}));
  EXPECT_THAT(seen({1, 1, 0}), AreNear({0.25, 1, 0, 3}));
  EXPECT_THAT(seen({1, 0, 0}), AreNear({0.25, 1, 0.25, 0}));

  // Each side is sampled by its brightness.
  const std::vector<float> all = as_floats(Batch(unit, points, {1, 1, 1}).run_natively());
  EXPECT_GT(all[kEdfK1 + 2], 0);
  EXPECT_LT(all[kResults + kEdfK1 + 2], 0);
  EXPECT_THAT(std::vector({all[kEdfWeight], all[kResults + kEdfWeight], all[kResults + kCos]}),
              AreNear({4, 4, 1}));
}

TEST_F(Surfaces, EitherIorMayBeTheMaterials) {
  const auto glass = material_of(
      "", "ior: color(1.6), surface: material_surface(fresnel_layer(1.6, 1.0, mirror, clear))");
  const Float3 own = {MDL_USE_MATERIAL_IOR, 0, 0}, water = {1.2, 1.2, 1.2}, xi = {0.5, 0.5, 0.9};
  const std::vector<float> found =
      as_floats(results(glass, {{.k1 = {0.8, 0, 0.6}, .xi = xi, .ior1 = water, .ior2 = own},
                                {.k1 = {0.6, 0, -0.8}, .xi = xi, .ior1 = own, .ior2 = water},
                                {.k1 = {0.8, 0, 0.6}, .xi = xi, .ior2 = {2, 2, 2}}}));
  EXPECT_THAT(std::vector({found[kK2], found[kResults + kK2], found[2 * kResults + kK2]}),
              AreNear({-0.6, -0.8, -0.4}));
  // The same share passes both ways: 1 - (0.28^2 + 0) / 2 at Brewster's angle, picked 9 times
  // in 10.
  EXPECT_THAT(std::vector({found[kWeight], found[kResults + kWeight]}),
              AreNear({0.9608 / 0.9, 0.9608 / 0.9}));
}

TEST_F(Surfaces, PartsAreListedOnceAndHaveFunctionsOfTheirOwn) {
  backend::LinkUnit unit;
  const backend::Distribution bsdf = unit.add_distribution(
      scattering("fresnel_layer(1.5, w, satin,\n weighted_layer(w, satin, matte))",
                 "float w = 0.5"),
      "surface.scattering");
  const std::string code = unit.generate(Language::kCpp).source;
  std::vector<std::string> parts;
  for (const backend::Distribution::Part& part : bsdf.parts) {
    parts.push_back(fmt::format("{} {} {}", part.path.substr(18), part.parent, part.location.line));
    EXPECT_THAT(code, HasSubstr(part.label + part.function));
  }
  EXPECT_THAT(parts, ElementsAre(" -1 10", ".layer 0 8", ".base 0 11", ".base.base 2 4"));
  EXPECT_THAT([&] { unit.add_distribution(scattering("matte"), "ior"); },
              RefusesWith("'ior' is a color, not a distribution function"));
}

TEST_F(Surfaces, CodeGrowsLinearlyWithDepth) {
  for (const char* step : {kCoats, kSharing}) {
    const auto size_at = [&](int depth) {
      backend::LinkUnit unit;
      unit.add_distribution(chain(depth, step), "surface.scattering");
      return static_cast<double>(unit.generate(Language::kGlsl).source.size());
    };
    // From 64 on: the parts nearest the root cost more, for the guesses at their brightness.
    const double at_112 = size_at(112);
    EXPECT_NEAR((size_at(208) - at_112) / 96 / ((at_112 - size_at(64)) / 48), 1, 0.1) << step;
  }
  EXPECT_THAT([&] { backend::LinkUnit().add_surface(chain(2100, kCoats)); },
              RefusesWith("has over 4096 lobes, layers, mixes and modifiers"));
}

TEST_F(Surfaces, EveryPathThroughSharedPartsCounts) {
  // 2^64 paths lead to the one lobe.
  const auto deep = chain(64, "df::weighted_layer(w, df::tint(color(0.9), {0}), {0})");
  const Scatterer all = Kernels({deep}).at(deep);
  EXPECT_THAT(albedo(all, direction_at(0.5)), IsNear(grey(std::pow(0.99, 64)), 1e-4));
  EXPECT_TRUE(samples_agree(all, direction_at(0.5)));
}

}  // namespace
}  // namespace traxlab::test
