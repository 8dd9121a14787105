// GRAPH.yaml[::PATH] as a material.
#pragma once

#include <optional>
#include <string>

#include "app/material/material_source.hpp"
#include "compiler/graph/graph.hpp"

namespace traxlab::app {

/// Nothing if `source` names no graph.
std::optional<LoadedMaterial> load_graph(const std::string& source, const MaterialOptions& options);

/// The same for a graph that is loaded. An empty path is its output. `keeps_defaults` is as in
/// graph::LowerOptions.
LoadedMaterial material_of(const graph::Graph& graph, const std::string& path,
                           const MaterialOptions& options, bool keeps_defaults = false);

}  // namespace traxlab::app
