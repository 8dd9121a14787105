// A material in the terms of glTF 2.0 and its KHR_materials extensions, with glTF's defaults.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "workloads/scene/geometry.hpp"

namespace traxlab::scene {

struct ImageSource {
  std::filesystem::path file;  ///< only a name, if the image lies inside the model
  std::shared_ptr<const std::string> contents = nullptr;  ///< of such an image

  bool operator==(const ImageSource&) const = default;
};

struct TextureUse {
  /// In the order of ::tex::wrap_mode.
  enum class Wrap : std::uint8_t { kClamp, kRepeat, kMirror };

  ImageSource image;
  int set = 0;  ///< of texture coordinates: 0 or 1
  /// The image's u and v are these times the mesh's (u, v, 1). In both, v = 0 is the bottom row.
  Vec3 to_u{1, 0, 0}, to_v{0, 1, 0};
  Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
  bool is_nearest = false;  ///< otherwise it is filtered

  bool operator==(const TextureUse&) const = default;
};

/// A factor, and the texture that multiplies it.
template <class Value>
struct Mapped {
  Value factor;
  std::optional<TextureUse> texture = {};
};

struct Pbr {
  enum class AlphaMode : std::uint8_t { kOpaque, kMask, kBlend };

  Mapped<Vec3> base_color{{1, 1, 1}};
  float alpha = 1;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  float alpha_cutoff = 0.5F;
  /// MTL's map_d: its alpha, or its grey if it has none, replaces the base colour texture's.
  std::optional<TextureUse> opacity_texture;
  bool has_vertex_colors = false, has_vertex_alpha = false;
  bool is_double_sided = false;
  bool is_unlit = false;

  Mapped<float> metallic{1}, roughness{1};
  Mapped<float> normal{1};  ///< the factor scales the texture's slopes
  /// MTL's bump, of heights or of normals. It counts only where there is no normal texture.
  Mapped<float> bump{1};
  Mapped<float> occlusion{1};  ///< the factor is the texture's strength
  Mapped<Vec3> emissive{};     ///< radiance, with the emissive strength

  float ior = 1.5F;
  Mapped<float> specular{1};
  Mapped<Vec3> specular_color{{1, 1, 1}};
  Mapped<float> transmission{0};
  bool has_volume = false;  ///< otherwise the surface is a thin wall
  Vec3 absorption;          ///< for each unit of distance
  Mapped<float> clearcoat{0}, clearcoat_roughness{0}, clearcoat_normal{1};
  Mapped<Vec3> sheen_color{};
  Mapped<float> sheen_roughness{0};

  /// The set of coordinates that tangents follow.
  int tangent_set() const {
    if (normal.texture) return normal.texture->set;
    return clearcoat_normal.texture ? clearcoat_normal.texture->set : 0;
  }
};

}  // namespace traxlab::scene
