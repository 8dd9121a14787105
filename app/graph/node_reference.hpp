// Node types, described from their annotations.
#pragma once

#include <string>
#include <vector>

#include "app/console/terminal.hpp"
#include "compiler/graph/library.hpp"

namespace traxlab::app {

using NodeTypes = std::vector<const graph::NodeType*>;

/// A line for each.
std::string node_list(const NodeTypes& types, const Style& style);
/// With its attributes.
std::string node_description(const graph::NodeType& type, const Style& style);
/// docs/nodes.md
std::string node_reference(const NodeTypes& types);

/// A parameter's default in words: "0.5", "as roughness", "uv()". Empty if there is none.
std::string written_default(const ir::Expr* value);

}  // namespace traxlab::app
