// One set of samples cuts the sphere into cells. A second is counted in them, and also shows the
// quadrature where to look, so that a narrow highlight is tested as closely as a wide one.
#include <algorithm>
#include <array>
#include <span>

#include "tests/compiler/lobes/sampling.hpp"
#include "tests/compiler/lobes/statistics.hpp"

namespace traxlab::test {
namespace {

constexpr int kScouts = 2000, kCounted = 24000;
constexpr std::size_t kMostScoutsInCell = 50, kMostCountedInPatch = 8;
constexpr int kLeastCellDepth = 3, kLeastPatchDepth = 5, kMostDepth = 18;
/// Of a count, for the error of the quadrature.
constexpr double kSlack = 0.015;
/// Chance alone goes past this many standard deviations three times in a million.
constexpr double kMostDeviations = 4.5;

/// The polar angle and the azimuth, each scaled to run from 0 to 1. The pole is +y, where
/// highlights are rare, and the horizon is still an edge of every cell that meets it.
using Place = std::array<double, 2>;
using Places = std::span<Place>;

struct Patch {
  Place corner = {0, 0};
  int depth = 0;

  double side() const { return std::ldexp(1.0, -depth); }
  Patch quarter(int i) const {
    return {{corner[0] + (i >> 1) * side() / 2, corner[1] + (i & 1) * side() / 2}, depth + 1};
  }
  /// Reorders them.
  std::array<Places, 4> share_out(Places places) const {
    const Place middle = quarter(3).corner;
    const auto halves = [&](Places whole, int axis) {
      const auto upper = std::partition(whole.begin(), whole.end(),
                                        [&](const Place& at) { return at[axis] < middle[axis]; });
      return std::pair(Places(whole.begin(), upper), Places(upper, whole.end()));
    };
    const auto [north, south] = halves(places, 0);
    const auto [first, second] = halves(north, 1);
    const auto [third, fourth] = halves(south, 1);
    return {first, second, third, fourth};
  }
};

/// The samples that have a density.
struct Draw {
  std::vector<Place> places;
  Triple mean_weight;
  double mean_square_weight = 0;
};

Draw draw(const Scatterer& scatterer, Triple k1, int count, Dice& dice) {
  Draw result;
  for (int i = 0; i < count; ++i) {
    const Scatterer::Sample sample = scatterer.sample(k1, random_triple(dice));
    if (!has_density(sample)) continue;
    const Triple k2 = sample.k2;
    result.places.push_back({std::atan2(std::sqrt(k2.x * k2.x + k2.z * k2.z), k2.y) / kHalfTurn,
                             0.5 + std::atan2(k2.z, k2.x) / (2 * kHalfTurn)});
    result.mean_weight = result.mean_weight + sample.weight * (1.0 / count);
    result.mean_square_weight += sample.weight.dot(sample.weight) / count;
  }
  return result;
}

class Pearson {
 public:
  Pearson(const Scatterer& scatterer, Triple k1) : scatterer_(scatterer), k1_(k1) {}

  void add_cells(const Patch& patch, Places scouts, Places counted) {
    if (patch.depth >= kLeastCellDepth &&
        (scouts.size() <= kMostScoutsInCell || patch.depth == kMostDepth - 4)) {
      return add_cell(static_cast<double>(counted.size()), kCounted * integrate(patch, counted));
    }
    const std::array<Places, 4> scouts_in = patch.share_out(scouts);
    const std::array<Places, 4> counted_in = patch.share_out(counted);
    for (int i = 0; i < 4; ++i) add_cells(patch.quarter(i), scouts_in[i], counted_in[i]);
  }

  /// Of the statistic from its mean, by Wilson and Hilferty's approximation.
  double deviations() const {
    const double statistic = statistic_ + term(pooled_observed_, pooled_expected_);
    const double cells = cells_ + 1, variance = 2 / (9 * cells);
    return (std::cbrt(statistic / cells) - (1 - variance)) / std::sqrt(variance);
  }

  const Scatterer::Value& integral() const { return integral_; }

 private:
  static double term(double observed, double expected) {
    return std::pow(observed - expected, 2) /
           (std::max(expected, 5.0) + std::pow(kSlack * expected, 2));
  }

  void add_cell(double observed, double expected) {
    if (expected < 10) {
      pooled_observed_ += observed;
      pooled_expected_ += expected;
    } else {
      statistic_ += term(observed, expected);
      ++cells_;
    }
  }

  /// The pdf over the patch, by Gauss's rule of 2 x 2 points.
  double integrate(const Patch& patch, Places counted) {
    double sum = 0;
    if (patch.depth < kLeastPatchDepth ||
        (counted.size() > kMostCountedInPatch && patch.depth < kMostDepth)) {
      const std::array<Places, 4> counted_in = patch.share_out(counted);
      for (int i = 0; i < 4; ++i) sum += integrate(patch.quarter(i), counted_in[i]);
      return sum;
    }
    const double side = patch.side(), inset = 0.5 - 0.5 / std::numbers::sqrt3;
    for (const double down : {inset, 1 - inset}) {
      const double polar = kHalfTurn * (patch.corner[0] + down * side);
      const double area = std::sin(polar) * kHalfTurn * kHalfTurn * side * side / 2;
      for (const double round : {inset, 1 - inset}) {
        const double azimuth = 2 * kHalfTurn * (patch.corner[1] + round * side - 0.5);
        const Triple turned = direction_at(std::cos(polar), azimuth);
        const Scatterer::Value found = scatterer_.evaluate(k1_, {turned.x, turned.z, turned.y});
        integral_.value = integral_.value + found.value * area;
        sum += found.pdf * area;
      }
    }
    integral_.pdf += sum;
    return sum;
  }

  const Scatterer& scatterer_;
  Triple k1_;
  Scatterer::Value integral_;
  double statistic_ = 0, cells_ = 0;
  double pooled_observed_ = 0, pooled_expected_ = 0;
};

}  // namespace

testing::AssertionResult passes_chi_square(const Scatterer& scatterer, Triple k1) {
  Dice dice(3);
  Draw scouts = draw(scatterer, k1, kScouts, dice), counted = draw(scatterer, k1, kCounted, dice);
  Pearson pearson(scatterer, k1);
  pearson.add_cells({}, scouts.places, counted.places);
  const auto failure = [&] {
    return testing::AssertionFailure() << "from " << text_of(k1) << ", ";
  };

  if (!(pearson.deviations() < kMostDeviations)) {
    return failure() << "chi-square is " << pearson.deviations() << " deviations above its mean";
  }
  const double share = static_cast<double>(counted.places.size()) / kCounted;
  const double share_noise = std::sqrt(share * (1 - share) / kCounted);
  if (!(std::abs(pearson.integral().pdf - share) < kMostDeviations * share_noise + kSlack / 2)) {
    return failure() << "the pdf integrates to " << pearson.integral().pdf << ", but " << share
                     << " of the samples have one";
  }
  const Triple mean = counted.mean_weight;
  const double noise =
      std::sqrt(std::max(counted.mean_square_weight - mean.dot(mean), 0.0) / kCounted);
  if (!((pearson.integral().value - mean).length() <
        kMostDeviations * noise + kSlack * mean.length() + 2e-4)) {
    return failure() << "evaluate integrates to " << text_of(pearson.integral().value)
                     << ", but the samples to " << text_of(mean);
  }
  return testing::AssertionSuccess();
}

}  // namespace traxlab::test
