// Turns values of a material into textures. docs/baking.md has the conventions.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/material/compiled_material.hpp"
#include "support/error.hpp"
#include "workloads/baking/atlas.hpp"

namespace traxlab::baking {

enum class Meaning : std::uint8_t {
  kData,
  kColor,
  kDirection,  ///< a unit vector, which is baked in tangent space
};

/// A colour by its type, and a direction by a name that ends in "normal" or "tangent_u".
Meaning meaning_of(std::string_view path, const ir::Type* type);

/// A scalar, vector or colour.
bool is_bakeable(const ir::Type* type);

struct Request {
  std::string path;
  Meaning meaning = Meaning::kData;
};

struct BakeOptions {
  static constexpr std::uint32_t kMaxSide = 16384;
  /// In all the textures of one bake.
  static constexpr std::size_t kMaxValues = std::size_t{1} << 30;

  std::uint32_t width = 1024;
  std::uint32_t height = 1024;
  std::uint32_t samples = 1;  ///< in each texel; one is at its centre
  /// By default the unit square, grown to hold the mesh.
  std::optional<UvRange> range = {};
  std::shared_ptr<const Faces> mesh = nullptr;
  std::uint32_t gutter = 8;
  bool allow_overlap = false;  ///< the first face to cover a texel then has it
  /// Without it, what depends on the time is refused.
  std::optional<float> time = {};
  unsigned jobs = 0;  ///< threads; 0 for one on each core
};

/// Linear values, the bottom row first. A constant is one texel.
struct Texture {
  Meaning meaning = Meaning::kData;
  int channels = 1;
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::vector<float> values = {};

  std::size_t texel_count() const { return std::size_t{width} * height; }
  bool is_constant() const { return texel_count() == 1; }
  /// A constant's is the same at any texel.
  float at(std::size_t texel, int channel = 0) const {
    return values[(is_constant() ? 0 : texel * channels) + channel];
  }
};

struct Bake {
  /// One for each request. Equal expressions share one.
  std::vector<std::shared_ptr<const Texture>> textures;
  UvRange range;
  bool repeats = true;  ///< beyond the range; otherwise it is the atlas of one mesh
};

/// A value depends on where the surface lies, and there is no mesh.
class MeshNeeded : public InputError {
 public:
  using InputError::InputError;
};

/// With the arguments of a class compiled in.
material::CompiledMaterial with_arguments_folded(const material::CompiledMaterial& material);

/// Evaluates all the requests at once, so what they share is computed once. Throws an InputError,
/// with the reason, for one that depends on more than the options give.
Bake bake(const material::CompiledMaterial& material, const std::vector<Request>& requests,
          const BakeOptions& options);

}  // namespace traxlab::baking
