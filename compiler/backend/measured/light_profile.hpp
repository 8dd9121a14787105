// A luminaire's intensity in every direction, and its words in the built-in runtime's data:
//
//   its power; its maximum; whether its pole is along y; how many polar angles; how many azimuths;
//   those angles; the intensities; and the running shares of the power, over the cells between them
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace traxlab::backend {

/// Bilinear between its angles, and dark outside them.
struct LightProfile {
  /// Polar angles start at +z, and azimuths run from +x towards +y. Or else, as type B photometry
  /// has it, they start at +y, and run from +z towards +x.
  bool has_pole_along_y = false;
  /// In radians, rising, and two or more of each. The first azimuth is from -pi to pi, and the last
  /// at most a turn later.
  std::vector<double> polar_angles, azimuths;
  std::vector<double> candelas;  ///< the polar angle runs fastest
};

/// An IES LM-63 file, with its symmetry unfolded. Throws InputError.
LightProfile read_ies(const std::filesystem::path& file);

void append_light_profile(std::vector<std::uint32_t>& words, const LightProfile& profile);

}  // namespace traxlab::backend
