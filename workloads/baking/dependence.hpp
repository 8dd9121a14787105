// What a value of a material depends on, in a baker's terms.
#pragma once

#include <string>

#include "compiler/material/compiled_material.hpp"

namespace traxlab::baking {

struct Dependence {
  bool uv = false;
  bool position = false;
  bool frame = false;  ///< a normal or a tangent
  bool other_spaces = false;
  bool object = false;  ///< its id
  bool transform = false;
  bool time = false;
  bool ray = false;  ///< state::direction or state::motion, which no surface has of itself

  /// "the texture coordinates and the position", or "" for nothing.
  std::string text() const;
};

Dependence dependence_of(const material::CompiledMaterial& material, const material::Node& node);

/// Whether it depends on a pixel's footprint, as an image that is filtered does. A baker has none.
bool is_filtered(const material::CompiledMaterial& material, const material::Node& node);

}  // namespace traxlab::baking
