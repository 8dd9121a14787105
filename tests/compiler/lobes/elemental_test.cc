// The lobes that are neither glossy nor measured.
#include "tests/compiler/lobes/alone.hpp"
#include "tests/compiler/lobes/sampling.hpp"
#include "tests/compiler/lobes/statistics.hpp"

namespace traxlab::test {
namespace {

/// With those arguments at each of a few absurd values in turn, the rest being as in the setting.
void expect_finite_beyond_range(const Alone& lobe, const std::vector<std::string>& parameters,
                                const Setting& usual = {}) {
  for (const std::string& parameter : parameters) {
    for (const double value : {-3e38, -1.0, 0.0, 1.0, 3e38}) {
      Setting absurd = usual;
      absurd.arguments[parameter] = {value};
      ASSERT_TRUE(stays_finite(lobe.at(absurd))) << text_of(absurd);
    }
  }
  for (const Setting& setting : awkward_settings(usual)) {
    ASSERT_TRUE(stays_finite(lobe.at(setting))) << text_of(setting);
  }
}

void expect_physical(const Scatterer& lobe, double least_albedo, double most_albedo) {
  SCOPED_TRACE(text_of(lobe.setting));
  EXPECT_TRUE(is_sound(lobe, least_albedo, most_albedo));
  EXPECT_TRUE(is_reciprocal(lobe));
}

/// Of the sampled directions, weighted.
Triple mean_direction(const Scatterer& lobe, Triple k1) {
  constexpr int kSamples = 20000;
  Triple sum;
  for (int i = 0; i < kSamples; ++i) {
    const Scatterer::Sample sample = lobe.sample(k1, even_triple(i, kSamples));
    sum = sum + sample.k2 * (sample.weight.x / kSamples);
  }
  return sum;
}

TEST(Diffuse, HasFujiisAlbedoAndMakesUpTheRest) {
  const Alone diffuse("diffuse");
  expect_physical(diffuse.at({.arguments = {{"tint", {0.5}}}}), 0.4999, 0.5001);
  expect_physical(diffuse.at({.arguments = {{"roughness", {1}}, {"multiscatter", {1}}}}), 0.998,
                  1.002);
  const Scatterer rough = diffuse.at({.arguments = {{"roughness", {0.7}}}});
  for (const double c : {0.05, 0.5, 1.0}) {
    const double s = std::sqrt(1 - c * c);
    const double integral = s * (std::acos(c) - s * c) + 2 * (s / c * (1 - s * s * s) - s) / 3;
    EXPECT_NEAR(albedo(rough, direction_at(c)).x,
                (kHalfTurn + 0.7 * integral) / (kHalfTurn + 0.7 * (kHalfTurn / 2 - 2.0 / 3)), 2e-3);
  }
  expect_finite_beyond_range(diffuse, {"roughness", "tint", "multiscatter"}, rough.setting);
}

TEST(Diffuse, TransmissionIsLambertsOnTheFarSide) {
  const Alone translucent("translucent");
  const Scatterer lobe = translucent.at({.arguments = {{"tint", {0.5}}}, .thin_walled = true});
  expect_physical(lobe, 0.4999, 0.5001);
  EXPECT_NEAR(lobe.evaluate(direction_at(0.3), direction_at(-0.8)).value.x, 0.4 / kHalfTurn, 1e-6);
  expect_finite_beyond_range(translucent, {"tint"});
}

/// The albedo of a deep layer of Lambertian spheres, by following light through it.
double walked_dust_albedo(double sphere_albedo, Triple k1) {
  constexpr int kWalks = 8000;
  Dice dice(5);
  double sum = 0;
  for (int walk = 0; walk < kWalks; ++walk) {
    Triple back = k1;
    double depth = 0;
    for (double weight = 1; weight > 1e-3; weight *= sphere_albedo) {
      depth -= back.z * std::log(1 - random_unit(dice));
      if (depth < 0) {
        sum += weight;
        break;
      }
      const Triple normal = (back + random_direction(dice)).unit();
      back = (normal + random_direction(dice)).unit() * -1;
    }
  }
  return sum / kWalks;
}

TEST(Dust, ReflectsAsLambertianSpheresDo) {
  const Alone dusty("dusty");
  expect_physical(dusty.at(), 0.995, 1.005);
  // These spheres make dust whose mean albedo is the tint.
  for (const auto& [tint, sphere_albedo] : {std::pair(0.1, 0.285), {0.5, 0.88}}) {
    const Scatterer lobe = dusty.at({.arguments = {{"tint", {tint}}}});
    for (const double cosine : {0.2, 0.6, 1.0}) {
      const double walked = walked_dust_albedo(sphere_albedo, direction_at(cosine));
      EXPECT_NEAR(albedo(lobe, direction_at(cosine)).x / walked, 1, 0.12) << tint << ' ' << cosine;
    }
  }
  expect_finite_beyond_range(dusty, {"tint"});
}

TEST(Specular, FollowsSnellAndFresnel) {
  const Alone specular("specular");
  const Scatterer glass = specular.at({.arguments = {{"mode", {kDoesBoth}}}});
  const Scatterer pane = specular.at({.arguments = {{"mode", {kDoesBoth}}}, .thin_walled = true});
  EXPECT_TRUE(is_sound(glass, 0.9999, 1.0001));
  EXPECT_TRUE(is_sound(pane, 0.9999, 1.0001));
  for (const double cosine : {0.999, 0.5, 0.05, -0.8}) {
    const double near = std::acos(std::abs(cosine));
    const double far = std::asin(std::sin(near) * (cosine > 0 ? 1 / 1.5 : 1.5));
    const double fresnel = (std::pow(std::sin(near - far) / std::sin(near + far), 2) +
                            std::pow(std::tan(near - far) / std::tan(near + far), 2)) /
                           2;
    const Triple k1 = direction_at(cosine);
    const Triple refracted = direction_at(std::copysign(std::cos(far), -cosine), kHalfTurn);
    const Triple mirrored = direction_at(cosine, kHalfTurn);
    EXPECT_LT((glass.sample(k1, {0, 0, fresnel - 1e-4}).k2 - mirrored).length(), 1e-5);
    EXPECT_LT((glass.sample(k1, {0, 0, fresnel + 1e-4}).k2 - refracted).length(), 1e-5);
    EXPECT_LT((pane.sample(k1, {0, 0, 0.99}).k2 + k1).length(), 1e-5);
  }
  const Scatterer clear = specular.at({.arguments = {{"mode", {kTransmits}}}});
  EXPECT_EQ(clear.sample(direction_at(0.01), {}).event,
            MDL_EVENT_SPECULAR | MDL_EVENT_TRANSMISSION);
  EXPECT_EQ(clear.sample(direction_at(-0.7), {}).event, MDL_EVENT_SPECULAR | MDL_EVENT_REFLECTION);
  expect_finite_beyond_range(specular, {"tint"}, glass.setting);
}

TEST(Hair, KeepsWhatItDoesNotAbsorb) {
  const Alone fibre("fibre", "hair");
  for (const std::vector<double>& roughness : {std::vector{0.002, 0.03}, {0.1, 0.3}, {2, 1}}) {
    EXPECT_TRUE(is_sound(
        fibre.at({.arguments = {{"r", roughness}, {"tt", roughness}, {"cuticle", {0.05}}}}), 0.999,
        1.001))
        << roughness[0];
  }
  const Scatterer dyed =
      fibre.at({.arguments = {{"absorption", {0.2, 1, 3}}, {"diffuse", {0.3}}, {"tint", {0.5}}}});
  EXPECT_TRUE(is_sound(dyed));
  // Straight through the axis, the light crosses two radii on each pass.
  const double fresnel = std::pow(0.55 / 2.55, 2), through = std::exp(-2 * 0.2);
  EXPECT_NEAR(albedo(dyed, {0, 0, 1}).x,
              0.15 + 0.7 * (fresnel + std::pow(1 - fresnel, 2) * through / (1 - fresnel * through)),
              5e-3);
  expect_finite_beyond_range(fibre, {"diffuse", "r", "cuticle", "absorption", "ior"});
}

TEST(Hair, ASmoothFibreIsAGlassRod) {
  const Alone fibre("fibre", "hair");
  const Triple k1 = Triple{0.3, 0.5, 0.8}.unit();
  Setting smooth = {.arguments = {{"r", {0}}, {"tt", {0}}}};
  const Triple mirrored = fibre.at(smooth).sample(k1, {0, 0, 0.025}).k2;
  EXPECT_LT((mirrored - Triple{-k1.x, -k1.y, k1.z}).length(), 0.01);

  // Traced in at (0, 0, 1) and out again, through a cylinder about x.
  const auto refracted = [](Triple d, Triple normal, double ratio) {
    const double c = -d.dot(normal);
    return d * ratio + normal * (ratio * c - std::sqrt(1 - ratio * ratio * (1 - c * c)));
  };
  const Triple inside = refracted(k1 * -1, {0, 0, 1}, 1 / 1.55), across = {0, inside.y, inside.z};
  const Triple exit = Triple{0, 0, 1} + across * (-2 * across.z / across.dot(across));
  const Triple passed = fibre.at(smooth).sample(k1, {0, 0, 0.5}).k2;
  EXPECT_LT((passed - refracted(inside, exit * -1, 1.55)).length(), 0.01);

  smooth.arguments["cuticle"] = {0.1};
  EXPECT_NEAR(fibre.at(smooth).sample({0, 0, 1}, {0, 0, 0.025}).k2.x, -std::sin(0.2), 1e-3);
}

TEST(Phase, TheBiasIsTheMeanCosine) {
  const Alone haze("haze", "volume.scattering");
  const Triple k1 = direction_at(0.3, 1);
  for (const double bias : {-0.6, 0.0, 0.95}) {
    const Scatterer phase = haze.at({.arguments = {{"bias", {bias}}}});
    expect_physical(phase, 0.9999, 1.0001);
    EXPECT_LT((mean_direction(phase, k1) + k1 * bias).length(), 2e-3);
  }
  expect_finite_beyond_range(haze, {"bias"});
}

TEST(Phase, FogScattersForwardAsDropsGrow) {
  const Alone fog("fog", "volume.scattering");
  // Mie's mean cosine is 0 for tiny drops of water, and near 0.85 for those of a cloud.
  for (const auto& [size, least, most] :
       {std::array{0.02, 0.0, 0.03}, {0.5, 0.6, 0.85}, {3.0, 0.7, 0.88}, {20.0, 0.82, 0.9}}) {
    const Scatterer phase = fog.at({.arguments = {{"size", {size}}}});
    expect_physical(phase, 0.9999, 1.0001);
    const double mean_cosine = -mean_direction(phase, {0, 0, 1}).z;
    EXPECT_TRUE(mean_cosine > least && mean_cosine < most) << size << ": " << mean_cosine;
  }
  for (double size = 0.01; size < 60; size *= 1.2) {
    EXPECT_TRUE(stays_finite(fog.at({.arguments = {{"size", {size}}}}))) << size;
  }
  expect_finite_beyond_range(fog, {"size"});
}

TEST(Emission, DiffuseHasTheSameRadianceEverywhere) {
  const Alone glow("glow", "surface.emission.emission");
  EXPECT_TRUE(is_sound(glow.at(), 0.999, 1.001));
  EXPECT_NEAR(glow.at().evaluate({}, direction_at(0.4)).value.x, 0.4 / kHalfTurn, 1e-6);
  expect_finite_beyond_range(glow, {});
}

TEST(Emission, ASpotPutsAllItsPowerInItsCone) {
  const Alone spot("spot", "surface.emission.emission");
  for (const auto& [exponent, spread] : {std::pair(0.0, kHalfTurn), {3.0, 1.0}, {500.0, 0.2}}) {
    const Scatterer light =
        spot.at({.arguments = {{"exponent", {exponent}}, {"spread", {spread}}}});
    EXPECT_TRUE(is_sound(light, 0.998, 1.001)) << exponent;
    EXPECT_EQ(light.evaluate({}, direction_at(std::cos(0.501 * spread))).value.x, 0);
  }
  const Scatterer wide = spot.at({.arguments = {{"exponent", {3}}}});
  EXPECT_NEAR(wide.evaluate({}, direction_at(0.8)).value.x, 5 * std::pow(0.8, 4) / (2 * kHalfTurn),
              1e-5);

  // The frame's third column is the axis, whatever the normal.
  const Scatterer aimed = spot.at(
      {.arguments = {
           {"spread", {0.5}}, {"global", {1}}, {"frame", {0.8, 0, -0.6, 0, 1, 0, 0.6, 0, 0.8}}}});
  EXPECT_TRUE(is_sound(aimed, 0.998, 1.001));
  EXPECT_LT((mean_direction(aimed, {}).unit() - Triple{0.6, 0, 0.8}).length(), 1e-3);
  expect_finite_beyond_range(spot, {"exponent", "spread", "frame"}, aimed.setting);
}

}  // namespace
}  // namespace traxlab::test
