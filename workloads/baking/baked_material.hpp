// A whole material with textures in place of its expressions.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/distill/distill.hpp"
#include "workloads/baking/texture_file.hpp"

namespace traxlab::baking {

/// Values of one material, baked together.
struct BakedValues {
  material::CompiledMaterial source;
  std::vector<Request> requests;
  Bake bake;

  /// The path must be that of a request.
  const Texture& at(std::string_view path) const;
};

/// Every field of a model's parameters, or every value that a material computes.
BakedValues bake_values(const material::CompiledMaterial& source, const BakeOptions& options);

/// Where a baked value lies.
struct StoredPlace {
  std::size_t file;
  std::string channels;  ///< such as "RGB" or "A"; empty if it has the file to itself
};

enum class Packing : std::uint8_t { kPacked, kSeparate };

enum class Mipmaps : std::uint8_t {
  /// For a value that filtered an image. Any other was taken at a point, and still is: that takes
  /// half the cycles, and converges to the original's picture.
  kAsBefore,
  kAlways,
};

struct StoredValues {
  /// The source, with constants and look-ups for what was baked. It has no arguments.
  material::CompiledMaterial source;
  /// What those look-ups read, which must be written before it is rendered.
  std::vector<File> files;
  /// For each request, its place; nothing for a constant.
  std::vector<std::optional<StoredPlace>> places;
};

/// The files are named `prefix` and then the paths of the requests that they hold.
StoredValues store(const BakedValues& baked, const std::filesystem::path& prefix,
                   PixelFormat format, Packing packing = Packing::kPacked,
                   Mipmaps mipmaps = Mipmaps::kAsBefore);

}  // namespace traxlab::baking
