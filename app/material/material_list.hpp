// The materials of many files, for the commands that take a whole folder.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/console/commands.hpp"
#include "compiler/material/compile.hpp"

namespace traxlab::app {

/// Each folder gives way to the .mdl files and graphs under it, in alphabetical order.
std::vector<std::string> with_folders_expanded(const Arguments& inputs);

struct ListedMaterial {
  std::filesystem::path file;
  std::string module;  ///< "::a::b", or a graph's file
  std::string name;
  std::string source;  ///< as the other commands take it
  std::string description;
  /// With its default arguments. Throws InputError if one is missing, or a texture is.
  std::function<material::CompiledMaterial(const material::CompileOptions&)> compile;
};

struct MaterialList {
  std::vector<ListedMaterial> materials;
  std::size_t unreadable_files = 0;
};

/// What files, folders and modules export, and the graphs that give a material. Prints warnings,
/// and the errors of the files that it passes over. Throws InputError if it finds no material.
MaterialList list_materials(const Arguments& inputs,
                            const std::vector<std::filesystem::path>& mdl_paths);

}  // namespace traxlab::app
