#include "compiler/ir/arena.hpp"

#include <algorithm>

namespace traxlab::ir {
namespace {

Expr expression_of(ExprKind kind, const Type* type, Location location) {
  Expr expression;
  expression.kind = kind;
  expression.type = type;
  expression.location = location;
  return expression;
}

}  // namespace

const Expr* Arena::add(Expr expression) {
  expression.depth = 1;
  for (const Expr* operand : expression.operands) {
    expression.depth = std::max(expression.depth, operand->depth + 1);
  }
  return &expressions_.emplace_back(std::move(expression));
}

const Expr* Arena::constant(Value value, Location location) {
  Expr expression = expression_of(ExprKind::kConstant, value.type(), location);
  expression.value = std::move(value);
  return add(std::move(expression));
}

const Expr* Arena::read(const Variable* variable, Location location) {
  Expr expression = expression_of(ExprKind::kVariable, variable->type, location);
  expression.variable = variable;
  return add(std::move(expression));
}

const Expr* Arena::call(const Function* function, const Type* type,
                        std::vector<const Expr*> arguments, Location location) {
  Expr expression = expression_of(ExprKind::kCall, type, location);
  expression.function = function;
  expression.operands = std::move(arguments);
  return add(std::move(expression));
}

const Expr* Arena::operation(Op op, const Type* type, std::vector<const Expr*> operands,
                             Location location) {
  if (op == Op::kArrayLength && !operands[0]->type->is_deferred_array()) {
    return constant(Value::of_int(operands[0]->type->size), location);
  }
  if (!type->is_deferred_array() && std::ranges::all_of(operands, &Expr::is_constant)) {
    std::vector<Value> values;
    values.reserve(operands.size());
    for (const Expr* operand : operands) values.push_back(operand->value);
    return constant(fold(op, type, values), location);
  }
  if (op == Op::kIndex && operands[1]->is_constant()) {
    const std::int32_t index = operands[1]->value.as_int();
    if (index >= 0 && index < operands[0]->type->size) op = Op::kMember;
  }
  Expr expression = expression_of(ExprKind::kOperation, type, location);
  expression.op = op;
  expression.operands = std::move(operands);
  return add(std::move(expression));
}

}  // namespace traxlab::ir
