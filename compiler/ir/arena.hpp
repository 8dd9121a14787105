#pragma once

#include <deque>
#include <vector>

#include "compiler/ir/function.hpp"

namespace traxlab::ir {

/// Makes the pieces of the typed form, and owns them: their addresses hold until it goes.
class Arena {
 public:
  Type* add(Type type) { return &types_.emplace_back(std::move(type)); }
  Function* add(Function function) { return &functions_.emplace_back(std::move(function)); }
  Variable* add(Variable variable) { return &variables_.emplace_back(std::move(variable)); }
  Annotation* add(Annotation note) { return &annotations_.emplace_back(std::move(note)); }
  Stmt* add(Stmt statement) { return &statements_.emplace_back(std::move(statement)); }
  /// Fills in its depth.
  const Expr* add(Expr expression);

  const Expr* constant(Value value, Location location);
  const Expr* read(const Variable* variable, Location location);
  const Expr* call(const Function* function, const Type* type, std::vector<const Expr*> arguments,
                   Location location);
  /// A constant, if the operands are.
  const Expr* operation(Op op, const Type* type, std::vector<const Expr*> operands,
                        Location location);

 private:
  std::deque<Type> types_;
  std::deque<Function> functions_;
  std::deque<Variable> variables_;
  std::deque<Annotation> annotations_;
  std::deque<Stmt> statements_;
  std::deque<Expr> expressions_;
};

}  // namespace traxlab::ir
