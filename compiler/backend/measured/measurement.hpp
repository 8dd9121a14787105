// A measured isotropic BSDF, and its words in the built-in runtime's data:
//
//   start   the largest albedo of its reflection, its transmission and their sum; the address of
//   each part    its polar steps; its azimuth steps; its colours, made symmetric in k1 and k2; and
//   for each
//           step of k1, the running shares of the light over the cells of k2
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace traxlab::backend {

/// Values at the centres of equal steps: of two polar angles up to pi / 2, and of their difference
/// in azimuth up to pi. A part that the file lacks is one black cell.
struct MeasuredPart {
  std::size_t polar_steps = 1, azimuth_steps = 1;
  std::vector<float> colors = {0, 0, 0};  ///< red, green and blue; the azimuth runs fastest

  std::size_t index(std::size_t first, std::size_t second, std::size_t azimuth) const {
    return 3 * ((first * polar_steps + second) * azimuth_steps + azimuth);
  }
};

/// Reflection and transmission.
using Measurement = std::array<MeasuredPart, 2>;

/// An MBSDF file, as appendix B of the MDL specification has it. Throws InputError.
Measurement read_mbsdf(const std::filesystem::path& file);

void append_measurement(std::vector<std::uint32_t>& words, Measurement measurement);

}  // namespace traxlab::backend
