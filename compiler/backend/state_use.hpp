#pragma once

#include <set>
#include <string_view>

#include "compiler/material/compiled_material.hpp"

namespace traxlab::backend {

struct StateUse {
  std::set<std::string_view> fields;  ///< by the names of kStateFields
  /// Whether it may read coordinates or tangents of a texture space but the first.
  bool other_spaces = false;
};

/// What of the state can reach the value of a node of the material. It follows constants through
/// every call, and drops what is computed and never used. So `file_texture` of a still picture does
/// not read the time.
StateUse state_use(const material::CompiledMaterial& material, const material::Node& node,
                   bool with_derivatives = false);

}  // namespace traxlab::backend
