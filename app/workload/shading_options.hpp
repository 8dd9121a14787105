// The options that say how a model is shaded with MDL: its materials, and its environment.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "app/console/command_line.hpp"

namespace traxlab::shading {
struct Binding;
}

namespace traxlab::app {

struct ShadingOptions {
  std::vector<std::string> binding_files;
  std::vector<std::string> materials;  ///< NAME=SOURCE
  std::vector<std::string> arguments;  ///< NAME:PARAMETER=VALUE
  std::vector<std::filesystem::path> mdl_paths;
  std::filesystem::path environment;
  float environment_scale = 1;
  float environment_rotation = 0;  ///< degrees

  /// Those that are not at their defaults, by their names in the record.
  std::map<std::string, std::vector<std::string>> given() const;
  /// Those that the options name themselves.
  std::vector<std::filesystem::path> files() const;
};

/// --environment-scale and --environment-rotation, which `add_options` includes.
std::vector<Option> environment_adjustments(ShadingOptions& options);
void add_options(CommandLine& line, ShadingOptions& options);

/// The files' first, then --material, then --material-arg. Throws InputError.
std::vector<shading::Binding> bindings_of(const ShadingOptions& options);

/// What programs/environment.hpp reads; empty with no --environment. Throws InputError.
std::vector<std::uint32_t> environment_words(const ShadingOptions& options);

}  // namespace traxlab::app
