// Which of a graph's values become parameters, and how those follow the clock.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "compiler/graph/graph.hpp"

namespace traxlab::graph {

/// How a node is being lowered. It is lowered once for each context in which it is read.
struct Context {
  /// Upstream of a node that has no effect, the time at which that one stopped.
  std::optional<double> held = {};
  /// Upstream of a variation, where every value is compiled in.
  bool folded = false;

  auto operator<=>(const Context&) const = default;
};

struct Lowered::Clocked {
  double time = 0;
  /// By parameter. Null stands for the time itself.
  std::vector<std::pair<int, const Animation*>> parameters;
  std::set<const Animation*> compiled_in;
  std::set<const Node*> states;
  material::Nodes precomputed;  ///< what the last parameters stand for
};

/// Makes the DAG's leaves.
class Arguments {
 public:
  Arguments(material::Dag& dag, const LowerOptions& options);

  /// `keys` is null for the time. A value without a path is always compiled in.
  const material::Node* value(const std::string& path, const Animation* keys, Context context);
  const material::Node* value(const std::string& path, const ir::Value& given, Context context);
  const material::Node* host_output(const Node& node, bool previous);

  /// Notes that the result depends on it.
  State state(const Node& node, Context context);
  double time(Context context) const { return context.held.value_or(options_.time); }

  /// Gives `root` with a parameter for each piece of uniform work. No value may follow.
  const material::Node* with_precomputed(const material::Node* root);

  /// Throws InputError for a path to fold that no value had.
  Lowered finish(const std::string& name, std::unique_ptr<material::Dag> dag,
                 const material::Node* root) &&;

 private:
  bool is_compiled_in(const std::string& path, const ir::Type* type, Context context);
  const material::Node* parameter(const std::string& path, const ir::Value& given);

  material::Dag& dag_;
  const LowerOptions& options_;
  std::set<std::string> unseen_folds_;
  material::ArgumentLayout layout_;
  std::vector<ir::Value> values_;
  std::map<std::string, const material::Node*> parameters_;
  std::vector<HostInput> host_inputs_;
  Lowered::Clocked clocked_;
};

}  // namespace traxlab::graph
