// The options that `material distill`, `bake` and `compare` share.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/material/material_source.hpp"
#include "workloads/baking/baked_material.hpp"

namespace traxlab::app {

struct BakeSettings {
  baking::BakeOptions options;
  std::optional<baking::PixelFormat> format;
  std::string mesh;  ///< a model, "ball" or nothing
  std::string mesh_material;
  baking::Packing packing = baking::Packing::kPacked;
  baking::Mipmaps mipmaps = baking::Mipmaps::kAsBefore;

  baking::PixelFormat pixel_format() const { return format.value_or(baking::PixelFormat::kPng8); }
  baking::StoredValues store(const baking::BakedValues& baked,
                             const std::filesystem::path& prefix) const {
    return baking::store(baked, prefix, pixel_format(), packing, mipmaps);
  }
  /// Of --time, if it was given.
  void take_time(const MaterialOptions& material);
  /// Reads the mesh into `options`, and adds its files to `inputs`. Throws InputError.
  void load_mesh(std::vector<std::filesystem::path>& inputs);
};

/// --rules. `files` must outlive the parsing.
Option rules_option(std::vector<std::filesystem::path>& files);

// These refer to `settings`, which must outlive the parsing.

Option format_option(BakeSettings& settings);
Option mipmaps_option(BakeSettings& settings);
/// Those, and the size, samples, range and mesh.
void add_bake_options(CommandLine& line, BakeSettings& settings);

}  // namespace traxlab::app
