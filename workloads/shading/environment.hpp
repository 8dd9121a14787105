// Light from far away, as a latitude-longitude picture.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "workloads/scene/geometry.hpp"

namespace traxlab::shading {

/// Laid out as ::base::environment_spherical reads it: +y is up, the middle of the picture is
/// towards +x, and +z is a quarter of the width to its right.
struct Environment {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<scene::Vec3> texels;  ///< linear radiance, the bottom row first

  /// Of a texel's centre.
  scene::Vec3 direction(std::size_t column, std::size_t row) const;
};

/// HDR, EXR, or an sRGB picture. Negative values become 0. Throws InputError.
Environment read_environment(const std::filesystem::path& file);

struct EnvironmentOptions {
  float scale = 1;
  float rotation_degrees = 0;  ///< about +y, anticlockwise as seen from above
  /// Only the radiance above this is drawn, and the rest is left to the BSDF's own samples.
  float drawn_above = 0;
};

/// The words that workloads/programs/environment.hpp reads, at any address.
std::vector<std::uint32_t> pack_environment(const Environment& environment,
                                            const EnvironmentOptions& options = {});

}  // namespace traxlab::shading
