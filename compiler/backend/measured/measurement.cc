#include "compiler/backend/measured/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compiler/backend/measured/words.hpp"

namespace traxlab::backend {
namespace {

using Channels = std::array<double, 3>;

/// Light paths must be reversible, and measurements only nearly are.
void make_symmetric(MeasuredPart& part) {
  for (std::size_t first = 0; first < part.polar_steps; ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      float* const one = &part.colors[part.index(first, second, 0)];
      float* const other = &part.colors[part.index(second, first, 0)];
      for (std::size_t i = 0; i < 3 * part.azimuth_steps; ++i) {
        one[i] = other[i] = (one[i] + other[i]) / 2;
      }
    }
  }
}

/// Calls `add(step, share)` for the two steps that interpolation reads at a place from 0 to 1.
void for_neighbours(double place, std::size_t steps, const auto& add) {
  const auto count = static_cast<double>(steps);
  const double centred = std::clamp(place * count - 0.5, 0.0, count - 1);
  const auto low = static_cast<std::size_t>(centred);
  const double share = centred - std::floor(centred);
  add(low, 1 - share);
  add(std::min(low + 1, steps - 1), share);
}

/// What a value of 1 at each polar step of k2 adds to the albedo. They sum to pi.
std::vector<double> projected_areas(std::size_t steps) {
  std::vector<double> areas(steps);
  const std::size_t points = 32 * steps;
  const double width = 1 / static_cast<double>(points);
  for (std::size_t i = 0; i < points; ++i) {
    const double place = (static_cast<double>(i) + 0.5) * width;
    const double area =
        std::numbers::pi * std::numbers::pi / 2 * std::sin(std::numbers::pi * place) * width;
    for_neighbours(place, steps,
                   [&](std::size_t step, double share) { areas[step] += area * share; });
  }
  return areas;
}

/// For each polar step of k1.
std::vector<Channels> albedos_of(const MeasuredPart& part) {
  const std::vector<double> areas = projected_areas(part.polar_steps);
  std::vector<Channels> albedos(part.polar_steps);
  for (std::size_t i = 0; i < part.colors.size(); ++i) {
    const std::size_t ring = i / 3 / part.azimuth_steps;
    albedos[ring / part.polar_steps][i % 3] +=
        part.colors[i] * areas[ring % part.polar_steps] / static_cast<double>(part.azimuth_steps);
  }
  return albedos;
}

/// Of a sum of curves that are straight between their steps, so it is at one of those.
double peak_of(std::span<const std::vector<Channels>> curves) {
  double peak = 0;
  for (const std::vector<Channels>& steps : curves) {
    for (std::size_t i = 0; i < 3 * steps.size(); ++i) {
      const std::size_t step = i / 3;
      const double place = (static_cast<double>(step) + 0.5) / static_cast<double>(steps.size());
      double sum = 0;
      for (const std::vector<Channels>& curve : curves) {
        for_neighbours(place, curve.size(),
                       [&](std::size_t at, double share) { sum += curve[at][i % 3] * share; });
      }
      peak = std::max(peak, sum);
    }
  }
  return peak;
}

/// Along one axis, each value becomes the mean of the interpolated ones over its cell. So a dark
/// cell beside a bright one is sampled too.
void spread_along(std::vector<double>& values, std::size_t stride, std::size_t steps) {
  const std::vector<double> before = values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t step = i / stride % steps;
    values[i] = 0.75 * before[i] + 0.125 * (before[step > 0 ? i - stride : i] +
                                            before[step + 1 < steps ? i + stride : i]);
  }
}

void append_part(std::vector<std::uint32_t>& words, const MeasuredPart& part) {
  words.push_back(part.polar_steps);
  words.push_back(part.azimuth_steps);
  for (const float value : part.colors) append_float(words, value);

  const std::size_t cells = part.polar_steps * part.azimuth_steps;
  std::vector<double> masses(part.polar_steps * cells);
  for (std::size_t i = 0; i < part.colors.size(); ++i) masses[i / 3] += part.colors[i];
  spread_along(masses, 1, part.azimuth_steps);
  spread_along(masses, part.azimuth_steps, part.polar_steps);
  spread_along(masses, cells, part.polar_steps);
  const std::vector<double> areas = projected_areas(part.polar_steps);
  for (std::size_t i = 0; i < masses.size(); ++i)
    masses[i] *= areas[i % cells / part.azimuth_steps];
  for (std::size_t first = 0; first < masses.size(); first += cells) {
    append_running_shares(words, std::span(masses).subspan(first, cells));
  }
}

}  // namespace

void append_measurement(std::vector<std::uint32_t>& words, Measurement measurement) {
  for (MeasuredPart& part : measurement) make_symmetric(part);
  const std::array albedos = {albedos_of(measurement[0]), albedos_of(measurement[1])};
  append_float(words, peak_of(std::span(albedos).first(1)));
  append_float(words, peak_of(std::span(albedos).last(1)));
  append_float(words, peak_of(albedos));
  std::size_t address = words.size();
  words.resize(address + measurement.size());
  for (const MeasuredPart& part : measurement) {
    words[address++] = words.size();
    append_part(words, part);
  }
}

}  // namespace traxlab::backend
