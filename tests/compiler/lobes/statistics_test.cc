// The checks themselves, on a lobe written here and then spoiled in one way at a time.
#include "tests/compiler/lobes/statistics.hpp"

#include <gmock/gmock.h>

#include "tests/compiler/lobes/sampling.hpp"

namespace traxlab::test {
namespace {

/// f goes as (cos1 cos2)^(power - 1), which is symmetric. Samples are drawn as if for
/// `drawn_power`.
Scatterer power_lobe(double power, double drawn_power, double tint = 0.9) {
  Scatterer lobe;
  lobe.pdf = [=](Triple k1, Triple k2) {
    return k1.z * k2.z > 0 ? (power + 1) * std::pow(std::abs(k2.z), power) / (2 * kHalfTurn) : 0;
  };
  const auto weight = [=](Triple k1) {
    return Triple{tint, tint, tint} * std::pow(std::abs(k1.z), power - 1);
  };
  lobe.evaluate = [=](Triple k1, Triple k2) {
    return Scatterer::Value{weight(k1) * lobe.pdf(k1, k2), lobe.pdf(k1, k2)};
  };
  lobe.sample = [=](Triple k1, Triple xi) {
    const double cosine = std::pow(1 - xi.x, 1 / (drawn_power + 1));
    const Triple k2 = direction_at(std::copysign(cosine, k1.z), 2 * kHalfTurn * xi.y);
    return Scatterer::Sample{k2, weight(k1), lobe.pdf(k1, k2),
                             MDL_EVENT_GLOSSY | MDL_EVENT_REFLECTION};
  };
  return lobe;
}

/// Lambert's, with `spoil` applied to what evaluate gives.
Scatterer spoiled(const std::function<void(Scatterer::Value&, Triple k1, Triple k2)>& spoil) {
  Scatterer lobe = power_lobe(1, 1);
  lobe.evaluate = [spoil, right = lobe.evaluate](Triple k1, Triple k2) {
    Scatterer::Value found = right(k1, k2);
    spoil(found, k1, k2);
    return found;
  };
  return lobe;
}

auto Says(const std::string& text) {
  return testing::Property(&testing::AssertionResult::message, testing::HasSubstr(text));
}

TEST(Statistics, RightLobesPassHoweverNarrow) {
  for (const double power : {1.0, 20.0, 1e5}) {
    EXPECT_TRUE(is_sound(power_lobe(power, power))) << power;
    EXPECT_TRUE(is_reciprocal(power_lobe(power, power))) << power;
  }
}

TEST(Statistics, AnExponentThatIsATenthOffFailsChiSquare) {
  for (const double power : {20.0, 1e5}) {
    EXPECT_THAT(is_sound(power_lobe(power, 1.1 * power)), Says("chi-square")) << power;
  }
}

TEST(Statistics, TwoPercentOfGainFailsTheFurnace) {
  EXPECT_THAT(is_sound(power_lobe(1, 1, 1.02)), Says("the albedo is"));
}

TEST(Statistics, AWeightThatEvaluateDoesNotGiveIsFound) {
  const Scatterer lobe = spoiled([](auto& found, Triple, Triple) { found.value.y *= 1.01; });
  EXPECT_THAT(is_sound(lobe), Says("but evaluate gives"));
}

TEST(Statistics, LightThatIsNeverSampledIsFound) {
  const Scatterer lobe = spoiled([](auto& found, Triple k1, Triple k2) {
    if (k1.z * k2.z < 0) found.value = {0.005, 0.005, 0.005};
  });
  EXPECT_THAT(is_sound(lobe), Says("evaluate integrates to"));
}

TEST(Statistics, AFactorOfOneDirectionAloneIsNotReciprocal) {
  EXPECT_FALSE(is_reciprocal(
      spoiled([](auto& found, Triple k1, Triple) { found.value.x *= 1 + 0.01 * k1.z; })));
}

TEST(Statistics, ANanAtTheHorizonIsFound) {
  const Scatterer lobe =
      spoiled([](auto& found, Triple k1, Triple) { found.value.z *= k1.z == 0 ? NAN : 1; });
  EXPECT_THAT(is_sound(lobe), Says("nan"));
}

}  // namespace
}  // namespace traxlab::test
