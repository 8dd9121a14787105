#include "workloads/scene/texture.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/image_reader.hpp"

namespace traxlab::scene {

Texture read_texture(const ImageSource& image, std::size_t max_bytes) {
  const std::filesystem::path& path = image.file;
  const std::string bytes = image.contents ? *image.contents : read_file(path);
  const std::optional<ImageReader> reader = ImageReader::open(path, bytes);
  if (!reader)
    throw InputError(path, "not a PNG, JPEG, TGA, BMP, GIF, PSD, HDR or binary PPM image");
  const int width = reader->width, height = reader->height;
  const int channels = reader->channels == 2 ? 4 : reader->channels;  // the map has no grey alpha
  const std::size_t row_bytes = static_cast<std::size_t>(width) * channels;
  if (row_bytes == 0 || height == 0) throw InputError(path, "the image is empty");
  if (row_bytes > max_bytes / height) {
    throw InputError(path, fmt::format("{} x {} pixels do not fit in what is left of the 2 GiB of "
                                       "global memory, at a word a channel",
                                       width, height));
  }
  const ImageReader::Pixels<std::uint8_t> pixels = reader->decode<std::uint8_t>(channels);
  Texture texture{static_cast<std::uint32_t>(width),
                  static_cast<std::uint32_t>(height),
                  static_cast<std::uint32_t>(channels),
                  {}};
  texture.texels.assign(pixels.get(), pixels.get() + row_bytes * height);
  if (channels == 4) {
    for (auto texel = texture.texels.begin(); texel != texture.texels.end(); texel += 4) {
      std::ranges::copy(std::array{texel[3], texel[0], texel[1], texel[2]}, texel);
    }
  }
  return texture;
}

std::uint32_t MapTextures::index_of(const ImageSource& image) {
  const auto [entry, is_new] = indices_.try_emplace(
      image.contents ? image.file : std::filesystem::canonical(image.file), mesh_.textures.size());
  if (is_new) {
    mesh_.textures.push_back(read_texture(image, words_left_));
    words_left_ -= mesh_.textures.back().texels.size();
  }
  return entry->second;
}

}  // namespace traxlab::scene
