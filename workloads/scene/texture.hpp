// The memory map's own textures, at a word for each channel.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>

#include "isa/memory_image.hpp"
#include "workloads/scene/mesh.hpp"
#include "workloads/scene/pbr.hpp"

namespace traxlab::scene {

/// Decodes a PNG, JPEG, TGA, BMP, GIF, PSD, HDR or binary PPM file to 8 bits a channel. One of more
/// than `max_bytes` is refused before it is decoded.
Texture read_texture(const ImageSource& image, std::size_t max_bytes);

/// Adds each image to a mesh once, while global memory has room.
class MapTextures {
 public:
  explicit MapTextures(Mesh& mesh) : mesh_(mesh) {}

  /// In Mesh::textures. Throws InputError.
  std::uint32_t index_of(const ImageSource& image);

 private:
  Mesh& mesh_;
  std::map<std::filesystem::path, std::uint32_t> indices_;
  std::size_t words_left_ = isa::MemoryImage::kMaxWords;
};

}  // namespace traxlab::scene
