// GRAPH.yaml[::PATH] as a material.
#pragma once

#include <optional>
#include <string>

#include "app/material/material_source.hpp"

namespace traxlab::app {

/// Nothing if `source` names no graph.
std::optional<LoadedMaterial> load_graph(const std::string& source, const MaterialOptions& options);

}  // namespace traxlab::app
