#include "compiler/backend/measured/light_profile.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/backend/measured/words.hpp"

namespace traxlab::backend {
namespace {

/// The exact integral of the bilinear intensity over each cell.
std::vector<double> lumens_by_cell(const LightProfile& profile) {
  const std::size_t rows = profile.polar_angles.size();
  std::vector<double> lumens;
  for (std::size_t j = 0; j + 1 < profile.azimuths.size(); ++j) {
    const double width = profile.azimuths[j + 1] - profile.azimuths[j];
    const auto across = [&](std::size_t i) {
      return width * (profile.candelas[j * rows + i] + profile.candelas[(j + 1) * rows + i]) / 2;
    };
    for (std::size_t i = 0; i + 1 < rows; ++i) {
      const double from = profile.polar_angles[i], to = profile.polar_angles[i + 1];
      const double mean_cosine = (std::sin(to) - std::sin(from)) / (to - from);
      lumens.push_back(std::max(0.0, across(i) * (std::cos(from) - mean_cosine) +
                                         across(i + 1) * (mean_cosine - std::cos(to))));
    }
  }
  return lumens;
}

}  // namespace

void append_light_profile(std::vector<std::uint32_t>& words, const LightProfile& profile) {
  const std::vector<double> lumens = lumens_by_cell(profile);
  append_float(words, std::accumulate(lumens.begin(), lumens.end(), 0.0));
  append_float(words, std::ranges::max(profile.candelas));
  words.push_back(profile.has_pole_along_y ? 1 : 0);
  words.push_back(profile.polar_angles.size());
  words.push_back(profile.azimuths.size());
  for (const auto* numbers : {&profile.polar_angles, &profile.azimuths, &profile.candelas}) {
    for (const double number : *numbers) append_float(words, number);
  }
  append_running_shares(words, lumens);
}

}  // namespace traxlab::backend
