#include "workloads/scene/picture.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <memory>
#include <new>

#include "support/error.hpp"
#include "support/exr_file.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workloads/scene/memory_map.hpp"
#include "workloads/scene/texture.hpp"

namespace traxlab::scene {
namespace {

/// The floats of a row, counted from the top as files count them.
std::span<const float> row_from_top(const Picture& picture, std::size_t row) {
  const std::size_t size = std::size_t{3} * picture.width;
  return std::span(picture.rgb).subspan((picture.height - 1 - row) * size, size);
}

std::string encode_ppm(const Picture& picture) {
  const std::vector<std::uint8_t> bytes = to_bytes(picture);
  return fmt::format("P6\n{} {}\n255\n", picture.width, picture.height)
      .append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

std::string big_endian(std::uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

void append_png_chunk(std::string& file, std::string_view type, std::string_view data) {
  file += big_endian(data.size());
  const std::size_t start = file.size();
  file.append(type).append(data);
  file += big_endian(libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Each row as its difference from the one above, which suits rendered pictures.
std::vector<std::uint8_t> filtered_rows(std::span<const std::uint8_t> bytes, std::size_t height) {
  constexpr std::uint8_t kUpFilter = 2;
  const std::size_t size = bytes.size() / height;
  const std::vector<std::uint8_t> black(size);
  std::vector<std::uint8_t> rows(bytes.size() + height, kUpFilter);
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* const row = &bytes[y * size];
    std::transform(row, row + size, y == 0 ? black.data() : row - size, &rows[y * (size + 1) + 1],
                   std::minus());
  }
  return rows;
}

/// From `value(pixel, channel)`, where pixels count from the top row.
template <class Value>
Picture make_picture(std::uint32_t width, std::uint32_t height, const Value& value) {
  Picture picture{width, height, {}};
  picture.rgb.reserve(std::size_t{3} * width * height);
  for (std::size_t row = height; row-- > 0;) {
    for (std::size_t pixel = row * width; pixel < (row + 1) * width; ++pixel) {
      for (int channel = 0; channel < 3; ++channel) picture.rgb.push_back(value(pixel, channel));
    }
  }
  return picture;
}

Picture read_exr(const std::filesystem::path& path) {
  const std::string file = read_file(path);
  ExrFile exr(path, file);
  const ExrFile::Part& part = exr.parts().front();
  const ExrFile::Channels channels = ExrFile::select(part, "");
  if (channels == ExrFile::kNoChannels) throw InputError(path, "it has no RGB or grey channels");
  std::vector<float> rgba(std::size_t{4} * part.width * part.height);
  exr.decode(0, channels, std::as_writable_bytes(std::span(rgba)));
  return make_picture(part.width, part.height,
                      [&](std::size_t pixel, int channel) { return rgba[4 * pixel + channel]; });
}

Picture read_8_bit_image(const std::filesystem::path& path) {
  const Texture texture = read_texture({path}, isa::MemoryImage::kMaxWords);
  return make_picture(texture.width, texture.height, [&](std::size_t pixel, int channel) {
    const std::size_t end = (pixel + 1) * texture.channels;  // ARGB ends as RGB does
    return static_cast<float>(texture.texels[end - (texture.channels == 1 ? 1 : 3 - channel)]) /
           255;
  });
}

}  // namespace

FrameBuffer find_frame_buffer(std::span<const std::uint32_t> memory) {
  assert(memory.size() >= kHeaderWords);
  return {memory[TRAX_START_FB], memory[TRAX_XRES], memory[TRAX_YRES]};
}

Picture read_frame_buffer(const FrameBuffer& frame, std::span<const std::uint32_t> memory) {
  assert(frame.first_word + frame.word_count() <= memory.size());
  Picture picture{frame.width, frame.height, std::vector<float>(frame.word_count())};
  std::memcpy(picture.rgb.data(), &memory[frame.first_word], frame.word_count() * sizeof(float));
  return picture;
}

std::vector<std::uint8_t> to_bytes(const Picture& picture) {
  std::vector<std::uint8_t> bytes(picture.rgb.size());
  auto out = bytes.begin();
  for (std::size_t row = 0; row < picture.height; ++row) {
    for (const float value : row_from_top(picture, row)) {
      *out++ =
          static_cast<std::uint8_t>(255 * std::min(std::max(0.F, value), 1.F));  // a NaN gives 0
    }
  }
  return bytes;
}

ImageFormat image_format(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().native());
  if (extension == ".png") return ImageFormat::kPng;
  if (extension == ".ppm") return ImageFormat::kPpm;
  if (extension == ".exr") return ImageFormat::kExr;
  throw InputError(path, "an image's name must end in .png, .ppm or .exr");
}

std::string encode_exr(const Picture& picture, bool compressed) {
  return encode_rgb_as_exr(picture.rgb, static_cast<int>(picture.width),
                           static_cast<int>(picture.height), compressed);
}

// Follows the W3C's PNG specification. stb's writer takes several times as long.
std::string encode_png(std::span<const std::uint8_t> bytes, std::uint32_t width,
                       std::uint32_t height, int channels, int bits) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::vector<std::uint8_t> rows = filtered_rows(bytes, height);
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), rows.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  const std::size_t size =
      libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.get(), room);

  const char color_type = channels == 1 ? 0 : channels == 3 ? 2 : 6;
  const std::string pixels = {static_cast<char>(bits), color_type, 0, 0, 0};
  std::string file = "\x89PNG\r\n\x1a\n";
  append_png_chunk(file, "IHDR", big_endian(width).append(big_endian(height)).append(pixels));
  append_png_chunk(file, "IDAT", {packed.get(), size});
  append_png_chunk(file, "IEND", "");
  return file;
}

std::string encode_image(const Picture& picture, ImageFormat format) {
  if (format == ImageFormat::kPng)
    return encode_png(to_bytes(picture), picture.width, picture.height, 3, 8);
  return format == ImageFormat::kPpm ? encode_ppm(picture)
                                     : encode_exr(picture, /*compressed=*/false);
}

void write_image(const std::filesystem::path& path, const Picture& picture) {
  write_file(path, encode_image(picture, image_format(path)));
}

Picture read_image(const std::filesystem::path& path) {
  return image_format(path) == ImageFormat::kExr ? read_exr(path) : read_8_bit_image(path);
}

}  // namespace traxlab::scene
