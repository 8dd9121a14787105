#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/material/compiled_material.hpp"
#include "compiler/material/instance.hpp"

namespace traxlab::material {

struct SavedModule {
  std::string text;
  /// The search paths under which it finds its imports and resources: those given, and then any
  /// others that it needs.
  std::vector<std::filesystem::path> search_paths;
};

/// Of its export `name`, were it written at `file`. Throws InputError if it would not load.
Digest hash_as_loaded(const SavedModule& saved, const std::string& name,
                      const std::filesystem::path& file);

/// The instance as an MDL module to be written at `file`, which exports it as a variant called
/// `name`. It is loaded back before it is returned, and an InputError is thrown unless it compiles
/// to the instance's hash. The instance must hold no link.
SavedModule save_as_mdl(const Instance& instance, const std::string& name,
                        const std::filesystem::path& file,
                        const std::vector<std::filesystem::path>& search_paths = {});

/// Any compiled material as a module that imports only traxlab's library: the other functions and
/// types that it uses are copied into it. The parameters of a class are its parameters. `names` are
/// for the `let` variables of nodes with those digests. It is loaded back before it is returned.
SavedModule save_as_mdl(const CompiledMaterial& material, const std::string& name,
                        const std::filesystem::path& file,
                        const std::vector<std::filesystem::path>& search_paths = {},
                        const std::map<Digest, std::string>& names = {});

}  // namespace traxlab::material
