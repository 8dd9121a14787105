// Every layer, mix and modifier: furnace, chi-square, reciprocity, and sample against evaluate.
#include "compiler/backend/target/mdl_types.h"
#include "support/data_directory.hpp"
#include "tests/compiler/backend/distribution_fixture.hpp"

namespace traxlab::test {
namespace {

class Combiners : public Distributions {
 protected:
  enum class Symmetry { kReciprocal, kNone };

  void expect_sound(const std::vector<std::string>& bsdfs,
                    Symmetry symmetry = Symmetry::kReciprocal) {
    const std::vector<Scatterer> all = scatterers(bsdfs);
    for (std::size_t i = 0; i < all.size(); ++i) {
      EXPECT_TRUE(is_sound(all[i])) << bsdfs[i];
      EXPECT_GT(albedo(all[i], direction_at(0.6)).largest(), 0.05) << bsdfs[i];
      EXPECT_TRUE(symmetry == Symmetry::kNone || is_reciprocal(all[i])) << bsdfs[i];
    }
  }
};

const std::string kCurve =
    "color[](color(0.1, 0.2, 0), color(0.2), color(0.5), color(0.4), color(1))";

TEST_F(Combiners, LayersAreSound) {
  const std::string dipped = "color(0.9, 0.5, 0), color(1), color(0.5, 1, 0.2)";
  expect_sound({"weighted_layer(0.3, satin, matte)",
                "color_weighted_layer(color(1, 0.5, 0), satin, matte)",
                "fresnel_layer(1.5, 0.8, satin, matte)", "fresnel_layer(1.5, 1.0, mirror, matte)",
                "fresnel_layer(0.7, 1.0, satin, matte)", "fresnel_layer(2.5, 1.0, satin)",
                "fresnel_layer(2.5, 1.0, base: matte)",
                "color_fresnel_layer(color(1, 1.5, 3), color(1, 0.5, 1), satin, matte)",
                "custom_curve_layer(0.0, 1.0, 3.5, 1.0, satin, matte)",
                "custom_curve_layer(0.9, 0.1, 2.0, 0.7, satin, matte)",
                "color_custom_curve_layer(" + dipped + ", 5.0, color(1, 1, 0.5), satin, matte)",
                "measured_curve_layer(" + kCurve + ", 0.9, satin, matte)",
                "color_measured_curve_layer(" + kCurve + ", color(0, 1, 1), satin, matte)"});
}

TEST_F(Combiners, MixesAreSound) {
  const std::string plain =
      "(bsdf_component[](bsdf_component(0.5, satin), bsdf_component(0.2), "
      "bsdf_component(0.2, mirror), bsdf_component({}, matte)))";
  const std::string colored =
      "(color_bsdf_component[](color_bsdf_component(color(0.9, 0.1, 0), satin), "
      "color_bsdf_component(color({}, 0.5, 1), matte)))";
  std::vector<std::string> mixes;
  for (const auto& [rule, last] :
       {std::pair("normalized", 0.7), {"clamped", 0.7}, {"unbounded", 0.1}}) {
    mixes.push_back(fmt::format("{}_mix", rule) + fmt::format(fmt::runtime(plain), last));
    mixes.push_back(fmt::format("color_{}_mix", rule) + fmt::format(fmt::runtime(colored), last));
  }
  expect_sound(mixes);
}

TEST_F(Combiners, ModifiersAreSound) {
  std::filesystem::copy(data_directory() / "workloads/examples/materials/grid.png", folder_.path());
  expect_sound({"tint(color(0.2, 0.5, 7), satin)",
                "directional_factor(color(1, 0.5, 0), color(0, 1, 1), color(0.8), 2.0, satin)",
                "fresnel_factor(color(0.2, 0.4, 1.4), color(3.4, 2.4, 1.8), satin)",
                "measured_curve_factor(" + kCurve + ", satin)",
                "measured_factor(texture_2d(\"grid.png\"), satin)",
                "coat_absorption_factor(color(1.5), color(0, 100, 900), 0.001, matte)",
                "sheen_bsdf(0.4, color(1), color(0.9), weighted_layer(0.5, satin, matte))",
                "microflake_sheen_bsdf(0.4, color(1), color(1), mirror)",
                "state::object_id() == 0 ? weighted_layer(0.5, satin, matte) : mirror"});
}

TEST_F(Combiners, FilmsAreSound) {
  expect_sound({"thin_film(400, color(1.9), fresnel_layer(1.4, 1.0, satin, matte))",
                "thin_film(250, color(1.3), custom_curve_layer(0.2, layer: satin, base: matte))",
                "thin_film(600, color(1.5), directional_factor(color(0.9, 0.6, 0.2), base: satin))",
                "thin_film(300, color(2), microfacet_ggx_smith_bsdf(0.3, mode: "
                "scatter_reflect_transmit))"});
}

// A layer's own normal is not reciprocal, and neither is a layer over rough refraction.
TEST_F(Combiners, RefractionAndLeaningNormalsAreSound) {
  expect_sound({"fresnel_layer(1.5, 1.0, satin, frost)", "fresnel_layer(1.5, 1.0, mirror, frost)",
                "custom_curve_layer(0.04, layer: satin, base: weighted_layer(0.5, veil, matte))",
                "tint(color(1, 0, 0), color(0, 1, 1), weighted_layer(0.5, frost, satin))",
                "fresnel_layer(1.5, 1.0, satin, matte, float3(0.3, 0.1, 1))",
                "weighted_layer(0.5, matte, matte, float3(-0.4, 0, 1))"},
               Symmetry::kNone);
}

// They are aimed without a frame, and summed in line unless there are over twelve parts.
TEST_F(Combiners, PlainLobesAreSound) {
  const auto ggx = [](float roughness) {
    return fmt::format("microfacet_ggx_smith_bsdf({})", roughness);
  };
  std::string deep = "matte";
  for (int i = 1; i <= 6; ++i) {
    deep = fmt::format("weighted_layer(0.2, {}, {})", ggx(0.1F * static_cast<float>(i)), deep);
  }
  expect_sound({ggx(0.05F), ggx(1.5F), deep, "fresnel_layer(1.5, 1.0, " + ggx(0) + ", matte)"});
  expect_sound({"fresnel_layer(1.5, 1.0, mirror, weighted_layer(0.5, " + ggx(0.3F) + ", veil))",
                "weighted_layer(0.5, " + ggx(0.4F) + ", matte, float3(-0.4, 0.3, 1))"},
               Symmetry::kNone);
}

TEST_F(Combiners, AThinWallIsReciprocalThroughItsLayers) {
  const auto leaf = material_of("", R"(thin_walled: true, surface: material_surface(
      fresnel_layer(1.5, 1.0, satin, normalized_mix(bsdf_component[](
          bsdf_component(0.5, frost), bsdf_component(0.5, veil))))))");
  const Scatterer wall = Kernels({leaf}).at(leaf, {.thin_walled = true});
  EXPECT_TRUE(is_sound(wall));
  EXPECT_TRUE(is_reciprocal(wall));
}

TEST_F(Combiners, WhatLosesNothingIsWhiteInTheFurnace) {
  const std::vector<Scatterer> all = scatterers(
      {"fresnel_layer(1.5, 1.0, mirror, clear)",
       "thin_film(350, color(1.3), fresnel_layer(1.5, 1.0, mirror, clear))",
       "custom_curve_layer(0.3, layer: mirror, base: mirror)",
       "color_weighted_layer(color(0.9, 0.5, 0), mirror, weighted_layer(0.5, veil, matte))",
       "clamped_mix(bsdf_component[](bsdf_component(0.8, matte), bsdf_component(3, clear)))"});
  for (const Scatterer& scatterer : all) EXPECT_TRUE(is_sound(scatterer, 0.99));
  for (const Scatterer& sheen :
       scatterers({"sheen_bsdf(0.6, color(1), color(1), mirror)",
                   "microflake_sheen_bsdf(0.6, color(1), color(1), mirror)"})) {
    EXPECT_TRUE(passes_furnace(sheen, direction_at(0.4), 0.98, 1.02));
  }
  // Past the critical angle, all is reflected.
  const Scatterer::Sample trapped = all[0].sample(direction_at(-0.5), {0.5, 0.5, 0.99});
  EXPECT_EQ(trapped.event, MDL_EVENT_SPECULAR | MDL_EVENT_REFLECTION);
  EXPECT_THAT(trapped.weight, IsNear(grey(1), 1e-6));
}

TEST_F(Combiners, DarkPartsAreSeldomSampled) {
  const std::vector<material::CompiledMaterial> all = {
      scattering("fresnel_layer(1.5, 1.0, mirror, diffuse_reflection_bsdf(dye))",
                 "color dye = color(1)"),
      scattering(R"(normalized_mix(bsdf_component[](bsdf_component(0.1, mirror),
          bsdf_component(0.9, tint(dye, weighted_layer(0.5, satin, matte))))))",
                 "color dye = color(1)")};
  const Kernels kernels(all);
  for (const material::CompiledMaterial& material : all) {
    for (const auto& [dye, expected] : {std::pair(1.0, 0.1), {1.0 / 9, 0.5}, {0.0, 0.99}}) {
      const Scatterer scatterer = kernels.at(material, {.arguments = {{"dye", {dye}}}});
      int mirrored = 0;
      for (int i = 0; i < 1000; ++i) {
        const int event = scatterer.sample(direction_at(0.9), {0.5, 0.5, i / 1000.0}).event;
        if ((event & MDL_EVENT_SPECULAR) != 0) ++mirrored;
      }
      EXPECT_NEAR(mirrored / 1000.0, expected, 0.005) << dye;
      EXPECT_TRUE(is_sound(scatterer)) << dye;
    }
  }
}

TEST_F(Combiners, EmissionAndVolumesAreSound) {
  const auto emitter = [&](const std::string& edf) {
    return material_of("", "surface: material_surface(emission: material_emission(" + edf + "))");
  };
  const std::vector<Scatterer> emitters = link(
      {emitter("tint(color(0.5, 1, 0), diffuse_edf())"),
       emitter("directional_factor(color(0), color(1), 1.0, diffuse_edf())"),
       emitter("color_normalized_mix(color_edf_component[](color_edf_component(color(3, 1, 0), "
               "diffuse_edf()), color_edf_component(color(1), spot_edf(8, 2.0, false))))")},
      "surface.emission.emission");
  const auto medium = [&](const std::string& vdf) {
    return material_of("", "volume: material_volume(" + vdf + ")");
  };
  const std::vector<Scatterer> media =
      link({medium("tint(color(0.5, 1, 0), vdf())"),
            medium("clamped_mix(vdf_component[](vdf_component(0.6, anisotropic_vdf(0.7)), "
                   "vdf_component(0.6, vdf())))")},
           "volume.scattering");
  const auto hair =
      material_of("", "hair: tint(color(0.5, 1, 0), chiang_hair_bsdf(roughness_R: float2(0.3)))");
  const std::pair<Scatterer, Triple> cases[] = {
      {emitters[0], {0.5, 1, 0}},    {emitters[1], grey(1.0 / 3)},
      {emitters[2], {1, 0.5, 0.25}}, {media[0], {0.5, 1, 0}},
      {media[1], grey(1)},           {link({hair}, "hair")[0], {0.5, 1, 0}}};
  for (const auto& [scatterer, total] : cases) {
    EXPECT_TRUE(is_sound(scatterer));
    EXPECT_THAT(albedo(scatterer, direction_at(0.7, 1)), IsNear(total, 0.01));
  }
  EXPECT_TRUE(is_reciprocal(media[1]));
}

TEST_F(Combiners, NoArgumentGivesANan) {
  const auto stack = scattering(
      R"(thin_film(x, c, color_fresnel_layer(c, c, thin_film(x, c, fresnel_factor(c, c, satin)),
         coat_absorption_factor(c, c, x, custom_curve_layer(x, x, x, 0.5,
             directional_factor(c, c, c, x, mirror), color_normalized_mix(color_bsdf_component[](
                 color_bsdf_component(c, frost), color_bsdf_component(color(x), matte))), float3(c))))))",
      "float x = 0.5, color c = color(0.5)");
  const Kernels kernels({stack});
  for (const double x : {-1.0, 0.0, 0.5, 1e30}) {
    for (const double c : {-1.0, 0.0, 0.5, 1.0, 1e30}) {
      EXPECT_TRUE(stays_finite(kernels.at(stack, {.arguments = {{"x", {x}}, {"c", {c}}}})))
          << x << ' ' << c;
    }
  }
  for (const Setting& setting : awkward_settings()) {
    EXPECT_TRUE(stays_finite(kernels.at(stack, setting))) << setting.ior;
  }
}

}  // namespace
}  // namespace traxlab::test
