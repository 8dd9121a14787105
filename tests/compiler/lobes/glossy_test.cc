#include <algorithm>

#include "tests/compiler/lobes/alone.hpp"
#include "tests/compiler/lobes/sampling.hpp"
#include "tests/compiler/lobes/statistics.hpp"

namespace traxlab::test {
namespace {

/// The BRDFs as their papers write them, with angles.
class Textbook {
 public:
  Textbook(double u, double v, Triple k1, Triple k2)
      : u_(u), v_(v), k1_(k1), k2_(k2), h_((k1 + k2).unit()) {}

  double brdf(const std::string& model) const {
    const double cosines = k1_.z * k2_.z;
    if (model == "ward") {
      const Triple sum = k1_ + k2_;
      return std::exp(-slope_square()) * sum.dot(sum) / (kHalfTurn * u_ * v_ * std::pow(sum.z, 4));
    }
    if (model == "backscattering") {
      return std::min(disk_density(k1_), disk_density(k2_)) / std::max(k1_.z, k2_.z);
    }
    const double grooves = std::min(1.0, 2 * h_.z * std::min(k1_.z, k2_.z) / k1_.dot(h_));
    const double masking = model.ends_with("smith")
                               ? 1 / ((1 + lambda(model, k1_)) * (1 + lambda(model, k2_)))
                               : grooves;
    return facets(model) * masking / (4 * cosines);
  }

 private:
  /// What is `along_u` and `along_v` on the axes, at the azimuth of a vector.
  static double blended(double along_u, double along_v, Triple a) {
    return std::lerp(along_u, along_v, std::pow(std::sin(std::atan2(a.y, a.x)), 2));
  }
  static double tangent(Triple a) { return std::tan(std::acos(a.z)); }

  double slope_square() const {
    return std::pow(tangent(h_), 2) * blended(1 / (u_ * u_), 1 / (v_ * v_), h_);
  }

  double facets(const std::string& model) const {
    const double eu = 2 / (u_ * u_), ev = 2 / (v_ * v_);
    if (model == "phong") {
      return std::sqrt((eu + 2) * (ev + 2)) / (2 * kHalfTurn) * std::pow(h_.z, blended(eu, ev, h_));
    }
    if (model == "sheen") {
      return (2 + 1 / u_) * std::pow(std::sin(std::acos(h_.z)), 1 / u_) / (2 * kHalfTurn);
    }
    return (model.starts_with("ggx") ? std::pow(1 + slope_square(), -2)
                                     : std::exp(-slope_square())) /
           (kHalfTurn * u_ * v_ * std::pow(h_.z, 4));
  }

  double lambda(const std::string& model, Triple k) const {
    const double a = 1 / (tangent(k) * std::sqrt(blended(u_ * u_, v_ * v_, k)));
    if (model.starts_with("ggx")) return (std::sqrt(1 + 1 / (a * a)) - 1) / 2;
    return (std::erf(a) - 1 + std::exp(-a * a) / (a * std::sqrt(kHalfTurn))) / 2;
  }

  double disk_density(Triple centre) const {
    const Triple place = h_ * (centre.z / h_.z) - centre;
    const double eu = 2 / (u_ * u_), ev = 2 / (v_ * v_);
    return std::sqrt((eu + 1) * (ev + 1)) / kHalfTurn *
           std::pow(1 - place.dot(place), blended(eu, ev, place)) * centre.z * centre.z /
           (4 * centre.dot(h_) * std::pow(h_.z, 3));
  }

  double u_, v_;
  Triple k1_, k2_, h_;
};

/// One test for each model, since each test's process generates the code again.
class Glossy : public testing::TestWithParam<std::string> {
 protected:
  static bool is_cloth() { return GetParam() == "sheen" || GetParam() == "microflake"; }

  /// Each scatter mode that the model has, in a solid and in a thin wall.
  std::vector<Setting> in_each_mode(const Setting& setting) const {
    std::vector<Setting> settings = {setting};
    for (int i = 0; lobe_.has_modes() && i < 4; ++i) {
      settings.emplace_back(setting).arguments["mode"] = {i < 2 ? kTransmits : kDoesBoth};
      settings.back().thin_walled = i % 2 == 1;
    }
    return settings;
  }

  void expect_textbook_values(double along_v) const {
    // Walter's fit to Beckmann's masking is 0.35% off, for each direction.
    const double tolerance = GetParam() == "beckmann_smith" ? 7e-3 : 2e-4;
    // The tangent is along y, and leaves the surface.
    const Scatterer lobe =
        lobe_.at({.arguments = {{"roughness", {0.25, along_v}}, {"tint", {1, 0.5, 2}}},
                  .tangent = {0, 2, 1}});
    Dice dice(4);
    for (int i = 0; i < 200; ++i) {
      const Triple a = random_triple(dice), b = random_triple(dice);
      const Triple k1 = direction_at(0.02 + 0.98 * a.x, 7 * a.y);
      const Triple k2 = direction_at(0.02 + 0.98 * b.x, 7 * b.y);
      const double expected =
          Textbook(0.25, along_v, {k1.y, k1.x, k1.z}, {k2.y, k2.x, k2.z}).brdf(GetParam()) * k2.z;
      const Triple error = lobe.evaluate(k1, k2).value - Triple{1, 0.5, 1} * expected;
      ASSERT_LT(error.length(), 1.5 * tolerance * expected + 1e-6) << text_of(k1) << text_of(k2);
    }
  }

  void expect_sound() const {
    std::vector<Setting> settings = in_each_mode({.arguments = {{"roughness", {0.15, 0.5}}}});
    settings.push_back({.arguments = {{"roughness", {is_cloth() ? 0.08 : 0.01}}}});
    settings.push_back(
        {.arguments = {
             {"roughness", {0.8}}, {"tint", {0.9, 0.5, 0.1}}, {"multiscatter", {0.2, 0.7, 1}}}});
    if (lobe_.has_modes()) settings.back().arguments["mode"] = {kDoesBoth};
    for (const Setting& setting : settings) {
      SCOPED_TRACE(text_of(setting));
      const Scatterer lobe = lobe_.at(setting);
      EXPECT_TRUE(is_sound(lobe, 0, 1.02));
      EXPECT_TRUE(is_reciprocal(lobe));
    }
    // It leans away from the grazing view. From there, backscattering is too thin to integrate.
    settings.back().normal = direction_at(0.9, GetParam() == "backscattering" ? 0.2 : 2);
    EXPECT_TRUE(is_sound(lobe_.at(settings.back()), 0, 1.02)) << "with a leaning normal";
  }

  /// At roughnesses and an IOR that the tables do not hold.
  void expect_white_furnace() const {
    const auto expect_near_one = [&](const std::vector<double>& roughness, double mode,
                                     double loss) {
      Setting setting = {.arguments = {{"roughness", roughness}, {"multiscatter", {1}}}};
      if (lobe_.has_modes()) setting.arguments["mode"] = {mode};
      const Scatterer lobe = lobe_.at(setting);
      std::vector<Triple> views = usual_views();
      views.insert(views.end(),
                   {direction_at(0.1, 1.57), direction_at(0.3), direction_at(-0.2, 0.8)});
      for (const Triple k1 : views) {
        EXPECT_TRUE(passes_furnace(lobe, k1, 1 - loss, 1.02)) << text_of(setting);
      }
    };
    for (const double roughness : {0.03, 0.12, 0.4, 0.6, 0.85, 2.0}) {
      expect_near_one({roughness}, kReflects, 0.04);
      if (lobe_.has_modes()) expect_near_one({roughness}, kDoesBoth, 0.1);
    }
    expect_near_one({0.2, 0.4}, kReflects, 0.15);
    expect_near_one({0.1, 0.01}, kReflects, 0.2);
    expect_near_one({0.9, 0.1}, kReflects, 0.4);
    if (lobe_.has_modes()) expect_near_one({0.9, 0.1}, kDoesBoth, 0.46);
  }

  void expect_specular_limits() const {
    const Triple k1 = direction_at(0.6, 1);
    const Scatterer::Sample mirrored =
        lobe_.at({.arguments = {{"roughness", {0}}, {"multiscatter", {1}}}})
            .sample(k1, {0.3, 0.6, 0});
    const Triple expected = GetParam() == "backscattering" ? k1 : Triple{-k1.x, -k1.y, k1.z};
    EXPECT_EQ(mirrored.event, MDL_EVENT_SPECULAR | MDL_EVENT_REFLECTION);
    EXPECT_LT((mirrored.k2 - expected).length() + std::abs(mirrored.weight.x - 1), 1e-5);
    EXPECT_TRUE(passes_furnace(lobe_.at({.arguments = {{"roughness", {2e-4}}}}), k1, 0.999, 1.001));
    if (!lobe_.has_modes()) return;
    const Scatterer::Sample unbent =
        lobe_.at({.arguments = {{"mode", {kDoesBoth}}}, .ior = 1}).sample(k1, {0.3, 0.6, 0.5});
    EXPECT_EQ(unbent.event, MDL_EVENT_SPECULAR | MDL_EVENT_TRANSMISSION);
    EXPECT_LT((unbent.k2 + k1).length() + std::abs(unbent.weight.x - 1), 1e-5);
  }

  void expect_finite() const {
    for (const std::vector<double>& roughness : {std::vector{0.0, 0.3}, {1e-4}, {-1}, {3e38}}) {
      for (const Setting& in_mode :
           in_each_mode({.arguments = {{"roughness", roughness},
                                       {"tint", {-1, 0.5, 3e38}},
                                       {"multiscatter", {3e38, -1, 0}}}})) {
        for (const Setting& setting : awkward_settings(in_mode)) {
          ASSERT_TRUE(stays_finite(lobe_.at(setting))) << text_of(setting);
        }
      }
    }
  }

  Alone lobe_ = Alone(GetParam());
};

TEST_P(Glossy, FollowsItsModelAndIsPhysical) {
  if (GetParam() != "microflake") expect_textbook_values(0.6);
  if (GetParam() != "microflake") expect_textbook_values(0.25);
  expect_sound();
  expect_white_furnace();
  if (!is_cloth()) expect_specular_limits();
  expect_finite();
}

INSTANTIATE_TEST_SUITE_P(Each, Glossy,
                         testing::Values("ggx_smith", "ggx_vcavities", "beckmann_smith",
                                         "beckmann_vcavities", "phong", "ward", "backscattering",
                                         "sheen", "microflake"),
                         [](const auto& test) { return test.param; });

TEST(RoughGlass, RefractsAsWalterWrites) {
  constexpr double kAlpha = 0.3, kIor = 1.5;
  const Scatterer glass = Alone("ggx_smith").at({.arguments = {{"mode", {kTransmits}}}});
  const auto visible = [&](Triple k) {
    return 2 / (1 + std::sqrt(1 + kAlpha * kAlpha * (1 / (k.z * k.z) - 1)));
  };
  const Triple k1 = direction_at(0.7);
  for (const Triple k2 :
       {direction_at(-0.88, 3), direction_at(-0.7, 2.7), direction_at(-0.99, 2.5)}) {
    const Triple h = (k1 + k2 * kIor).unit() * -1;
    const double facets =
        kAlpha * kAlpha / (kHalfTurn * std::pow(h.z * h.z * (kAlpha * kAlpha - 1) + 1, 2));
    const double expected = std::abs(k1.dot(h) * k2.dot(h)) * kIor * kIor * facets * visible(k1) *
                            visible(k2) / (k1.z * std::pow(k1.dot(h) + kIor * k2.dot(h), 2));
    EXPECT_NEAR(glass.evaluate(k1, k2).value.x / expected, 1, 1e-4);
  }
}

}  // namespace
}  // namespace traxlab::test
