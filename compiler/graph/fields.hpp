// Fields as functions of position. In a DAG a field is a struct whose members read
// state::position(), and this gives them other points. library/traxlab/field.mdl has the struct.
#pragma once

#include <unordered_map>

#include "compiler/graph/outline.hpp"

namespace traxlab::graph {

/// A Field, or an array of them.
bool is_field(const ir::Type* type);
/// Whether it takes or gives one.
bool is_about_fields(const ir::Function& function);
/// Whether it calls state::position.
bool is_position(const ir::Expr& expression);

/// Whether it needs nothing but its arguments and the position, and has at most so many
/// expressions with every call inlined.
bool is_arithmetic(const material::Node* root, double most_expressions);

class FieldResolver {
 public:
  /// The functions that it makes belong to `owner`.
  FieldResolver(material::Dag& dag, ir::Module& owner) : dag_(dag), owner_(owner) {}

  /// The same value, with the bodies of operators in place of their calls and no `field_at` left.
  /// That parts what an operator does at each point from what it can do once. Changes the DAG's
  /// origin.
  const material::Node* resolve(const material::Node* root);
  bool has_worked() const { return !resolved_.empty(); }

 private:
  using Value = const material::Node*;

  struct Readers {
    /// What reads the position, each after its operands; the position itself comes first.
    material::Nodes nodes;
    /// A call that reads it where it cannot be replaced, if there is one.
    Value hidden = nullptr;
  };

  Value opened(Value root);
  Value resolve_one(const material::Node& node, material::Nodes operands);
  bool hides_position(const ir::Function& function);
  Readers readers_in(Value field);
  Value field_at(Value field, Value point);
  Value substitute(const material::Nodes& readers, Value point);
  /// The field, as a call if it is large.
  Value kept_small(Value field, ir::Location place);

  material::Dag& dag_;
  ir::Module& owner_;
  std::unordered_map<const ir::Expr*, Value> resolved_;
  std::unordered_map<const ir::Function*, bool> hides_position_;
};

}  // namespace traxlab::graph
