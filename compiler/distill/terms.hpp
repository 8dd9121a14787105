#pragma once

#include <map>
#include <utility>

#include "compiler/distill/rule_set.hpp"

namespace traxlab::distill {

/// Builds what the functions of a rule set compute. It expands them, so that each field of a struct
/// is a node of its own, and it does the algebra of real numbers that a Dag will not: `x * 0` is 0.
/// So a lobe that a material lacks costs nothing in the result.
class Terms {
 public:
  Terms(const RuleSet& rules, material::Dag& dag) : rules_(rules), dag_(dag) {}

  const Node* apply(const ir::Function& function, const Nodes& arguments);
  const Node* operation(ir::Op op, const ir::Type* type, const Nodes& operands);
  const Node* square_root(const Node* square);

  /// What the operator gives for the term: null until `define` says. `apply` needs every one that
  /// it meets.
  const Node* value_of(const ir::Function* operation, const Node* term) const;
  void define(const ir::Function* operation, const Node* term, const Node* value);

  /// New nodes count as written there, in a profile.
  void set_location(ir::Location location) { location_ = location; }
  material::Dag& dag() { return dag_; }

 private:
  using Known = std::map<const ir::Expr*, const Node*>;

  const Node* fitted(const Node* measurement, const ir::Type* type);
  const Node* expand(const ir::Function& function, Nodes variables);
  const Node* node_of(const ir::Expr& expression, const Nodes& variables, Known& known);
  const Node* product(const ir::Type* type, const Node* a, const Node* b);
  const Node* select(const Node* condition, const Node* yes, const Node* no);
  const Node* simpler_call(const ir::Function& function, const Nodes& arguments);

  const RuleSet& rules_;
  material::Dag& dag_;
  ir::Location location_;
  std::map<std::pair<const ir::Function*, Nodes>, const Node*> applied_;
  int nesting_ = 0;
};

}  // namespace traxlab::distill
