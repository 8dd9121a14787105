#include <algorithm>
#include <cmath>
#include <cstring>

#include "compiler/backend/measured/measurement.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::backend {
namespace {

constexpr std::string_view kMbsdfMagic = "NVIDIA ARC MBSDF V1";
constexpr double kMostMbsdfCells = 1 << 25;
constexpr float kLargestMeasured = 1e15F;

std::string_view take_line(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  return line;
}

template <class Word>
Word take_word(std::string_view& bytes) {
  Word word;
  std::memcpy(&word, bytes.data(), sizeof word);
  bytes.remove_prefix(sizeof word);
  return word;
}

MeasuredPart take_part(std::string_view& bytes, const std::filesystem::path& file) {
  if (bytes.size() < 12) throw InputError(file, "it ends within the header of a block");
  const auto type = take_word<std::uint32_t>(bytes);
  const auto polar = take_word<std::uint32_t>(bytes);
  const auto azimuth = take_word<std::uint32_t>(bytes);
  if (type > 1) {
    throw InputError(file, fmt::format("a block has type {}, not 0 (grey) or 1 (RGB)", type));
  }
  const double cells = 1.0 * polar * polar * azimuth;
  if (cells == 0 || cells > kMostMbsdfCells) {
    throw InputError(file, fmt::format("a block has {0} x {0} x {1} values, but must have 1 to {2}",
                                       polar, azimuth, kMostMbsdfCells));
  }
  const std::size_t channels = type == 0 ? 1 : 3, count = channels * polar * polar * azimuth;
  if (bytes.size() < 4 * count) {
    throw InputError(file, fmt::format("it ends {} bytes short of its {} x {} x {} values",
                                       4 * count - bytes.size(), polar, polar, azimuth));
  }
  MeasuredPart part = {polar, azimuth, {}};
  part.colors.reserve(3 * count / channels);
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = take_word<float>(bytes);
    if (!(std::abs(value) < kLargestMeasured)) {
      throw InputError(file, fmt::format("value {} of a block is {}", i + 1, value));
    }
    // A colour outside the sRGB gamut has a negative channel.
    for (std::size_t copy = channels; copy <= 3; ++copy)
      part.colors.push_back(std::max(value, 0.0F));
  }
  return part;
}

}  // namespace

Measurement read_mbsdf(const std::filesystem::path& file) {
  const std::string whole = read_file(file, {"an MBSDF file", 1 << 30});
  std::string_view bytes = whole;
  if (const std::string_view first = take_line(bytes); first != kMbsdfMagic) {
    throw InputError(file,
                     first.starts_with(kMbsdfMagic) && first.ends_with('\r')
                         ? "its line ends were changed to CRLF, which spoils a binary file"
                         : fmt::format("not an MBSDF file: its first line is not {}", kMbsdfMagic));
  }
  Measurement measurement;
  bool has_data = false;
  while (!bytes.empty()) {
    const std::string_view line = take_line(bytes);
    const bool transmits = line == "MBSDF_DATA_TRANSMISSION=";
    if (transmits || line == "MBSDF_DATA_REFLECTION=" || line == "MBSDF_DATA=") {
      measurement[transmits ? 1 : 0] = take_part(bytes, file);
      has_data = true;
    } else if (has_data && !line.empty()) {
      throw InputError(file, "a block is followed by more bytes than its size says");
    }
  }
  if (!has_data) throw InputError(file, "it has no block of reflection or transmission");
  return measurement;
}

}  // namespace traxlab::backend
