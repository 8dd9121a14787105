// An MDL material for each material of a model. docs/gltf.md has the mapping.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/material/compile.hpp"
#include "compiler/mdl/loader.hpp"
#include "workloads/scene/mesh.hpp"

namespace traxlab::shading {

/// Puts an MDL material in the place of the model's own.
struct Binding {
  std::string name;    ///< of the model's material; * matches any run of characters
  std::string source;  ///< FILE.mdl[::NAME] or ::MODULE::NAME; empty to keep the model's own
  std::vector<std::string> arguments;  ///< NAME=VALUE
  std::filesystem::path folder;        ///< that relative files start from; empty for the current
  std::string origin;                  ///< for messages: "--material", or "FILE:LINE"
};

/// A YAML file of bindings. Throws InputError.
std::vector<Binding> read_bindings(const std::filesystem::path& file);

struct SceneMaterial {
  std::string name;  ///< never empty
  material::Instance instance;
  /// As a class, with switches and unused features folded. Those of one hash share their code.
  material::CompiledMaterial compiled;
  bool is_used = false;       ///< by any triangle; the others need no code
  bool is_one_sided = false;  ///< the camera sees through it from behind
  bool is_unlit = false;      ///< its emission is only seen, and lights nothing
};

struct SceneMaterials {
  std::vector<SceneMaterial> materials;  ///< one for each of Mesh::materials
  /// How many of scene::CornerData::texture_spaces the state needs, from 1 to 4.
  int texture_spaces = 1;
  /// Of the graphs that are bound. The loader has those of MDL files.
  std::vector<mdl::Diagnostic> warnings = {};
};

/// Of the bindings that match a material, the last wins. Throws InputError, with the nearest names
/// for a binding that matches nothing.
SceneMaterials scene_materials(const scene::Mesh& mesh, const std::vector<Binding>& bindings,
                               mdl::Loader& loader);

}  // namespace traxlab::shading
