#include "workloads/baking/texture_file.hpp"

#include <algorithm>

#include "compiler/backend/textures/image.hpp"
#include "support/error.hpp"
#include "support/srgb.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::baking {
namespace {

/// A value that passes 0 or 1 by no more is taken for rounding, and clamped.
constexpr float kRangeSlack = 1e-3F;

std::string as_exr(const Texture& texture, const Encoding& encoding) {
  if (texture.channels == 4)
    throw InputError("four channels need a PNG file; or bake .w by itself");
  scene::Picture picture = {texture.width, texture.height,
                            std::vector<float>(3 * texture.texel_count())};
  for (std::size_t texel = 0; texel < texture.texel_count(); ++texel) {
    for (int c = 0; c < (texture.channels == 2 ? 2 : 3); ++c) {
      picture.rgb[3 * texel + c] =
          (texture.at(texel, c % texture.channels) - encoding.offset) / encoding.scale;
    }
  }
  return scene::encode_exr(picture, /*compressed=*/false);
}

std::string as_png(const Texture& texture, int bits, const Encoding& encoding) {
  const int channels = texture.channels == 2 ? 3 : texture.channels;
  std::vector<std::uint8_t> bytes;
  bytes.reserve(texture.texel_count() * channels * bits / 8);
  for (std::size_t row = texture.height; row-- > 0;) {
    for (std::size_t texel = row * texture.width; texel < (row + 1) * texture.width; ++texel) {
      for (int c = 0; c < channels; ++c) {
        const float given =
            c < texture.channels ? (texture.at(texel, c) - encoding.offset) / encoding.scale : 0;
        const float value = std::min(std::max(0.F, given), 1.F);  // a NaN gives 0
        const bool is_srgb = encoding.is_srgb && c < 3;
        if (bits == 8) {
          bytes.push_back(is_srgb ? backend::srgb_byte(value) : std::lrint(255 * value));
          continue;
        }
        const auto number = std::lrint(65535 * (is_srgb ? linear_to_srgb(value) : value));
        bytes.push_back(number >> 8);
        bytes.push_back(number & 255);
      }
    }
  }
  return scene::encode_png(bytes, texture.width, texture.height, channels, bits);
}

}  // namespace

std::string extension_of(PixelFormat format) {
  return format == PixelFormat::kExr ? ".exr" : ".png";
}

Encoding encoding_of(const Texture& texture, PixelFormat format) {
  if (texture.meaning == Meaning::kDirection) return {2, -1};
  if (format == PixelFormat::kExr) return {};
  float low = 0, high = 1;
  for (const float value : texture.values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > -kRangeSlack) low = 0;
  if (high < 1 + kRangeSlack) high = 1;
  return {high - low, low, texture.meaning == Meaning::kColor};
}

float finest_step(PixelFormat format, const Encoding& encoding) {
  if (format == PixelFormat::kExr) return 0;
  const float step = 1 / (format == PixelFormat::kPng8 ? 255.F : 65535.F);
  return encoding.scale * (encoding.is_srgb ? srgb_to_linear(step) : step);
}

std::string encode_texture(const Texture& texture, PixelFormat format, const Encoding& encoding) {
  if (format == PixelFormat::kExr) return as_exr(texture, encoding);
  return as_png(texture, format == PixelFormat::kPng8 ? 8 : 16, encoding);
}

}  // namespace traxlab::baking
