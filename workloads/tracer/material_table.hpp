// Links any number of compiled materials into a program. programs/material/materials.hpp calls them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "compiler/backend/link_unit.hpp"

namespace traxlab::tracer {

struct TableMaterial {
  std::string name;  ///< in the profile
  material::CompiledMaterial compiled;
  /// Of all that is made of it, in scene units. intensity_power is spread over this.
  double area = 1;
  bool is_used = true;        ///< otherwise it only keeps its number, and has no code
  bool is_one_sided = false;  ///< the camera sees through it from behind
  bool is_unlit = false;      ///< its emission is seen, but lights nothing
};

/// What reports need to know of a linked material.
struct MaterialLabel {
  struct Function {
    std::string role;  ///< "init", "evaluate", "sample", "pdf", "emission", "cutout", ...
    std::string symbol;
  };
  /// A lobe, layer, mix or modifier: see backend::Distribution::Part.
  struct Layer {
    std::string path;
    std::string function;
    std::string file;
    std::uint32_t line = 0;
    int parent = -1;
    std::string label;
  };

  std::string name;
  std::string definition;
  int code = -1;  ///< the same for those that share their functions; -1 if it is unused
  std::uint32_t argument_bytes = 0;
  std::uint32_t cache_bytes = 0;  ///< of the text_results that it fills
  std::vector<Function> functions = {};
  std::vector<Layer> layers = {};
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
LinkedMaterials link_materials(backend::LinkUnit& unit, const std::vector<TableMaterial>& materials);

/// The names of the program's counters for material `number`: the thread-cycles spent in its
/// functions, and the points at which they were called.
std::string cycles_counter(std::size_t number);
std::string points_counter(std::size_t number);

}  // namespace traxlab::tracer
