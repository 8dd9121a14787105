#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

#include "isa/memory_image.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::scene {

class LineReader;

/// Adds the materials of MTL files to a mesh, in file order, and each texture once.
class MtlReader {
 public:
  MtlReader(Mesh& mesh, LoadReport& report, bool map_textures)
      : mesh_(mesh), report_(report), map_textures_(map_textures) {}

  void read(const std::filesystem::path& path);

 private:
  void read_map(LineReader& reader, Reflectance& reflectance);
  std::uint32_t texture_index(const LineReader& reader, const std::filesystem::path& path);

  Mesh& mesh_;
  LoadReport& report_;
  bool map_textures_;
  std::map<std::filesystem::path, std::uint32_t> texture_indices_;
  std::size_t texture_words_left_ = isa::MemoryImage::kMaxWords;
};

}  // namespace traxlab::scene
