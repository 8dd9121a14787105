// The container of glTF 2.0: JSON, one buffer and some images.
#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "workloads/baking/texture_file.hpp"

namespace traxlab::baking {

/// One mesh with one material.
class GltfDocument {
 public:
  /// A name that ends in .glb gets everything, and any other has its buffer and images beside it.
  GltfDocument(std::filesystem::path file, const Bake& bake);
  ~GltfDocument();

  /// Returns the texture's index.
  std::size_t add_texture(const std::string& name, const std::string& png);

  /// The mesh's coordinates are moved so that the baked range is the unit square.
  std::vector<File> finish(const Faces& faces, const nlohmann::json& material);

 private:
  std::size_t add_view(std::string_view bytes, int target);
  void add_mesh(const Faces& faces);
  /// Returns its URI.
  std::string add_file(const std::string& ending, std::string bytes);

  std::filesystem::path file_;
  bool is_binary_;
  const Bake& bake_;
  std::unique_ptr<nlohmann::json> root_;
  std::string buffer_;
  std::vector<File> files_;
};

}  // namespace traxlab::baking
