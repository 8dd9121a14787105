// sRGB's curve, of IEC 61966-2-1. Doubles make the rounded result the same with any C library.
#pragma once

#include <cmath>

namespace traxlab {

inline float srgb_to_linear(double encoded) {
  return static_cast<float>(encoded <= 0.04045F ? encoded / 12.92
                                                : std::pow((encoded + 0.055) / 1.055, 2.4));
}

inline float linear_to_srgb(double linear) {
  return static_cast<float>(linear <= 0.0031308F ? linear * 12.92
                                                 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

}  // namespace traxlab
