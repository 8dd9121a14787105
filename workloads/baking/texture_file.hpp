#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "workloads/baking/baker.hpp"

namespace traxlab::baking {

enum class PixelFormat : std::uint8_t { kPng8, kPng16, kExr };

/// ".png" or ".exr"
std::string extension_of(PixelFormat format);

/// A file that is yet to be written.
struct File {
  std::filesystem::path path;
  std::string bytes;
};

/// A texel holds (value - offset) / scale, which a colour's PNG file then encodes as sRGB.
struct Encoding {
  float scale = 1;
  float offset = 0;
  bool is_srgb = false;
};

/// A direction becomes (value + 1) / 2. Other values stay as they are, unless a PNG file is to hold
/// some that are outside 0 to 1.
Encoding encoding_of(const Texture& texture, PixelFormat format);

/// The least difference between two values that the file tells apart; 0 for floats.
float finest_step(PixelFormat format, const Encoding& encoding);

/// One channel is grey, two or three are RGB, and a fourth is alpha, which is never sRGB. Throws
/// InputError for four channels in an EXR file.
std::string encode_texture(const Texture& texture, PixelFormat format, const Encoding& encoding);

}  // namespace traxlab::baking
