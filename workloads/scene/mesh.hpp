// Triangles and what they are made of, as the model's files give them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "workloads/scene/geometry.hpp"
#include "workloads/scene/view.hpp"

namespace traxlab::scene {

struct Texture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t channels = 0;        ///< 1 grey, 3 RGB or 4 ARGB
  std::vector<std::uint8_t> texels;  ///< the top row (v = 1) first
};

/// One of a material's colours, and the texture that multiplies it.
struct Reflectance {
  Vec3 color;
  std::optional<std::uint32_t> texture;  ///< index in Mesh::textures
  std::array<float, 2> scale{1, 1};
  std::array<float, 2> offset{0, 0};
};

struct Pbr;

struct Material {
  std::string name;
  int illum = 0;
  Reflectance ambient, diffuse, specular;
  Vec3 emission;
  float refractive_index = 1;
  /// All that the file says of it, in glTF's terms; the fields above are the memory map's share.
  std::shared_ptr<const Pbr> pbr;
};

/// A light of KHR_lights_punctual, in the world.
struct Light {
  enum class Kind : std::uint8_t { kPoint, kSpot, kDirectional };

  Kind kind = Kind::kPoint;
  Vec3 position;
  Vec3 direction{0, 0, -1};  ///< of length 1: the way that the light travels
  /// Radiance times area (candela); for a directional light, irradiance (lux).
  Vec3 intensity{1, 1, 1};
  /// Unless it is 0, light is multiplied by clamp(1 - (distance / range)^4, 0, 1).
  float range = 0;
  /// A spot is multiplied by the square of clamp((cosine - outer) / (inner - outer), 0, 1).
  float cos_inner = 1, cos_outer = -1;
};

struct Camera {
  std::string name;
  View view;
};

/// For each corner of a triangle, an index into one of the mesh's arrays.
using Corners = std::array<std::uint32_t, 3>;

struct Triangle {
  /// While a model is read: the grey material, whose index is known only at the end.
  static constexpr std::uint32_t kGrey = ~0U;

  Corners positions{};
  std::uint32_t material = 0;
};

/// A value that corners may have beside their position.
struct Attribute {
  static constexpr std::uint32_t kAbsent = ~0U;

  std::vector<Vec3> values;
  /// For each triangle, up to the last that has the attribute. Any corner may be kAbsent.
  std::vector<Corners> corners;

  std::uint32_t index(std::size_t triangle, int corner) const {
    return triangle < corners.size() ? corners[triangle][corner] : kAbsent;
  }

  Vec3 at(std::size_t triangle, int corner, Vec3 fallback) const {
    const std::uint32_t found = index(triangle, corner);
    return found == kAbsent ? fallback : values[found];
  }

  void set(std::size_t triangle, const Corners& indices) {
    if (triangle >= corners.size()) {
      if ((indices[0] & indices[1] & indices[2]) == kAbsent) return;
      corners.resize(triangle + 1, {kAbsent, kAbsent, kAbsent});
    }
    corners[triangle] = indices;
  }
};

struct Mesh {
  /// Keeps the products of areas and counts that the BVH builder compares finite.
  static constexpr float kMaxCoordinate = 1e12F;
  /// About as many as fill global memory.
  static constexpr std::size_t kMaxTriangles = 12'000'000;

  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
  Attribute texture_coordinates;  ///< v = 0 is an image's bottom row, for glTF too
  Attribute normals;
  // Only glTF gives these. corner_data.hpp fills in what is absent.
  Attribute second_texture_coordinates;
  Attribute tangents, bitangents;
  Attribute colors, opacities;      ///< linear RGB; and alpha, in x
  std::vector<Material> materials;  ///< the last is grey, for faces that name no known one
  std::vector<Texture> textures;
  std::vector<Light> lights;
  std::vector<Camera> cameras;

  std::array<Vec3, 3> points(std::size_t triangle) const {
    const Corners& corner = triangles[triangle].positions;
    return {positions[corner[0]], positions[corner[1]], positions[corner[2]]};
  }
};

}  // namespace traxlab::scene
