#include "compiler/backend/textures/image_file.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "compiler/backend/textures/dds.hpp"
#include "compiler/backend/textures/exr.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/image_reader.hpp"
#include "support/srgb.hpp"

namespace traxlab::backend {
namespace {

namespace fs = std::filesystem;
using Encoding = Image::Encoding;

constexpr std::string_view kChannels = "RGBA";

/// "light1.specular.R" is a layer and a channel; either may be missing.
struct Selector {
  explicit Selector(const std::string& text) : layer(text) {
    const std::size_t last = text.rfind('.') + 1;
    if (last + 1 != text.size() || kChannels.find(text[last]) == std::string_view::npos) return;
    channel = static_cast<int>(kChannels.find(text[last]));
    layer.resize(last == 0 ? 0 : last - 1);
  }

  std::string layer;
  int channel = -1;
};

/// An image with its top row first, as files have it.
struct Decoded {
  Image image;
  bool is_hdr = false;  ///< otherwise it is taken for sRGB unless the material says not
};

template <class Channel>
void take_texels(Image& image, const ImageReader& reader) {
  const ImageReader::Pixels<Channel> pixels = reader.decode<Channel>(4);
  const Channel* const texels = pixels.get();
  image.words.resize(image.texel_count() * image.texel_words());
  if constexpr (sizeof(Channel) == 2) {
    std::transform(texels, texels + image.words.size(), image.words.begin(), [](Channel value) {
      return std::bit_cast<std::uint32_t>(static_cast<float>(value) / 65535);
    });
  } else {
    std::memcpy(image.words.data(), texels, image.words.size() * sizeof(std::uint32_t));
  }
}

Decoded decode_picture(const fs::path& file, const std::string& contents,
                       const SizeCheck& check_size) {
  const std::optional<ImageReader> reader = ImageReader::open(file, contents);
  if (!reader) {
    throw InputError(file,
                     "the built-in runtime reads PNG, JPEG, EXR, HDR, DDS, TGA, BMP, GIF, PSD and "
                     "binary PPM, and this is none of them");
  }
  check_size(reader->width, reader->height);
  const bool is_deep = reader->is_hdr || reader->is_16_bit;
  Image image = sized_image(file, reader->width, reader->height,
                            is_deep ? Encoding::kFloats : Encoding::kLinearBytes);
  if (reader->is_hdr) {
    take_texels<float>(image, *reader);
  } else if (reader->is_16_bit) {
    take_texels<std::uint16_t>(image, *reader);
  } else {
    take_texels<std::uint8_t>(image, *reader);
  }
  return {std::move(image), reader->is_hdr};
}

Decoded decode(const fs::path& file, const std::string& contents, const std::string& layer,
               const SizeCheck& check_size) {
  if (contents.starts_with("v/1\1")) return {decode_exr(file, contents, layer, check_size), true};
  if (!layer.empty()) {
    throw InputError(file, fmt::format("the selector must be R, G, B or A: there is no {} in it",
                                       ir::quote(layer)));
  }
  if (!contents.starts_with("DDS ")) return decode_picture(file, contents, check_size);
  Image image = decode_dds(file, contents);  // its file holds every texel
  check_size(static_cast<int>(image.width), static_cast<int>(image.height));
  const bool is_hdr = image.encoding == Encoding::kFloats;
  return {std::move(image), is_hdr};
}

/// Turns a row of squares into a column of them.
void stack_squares(Image& image) {
  const std::size_t side = image.height, row_words = side * image.texel_words();
  const std::size_t squares = image.width / side;
  std::vector<std::uint32_t> stacked;
  for (std::size_t row = 0; row < squares * side; ++row) {
    const std::uint32_t* const first =
        &image.words[(row % side * squares + row / side) * row_words];
    stacked.insert(stacked.end(), first, first + row_words);
  }
  image.words = std::move(stacked);
  std::swap(image.width, image.height);
}

void give_shape(Image& image, const ir::Type* type, const fs::path& file) {
  const bool is_cube = type->is(ir::TypeKind::kTextureCube);
  if (type->is(ir::TypeKind::kTexture2d)) {
    if (image.depth == 1) return;
    throw InputError(file, "it is a volume or a cube, and the material takes it for a texture_2d");
  }
  const std::string size = fmt::format("{} x {} x {}", image.width, image.height, image.depth);
  if (image.depth == 1 && image.width % image.height == 0) stack_squares(image);
  if (image.depth == 1 && image.height % image.width == 0) {
    image.depth = image.height / image.width;
    image.height = image.width;
  }
  if (is_cube && (image.depth != 6 || image.width != image.height)) {
    throw InputError(file,
                     "a texture_cube needs six square faces in a row or a column, or a DDS "
                     "cube map, and this is " +
                         size);
  }
}

void flip_rows(Image& image) {
  const std::size_t row_words = image.width * image.texel_words();
  for (std::size_t slice = 0; slice < image.depth; ++slice) {
    std::uint32_t* top = &image.words[slice * image.height * row_words];
    for (std::uint32_t* bottom = top + (image.height - 1) * row_words; top < bottom;
         top += row_words, bottom -= row_words) {
      std::swap_ranges(top, top + row_words, bottom);
    }
  }
}

void select_channel(Image& image, int channel) {
  if (image.encoding != Encoding::kFloats) {
    for (std::uint32_t& word : image.words)
      word = (word >> 8 * channel & 255) * 0x10101 | 255U << 24;
    return;
  }
  for (auto texel = image.words.begin(); texel != image.words.end(); texel += 4) {
    std::fill_n(texel, 3, std::uint32_t{texel[channel]});
    texel[3] = std::bit_cast<std::uint32_t>(1.F);
  }
}

void take_as_srgb(Image& image) {
  if (image.encoding != Encoding::kFloats) {
    image.encoding = Encoding::kSrgbBytes;
    return;
  }
  for (std::size_t i = 0; i < image.words.size(); ++i) {
    if (i % 4 == 3) continue;
    image.words[i] =
        std::bit_cast<std::uint32_t>(srgb_to_linear(std::bit_cast<float>(image.words[i])));
  }
}

}  // namespace

Image read_image(const fs::path& file, const ir::Value& texture, const SizeCheck& check_size) {
  if (texture.type()->is(ir::TypeKind::kTexturePtex)) {
    throw InputError(file, "only a renderer's own runtime can read a texture_ptex");
  }
  const ir::Resource& resource = texture.as_resource();
  const Selector selector(resource.selector);
  auto [image, is_hdr] = decode(file, resource.contents ? *resource.contents : read_file(file),
                                selector.layer, check_size);
  give_shape(image, texture.type(), file);
  flip_rows(image);
  if (selector.channel >= 0) select_channel(image, selector.channel);
  const bool usually_linear = is_hdr || selector.channel == 3;
  if (resource.gamma == ir::Gamma::kDefault ? !usually_linear
                                            : resource.gamma == ir::Gamma::kSrgb) {
    take_as_srgb(image);
  }
  return std::move(image);
}

}  // namespace traxlab::backend
