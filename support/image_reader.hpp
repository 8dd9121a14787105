// The one way into stb_image. Link traxlab::images.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

namespace traxlab {

/// A PNG, JPEG, TGA, BMP, GIF, PSD, HDR or binary PPM file whose header has been read, so that one
/// that is too large can be refused before it is decoded.
class ImageReader {
 public:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  template <class Channel>
  using Pixels = std::unique_ptr<Channel, Free>;

  /// Nothing if `bytes`, which must outlive the reader, are in none of those formats.
  static std::optional<ImageReader> open(const std::filesystem::path& name, std::string_view bytes);

  /// The top row first, with from 1 to 4 channels: grey, grey and alpha, RGB or RGBA. `Channel` is
  /// uint8_t, uint16_t or float. Throws an InputError that names a damaged file.
  template <class Channel>
  Pixels<Channel> decode(int wanted_channels) const;

  std::filesystem::path name;
  std::string_view bytes;
  int width = 0, height = 0, channels = 0;
  bool is_hdr = false, is_16_bit = false;
};

}  // namespace traxlab
