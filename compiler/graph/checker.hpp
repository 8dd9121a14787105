// From a graph's documents to its typed nodes.
#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/graph/document.hpp"

namespace traxlab::graph {

struct Graph::Data {
  Documents documents;
  std::deque<Node> storage;  ///< the first is the graph itself, as a subgraph
  std::deque<Subgraph> shared;
  std::vector<const Node*> nodes;
  std::unordered_map<std::string_view, const Node*> by_name;
};

/// Fills in all but the documents. Throws mdl::CompileError with every error that it finds.
void check_graph(Graph::Data& data, mdl::Loader& loader);

/// Each use of a subgraph finds the same faults in it.
void drop_repeats(std::vector<mdl::Diagnostic>& diagnostics);

/// The earlier attributes that this one's default reads.
std::vector<int> read_by_default(const ir::Variable* declaration);

}  // namespace traxlab::graph
