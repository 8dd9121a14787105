// Links any number of compiled materials into a program. programs/material/materials.hpp calls
// them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "compiler/backend/link_unit.hpp"
#include "workloads/tracer/material_label.hpp"

namespace traxlab::tracer {

struct TableMaterial {
  std::string name;  ///< in the profile
  material::CompiledMaterial compiled;
  /// Of all that is made of it, in scene units. intensity_power is spread over this.
  double area = 1;
  bool is_used = true;        ///< otherwise it only keeps its number, and has no code
  bool is_one_sided = false;  ///< the camera sees through it from behind
  bool is_unlit = false;      ///< its emission is seen, but lights nothing
  /// Its block in the table will be rewritten, so nothing is ruled out by the arguments it has now.
  bool arguments_change = false;
};

struct LinkedMaterials {
  std::string code;  ///< for toolchain::CompileOptions::generated
  std::vector<std::uint32_t> table;
  std::vector<std::uint32_t> resources;
  std::vector<std::filesystem::path> files;  ///< of the resources
  std::vector<MaterialLabel> labels;         ///< one for each material
};

/// What suits the path tracer: derivatives, and a cache that holds all that init computes.
backend::CodeOptions tracer_code_options();

/// Materials of one hash share their functions. `unit` may have other functions already, and `code`
/// then holds those too. Throws InputError if it has more than 4 texture spaces.
LinkedMaterials link_materials(backend::LinkUnit& unit,
                               const std::vector<TableMaterial>& materials);

}  // namespace traxlab::tracer
