#include "support/image_reader.hpp"

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "support/error.hpp"

namespace traxlab {
namespace {

/// How long the file must be.
double ppm_bytes(const std::filesystem::path& path, std::string_view bytes) {
  std::array<std::uint32_t, 3> numbers{};  // the width, the height and the largest sample
  std::size_t at = 2;
  for (std::uint32_t& number : numbers) {
    while ((at = bytes.find_first_of("#0123456789", at)) != bytes.npos && bytes[at] == '#') {
      at = bytes.find_first_of("\r\n", at);
    }
    at = std::min(at, bytes.size());
    at = std::from_chars(bytes.data() + at, bytes.data() + bytes.size(), number).ptr - bytes.data();
  }
  if (numbers[2] != 255) {
    throw InputError(path,
                     fmt::format("{} cannot be read: save it as PNG",
                                 numbers[2] > 255 ? "a 16-bit PPM" : "a PPM of under 8 bits"));
  }
  return static_cast<double>(at) + 1 + (bytes[1] == '6' ? 3. : 1.) * numbers[0] * numbers[1];
}

/// 0 past the end.
std::size_t little_endian_at(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint32_t number = 0;
  if (at < bytes.size()) bytes.copy(reinterpret_cast<char*>(&number), size, at);
  return number;
}

/// Of runs, as far as the file has them.
double tga_bytes(std::string_view bytes) {
  const auto field = [&](std::size_t at, std::size_t size) {
    return little_endian_at(bytes, at, size);
  };
  const std::size_t pixel_bytes = (field(16, 1) + 7) / 8, pixels = field(12, 2) * field(14, 2);
  std::size_t end = 18 + field(0, 1) + field(1, 1) * field(5, 2) * ((field(7, 1) + 7) / 8);
  if (field(2, 1) < 8) return static_cast<double>(end + pixels * pixel_bytes);
  for (std::size_t done = 0; done < pixels && end <= bytes.size();) {
    const std::size_t packet = field(end, 1), count = std::min(packet % 128 + 1, pixels - done);
    end += 1 + pixel_bytes * (packet < 128 ? count : 1);
    done += count;
  }
  return static_cast<double>(end);
}

/// Every row but the last is padded to a whole word.
double bmp_bytes(const ImageReader& image) {
  const auto field = [&](std::size_t at, std::size_t size) {
    return static_cast<double>(little_endian_at(image.bytes, at, size));
  };
  const double row = field(field(14, 4) == 12 ? 24 : 28, 2) * image.width / 8;
  return field(10, 4) + std::ceil(row / 4) * 4 * (image.height - 1) + std::ceil(row);
}

/// Refuses what stb_image 2.27 accepts and then fills with black or stray memory: a PPM, TGA or BMP
/// that is cut short, or a PPM whose samples do not run to 255.
void check_raw_image(const ImageReader& image) {
  const std::filesystem::path& path = image.name;
  const std::string_view bytes = image.bytes;
  const bool is_ppm = bytes.starts_with("P5") || bytes.starts_with("P6");
  const bool is_tga = little_endian_at(bytes, 1, 1) < 2;  // as in no other format
  const double needed = is_ppm                    ? ppm_bytes(path, bytes)
                        : is_tga                  ? tga_bytes(bytes)
                        : bytes.starts_with("BM") ? bmp_bytes(image)
                                                  : 0;
  if (static_cast<double>(bytes.size()) < needed) {
    throw InputError(path, fmt::format("the image is cut short: it has {} of its {:.0f} bytes",
                                       bytes.size(), needed));
  }
}

/// The bytes that one run-length encoded row of an HDR file takes, or 0 if it is not all there.
std::size_t hdr_row_bytes(std::string_view bytes, int width) {
  if (!bytes.starts_with("\2\2")) return 0;
  std::size_t at = 4;
  for (int left = 4 * width; left > 0;) {
    const int count = at < bytes.size() ? static_cast<std::uint8_t>(bytes[at]) : 0;
    if (count == 0) return 0;
    at += count > 128 ? 2 : 1 + count;
    left -= count > 128 ? count - 128 : count;
  }
  return at <= bytes.size() ? at : 0;
}

/// stb_image 2.27 never returns from a run of length 0, which is what it reads past the end.
void check_hdr(const std::filesystem::path& path, std::string_view bytes, int width, int height) {
  bytes.remove_prefix(bytes.find('\n', bytes.find("\n-Y ") + 1) + 1);
  const bool has_runs = width >= 8 && width < 32768 && bytes.size() > 2 &&
                        bytes.starts_with("\2\2") && (bytes[2] & 0x80) == 0;
  for (int row = 0; row < height; ++row) {
    const std::size_t size = has_runs ? hdr_row_bytes(bytes, width) : std::size_t{4} * width;
    if (size == 0 || size > bytes.size()) {
      throw InputError(
          path, fmt::format("the image is cut short or damaged in row {} of {}", row + 1, height));
    }
    bytes.remove_prefix(size);
  }
}

/// Calls one of stb's functions, which all begin with the bytes and their number.
template <class Function, class... Rest>
auto call_stb(Function function, std::string_view bytes, Rest... rest) {
  return function(reinterpret_cast<const stbi_uc*>(bytes.data()),
                  static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)), rest...);
}

/// stb_image reports a PNG of over 1 GiB as no image at all.
void refuse_huge_png(const std::filesystem::path& path, std::string_view bytes) {
  if (!bytes.starts_with("\x89PNG") || bytes.size() < 24) return;
  const auto number = [&](std::size_t at) {
    std::uint64_t value = 0;
    for (const char byte : bytes.substr(at, 4))
      value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
  };
  if (number(16) * number(20) <= 1 << 28) return;
  throw InputError(path, fmt::format("an image takes up to 1 GiB, and this is {} x {} pixels",
                                     number(16), number(20)));
}

/// Refuses a file that is too short for its pixels in any format, before they are given memory.
void check_length(const ImageReader& image) {
  // Deflate shrinks at most 1,032 times, and a PNG can have eight pixels in a byte.
  constexpr double kMostPixelsInByte = 8 * 1032, kFewPixels = 1 << 20;
  const auto bytes = static_cast<double>(image.bytes.size());
  if (1. * image.width * image.height <= kFewPixels + kMostPixelsInByte * bytes) return;
  throw InputError(image.name,
                   fmt::format("the image is cut short: {} bytes cannot hold {} x {} pixels", bytes,
                               image.width, image.height));
}

}  // namespace

std::optional<ImageReader> ImageReader::open(const std::filesystem::path& name,
                                             std::string_view bytes) {
  ImageReader image{name, bytes};
  if (call_stb(stbi_info_from_memory, bytes, &image.width, &image.height, &image.channels) == 0) {
    refuse_huge_png(name, bytes);
    return std::nullopt;
  }
  // A BMP that is stored top down reports a negative height.
  image.height = std::abs(std::max(image.height, -INT_MAX));
  image.is_hdr = call_stb(stbi_is_hdr_from_memory, bytes) != 0;
  image.is_16_bit = call_stb(stbi_is_16_bit_from_memory, bytes) != 0;
  return image;
}

template <class Channel>
ImageReader::Pixels<Channel> ImageReader::decode(int wanted_channels) const {
  check_raw_image(*this);
  if (is_hdr) check_hdr(name, bytes, width, height);
  check_length(*this);
  constexpr std::tuple kLoaders{&stbi_load_from_memory, &stbi_load_16_from_memory,
                                &stbi_loadf_from_memory};
  int x = 0, y = 0;
  Pixels<Channel> pixels(
      call_stb(std::get<sizeof(Channel) / 2>(kLoaders), bytes, &x, &y, nullptr, wanted_channels));
  if (!pixels && stbi_failure_reason() == std::string_view("outofmem")) throw std::bad_alloc();
  if (!pixels) throw InputError(name, fmt::format("damaged image ({})", stbi_failure_reason()));
  if (x != width || y != height) throw InputError(name, "damaged image (it has two sizes)");
  return pixels;
}

template ImageReader::Pixels<std::uint8_t> ImageReader::decode(int) const;
template ImageReader::Pixels<std::uint16_t> ImageReader::decode(int) const;
template ImageReader::Pixels<float> ImageReader::decode(int) const;

}  // namespace traxlab
