// `material distill` and `material bake` of a whole material differ only in their defaults.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/material/forms/form_options.hpp"
#include "app/material/material_source.hpp"

namespace traxlab::app {

struct FormOptions {
  MaterialOptions material;
  std::string model;  ///< empty to keep the material's own layers
  std::vector<std::filesystem::path> rules;
  bool trace = false;
  bool bake = false;  ///< glTF and a folder are baked whatever this says
  BakeSettings baking;
  std::string output;  ///< FILE.mdl[::NAME], FILE.gltf, FILE.glb, a folder, "-" or nothing
  bool reports_on_stderr = false;
};

/// --to, --rules and --trace. `options` must outlive the parsing.
void add_model_options(CommandLine& line, FormOptions& options);

/// Distils and bakes as the options say, writes the result, and prints what it did.
void make_form(const LoadedMaterial& loaded, FormOptions options);

/// Refuses before it writes any, if one is an input or cannot be written.
void write_files(const std::vector<baking::File>& files,
                 const std::vector<std::filesystem::path>& inputs);

/// "marble" for "::stones::marble".
std::string short_name(const material::CompiledMaterial& material);

}  // namespace traxlab::app
