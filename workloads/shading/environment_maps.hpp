// An environment, filtered ahead of time for the surfaces of ::traxlab::mapped.
#pragma once

#include <cstdint>

#include "workloads/shading/environment.hpp"

namespace traxlab::shading {

/// Each texel is the mean over its solid angle, so the total light stays the same.
Environment resampled(const Environment& source, std::uint32_t width, std::uint32_t height,
                      const EnvironmentOptions& options = {});

/// Each texel is the mean of the light around its centre, weighted by the cosine to that power.
/// With an exponent of 1 that is the irradiance over pi. `width` is a power of two.
Environment blurred(const Environment& source, double exponent, std::uint32_t width,
                    std::uint32_t height);

struct EnvironmentMaps {
  static constexpr std::uint32_t kBlurs = 6;

  Environment mirror;      ///< 2 size x size
  Environment blurs;       ///< squares of that size in a row, with exponents 1, 4, 16 ... 1024
  Environment irradiance;  ///< over pi; 64 x 32
};

/// `size` is a power of two. The blurs have at most 128 texels a side, which holds all their
/// detail.
EnvironmentMaps make_environment_maps(const Environment& source, std::uint32_t size,
                                      const EnvironmentOptions& options = {});

}  // namespace traxlab::shading
