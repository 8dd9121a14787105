#include "compiler/distill/terms.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "compiler/distill/measured_fit.hpp"
#include "support/error.hpp"

namespace traxlab::distill {
namespace {

using ir::Op;

/// Of expressions, summed through the functions that call each other. It bounds the host's stack.
constexpr int kMaxTermNesting = 2000;

/// It has `let` variables and a result, and no other statement.
bool is_formula(const ir::Function& function) {
  return std::ranges::all_of(function.body, [](const ir::Stmt* statement) {
    return statement->kind == ir::StmtKind::kDeclare || statement->kind == ir::StmtKind::kReturn;
  });
}

bool is_real_valued(const ir::Type* type) {
  return type->scalar() == ir::float_type() && !type->is(ir::TypeKind::kMatrix);
}

/// As a term and its negative, or a factor and its reciprocal, leave when they are rounded.
bool is_nearly(const ir::Value& value, float number) {
  if (!value.type()->is_compound()) return std::abs(value.as_float() - number) < 2e-7F;
  return std::ranges::all_of(value.parts(),
                             [&](const ir::Value& part) { return is_nearly(part, number); });
}

}  // namespace

const Node* Terms::value_of(const ir::Function* operation, const Node* term) const {
  const auto found = applied_.find({operation, {term}});
  return found == applied_.end() ? nullptr : found->second;
}

void Terms::define(const ir::Function* operation, const Node* term, const Node* value) {
  applied_[{operation, {term}}] = value;
}

const Node* Terms::apply(const ir::Function& function, const Nodes& arguments) {
  const bool is_own = function.module == rules_.module().get();
  if (is_own && function.name == "same" && arguments.size() == 2) {
    const bool both_zero = is_number(arguments[0], 0) && is_number(arguments[1], 0);
    return dag_.constant(ir::Value::of_bool(arguments[0] == arguments[1] || both_zero));
  }
  if (!is_own || !is_formula(function)) {
    const Node* simpler = simpler_call(function, arguments);
    return simpler != nullptr ? simpler : dag_.call(function, arguments, location_);
  }
  const Node*& result = applied_[{&function, arguments}];
  if (result != nullptr) return result;
  assert(!rules_.is_operator(function));
  if (function.name == "fitted" && function.result->name == "measured_lobes") {
    return result = fitted(arguments[0], function.result);
  }
  std::vector<const ir::Type*> types;
  for (const Node* argument : arguments) types.push_back(argument->type);
  return result = expand(ir::specialize(function, types), arguments);
}

const Node* Terms::fitted(const Node* measurement, const ir::Type* type) {
  if (measurement->is_constant()) {
    return dag_.constant(fit_measurement(measurement->value.as_resource(), type));
  }
  throw InputError(
      "a measured BSDF is distilled from its data, so its measurement cannot stay a parameter: "
      "compile it in with --fold");
}

const Node* Terms::expand(const ir::Function& function, Nodes variables) {
  variables.resize(std::max<std::size_t>(variables.size(), function.variable_count));
  Known known;
  const Node* value = nullptr;
  for (const ir::Stmt* statement : function.body) {
    value = node_of(*statement->value, variables, known);
    if (statement->kind == ir::StmtKind::kReturn) break;
    variables[statement->variable->index] = value;
  }
  return value;
}

const Node* Terms::node_of(const ir::Expr& expression, const Nodes& variables, Known& known) {
  if (expression.kind == ir::ExprKind::kVariable) return variables[expression.variable->index];
  if (expression.is_constant()) return dag_.constant(expression.value);
  const Node*& node = known[&expression];
  if (node != nullptr) return node;
  if (++nesting_ > kMaxTermNesting) {
    throw InputError(rules_.files().back(),
                     fmt::format("its functions nest over {} expressions deep", kMaxTermNesting));
  }
  Nodes operands;
  for (const ir::Expr* operand : expression.operands) {
    operands.push_back(node_of(*operand, variables, known));
    if (expression.is(Op::kSelect) && operands[0]->is_constant()) {
      node = node_of(*expression.operands[operands[0]->value.as_bool() ? 1 : 2], variables, known);
      break;
    }
  }
  if (node == nullptr) {
    node = expression.kind == ir::ExprKind::kCall
               ? apply(*expression.function, operands)
               : operation(expression.op, expression.type, operands);
  }
  --nesting_;
  return node;
}

const Node* Terms::operation(Op op, const ir::Type* type, const Nodes& operands) {
  if (op == Op::kSelect) return select(operands[0], operands[1], operands[2]);
  if (is_real_valued(type) && operands.size() == 2) {
    const Node* a = operands[0];
    const Node* b = operands[1];
    if (op == Op::kMultiply) return product(type, a, b);
    if (op == Op::kAdd && (is_number(a, 0) || is_number(b, 0))) return is_number(a, 0) ? b : a;
    if (op == Op::kAdd && b->is_constant() && !a->is_constant() && is_nearly(b->value, 0)) return a;
    if (op == Op::kSubtract && a == b) return dag_.constant(ir::Value::zero(type));
    if (op == Op::kDivide && is_number(a, 0)) return a;
    if (op == Op::kDivide && b->is_constant() && !a->is_constant()) {
      const Node* one = dag_.constant(ir::Value::of_float(1));
      if (type->is_compound()) one = dag_.operation(Op::kSplat, type, {one});
      return product(type, a, dag_.operation(op, type, {one, b}));
    }
  }
  return dag_.operation(op, type, operands, location_);
}

/// Constant factors are gathered, on the right.
const Node* Terms::product(const ir::Type* type, const Node* a, const Node* b) {
  if (is_number(a, 0) || is_number(b, 0)) return dag_.constant(ir::Value::zero(type));
  if (a == b && a->calls("::math::sqrt")) return a->operand(0);
  if (a->is_constant()) std::swap(a, b);
  if (b->is_constant() && a->is(Op::kMultiply) && a->operand(1)->is_constant()) {
    b = dag_.operation(Op::kMultiply, type, {a->operand(1), b});
    a = a->operand(0);
  }
  if (b->is_constant() && !a->is_constant() && is_nearly(b->value, 1)) return a;
  return dag_.operation(Op::kMultiply, type, {a, b}, location_);
}

const Node* Terms::select(const Node* condition, const Node* yes, const Node* no) {
  if (!yes->type->is(ir::TypeKind::kStruct) || yes == no) {
    return dag_.select(condition, yes, no, location_);
  }
  Nodes fields;
  for (int i = 0; i < yes->type->part_count(); ++i) {
    fields.push_back(select(condition, dag_.member(yes, i), dag_.member(no, i)));
  }
  return dag_.operation(Op::kConstruct, yes->type, std::move(fields), location_);
}

const Node* Terms::simpler_call(const ir::Function& function, const Nodes& arguments) {
  if (function.module->name != "::math" || arguments.empty()) return nullptr;
  const std::string& name = function.name;
  const Node* first = arguments[0];
  if (name == "saturate" && first->calls("::math::saturate")) return first;
  if (name == "sqrt" && first->is(Op::kMultiply) && first->operand(0) == first->operand(1)) {
    return first->operand(0);
  }
  if ((name == "average" || name == "max_value") && first->is(Op::kSplat)) return first->operand(0);
  if (name != "lerp") return nullptr;
  if (first == arguments[1] || is_number(arguments[2], 0)) return first;
  return is_number(arguments[2], 1) ? arguments[1] : nullptr;
}

const Node* Terms::square_root(const Node* square) {
  const auto math = std::ranges::find(rules_.module()->imports, "::math", &ir::Module::name);
  const auto overloads = (*math)->find_functions("sqrt");
  return apply(**std::ranges::find(overloads, square->type, &ir::Function::result), {square});
}

}  // namespace traxlab::distill
