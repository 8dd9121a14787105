// What the material commands share: FILE.mdl[::NAME], and the options that choose its arguments.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/command_line.hpp"
#include "compiler/material/compile.hpp"
#include "compiler/material/source.hpp"

namespace traxlab::app {

struct MaterialOptions {
  std::vector<std::filesystem::path> mdl_paths;
  std::vector<std::string> arguments;  ///< NAME=VALUE
  material::CompileOptions compile;
};

/// --mdl-path, --arg, --class, --fold and --fold-switches. `options` must outlive the parsing.
void add_material_options(CommandLine& command_line, MaterialOptions& options);

using material::split_source;

struct LoadedMaterial {
  material::Instance instance;
  material::CompiledMaterial compiled;
  /// Its MDL files and resources, for OutputFiles::protect.
  std::vector<std::filesystem::path> files;
};

/// `source` is FILE.mdl, FILE.mdl::NAME or ::MODULE::NAME, where NAME is a material or a function.
/// Prints warnings on standard error.
LoadedMaterial load_material(const std::string& source, const MaterialOptions& options);

}  // namespace traxlab::app
