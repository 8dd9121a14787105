// Light from far away: a latitude-longitude picture, with tables to draw its bright parts more
// often. Directions have length 1 and point away from the scene.
#pragma once

#include "chances.hpp"
#include "environment_format.hpp"
#include "vector.hpp"

/// atan2 in whole turns, from -0.5 to 0.5.
OUT_OF_LINE inline float turns(float y, float x) {
  const float across = max(x, -x), up = max(y, -y);
  // Measured from the nearest of 0, 1/8 and 1/4 of a turn, the series is short.
  const float low = min(across, up), high = max(max(across, up), 1e-30F);
  const bool diagonal = low > 0.41421356F * high;
  const float t = (diagonal ? low - high : low) / (diagonal ? low + high : high), s = t * t;
  const float series =
      1 - s * (1.F / 3 - s * (1.F / 5 - s * (1.F / 7 - s * (1.F / 9 - s * (1.F / 12.5F)))));
  float angle = t * series * 0.15915494F + (diagonal ? 0.125F : 0);
  if (up > across) angle = 0.25F - angle;
  if (x < 0) angle = 0.5F - angle;
  return y < 0 ? -angle : angle;
}

struct EnvironmentLight {
  Color radiance;
  float pdf;  ///< with which `sample` draws the direction, for each steradian; 0 on a black map
};

class Environment {
 public:
  /// The address of the words that `shading::pack_environment` makes.
  explicit Environment(int address) : address_(address) {}

  /// Over all directions and the three channels.
  float mean_radiance() const { return loadf(address_, environment_format::kMeanRadiance); }

  /// Filtered between the four nearest texels.
  OUT_OF_LINE EnvironmentLight at(Vector direction) const {
    const int width = loadi(address_, environment_format::kWidth),
              height = loadi(address_, environment_format::kHeight);
    const float level = sqrt(direction.x * direction.x + direction.z * direction.z);
    const float u =
        turns(direction.z, direction.x) + 0.5F + loadf(address_, environment_format::kTurn);
    const Between x(u < 1 ? u : u - 1, width), y(2 * turns(level, -direction.y), height);
    const int left = x.above > 0 ? x.above - 1 : width - 1, right = x.above < width ? x.above : 0;
    const int low = y.above > 0 ? y.above - 1 : 0, high = y.above < height ? y.above : height - 1;
    const auto texel = [&](int column, int row) {
      return texels(height) + (row * width + column) * environment_format::kTexelWords;
    };
    const auto along = [&](int row) {
      return mix(load_vector(texel(left, row)), load_vector(texel(right, row)), x.share);
    };
    const int nearest = texel(x.share < 0.5F ? left : right, y.share < 0.5F ? low : high);
    return {mix(along(low), along(high), y.share),
            loadf(nearest, environment_format::kTexelWeight) *
                loadf(address_, environment_format::kDensityOfWeight)};
  }

  /// A direction, from two numbers in [0, 1). `at` gives its light and its density.
  OUT_OF_LINE Vector sample(float for_row, float for_column) const {
    const int width = loadi(address_, environment_format::kWidth),
              height = loadi(address_, environment_format::kHeight);
    const int rows = address_ + environment_format::kHeaderWords;
    const int y = pick(
        {rows + environment_format::kRowChance, environment_format::kRowWords, height}, for_row);
    const int first = texels(height) + y * width * environment_format::kTexelWords;
    const int x =
        pick({first + environment_format::kTexelChance, environment_format::kTexelWords, width},
             for_column);
    const int row = rows + y * environment_format::kRowWords;
    const float up = loadf(row, environment_format::kRowBottom) +
                     loadf(row, environment_format::kRowRise) * for_row;
    const float u = (static_cast<float>(x) + for_column) / static_cast<float>(width);
    const float turn = u - 0.5F - loadf(address_, environment_format::kTurn);
    return direction_at(turn < -0.5F ? turn + 1 : turn, up);
  }

 private:
  /// The first texel whose centre is past a coordinate from 0 to 1, and its share in the blend.
  struct Between {
    int above;
    float share;

    Between(float coordinate, int size) {
      const float place = min(max(coordinate, 0.F), 1.F) * static_cast<float>(size) + 0.5F;
      above = static_cast<int>(place);
      share = place - static_cast<float>(above);
    }
  };

  int texels(int height) const {
    return address_ + environment_format::kHeaderWords + height * environment_format::kRowWords;
  }

  /// What is left of `random` is again uniform, and is kept off 0 and 1, so that rounding does not
  /// carry a direction into the next texel.
  static int pick(const Chances& chances, float& random) {
    const int index = chances.draw(random);
    random = (random - chances.before(index)) / chances.of(index) * 0.998F + 0.001F;
    return index;
  }

  /// `turn` is from -0.5 to 0.5: Taylor's series of a quarter of its angle, doubled twice.
  static Vector direction_at(float turn, float up) {
    const float a = turn * 1.57079633F, s = a * a;
    const float sine = a * (1 - s * (1.F / 6 - s * (1.F / 120 - s * (1.F / 5110))));
    const float cosine = sqrt(1 - sine * sine);
    const float half_sine = 2 * sine * cosine, half_cosine = 1 - 2 * sine * sine;
    const float level = sqrt(max(1 - up * up, 0.F));
    return {level * (1 - 2 * half_sine * half_sine), up, level * 2 * half_sine * half_cosine};
  }

  int address_;
};
