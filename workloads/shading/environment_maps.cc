#include "workloads/shading/environment_maps.hpp"

#include <numbers>

namespace traxlab::shading {
namespace {

using scene::Vec3;

/// Of a place in a column of `rows`, counted in rows from the bottom.
double polar_angle(double row, std::uint32_t rows) { return std::numbers::pi * row / rows; }

/// Calls `add(texel, share)` for each texel that the span from `low` to `high` meets. `measure`
/// turns a place into the size of all that lies before it.
template <class Measure, class Add>
void cover(double low, double high, const Measure& measure, const Add& add) {
  const double whole = measure(high) - measure(low);
  for (auto texel = static_cast<std::int64_t>(low); static_cast<double>(texel) < high; ++texel) {
    const auto edge = static_cast<double>(texel);
    const double part = measure(std::min(edge + 1, high)) - measure(std::max(edge, low));
    add(texel, static_cast<float>(part / whole));
  }
}

/// A row of the source as one row of the result sees it. The weights are the same for each texel
/// of that row, a few columns further on.
struct Band {
  std::vector<float> weights;
  std::uint32_t first_column = 0;  ///< that the result's texel 0 sees
};

/// `cosines` has one for each column's longitude, from the one opposite texel 0's.
Band band_of(double here, double there, const std::vector<double>& cosines, double exponent) {
  const double least = std::pow(1e-6, 1 / exponent);
  const double across = std::sin(here) * std::sin(there), along = std::cos(here) * std::cos(there);
  Band band;
  for (const double cosine : cosines) {
    if (const double nearness = along + across * cosine; nearness > least) {
      band.weights.push_back(static_cast<float>(std::pow(nearness, exponent) * std::sin(there)));
    } else if (band.weights.empty()) {
      ++band.first_column;
    }
  }
  return band;
}

}  // namespace

Environment resampled(const Environment& source, std::uint32_t width, std::uint32_t height,
                      const EnvironmentOptions& options) {
  const double turn = options.rotation_degrees / 360., wide = 1. * source.width / width;
  const double start = (turn - std::floor(turn)) * source.width;
  Environment map{width, height, {}};
  for (std::uint32_t y = 0; y < height; ++y) {
    std::vector<Vec3> row(source.width);
    cover(
        1. * y * source.height / height, (y + 1.) * source.height / height,
        [&](double place) { return -std::cos(polar_angle(place, source.height)); },
        [&](std::size_t from, float share) {
          for (std::size_t x = 0; x < row.size(); ++x) {
            row[x] = row[x] + source.texels[from * source.width + x] * share;
          }
        });
    for (std::uint32_t x = 0; x < width; ++x) {
      Vec3 sum;
      cover(
          start + x * wide, start + (x + 1) * wide, [](double place) { return place; },
          [&](std::size_t from, float share) { sum = sum + row[from % row.size()] * share; });
      map.texels.push_back(sum * options.scale);
    }
  }
  return map;
}

Environment blurred(const Environment& source, double exponent, std::uint32_t width,
                    std::uint32_t height) {
  // Texels well under the width of the lobe, which is 1 / sqrt(exponent) radians.
  const std::uint32_t columns = std::max(width, exponent > 200  ? 512U
                                                : exponent > 10 ? 256U
                                                                : 128U);
  const Environment light = resampled(source, columns, columns / 2);
  const std::uint32_t step = columns / width;
  std::vector<double> cosines;
  for (std::uint32_t column = 0; column < columns; ++column) {
    cosines.push_back(-std::cos(2 * std::numbers::pi * (column + (1. - step) / 2) / columns));
  }
  Environment map{width, height, std::vector<Vec3>(std::size_t{width} * height)};
  for (std::uint32_t y = 0; y < height; ++y) {
    Vec3* const row = &map.texels[std::size_t{y} * width];
    double total = 0;
    for (std::uint32_t from = 0; from < light.height; ++from) {
      const Band band = band_of(polar_angle(y + 0.5, height), polar_angle(from + 0.5, light.height),
                                cosines, exponent);
      const Vec3* const lights = &light.texels[std::size_t{from} * columns];
      for (const float weight : band.weights) total += weight;
      for (std::uint32_t x = 0; x < width; ++x) {
        Vec3 sum;
        std::uint32_t column = x * step + band.first_column + columns / 2;
        for (const float weight : band.weights)
          sum = sum + lights[column++ & (columns - 1)] * weight;
        row[x] = row[x] + sum;
      }
    }
    for (std::uint32_t x = 0; x < width; ++x) row[x] = row[x] / static_cast<float>(total);
  }
  return map;
}

EnvironmentMaps make_environment_maps(const Environment& source, std::uint32_t size,
                                      const EnvironmentOptions& options) {
  const Environment light = resampled(source, 512, 256, options);
  const std::uint32_t side = std::min(size, 128U), width = side * EnvironmentMaps::kBlurs;
  Environment blurs{width, side, std::vector<Vec3>(std::size_t{width} * side)};
  for (std::size_t level = 0; level < EnvironmentMaps::kBlurs; ++level) {
    const Environment slice = blurred(light, std::pow(4, level), side, side);
    for (std::size_t y = 0; y < side; ++y) {
      std::copy_n(&slice.texels[y * side], side, &blurs.texels[y * width + level * side]);
    }
  }
  return {resampled(source, 2 * size, size, options), std::move(blurs), blurred(light, 1, 64, 32)};
}

}  // namespace traxlab::shading
