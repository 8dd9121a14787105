#include "compiler/backend/lower/expressions.hpp"

#include "compiler/backend/lower/arithmetic.hpp"

namespace traxlab::backend {

void ExpressionLowering::run(int scope) {
  for (const ir::Expr* expression : schedule_.members(scope)) {
    builder_.set_location(expression->location);
    Flat value = lower(*expression);
    values_[expression] = std::move(value);
  }
}

Flat ExpressionLowering::value_of(const ir::Expr& expression) {
  if (expression.is_constant()) return program_.layout().constant(expression.value);
  if (expression.kind != ir::ExprKind::kVariable) return values_.at(&expression);
  if (const StoredArray* array = variables_.find_stored(expression)) {
    return arrays_.load_all(*array);
  }
  const auto& value = variables_.values[expression.variable->index];
  // A case of a switch can skip a declaration.
  return value ? *value : program_.layout().constant(ir::Value::zero(expression.type));
}

Flat ExpressionLowering::lower(const ir::Expr& expression) {
  if (Schedule::is_conditional(expression)) return lower_conditional(expression);
  if (expression.is(ir::Op::kIndex) || expression.is(ir::Op::kMember)) {
    if (const StoredArray* array = variables_.find_stored(*expression.operands[0])) {
      return arrays_.load(*array, value_of(*expression.operands[1])[0]);
    }
  }
  std::vector<Flat> operands;
  for (const ir::Expr* operand : expression.operands) operands.push_back(value_of(*operand));
  if (expression.kind == ir::ExprKind::kCall) {
    return program_.call(builder_, ir::callee(expression), operands);
  }
  if (expression.is(ir::Op::kIndex)) {
    return arrays_.read(operands[0], expression.operands[0]->type, operands[1][0]);
  }
  return Arithmetic(builder_, program_.layout()).apply(expression, operands);
}

Flat ExpressionLowering::lower_conditional(const ir::Expr& expression) {
  using Branch = std::function<Flat()>;
  const auto operand = [&](int index) -> Branch {
    return [&, index] {
      run(schedule_.branch(expression, index));
      return value_of(*expression.operands[index]);
    };
  };
  const Branch settled = [&] { return Flat{Operand::of_bool(expression.is(ir::Op::kOr))}; };
  const Operand condition = value_of(*expression.operands[0])[0];
  if (expression.is(ir::Op::kAnd)) return builder_.choose(condition, operand(1), settled);
  if (expression.is(ir::Op::kOr)) return builder_.choose(condition, settled, operand(1));
  return builder_.choose(condition, operand(1), operand(2));
}

const StoredArray* Variables::find_stored(const ir::Expr& expression) const {
  if (expression.kind != ir::ExprKind::kVariable) return nullptr;
  const auto found = stored.find(expression.variable->index);
  return found != stored.end() ? &found->second : nullptr;
}

Variables parameter_variables(Layout& layout, const material::ArgumentLayout& arguments) {
  Variables variables;
  for (const material::Parameter& parameter : arguments.parameters()) {
    variables.values.push_back(
        std::make_shared<const Flat>(layout.argument(parameter.type, parameter.offset)));
  }
  return variables;
}

Flat lower_expression(Program& program, Builder& builder, const Variables& variables,
                      const ir::Expr& expression) {
  ExpressionLowering lowering(program, builder, variables, {{&expression}});
  lowering.run(0);
  return lowering.value_of(expression);
}

}  // namespace traxlab::backend
