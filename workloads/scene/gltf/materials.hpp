#pragma once

#include <memory>
#include <string>
#include <vector>

#include "workloads/scene/pbr.hpp"
#include "workloads/scene/texture.hpp"

namespace traxlab::scene::gltf {

class Document;

/// A mesh's materials, at the indices that the file gives them. Only those in use are read.
class Materials {
 public:
  Materials(Document& document, Mesh& mesh, bool map_textures);

  /// The index in Mesh::materials for a primitive whose COLOR_0 has so many channels, or 0. An
  /// `index` of -1 adds glTF's default material.
  std::uint32_t use(int index, int color_channels, const std::string& where);

 private:
  void describe_for_memory_map(Material& material, const Pbr& pbr);

  Document& document_;
  Mesh& mesh_;
  MapTextures textures_;
  bool map_textures_;
  std::vector<std::shared_ptr<Pbr>> read_;
};

}  // namespace traxlab::scene::gltf
