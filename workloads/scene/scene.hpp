// Loading a scene: the slow step, done once however many memory images are laid out from it.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/scene/bvh.hpp"
#include "workloads/scene/mesh.hpp"
#include "workloads/scene/view.hpp"

namespace traxlab::scene {

struct SceneFiles {
  std::filesystem::path model;  ///< .gltf, .glb, .obj, or an .objl list of .obj files
  std::filesystem::path view;   ///< if empty, the model's camera, or automatic framing
  std::filesystem::path light;  ///< if empty, the model's first light, or an automatic one
  std::string camera = {};      ///< the name or number of a glTF camera; if empty, the first
  /// False leaves the memory map's own textures out, for a program that shades with MDL.
  bool map_textures = true;
};

struct LoadReport {
  static constexpr std::size_t kMaxWarnings = 20;

  /// Every file that was read, once, in the order of reading.
  std::vector<std::filesystem::path> files;
  /// "FILE:LINE: cause", for what the user should know but does not stop the run.
  std::vector<std::string> warnings;

  void add_file(const std::filesystem::path& path);

 private:
  std::set<std::string> names_;  ///< of `files`
};

struct Scene {
  Mesh mesh;
  Bvh bvh;
  View view;
  /// An automatic view, or a model's camera, grows to the picture's shape. A .view file's is kept.
  bool view_is_automatic = false;
  Vec3 light;  ///< the memory map's one light; `mesh.lights` has all of a model's own
  bool light_is_automatic = false;  ///< neither a .light file nor the model gave it
  LoadReport report;
};

/// The model alone, with its materials, lights and cameras. Throws InputError.
Mesh read_model(const std::filesystem::path& path, LoadReport& report, bool map_textures = true);

/// Reads the files and builds the BVH. Throws InputError.
Scene load_scene(const SceneFiles& files);

/// What the bundled program of this name traces when it is given no model, if it needs one.
std::optional<SceneFiles> example_scene(std::string_view program);

}  // namespace traxlab::scene
