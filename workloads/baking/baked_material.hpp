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

struct StoredValues {
  /// The source, with constants and look-ups for what was baked. It has no arguments.
  material::CompiledMaterial source;
  /// What those look-ups read, which must be written before it is rendered.
  std::vector<File> files;
  /// For each request, the place of its file; nothing for a constant.
  std::vector<std::optional<std::size_t>> places;
};

/// The files are named `prefix` and then their requests' paths.
StoredValues store(const BakedValues& baked, const std::filesystem::path& prefix,
                   PixelFormat format);

}  // namespace traxlab::baking
