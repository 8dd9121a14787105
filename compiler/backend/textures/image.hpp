#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "compiler/ir/value.hpp"

namespace traxlab::backend {

using Rgba = std::array<float, 4>;

/// Texels from the lower left back corner, row by row and slice by slice. A cube's slices are its
/// faces: +x, -x, +y, -y, +z and -z.
struct Image {
  /// Bytes stay as they are in the file, and are decoded when they are read. Alpha is linear.
  enum class Encoding : std::uint8_t { kLinearBytes, kSrgbBytes, kFloats };

  static constexpr std::size_t kMaxWords = std::size_t{1} << 28;

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t depth = 1;
  Encoding encoding = Encoding::kLinearBytes;
  /// One for each texel, with red in its low byte; or four floats.
  std::vector<std::uint32_t> words = {};

  std::size_t texel_count() const { return std::size_t{width} * height * depth; }
  std::size_t texel_words() const { return encoding == Encoding::kFloats ? 4 : 1; }
  /// In linear light.
  Rgba texel(std::size_t index) const;
  void append(const Rgba& linear);
};

/// Told an image's width and height before it is decoded, so that it can refuse them.
using SizeCheck = std::function<void(int width, int height)>;

/// With no words yet. Throws an InputError that names `file` if it would be empty or too large.
Image sized_image(const std::filesystem::path& file, int width, int height,
                  Image::Encoding encoding);

/// The next level of a mipmap: half the size, rounded down, where each texel is the mean in linear
/// light of the area that it covers. Only a volume is halved in depth.
Image halved(const Image& image, bool is_volume);

/// The linear value of each byte.
const std::array<float, 256>& decoding_table(Image::Encoding encoding);
/// The byte whose linear value is nearest to `linear`, which is from 0 to 1.
std::uint32_t srgb_byte(float linear);

}  // namespace traxlab::backend
