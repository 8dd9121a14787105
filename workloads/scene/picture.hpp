// The frame buffer, and image files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace traxlab::scene {

/// Where the frame buffer lies in global memory.
struct FrameBuffer {
  std::uint32_t first_word = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  std::size_t word_count() const { return std::size_t{3} * width * height; }
};

/// From the header of a memory image. Ask before the launch: a program can overwrite the header.
FrameBuffer find_frame_buffer(std::span<const std::uint32_t> memory);

struct Picture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<float> rgb;  ///< the bottom row first

  bool operator==(const Picture&) const = default;
};

/// `memory` starts at word 0, and reaches at least to the end of the frame buffer.
Picture read_frame_buffer(const FrameBuffer& frame, std::span<const std::uint32_t> memory);

/// RGB, the top row first. Each byte is trunc(255 v), clamped, with no gamma; NaN gives 0.
std::vector<std::uint8_t> to_bytes(const Picture& picture);

enum class ImageFormat : std::uint8_t { kPng, kPpm, kExr };

/// By the extension, in any letter case. Throws InputError for any other.
ImageFormat image_format(const std::filesystem::path& path);

/// Compressing is slow, and gains little on the noisy low bits of a rendered picture.
std::string encode_exr(const Picture& picture, bool compressed);

/// The bytes of an image file. PNG and PPM hold `to_bytes`; EXR holds the floats unchanged.
std::string encode_image(const Picture& picture, ImageFormat format);

/// `bytes` has the top row first, and is grey, RGB or RGBA: 1, 3 or 4 channels of 8 or 16 bits,
/// with the high byte first.
std::string encode_png(std::span<const std::uint8_t> bytes, std::uint32_t width,
                       std::uint32_t height, int channels, int bits);

void write_image(const std::filesystem::path& path, const Picture& picture);

/// Reads any of the three formats. `to_bytes` of the result gives an 8-bit file's own bytes.
Picture read_image(const std::filesystem::path& path);

}  // namespace traxlab::scene
