#include "compiler/material/simplify.hpp"

#include <algorithm>
#include <cmath>

namespace traxlab::material {
namespace {

using ir::Op;

thread_local int film_expecters = 0;

/// Whether every scalar of the value is that number. -0 and 0 differ for floats.
bool is_filled_with(const ir::Value& value, double number) {
  if (value.type()->scalar() == nullptr) return false;
  if (value.type()->is_compound()) {
    return std::ranges::all_of(value.parts(),
                               [&](const ir::Value& part) { return is_filled_with(part, number); });
  }
  if (value.type() == ir::float_type())
    return value == ir::Value::of_float(static_cast<float>(number));
  if (value.type() == ir::double_type()) return value == ir::Value::of_double(number);
  return value.as_int() == number;
}

bool is_number(const Node* node, double number) {
  return node->is_constant() && is_filled_with(node->value, number);
}

/// Its parts are known without computing it.
bool is_spelled_out(const Node* node) { return node->is_constant() || node->is(Op::kConstruct); }

const Node* simplify_select(Dag& dag, const ir::Type* type, const Nodes& operands,
                            ir::Location location) {
  const Node* condition = operands[0];
  const Node* yes = operands[1];
  const Node* no = operands[2];
  if (condition->is_constant()) return condition->value.as_bool() ? yes : no;
  if (yes == no) return yes;
  if (condition->is(Op::kNot)) return dag.select(condition->operand(0), no, yes, location);
  if (yes->is(Op::kSelect) && yes->operand(0) == condition) {
    return dag.select(condition, yes->operand(1), no, location);
  }
  if (no->is(Op::kSelect) && no->operand(0) == condition) {
    return dag.select(condition, yes, no->operand(2), location);
  }
  if (type == ir::bool_type() && is_number(yes, 1) && is_number(no, 0)) return condition;
  if (!is_declarative(type) || !type->is_compound()) return nullptr;
  Nodes parts;
  for (int i = 0; i < type->part_count(); ++i) {
    parts.push_back(dag.select(condition, dag.member(yes, i), dag.member(no, i), location));
  }
  return dag.operation(Op::kConstruct, type, std::move(parts), location);
}

const Node* simplify_member(Dag& dag, const Node* compound, int index, ir::Location location) {
  if (compound->is(Op::kConstruct)) return compound->operand(index);
  if (compound->is(Op::kSplat)) return compound->operand(0);
  if (compound->is(Op::kSelect) && is_spelled_out(compound->operand(1)) &&
      is_spelled_out(compound->operand(2))) {
    return dag.select(compound->operand(0), dag.member(compound->operand(1), index),
                      dag.member(compound->operand(2), index), location);
  }
  return nullptr;
}

const Node* simplify_index(Dag& dag, const ir::Type* type, const Node* compound, const Node* index,
                           ir::Location location) {
  const int size = compound->type->part_count();
  if (index->is_constant()) {
    const int place = index->value.as_int();
    return place >= 0 && place < size ? dag.member(compound, place, location)
                                      : dag.constant(ir::Value::zero(type), location);
  }
  if (!is_declarative(type)) return nullptr;
  const Node* chosen = dag.constant(ir::Value::zero(type), location);
  for (int i = size - 1; i >= 0; --i) {
    const Node* is_this = dag.operation(Op::kEqual, ir::bool_type(),
                                        {index, dag.constant(ir::Value::of_int(i))}, location);
    chosen = dag.select(is_this, dag.member(compound, i), chosen, location);
  }
  return chosen;
}

/// T(v.x, v.y, v.z) is v.
const Node* simplify_construct(const ir::Type* type, const Nodes& parts) {
  if (parts.empty() || !parts[0]->is(Op::kMember)) return nullptr;
  const Node* whole = parts[0]->operand(0);
  for (int i = 0; i < std::ssize(parts); ++i) {
    const bool is_its_part = parts[i]->is(Op::kMember) && parts[i]->operand(0) == whole &&
                             parts[i]->operand(1)->value.as_int() == i;
    if (!is_its_part) return nullptr;
  }
  return whole->type == type ? whole : nullptr;
}

/// The other operand, if one is the operator's identity.
const Node* without_identity(const Nodes& operands, double identity) {
  if (is_number(operands[1], identity)) return operands[0];
  return is_number(operands[0], identity) ? operands[1] : nullptr;
}

const Node* simplify_logic(const Nodes& operands, double deciding) {
  for (const Node* operand : operands) {
    if (is_number(operand, deciding)) return operand;
  }
  return operands[0] == operands[1] ? operands[0] : without_identity(operands, 1 - deciding);
}

/// Only between color and float3 is nothing lost on the way.
const Node* simplify_convert(const ir::Type* type, const Node* operand) {
  if (operand->type == type) return operand;
  const bool comes_back = operand->is(Op::kConvert) && operand->operand(0)->type == type &&
                          type->scalar() != nullptr && operand->type->scalar() == type->scalar();
  return comes_back ? operand->operand(0) : nullptr;
}

const Node* fold_constants(Dag& dag, Op op, const ir::Type* type, const Nodes& operands,
                           ir::Location location) {
  std::vector<ir::Value> values;
  values.reserve(operands.size());
  for (const Node* operand : operands) values.push_back(operand->value);
  return dag.constant(ir::fold(op, type, values), location);
}

/// The default of each but vdf, which is isotropic.
bool is_black(const Node* node) {
  return node->is_constant() && node->type->is_distribution() &&
         !node->type->is(ir::TypeKind::kVdf);
}

/// Replaces each component of no weight by the black distribution function.
const Node* without_dead_components(Dag& dag, const Node* components) {
  Nodes kept;
  for (std::size_t i = 0; i < components->operands.size(); ++i) {
    const Node* component = components->operand(i);
    if (is_number(component->operand(0), 0)) {
      component = dag.constant(ir::Value::zero(component->type));
    }
    kept.push_back(component);
  }
  return dag.remake(*components, std::move(kept));
}

const Node* simplify_distribution(Dag& dag, const ir::Function& function, Nodes& arguments) {
  const auto argument = [&](std::string_view name) -> const Node** {
    const auto found = std::ranges::find(function.parameters, name, &ir::Variable::name);
    return found == function.parameters.end() ? nullptr : &arguments[(*found)->index];
  };
  if (const Node** components = argument("components")) {
    *components = without_dead_components(dag, *components);
    const auto is_dead = [](const ir::Expr* component) {
      return is_black(static_cast<const Node*>(component)->operand(1));
    };
    if (std::ranges::all_of((*components)->operands, is_dead))
      return dag.constant(ir::Value::zero(function.result));
  }
  const Node** base = argument("base");
  if (base == nullptr) return nullptr;
  if (const Node** layer = argument("layer")) {
    const Node* weight = *argument("weight");
    if (is_number(weight, 0)) {
      if (film_expecters == 0 || !stops_film(function)) return *base;
      *layer = dag.constant(ir::Value::zero(function.result));
    }
    if (function.name.ends_with("weighted_layer") && is_number(weight, 1)) {
      *base = dag.constant(ir::Value::zero(function.result));
    }
    return is_black(*layer) && is_black(*base) ? *base : nullptr;
  }
  const bool is_white_tint = argument("tint") != nullptr && is_number(*argument("tint"), 1);
  return is_black(*base) || is_white_tint ? *base : nullptr;
}

}  // namespace

FilmsExpected::FilmsExpected() { ++film_expecters; }
FilmsExpected::~FilmsExpected() { --film_expecters; }

bool stops_film(const ir::Function& function) {
  const std::string& name = function.name;
  return name.find("fresnel") != std::string::npos || name.ends_with("custom_curve_layer") ||
         name == "directional_factor";
}

const Node* simplify_operation(Dag& dag, Op op, const ir::Type* type, const Nodes& operands,
                               ir::Location location) {
  if (op == Op::kSelect) return simplify_select(dag, type, operands, location);
  if (!is_declarative(type) && std::ranges::all_of(operands, &Node::is_constant)) {
    return fold_constants(dag, op, type, operands, location);
  }
  switch (op) {
    case Op::kMember:
      return simplify_member(dag, operands[0], operands[1]->value.as_int(), location);
    case Op::kIndex:
      return simplify_index(dag, type, operands[0], operands[1], location);
    case Op::kConstruct:
      return simplify_construct(type, operands);
    case Op::kSplat:
      if (!is_declarative(type)) return nullptr;
      return dag.operation(Op::kConstruct, type, Nodes(type->size, operands[0]), location);
    case Op::kConvert:
      return simplify_convert(type, operands[0]);
    case Op::kAnd:
    case Op::kOr:
      return simplify_logic(operands, op == Op::kOr ? 1 : 0);
    case Op::kNot:
    case Op::kNegate:
    case Op::kComplement:
      return operands[0]->is(op) ? operands[0]->operand(0) : nullptr;
    case Op::kAdd:
      return without_identity(operands, -0.0);  // x + 0 would turn -0 into 0
    case Op::kSubtract:
      return is_number(operands[1], 0) ? operands[0] : nullptr;
    case Op::kMultiply:
      return without_identity(operands, 1);
    case Op::kDivide:
      return is_number(operands[1], 1) ? operands[0] : nullptr;
    default:
      return nullptr;
  }
}

std::optional<ir::Value> answer_from_resource(const ir::Function& function,
                                              const ir::Value& first_argument) {
  if (!first_argument.type()->is_resource() || function.result->is_distribution()) return {};
  const ir::Resource& resource = first_argument.as_resource();
  if (!resource.problem.empty()) return {};  // it stays in the DAG, for its users to report
  if (resource.file.empty()) return ir::Value::zero(function.result);
  if (function.name.ends_with("_isvalid")) return ir::Value::of_bool(true);
  return std::nullopt;
}

const Node* simplify_external(Dag& dag, const ir::Function& function, Nodes& arguments) {
  if (function.result->is_distribution()) return simplify_distribution(dag, function, arguments);
  if (arguments.empty() || !arguments[0]->is_constant()) return nullptr;
  const std::optional<ir::Value> answer = answer_from_resource(function, arguments[0]->value);
  return answer ? dag.constant(*answer) : nullptr;
}

}  // namespace traxlab::material
