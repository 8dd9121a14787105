// From a piece of a DAG to a function, which can then be called on other values.
#pragma once

#include <string>

#include "compiler/material/dag.hpp"

namespace traxlab::graph {

struct Outlined {
  const ir::Function* function = nullptr;
  /// What a call passes after its own arguments.
  material::Nodes captured;
};

/// The function that gives `result` when its arguments stand for `inputs`, which are parameter
/// nodes. What does not depend on those is left to the caller, so it is computed once for all
/// calls. The function is as large as the DAG, however its nodes are shared, and belongs to
/// `owner`.
Outlined outline(ir::Module& owner, const std::string& name, ir::Location location,
                 const material::Node* result, const material::Nodes& inputs);

/// A function that holds the whole DAG, and is inlined wherever it is called. The parameter node
/// with index `i` reads its parameter `i`, of which it takes the name and the default.
const ir::Function& outline_all(ir::Module& owner, const std::string& name, ir::Location location,
                                const material::Node* result, std::vector<ir::Variable> parameters);

}  // namespace traxlab::graph
