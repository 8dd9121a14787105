// A material of a glTF or OBJ model, wherever a material is asked for.
#pragma once

#include <optional>

#include "compiler/material/compiled_material.hpp"
#include "compiler/material/instance.hpp"
#include "compiler/mdl/loader.hpp"

namespace traxlab::app {

struct ModelMaterial {
  std::string name;
  material::Instance instance;               ///< as the path tracer has it
  std::vector<std::filesystem::path> files;  ///< of the model

  /// Under an identifier that is made of `name`, since every such instance has one definition.
  material::CompiledMaterial named(const material::CompiledMaterial& compiled) const;
};

/// Of MODEL[::MATERIAL]; nothing if `source` names no model. Throws InputError.
std::optional<ModelMaterial> material_in_model(const std::string& source, mdl::Loader& loader);

}  // namespace traxlab::app
