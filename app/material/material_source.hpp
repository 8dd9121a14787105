// What the material commands share: FILE.mdl[::NAME], and the options that choose its arguments.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/console/command_line.hpp"
#include "app/record/profile_record.hpp"
#include "compiler/material/compile.hpp"
#include "compiler/material/source.hpp"

namespace traxlab::app {

struct MaterialOptions {
  std::vector<std::filesystem::path> mdl_paths;
  std::vector<std::string> arguments;  ///< NAME=VALUE
  material::CompileOptions compile;
  double time = 0;        ///< of a graph, in seconds
  bool has_time = false;  ///< it was given
  std::string show;       ///< a path in a graph, to show as a colour
};

/// --mdl-path, --arg, --class and the like. `options` must outlive the parsing.
void add_material_options(CommandLine& command_line, MaterialOptions& options);

using material::split_source;

/// Throws InputError unless it is a number.
double parse_time(const std::string& text);

struct LoadedMaterial {
  material::Instance instance;
  material::CompiledMaterial compiled;
  /// Its MDL files and resources, for OutputFiles::protect.
  std::vector<std::filesystem::path> files;
  std::vector<ProfilePart> parts = {};  ///< a graph's nodes; empty for MDL
};

/// `source` is FILE.mdl, FILE.mdl::NAME or ::MODULE::NAME, where NAME is a material or a function.
/// Or it is GRAPH.yaml or GRAPH.yaml::PATH. Prints warnings on standard error.
LoadedMaterial load_material(const std::string& source, const MaterialOptions& options);

/// "Saved FILE", with the --mdl-path options that it needs.
std::string saved_message(const std::filesystem::path& file,
                          const std::vector<std::filesystem::path>& search_paths);

}  // namespace traxlab::app
