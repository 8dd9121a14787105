// From a graph's documents to its typed nodes.
#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/graph/drafts.hpp"

namespace traxlab::graph {

struct Graph::Data {
  Documents documents;
  std::deque<Node> storage;  ///< the first is the graph itself, as a subgraph
  std::deque<Subgraph> shared;
  std::vector<const Node*> nodes;
  std::unordered_map<std::string_view, const Node*> by_name;
};

/// What is checked at one go: an attribute, or an output.
struct Step {
  static constexpr int kOutput = Port::kOutput;
  static constexpr int kResult = -2;  ///< what a subgraph's output is connected to

  Draft* draft;
  int slot = kOutput;

  Progress& progress() const {
    return slot == kOutput   ? draft->output
           : slot == kResult ? draft->result
                             : draft->slots[slot].progress;
  }
  auto operator<=>(const Step&) const = default;
};

/// In which that slot, or the output, is checked.
Step step_of(Draft& draft, int slot);
/// What must be checked before whatever reads the target; nothing if no cycle can pass through it.
std::optional<Step> step_of(const Target& target);

/// What checking leaves besides the nodes.
struct Findings {
  struct Read {
    Step reader;
    Step read;
  };

  std::vector<mdl::Diagnostic> errors;
  std::optional<Drafts> drafts;
  std::vector<Read> reads;  ///< only in a sketch
};

/// Fills in all but the documents. Throws mdl::CompileError with every error that it finds, unless
/// they are a sketch's: then only the findings are of use.
void check_graph(Graph::Data& data, mdl::Loader& loader, Findings& findings);

/// Each use of a subgraph finds the same faults in it.
void drop_repeats(std::vector<mdl::Diagnostic>& diagnostics);

/// The earlier attributes that this one's default reads.
std::vector<int> read_by_default(const ir::Variable* declaration);

}  // namespace traxlab::graph
