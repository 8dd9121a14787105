// Point, spot and directional lights, which no ray can hit.
#pragma once

#include "../vector.hpp"
#include "choice.hpp"

/// Light that arrives at a point, if nothing is in its way.
struct Arrival {
  Vector direction;  ///< towards the light, of length 1
  float distance;
  Color irradiance;  ///< across that direction; for a light that was drawn, over its chance
};

class Lamps {
 public:
  /// The address of what `tracer::pack_lamps` makes, or 0; and a factor for every one.
  Lamps(int address, float brightness, float meters_per_unit)
      : choice_(brightness == 0 ? 0 : address),
        brightness_(brightness),
        meters_per_unit_(meters_per_unit) {}

  /// How many `at` gives to each point: all, or one that is drawn by its power.
  int count() const { return are_few() ? choice_.count : 1; }
  bool are_few() const { return choice_.count <= kFew; }

  /// `random` is in [0, 1), and is not needed for a few.
  Arrival at(Vector point, int number, float random) const {
    namespace format = lamp_format;
    const int index = are_few() ? number : choice_.draw(random);
    const int lamp = choice_.items() + index * format::kWords;
    const Vector axis = load_vector(lamp, format::kDirection);
    const Color intensity = load_vector(lamp, format::kIntensity) *
                            (are_few() ? brightness_ : brightness_ / choice_.of(index));
    if (loadi(lamp, format::kIsDirectional) != 0) return {-axis, kFarAway, intensity};

    const Vector to_lamp = load_vector(lamp, format::kPosition) - point;
    const float square = max(dot(to_lamp, to_lamp), 1e-20F), nearness = invsqrt(square);
    const Vector direction = to_lamp * nearness;
    const float distance = square * nearness;
    const float reach = distance * loadf(lamp, format::kInverseRange);
    const float fade = max(1 - reach * reach * reach * reach, 0.F);
    const float edge =
        loadf(lamp, format::kConeOffset) - dot(axis, direction) * loadf(lamp, format::kConeScale);
    const float cone = min(max(edge, 0.F), 1.F) / meters_per_unit_ * nearness;
    return {direction, distance, intensity * (fade * cone * cone)};
  }

 private:
  static constexpr int kFew = 4;

  const Choice choice_;
  const float brightness_, meters_per_unit_;
};
