// An MTL material in glTF's terms. docs/gltf.md has the table.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "workloads/scene/mesh.hpp"
#include "workloads/scene/pbr.hpp"

namespace traxlab::scene {

/// A material's statements, by their keywords in lower case.
struct MtlExtras {
  std::map<std::string, Vec3> numbers;  ///< one number is given three times
  std::map<std::string, TextureUse> maps;
  float bump_strength = 1;

  /// Whether it is one of the maps that `mtl_to_pbr` uses, beyond the memory map's three.
  static bool is_map(std::string_view key);
};

std::shared_ptr<const Pbr> mtl_to_pbr(const Material& material, const MtlExtras& extras = {});

}  // namespace traxlab::scene
