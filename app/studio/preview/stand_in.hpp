// A small scene around what has no picture of its own: a field, an object, a layer or a light.
#pragma once

#include <string>
#include <vector>

#include "app/studio/preview/wire.hpp"
#include "compiler/graph/graph.hpp"

namespace traxlab::studio {

struct StandIn {
  std::vector<std::string> settings;  ///< for --arg; they add nodes
  std::string camera;
};

/// `path` names the port, which may also be a material.
StandIn stand_in_for(const graph::Graph& graph, const std::string& path, const PreviewView& view);

/// Whether it is one of those four.
bool needs_stand_in(const ir::Type& type);

}  // namespace traxlab::studio
