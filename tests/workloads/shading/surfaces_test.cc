// The library of classic surfaces, against the closed forms of its formulas.
#include <gtest/gtest.h>

#include <numbers>

#include "compiler/material/compile.hpp"
#include "compiler/material/source.hpp"
#include "support/files.hpp"
#include "tests/compiler/lobes/statistics.hpp"
#include "tests/support/run_traxlab.hpp"
#include "tests/workloads/shading/values.hpp"
#include "workloads/scene/picture.hpp"
#include "workloads/shading/environment_maps.hpp"

namespace traxlab::shading {
namespace {

using test::direction_at;
using test::Triple;
using Formula = std::function<double(Triple view)>;

constexpr double kHalfTurn = std::numbers::pi;
constexpr Triple kLamp{0.48, 0.36, 0.8};
constexpr const char* kLampArgument = "light=float3(0.48, 0.36, 0.8)";

material::CompiledMaterial from_library(const std::string& name,
                                        const std::vector<std::string>& arguments = {},
                                        const std::filesystem::path& folder = {}) {
  static mdl::Loader loader;
  material::Instance instance(material::definition_at("::traxlab::" + name, loader));
  for (const std::string& argument : arguments)
    material::assign(instance, argument, loader, "", folder);
  return material::compile(instance);
}

test::ValuePoint seen_from(Triple view) {
  return {.ray = {static_cast<float>(-view.x), static_cast<float>(-view.y),
                  static_cast<float>(-view.z)}};
}

void expect_formulas(const std::vector<std::pair<material::CompiledMaterial, Formula>>& cases,
                     double tolerance) {
  std::vector<test::Values::Wanted> wanted;
  wanted.reserve(cases.size());
  for (const auto& [compiled, formula] : cases) {
    wanted.emplace_back(compiled,
                        compiled.root()->type->is_material() ? "surface.emission.intensity" : "");
  }
  const test::Values values(wanted);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const Triple view : {direction_at(0.999), direction_at(0.8, 3.7), direction_at(0.5, 1),
                              direction_at(0.1, 2)}) {
      const double found =
          values.at(i, seen_from(view)).x / (wanted[i].second.empty() ? 1 : kHalfTurn);
      const double expected = cases[i].second(view);
      EXPECT_NEAR(found, expected, tolerance * (std::abs(expected) + 1e-3))
          << cases[i].first.name() << " at " << view.z;
    }
  }
}

/// By the sines and tangents of the two angles.
double fresnel_by_angles(double cosine, double ior) {
  const double in = std::acos(cosine);
  if (std::sin(in) >= ior) return 1;
  const double out = std::asin(std::sin(in) / ior);
  return (std::pow(std::sin(in - out) / std::sin(in + out), 2) +
          std::pow(std::tan(in - out) / std::tan(in + out), 2)) /
         2;
}

double oren_nayar_by_angles(double sigma, Triple view, Triple light) {
  const double s2 = sigma * sigma, a = std::acos(view.z), b = std::acos(light.z);
  const double phi = std::atan2(view.y, view.x) - std::atan2(light.y, light.x);
  return light.z * (1 - 0.5 * s2 / (s2 + 0.33) +
                    0.45 * s2 / (s2 + 0.09) * std::max(std::cos(phi), 0.) *
                        std::sin(std::max(a, b)) * std::tan(std::min(a, b)));
}

double schlick_by_factors(double c, double r, double p, Triple view) {
  const Triple h = (view + kLamp).unit();
  const double t = h.z, w = std::cos(std::atan2(h.y, h.x));
  const double s = c + (1 - c) * std::pow(1 - h.dot(view), 5),
               z = r / std::pow(1 + r * t * t - t * t, 2);
  const double a = std::sqrt(p / (p * p - p * p * w * w + w * w));
  const double g = view.z / (r - r * view.z + view.z) * kLamp.z / (r - r * kLamp.z + kLamp.z);
  return s * ((1 - g) * a / kHalfTurn + g * z * a / (4 * kHalfTurn * view.z * kLamp.z));
}

TEST(Formulas, MatchTheirClosedForms) {
  const auto half = [](Triple view) { return (view + kLamp).unit(); };
  const auto always = [](double value) { return [value](Triple) { return value; }; };
  const std::vector<std::string> light = {"specular=color(2.0)", "diffuse=color(0.5)",
                                          "base=color(0.25)", "gloss=0.75"};
  expect_formulas(
      {{from_library("shading::fresnel_fourth"),
        [](Triple v) { return 0.05 + 0.95 * std::pow(1 - v.z, 4); }},
       {from_library("shading::fresnel_schlick"),
        [](Triple v) { return 0.04 + 0.96 * std::pow(1 - v.z, 5); }},
       {from_library("shading::fresnel_exact"),
        [](Triple v) { return fresnel_by_angles(v.z, 1.5); }},
       {from_library("shading::fresnel_exact", {"ior=0.75"}),
        [](Triple v) { return fresnel_by_angles(v.z, 0.75); }},
       {from_library("shading::reflected"), [](Triple v) { return -v.x; }},
       {from_library("shading::lambert_term", {kLampArgument}), always(0.8)},
       {from_library("shading::highlight", {kLampArgument, "exponent=25.0"}),
        [&](Triple v) { return std::pow(half(v).z, 25); }},
       {from_library("shading::highlight", {"light=float3(0.8, 0.0, -0.6)", "exponent=1.0"}),
        always(0)},
       {from_library("shading::strand_highlight", {kLampArgument, "exponent=9.0"}),
        [&](Triple v) { return std::pow(std::sin(std::acos(half(v).x)), 9); }},
       {from_library("shading::oren_nayar_term", {kLampArgument}),
        [](Triple v) { return oren_nayar_by_angles(0.5, v, kLamp); }},
       {from_library("shading::hemisphere_light", {"up=float3(0.0, 0.8, 0.6)"}),
        always(0.8 * 0.75 + 0.2 * 0.16)},
       {from_library("shading::schlick_brdf", {kLampArgument, "isotropy=0.3"}),
        [](Triple v) { return schlick_by_factors(0.8, 0.2, 0.3, v); }},
       {from_library("shading::schlick_brdf",
                     {kLampArgument, "roughness=1.0", "reflectance=color(0.1)"}),
        [](Triple v) { return schlick_by_factors(0.1, 1, 1, v); }},
       {from_library("shading::polished", {light[0], light[2], light[3]}), always(2 * 0.75 * 0.25)},
       {from_library("shading::scuffed", light), always((2 * 0.75 + 0.5 * 0.25) * 0.25)},
       {from_library("shading::varnished", light), always(2 * 0.75 + 0.5 * 0.25)},
       {from_library("shading::fresnel_blend", {light[0], light[1], light[2], "fresnel=0.2"}),
        always(0.2 * 2 + 0.8 * 0.5 * 0.25)},
       {from_library("shading::gamma_sqrt", {"linear=color(0.25)"}), always(0.5)},
       {from_library("shading::gamma_parabola", {"linear=color(0.25)"}), always(0.4375)}},
      2e-4);
}

// Red light is 2 + x + y / 2 + z.
TEST(MappedSurfaces, ShowWhatTheMapsOfAKnownSkyHold) {
  const test::ScratchFolder folder;
  scene::Picture sky{128, 64, {}};
  for (std::uint32_t i = 0; i < 128 * 64; ++i) {
    const scene::Vec3 d = Environment{128, 64, {}}.direction(i % 128, i / 128);
    sky.rgb.insert(sky.rgb.end(), {2 + d.x + d.y / 2 + d.z, 1, 1});
  }
  scene::write_image(folder / "sky.exr", sky);
  scene::write_image(folder / "even.exr", {1, 1, {1, 1, 1}});
  ASSERT_EQ(
      test::run_traxlab(folder, test::words("material maps sky.exr --size 64 -o .")).status.code,
      0);
  const std::string mirror = R"(mirror=texture_2d("mirror.exr"))",
                    blurs = R"(blurred=texture_3d("blurred.exr"))",
                    irradiance = R"(irradiance=texture_2d("irradiance.exr"))";
  const auto mapped = [&](const std::string& name, const std::vector<std::string>& arguments) {
    return from_library("mapped::" + name, arguments, folder.path());
  };
  const auto mirrored = [](Triple v, double kept = 1) { return 2 + kept * (v.z - v.x - v.y / 2); };
  constexpr double kMatte = 2 + 2. / 3;
  const auto rough_albedo = [](Triple v) {
    double sum = 0;
    for (int i = 0; i < 20'000; ++i)
      sum += oren_nayar_by_angles(0.7, v, direction_at((i + 0.5) / 20'000, i * 2.39996323));
    return sum / 10'000;
  };
  expect_formulas({{mapped("polished_metal", {mirror, "base=color(0.5)"}),
                    [&](Triple v) { return 0.5 * mirrored(v); }},
                   {mapped("rough_metal", {blurs, irradiance, "gloss=0.2"}),
                    [&](Triple v) { return 0.95 * (0.2 * mirrored(v, 5. / 6) + 0.8 * kMatte); }},
                   {mapped("lambert", {irradiance}), [](Triple) { return 0.62 * kMatte; }},
                   {mapped("oren_nayar", {R"(irradiance=texture_2d("even.exr"))"}),
                    [&](Triple v) { return 0.62 * rough_albedo(v); }},
                   {mapped("varnish", {mirror, irradiance}),
                    [&](Triple v) { return 0.1 * mirrored(v) + 0.5 * kMatte; }},
                   {mapped("fresnel_varnish", {mirror, irradiance}),
                    [&](Triple v) {
                      return std::lerp(0.01 * kMatte, mirrored(v),
                                       0.04 + 0.96 * std::pow(1 - v.z, 5));
                    }}},
                  4e-3);
}

TEST(Finishes, GiveEachPaneOneNormalAndFlakesGaussianSlopes) {
  const test::Values values(
      {{from_library("finishes::pane_normal"), ""}, {from_library("finishes::flake_normal"), ""}});
  EXPECT_EQ(values.at(0, {{{{0.01, 0.01}}}}), values.at(0, {{{{0.08, 0.09}}}}));
  EXPECT_NE(values.at(0, {{{{0.01, 0.01}}}}), values.at(0, {{{{0.09, 0.09}}}}));
  constexpr int kFlakes = 10'000;
  std::array<double, 5> moments{};
  for (int i = 0; i < kFlakes; ++i) {
    const scene::Vec3 normal = values.at(1, {{{{0.1F * static_cast<float>(i), 0}}}});
    for (int power = 1; power < 5; ++power)
      moments[power] += std::pow(normal.x / normal.z / 0.15, power) / kFlakes;
  }
  EXPECT_NEAR(moments[1], 0, 0.04);
  EXPECT_NEAR(moments[2], 1, 0.05);
  EXPECT_NEAR(moments[4], 3, 0.4);
}

TEST(Surfaces, AreSoundWithNoArguments) {
  std::vector<material::CompiledMaterial> all;
  for (const material::Definition& definition :
       material::exported_materials(mdl::Loader().load_module("::traxlab::surfaces"))) {
    all.push_back(material::compile(material::Instance(definition)));
  }
  const test::Kernels kernels(all);
  for (const material::CompiledMaterial& each : all) {
    EXPECT_TRUE(is_sound(
        kernels.at(each, {.ior = 1, .thin_walled = each.at("thin_walled")->value.as_bool()})))
        << each.name();
  }
}

TEST(Surfaces, HaveADefaultAndADescriptionForEverything) {
  mdl::Loader loader;
  for (const char* name : {"::traxlab::surfaces", "::traxlab::mapped"}) {
    for (const material::Definition& definition :
         material::exported_materials(loader.load_module(name))) {
      EXPECT_NO_THROW(material::compile(material::Instance(definition)));
      EXPECT_TRUE(ir::find_annotation(definition.function().annotations, "::anno::description"));
      for (const ir::Variable* parameter : definition.function().parameters) {
        const auto has = [&](const std::string& kind) {
          return ir::find_annotation(parameter->annotations, "::anno::" + kind) != nullptr;
        };
        EXPECT_TRUE(has("description") && has("in_group") &&
                    (parameter->type != ir::float_type() || has("hard_range") || has("soft_range")))
            << definition.name() << ' ' << parameter->name;
      }
    }
  }
  EXPECT_TRUE(loader.take_warnings().empty());
}

TEST(Gallery, ShowsAModulesPicturesAndCostsAndKeepsItsTextAsText) {
  const test::ScratchFolder folder;
  folder.write("mine.mdl", R"(mdl 1.7; import ::anno::*; import ::df::*;
      export material red() [[ anno::description("a|b <i>") ]] =
          material(surface: material_surface(df::diffuse_reflection_bsdf(color(0.8, 0.0, 0.0))));)");
  const ProcessResult run = test::run_traxlab(
      folder,
      test::words("material gallery mine.mdl --size 16 --num-samples 4 -o", {"my page.md"}));
  ASSERT_TRUE(run.status.ok()) << run.errors;
  const std::string page = read_file(folder / "my page.md");
  EXPECT_THAT(page,
              testing::HasSubstr(R"(![red](my%20page/mine-red.jpg) | **red**<br>a\|b \<i\> |)"));
  EXPECT_THAT(page, testing::ContainsRegex(R"(( [1-9][0-9,]* \|){4} \|( [0-9,]+ \|){2})"));
  const scene::Vec3 middle = read_environment(folder / "my page/mine-red.jpg").texels[8 * 16 + 8];
  EXPECT_GT(middle.x, 0.2 + 5 * middle.y);
}

}  // namespace
}  // namespace traxlab::shading
