#include "workloads/shading/environment.hpp"

#include <bit>
#include <numbers>
#include <numeric>
#include <span>

#include "compiler/backend/textures/image_file.hpp"
#include "support/error.hpp"
#include "workloads/programs/environment_format.hpp"

namespace traxlab::shading {
namespace {

namespace format = ::environment_format;
using scene::Vec3;

constexpr std::size_t kMostEnvironmentTexels = std::size_t{8192} * 4096;
/// So that a sum over every texel, or a product with --environment-scale, stays finite.
constexpr float kBrightestTexel = 1e20F;

void put_float(std::uint32_t& word, double value) {
  word = std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

/// The chance of each entry or an earlier one, at every `stride` words.
void write_chances(std::span<const double> weights, std::uint32_t* table, std::size_t stride) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    put_float(table[i * stride], total > 0 ? (sum += weights[i]) / total : 1);
  }
}

/// The mean over each texel of the brightness that bilinear filtering gives. So a direction with
/// any light has a density, even beside a lone bright texel.
std::vector<double> filtered_brightness(const Environment& map, std::uint32_t row) {
  const auto blend = [](double before, double here, double after) {
    return (before + 6 * here + after) / 8;
  };
  const auto brightness = [&](std::size_t x, std::size_t y) {
    const Vec3 texel = map.texels[y * map.width + x];
    return double{texel.x} + texel.y + texel.z;
  };
  std::vector<double> columns(map.width), result(map.width);
  for (std::size_t x = 0; x < map.width; ++x) {
    columns[x] = blend(brightness(x, std::max(row, 1U) - 1), brightness(x, row),
                       brightness(x, std::min(row + 1, map.height - 1)));
  }
  for (std::size_t x = 0; x < map.width; ++x) {
    result[x] =
        blend(columns[(x + map.width - 1) % map.width], columns[x], columns[(x + 1) % map.width]);
  }
  return result;
}

}  // namespace

Vec3 Environment::direction(std::size_t column, std::size_t row) const {
  const double latitude = std::numbers::pi * ((static_cast<double>(row) + 0.5) / height - 0.5);
  const double longitude =
      2 * std::numbers::pi * ((static_cast<double>(column) + 0.5) / width - 0.5);
  return {static_cast<float>(std::cos(latitude) * std::cos(longitude)),
          static_cast<float>(std::sin(latitude)),
          static_cast<float>(std::cos(latitude) * std::sin(longitude))};
}

Environment read_environment(const std::filesystem::path& file) {
  const auto check_size = [&](int width, int height) {
    if (1. * width * height <= kMostEnvironmentTexels) return;
    throw InputError(file, fmt::format("{} x {} texels are more than an environment's 8192 x 4096",
                                       width, height));
  };
  const backend::Image image = backend::read_image(
      file, ir::Value::of_resource(ir::basic_type(ir::TypeKind::kTexture2d), {}), check_size);
  Environment map{image.width, image.height, {}};
  map.texels.reserve(image.texel_count());
  for (std::size_t i = 0; i < image.texel_count(); ++i) {
    const auto [red, green, blue, alpha] = image.texel(i);
    if (!(red + green + blue < kBrightestTexel)) {
      throw InputError(file, fmt::format("the texel in column {} of row {} is infinite or a NaN",
                                         i % map.width, map.height - 1 - i / map.width));
    }
    map.texels.push_back(max(Vec3{red, green, blue}, Vec3{}));
  }
  return map;
}

std::vector<std::uint32_t> pack_environment(const Environment& environment,
                                            const EnvironmentOptions& options) {
  constexpr double kPi = std::numbers::pi;
  const std::size_t width = environment.width, height = environment.height;
  const std::size_t first_texel = format::kHeaderWords + format::kRowWords * height;
  std::vector<std::uint32_t> words(first_texel + format::kTexelWords * width * height);
  const auto sine_of_latitude = [&](std::size_t edge) {
    return -std::cos(kPi * static_cast<double>(edge) / environment.height);
  };
  std::vector<double> row_powers;
  double all_light = 0;
  for (std::size_t y = 0; y < height; ++y) {
    std::uint32_t* const row = &words[format::kHeaderWords + format::kRowWords * y];
    const double bottom = sine_of_latitude(y), rise = sine_of_latitude(y + 1) - bottom;
    put_float(row[format::kRowBottom], bottom);
    put_float(row[format::kRowRise], rise);
    const double solid_angle = rise * 2 * kPi / environment.width;
    std::vector<double> weights = filtered_brightness(environment, y);
    all_light += std::reduce(weights.begin(), weights.end()) * solid_angle;
    for (double& weight : weights) weight = std::max(weight - 3 * options.drawn_above, 0.0);
    row_powers.push_back(std::reduce(weights.begin(), weights.end()) * solid_angle);
    std::uint32_t* texel = &words[first_texel + format::kTexelWords * width * y];
    write_chances(weights, texel + format::kTexelChance, format::kTexelWords);
    for (std::size_t x = 0; x < width; ++x, texel += format::kTexelWords) {
      const Vec3 radiance = environment.texels[y * width + x] * options.scale;
      for (int channel = 0; channel < 3; ++channel) put_float(texel[channel], radiance[channel]);
      put_float(texel[format::kTexelWeight], weights[x]);
    }
  }
  write_chances(row_powers, &words[format::kHeaderWords + format::kRowChance], format::kRowWords);
  const double power = std::reduce(row_powers.begin(), row_powers.end());
  const double turn = std::fmod(options.rotation_degrees, 360) / 360;
  words[format::kWidth] = width;
  words[format::kHeight] = height;
  put_float(words[format::kTurn], turn - std::floor(turn));
  put_float(words[format::kDensityOfWeight], power > 1e-30 ? 1 / power : 0);
  put_float(words[format::kMeanRadiance], all_light * options.scale / (12 * kPi));
  return words;
}

}  // namespace traxlab::shading
