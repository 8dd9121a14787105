#include "compiler/backend/textures/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/error.hpp"
#include "support/srgb.hpp"

namespace traxlab::backend {
namespace {

using Float4 = float __attribute__((vector_size(16)));

struct Tap {
  std::uint32_t index;
  float weight;
};

/// For each texel of the smaller size, those of the larger that it covers.
std::vector<std::vector<Tap>> box_taps(std::uint64_t from, std::uint64_t to) {
  std::vector<std::vector<Tap>> taps(to);
  for (std::uint64_t i = 0; i < to; ++i) {
    // In units of which a large texel has `from` and a small one `to`.
    for (std::uint64_t j = i * from / to; j * to < (i + 1) * from; ++j) {
      const std::uint64_t shared =
          std::min((j + 1) * to, (i + 1) * from) - std::max(j * to, i * from);
      taps[i].push_back({static_cast<std::uint32_t>(j), static_cast<float>(shared) / from});
    }
  }
  return taps;
}

/// To the nearest, as std::lrint does, but with no call. `value` is from 0 to 2^23.
std::uint32_t rounded(float value) { return static_cast<std::uint32_t>(value + 0x1p23F - 0x1p23F); }

/// Between the words of an encoding and linear light. It holds the tables, so that a loop over
/// millions of texels does not look for them each time.
class Coding {
 public:
  explicit Coding(Image::Encoding encoding) : encoding_(encoding) {}

  Rgba decode(const std::uint32_t* words, std::size_t index) const {
    if (encoding_ == Image::Encoding::kFloats) {
      const std::uint32_t* const first = &words[4 * index];
      return std::bit_cast<Rgba>(std::array{first[0], first[1], first[2], first[3]});
    }
    const std::uint32_t bytes = words[index];
    return {colors_[bytes & 255], colors_[bytes >> 8 & 255], colors_[bytes >> 16 & 255],
            alphas_[bytes >> 24]};
  }

  void append(std::vector<std::uint32_t>& words, const Rgba& linear) const {
    if (encoding_ == Image::Encoding::kFloats) {
      for (const float value : linear) words.push_back(std::bit_cast<std::uint32_t>(value));
      return;
    }
    const auto byte = [&](int channel) {
      const float value = std::min(linear[channel], 1.F);
      const bool is_srgb = encoding_ == Image::Encoding::kSrgbBytes && channel < 3;
      return is_srgb ? srgb_byte(value) : rounded(value * 255);
    };
    words.push_back(byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24);
  }

 private:
  Image::Encoding encoding_;
  const float* alphas_ = decoding_table(Image::Encoding::kLinearBytes).data();
  const float* colors_ =
      encoding_ == Image::Encoding::kSrgbBytes ? decoding_table(encoding_).data() : alphas_;
};

/// Adds a row of the larger image to the sums for a row of the smaller.
void add_row(const Coding& coding, const std::uint32_t* row,
             const std::vector<std::vector<Tap>>& columns, const Tap& y, const Tap& z,
             std::vector<Float4>& sums) {
  for (std::size_t column = 0; column < sums.size(); ++column) {
    Float4 sum = sums[column];
    for (const Tap& x : columns[column]) {
      sum += std::bit_cast<Float4>(coding.decode(row, x.index)) * (x.weight * y.weight * z.weight);
    }
    sums[column] = sum;
  }
}

std::array<float, 256> tabulate(float (*decode)(double)) {
  std::array<float, 256> table{};
  for (int byte = 0; byte < 256; ++byte) table[byte] = decode(static_cast<float>(byte) / 255);
  return table;
}

}  // namespace

// By way of a table fine enough to tell all bytes apart.
std::uint32_t srgb_byte(float linear) {
  constexpr int kSteps = 1 << 16;
  static const std::vector<std::uint8_t> kBytes = [] {
    std::vector<std::uint8_t> bytes;
    const std::array<float, 256>& values = decoding_table(Image::Encoding::kSrgbBytes);
    for (int step = 0, byte = 0; step <= kSteps; ++step) {
      if (byte < 255 && 2.F * step / kSteps > values[byte] + values[byte + 1]) ++byte;
      bytes.push_back(byte);
    }
    return bytes;
  }();
  return kBytes[rounded(linear * kSteps)];
}

const std::array<float, 256>& decoding_table(Image::Encoding encoding) {
  static const std::array kTables = {
      tabulate([](double value) { return static_cast<float>(value); }), tabulate(srgb_to_linear)};
  return kTables[static_cast<int>(encoding)];
}

Rgba Image::texel(std::size_t index) const { return Coding(encoding).decode(words.data(), index); }

void Image::append(const Rgba& linear) { Coding(encoding).append(words, linear); }

Image sized_image(const std::filesystem::path& file, int width, int height,
                  Image::Encoding encoding) {
  Image image = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(std::abs(height)), 1,
                 encoding};
  if (image.texel_count() == 0 || image.texel_count() * image.texel_words() > Image::kMaxWords) {
    throw InputError(file, fmt::format("a texture takes up to 1 GiB, and this is {} x {} texels",
                                       image.width, image.height));
  }
  return image;
}

Image halved(const Image& image, bool is_volume) {
  const auto half = [](std::uint32_t size) { return std::max(size / 2, 1U); };
  Image small = {half(image.width), half(image.height), is_volume ? half(image.depth) : image.depth,
                 image.encoding};
  small.words.reserve(small.texel_count() * small.texel_words());
  const Coding coding(image.encoding);
  const auto columns = box_taps(image.width, small.width);
  const auto rows = box_taps(image.height, small.height);
  for (const std::vector<Tap>& zs : box_taps(image.depth, small.depth)) {
    for (const std::vector<Tap>& ys : rows) {
      std::vector<Float4> sums(small.width);
      for (const Tap& z : zs) {
        for (const Tap& y : ys) {
          const std::size_t row = (std::size_t{z.index} * image.height + y.index) * image.width;
          add_row(coding, &image.words[row * image.texel_words()], columns, y, z, sums);
        }
      }
      for (const Float4 sum : sums) coding.append(small.words, std::bit_cast<Rgba>(sum));
    }
  }
  return small;
}

}  // namespace traxlab::backend
