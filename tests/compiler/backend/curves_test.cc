// The weights of layers, mixes and modifiers, against formulas that are worked out here.
#include <complex>
#include <numbers>

#include "tests/compiler/backend/distribution_fixture.hpp"

namespace traxlab::test {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

/// The mean of |r|^2 over both polarisations, from air through a film onto `below`, by the film's
/// characteristic matrix.
double stack_reflectance(Complex below, double film, double waves, double cosine) {
  const Complex i(0, 1);
  const auto normal_part = [&](Complex n) { return std::sqrt(n * n - (1 - cosine * cosine)); };
  const Complex phase = 2 * pi * waves * normal_part(film);
  double sum = 0;
  for (const bool is_p : {false, true}) {
    const auto admittance = [&](Complex n) {
      return is_p ? n * n / normal_part(n) : normal_part(n);
    };
    const Complex e = std::cos(phase) - i * std::sin(phase) * admittance(below) / admittance(film);
    const Complex h = std::cos(phase) * admittance(below) - i * std::sin(phase) * admittance(film);
    sum += std::norm((admittance(1) * e - h) / (admittance(1) * e + h));
  }
  return sum / 2;
}

double bare_reflectance(Complex below, double cosine) {
  return stack_reflectance(below, 1, 0, cosine);
}

/// The fit to the CIE 1931 observer by Wyman, Sloan and Shirley (2013), in linear sRGB.
Triple seen_as(double nm) {
  const auto g = [&](double peak, double before, double after) {
    return std::exp(-0.5 * std::pow((nm - peak) / (nm < peak ? before : after), 2));
  };
  const Triple xyz = {
      1.056 * g(599.8, 37.9, 31.0) + 0.362 * g(442.0, 16.0, 26.7) - 0.065 * g(501.1, 20.4, 26.2),
      0.821 * g(568.8, 46.9, 40.5) + 0.286 * g(530.9, 16.3, 31.1),
      1.217 * g(437.0, 11.8, 36.0) + 0.681 * g(459.0, 26.0, 13.8)};
  return {xyz.dot({3.2405, -1.5371, -0.4985}), xyz.dot({-0.9693, 1.8760, 0.0416}),
          xyz.dot({0.0556, -0.2040, 1.0572})};
}

/// In the light of a black body at 6504 K, which is close to D65.
Triple film_color(Complex below, double film, double thickness, double cosine) {
  Triple sum, white;
  for (int nm = 380; nm <= 780; nm += 2) {
    const Triple light = seen_as(nm) * (std::pow(nm, -5) / std::expm1(1.4388e7 / (6504.0 * nm)));
    sum = sum + light * stack_reflectance(below, film, thickness / nm, cosine);
    white = white + light;
  }
  const auto ratio = [](double a, double b) { return std::clamp(a / b, 0.0, 1.0); };
  return {ratio(sum.x, white.x), ratio(sum.y, white.y), ratio(sum.z, white.z)};
}

/// Of a BSDF whose only lobe is a mirror.
Triple mirrored(const Scatterer& scatterer, double cosine) {
  return scatterer.sample(direction_at(cosine), {0.5, 0.5, 0.5}).weight;
}

using Curves = Distributions;

TEST_F(Curves, EachFollowsItsFormula) {
  const auto schlick = [](double r, double c, double power) {
    return r + (1 - r) * std::pow(1 - c, power);
  };
  const auto ramp = [](double c) { return std::acos(c) / (pi / 2); };
  const std::string values = "color[](color(0), color(0.25), color(0.5), color(0.75), color(1))";
  const std::vector<std::pair<std::string, std::function<double(double)>>> cases = {
      {"fresnel_layer(1.5, 0.5, mirror)", [](double c) { return bare_reflectance(1.5, c) / 2; }},
      {"fresnel_layer(1.5, 0.5, base: mirror)",
       [](double c) { return 1 - bare_reflectance(1.5, c) / 2; }},
      {"color_fresnel_layer(color(0.8), layer: mirror)",
       [](double c) { return bare_reflectance(0.8, c); }},
      {"custom_curve_layer(0.1, layer: mirror)", [&](double c) { return schlick(0.1, c, 5); }},
      {"color_custom_curve_layer(color(0.1), exponent: 2.5, layer: mirror)",
       [&](double c) { return schlick(0.1, c, 2.5); }},
      {"measured_curve_layer(" + values + ", layer: mirror)", ramp},
      {"measured_curve_factor(" + values + ", mirror)", ramp},
      {"fresnel_factor(color(0.2), color(3), mirror)",
       [](double c) {
         return bare_reflectance({0.2, 3}, c);
       }},
      {"directional_factor(color(0.6), f82_factor: color(0.5), base: mirror)",
       [&](double c) {
         const double dip = c * std::pow(1 - c, 6) / (std::pow(6.0 / 7, 6) / 7);
         return schlick(0.6, c, 5) - dip * 0.5 * schlick(0.6, 1.0 / 7, 5);
       }},
      {"coat_absorption_factor(color(1.5), color(200), 0.002, mirror)",
       [](double c) { return std::exp(-0.8 / std::cos(std::asin(std::sqrt(1 - c * c) / 1.5))); }}};
  std::vector<std::string> bsdfs;
  bsdfs.reserve(cases.size());
  for (const auto& [bsdf, formula] : cases) bsdfs.push_back(bsdf);
  const std::vector<Scatterer> all = scatterers(bsdfs);
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const double cosine : {0.99, 0.7, 0.4, 1.0 / 7, 0.02}) {
      EXPECT_THAT(mirrored(all[i], cosine), IsNear(grey(cases[i].second(cosine)), 2e-5))
          << bsdfs[i] << " at " << cosine;
    }
  }
}

TEST_F(Curves, AMeasuredFactorIsReadByTheAnglesOfTheFacet) {
  std::string image = "P6 16 16 255\n";  // red grows with u, and green with v
  for (int i = 0; i < 256; ++i) {
    image += {static_cast<char>(i % 16 * 16 + 8), static_cast<char>(248 - i / 16 * 16), '\0'};
  }
  folder_.write("angles.ppm", image);
  const Scatterer factor =
      scatterers({"measured_factor(texture_2d(\"angles.ppm\", tex::gamma_linear), matte)"})[0];
  const double first = 1.2, second = 0.4;  // from the normal, on opposite sides
  const Triple value =
      factor.evaluate(direction_at(std::cos(first)), direction_at(std::cos(second), pi)).value;
  EXPECT_THAT(value * (pi / std::cos(second)),
              IsNear(Triple{first + second, first - second, 0} * (1 / pi), 0.005));
}

TEST_F(Curves, AFilmHasTheColourOfItsSpectrum) {
  const auto film =
      scattering("thin_film(nm, color(film), fresnel_factor(color(n), color(k), mirror))",
                 "float nm = 0, float film = 1, float n = 1, float k = 0");
  const Kernels kernels({film});
  double largest = 0;
  for (const auto& [below, ior] :
       {std::pair<Complex, double>{1, 1.33}, {1.5, 2.2}, {{2.7, 3.8}, 2.4}}) {
    for (const double nm : {0.0, 0.01, 60.0, 180.0, 330.0, 520.0, 900.0, 5000.0}) {
      const Scatterer coated = kernels.at(
          film, {{{"nm", {nm}}, {"film", {ior}}, {"n", {below.real()}}, {"k", {below.imag()}}}});
      for (const double cosine : {1.0, 0.6, 0.2}) {
        const Triple expected = film_color(below, ior, nm, cosine),
                     found = mirrored(coated, cosine);
        EXPECT_THAT(found, IsNear(expected, 0.03)) << below << ' ' << nm << ' ' << cosine;
        largest = std::max({largest, (found - expected).largest(), (expected - found).largest()});
      }
    }
  }
  RecordProperty("largest_error", fmt::format("{:.2g}", largest));
}

TEST_F(Curves, AFilmReachesWhatTheSpecificationSays) {
  const auto filmed = [](const std::string& base) {
    return "thin_film(330, color(2.2), " + base + ")";
  };
  const std::string glass = "fresnel_layer(1.5, 1.0, mirror)";
  const std::vector<Scatterer> all =
      scatterers({filmed(glass), filmed("custom_curve_layer(0.04, layer: mirror)"),
                  filmed("weighted_layer(1.0, tint(color(1), color(0), "
                         "normalized_mix(bsdf_component[](bsdf_component(1, " +
                         glass + ")))))"),
                  "thin_film(100, color(3), " + filmed(glass) + ")",
                  filmed("directional_factor(color(0.04), color(0), base: mirror)"),
                  filmed("fresnel_layer(1.5, 1.0, " + glass + ")"), filmed("mirror")});
  const Triple expected = film_color(1.5, 2.2, 330, 0.8);
  for (std::size_t i = 0; i < 5; ++i)
    EXPECT_THAT(mirrored(all[i], 0.8), IsNear(expected, 0.01)) << i;
  EXPECT_THAT(mirrored(all[5], 0.8), IsNear(expected * bare_reflectance(1.5, 0.8), 0.001));
  EXPECT_THAT(mirrored(all[6], 0.8), IsNear(grey(1), 0));
}

TEST_F(Curves, ALayerOfNoWeightStopsAFilmInBothModes) {
  const std::string fields = R"(surface: material_surface(thin_film(330, color(2.2),
      fresnel_layer(1.8, coat, mirror, fresnel_layer(1.5, 1.0, mirror)))))";
  for (const Scatterer& scatterer :
       link({material_of("float coat = 0", fields, material::Mode::kClass),
             material_of("float coat = 0", fields, material::Mode::kInstance)},
            "surface.scattering")) {
    EXPECT_THAT(mirrored(scatterer, 0.8), IsNear(grey(bare_reflectance(1.5, 0.8)), 1e-4));
  }
}

TEST_F(Curves, MixesScaleOrCutTheirWeights) {
  const auto mix = [](const std::string& rule) {
    return "color_" + rule + R"(_mix(color_bsdf_component[](
        color_bsdf_component(color(0.5, 1.5, -1)), color_bsdf_component(color(0.25, 0.5, 1.5), mirror))))";
  };
  const std::vector<Scatterer> all =
      scatterers({mix("normalized"), mix("clamped"), mix("unbounded")});
  EXPECT_THAT(mirrored(all[0], 0.5), IsNear(Triple{0.125, 0.25, 0.75}, 1e-6));
  EXPECT_THAT(mirrored(all[1], 0.5), IsNear(Triple{0.25, 0, 1}, 1e-6));
  EXPECT_THAT(mirrored(all[2], 0.5), IsNear(Triple{0.25, 0.5, 1.5}, 1e-6));
}

TEST_F(Curves, ALayersNormalIsForItsTopAlone) {
  const std::vector<Scatterer> all =
      scatterers({"weighted_layer(0.25, tint(color(1, 0, 0), matte), tint(color(0, 1, 0), matte), "
                  "float3(3, 0, 4))",
                  "tint(color(1, 0, 0), color(0, 0, 1), weighted_layer(0.25, veil, matte))"});
  const Triple k1 = direction_at(0.9), k2 = direction_at(0.6);
  EXPECT_THAT(all[0].evaluate(k1, k2).value * pi, IsNear(Triple{0.25 * 0.96, 0.75 * 0.6, 0}, 1e-6));
  EXPECT_THAT(albedo(all[1], k1), IsNear(Triple{0.75, 0, 0.25}, 0.002));
}

}  // namespace
}  // namespace traxlab::test
