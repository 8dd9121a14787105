#pragma once

#include <vector>

#include "app/record/profile_record.hpp"
#include "compiler/graph/graph.hpp"

namespace traxlab::app {

/// The graph's nodes and connections, without costs, for `GeneratedInputs::parts` or
/// `charge_parts`.
std::vector<ProfilePart> graph_parts(const graph::Graph& graph);

}  // namespace traxlab::app
