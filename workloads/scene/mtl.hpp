#pragma once

#include <filesystem>

#include "workloads/scene/scene.hpp"
#include "workloads/scene/texture.hpp"

namespace traxlab::scene {

class LineReader;
struct MtlExtras;

/// Adds the materials of MTL files to a mesh, in file order, and each texture once.
class MtlReader {
 public:
  MtlReader(Mesh& mesh, LoadReport& report, bool map_textures)
      : mesh_(mesh), report_(report), textures_(mesh), map_textures_(map_textures) {}

  void read(const std::filesystem::path& path);

 private:
  void read_statement(LineReader& reader, const std::string& key, MtlExtras& extras);
  TextureUse read_map(LineReader& reader, Reflectance& reflectance);
  void read_extra_map(LineReader& reader, const std::string& key, MtlExtras& extras);
  void read_bump(LineReader& reader, MtlExtras& extras);

  Mesh& mesh_;
  LoadReport& report_;
  MapTextures textures_;
  bool map_textures_;
};

}  // namespace traxlab::scene
