// A definition and its arguments, as users write them on a command line or in a file.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "compiler/material/compiled_material.hpp"
#include "compiler/material/instance.hpp"
#include "compiler/mdl/loader.hpp"

namespace traxlab::material {

/// FILE.mdl::NAME as its file and its name, which is empty if there is none.
std::pair<std::filesystem::path, std::string> split_source(const std::string& source);

/// `source` is FILE.mdl, FILE.mdl::NAME or ::MODULE::NAME. A relative file starts from `folder`.
Definition definition_at(const std::string& source, mdl::Loader& loader,
                         const std::filesystem::path& folder = {});

/// `assignment` is PATH=EXPRESSION, whose resources are relative to `folder`. Errors begin with
/// `origin`, such as "--arg", and the path.
void assign(Instance& instance, const std::string& assignment, mdl::Loader& loader,
            const std::string& origin, const std::filesystem::path& folder = {});

/// Its MDL files and resources.
std::vector<std::filesystem::path> files_of(const CompiledMaterial& compiled);

/// A warning if the value is outside the parameter's `hard_range`; otherwise empty.
std::string range_problem(const ir::Variable& parameter, const ir::Value& value);

}  // namespace traxlab::material
