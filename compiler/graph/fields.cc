#include "compiler/graph/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "compiler/graph/graph.hpp"
#include "compiler/material/inliner.hpp"

namespace traxlab::graph {
namespace {

using material::Nodes;

/// A field with more nodes that read the position becomes a function. So a space operator adds no
/// more than this to the DAG, however its input is shared.
constexpr std::size_t kLargestCopiedField = 64;

/// Visits what `root` reaches through the nodes that are `wanted`, each after its operands. `visit`
/// must make its node unwanted.
template <class Wanted, class Visit>
void visit_wanted(const material::Node* root, const Wanted& wanted, const Visit& visit) {
  for (Nodes pending = {root}; !pending.empty();) {
    const material::Node* const node = pending.back();
    const std::size_t size = pending.size();
    if (wanted(node)) {
      for (std::size_t i = node->operands.size(); i-- > 0;) {
        if (wanted(node->operand(i))) pending.push_back(node->operand(i));
      }
      if (pending.size() > size) continue;
      visit(*node);
    }
    pending.pop_back();
  }
}

void add_expressions(const ir::Block& block, std::vector<const ir::Expr*>& expressions) {
  for (const ir::Stmt* statement : block) {
    for (const ir::Expr* expression : {statement->target, statement->value}) {
      if (expression != nullptr) expressions.push_back(expression);
    }
    for (const ir::Block* inner : {&statement->body, &statement->otherwise, &statement->step})
      add_expressions(*inner, expressions);
    for (const ir::SwitchCase& one : statement->cases) add_expressions(one.body, expressions);
  }
}

/// Each once.
std::vector<const ir::Expr*> expressions_in(const ir::Function& function) {
  std::vector<const ir::Expr*> all, pending;
  add_expressions(function.body, pending);
  std::unordered_set<const ir::Expr*> seen;
  while (!pending.empty()) {
    const ir::Expr* const expression = pending.back();
    pending.pop_back();
    if (!seen.insert(expression).second) continue;
    all.push_back(expression);
    pending.insert(pending.end(), expression->operands.begin(), expression->operands.end());
  }
  return all;
}

/// Without its operands. Infinite if it is, or calls, an external function other than the position.
double inlined_size(const ir::Expr& expression,
                    std::unordered_map<const ir::Function*, double>& known) {
  if (expression.kind == ir::ExprKind::kOperation || is_position(expression)) return 1;
  if (expression.kind != ir::ExprKind::kCall) return 0;
  if (expression.function->external) return INFINITY;
  if (const auto found = known.find(expression.function); found != known.end())
    return found->second;
  double size = 0;
  for (const ir::Expr* one : expressions_in(*expression.function))
    size += inlined_size(*one, known);
  return known[expression.function] = size;
}

}  // namespace

bool is_arithmetic(const material::Node* root, double most_expressions) {
  std::unordered_map<const ir::Function*, double> known;
  double size = 0;
  for (const material::Node* node : material::post_order(root)) size += inlined_size(*node, known);
  return size <= most_expressions;
}

bool is_field(const ir::Type* type) {
  if (type->is(ir::TypeKind::kArray)) type = type->element;
  return type->name == "Field" && type->qualified_name() == "::traxlab::field::Field";
}

bool is_about_fields(const ir::Function& function) {
  return is_field(function.result) ||
         std::ranges::any_of(function.parameters, is_field, &ir::Variable::type);
}

bool is_position(const ir::Expr& expression) {
  return expression.kind == ir::ExprKind::kCall && expression.function->name == "position" &&
         expression.function->module->name == "::state";
}

FieldResolver::Value FieldResolver::resolve(Value root) {
  const bool is_one_field = is_field(root->type) && root->type->is(ir::TypeKind::kStruct);
  const Value result = is_one_field ? kept_small(opened(root), root->location) : opened(root);
  return resolved_[result] = result;
}

FieldResolver::Value FieldResolver::opened(Value root) {
  visit_wanted(
      root, [&](Value node) { return !resolved_.contains(node); },
      [&](const material::Node& node) {
        Nodes operands;
        for (const ir::Expr* operand : node.operands) operands.push_back(resolved_.at(operand));
        const Value result = resolve_one(node, std::move(operands));
        resolved_[&node] = resolved_[result] = result;
      });
  return resolved_.at(root);
}

FieldResolver::Value FieldResolver::resolve_one(const material::Node& node, Nodes operands) {
  if (node.is_call()) {
    const ir::Function& function = *node.function;
    if (node.calls("::traxlab::field::field_at")) return field_at(operands[0], operands[1]);
    const bool is_operator = function.module != &owner_ && is_about_fields(function);
    if (!function.external && (is_operator || hides_position(function))) {
      dag_.set_origin(node.location, function.module->in_library);
      if (const Value body = material::Inliner::attempt(dag_, function, operands))
        return opened(body);
    }
  }
  if (std::ranges::equal(operands, node.operands)) return &node;
  dag_.set_origin(node.location);
  return dag_.remake(node, std::move(operands));
}

bool FieldResolver::hides_position(const ir::Function& function) {
  if (!function.varying) return false;
  if (const auto known = hides_position_.find(&function); known != hides_position_.end())
    return known->second;
  const bool found = std::ranges::any_of(expressions_in(function), [&](const ir::Expr* one) {
    return is_position(*one) ||
           (one->kind == ir::ExprKind::kCall && hides_position(*one->function));
  });
  return hides_position_[&function] = found;
}

FieldResolver::Readers FieldResolver::readers_in(Value field) {
  Readers readers;
  std::unordered_map<const ir::Expr*, bool> reads;
  const auto is_reader = [&](const ir::Expr* one) { return reads[one]; };
  visit_wanted(
      field, [&](Value node) { return node->varying && !reads.contains(node); },
      [&](const material::Node& node) {
        if (node.is_call() && hides_position(*node.function)) readers.hidden = &node;
        const bool is_one = is_position(node) || std::ranges::any_of(node.operands, is_reader);
        reads[&node] = is_one;
        if (is_one) readers.nodes.push_back(&node);
      });
  return readers;
}

FieldResolver::Value FieldResolver::field_at(Value field, Value point) {
  if (is_position(*point)) return field;
  field = kept_small(field, field->location);
  const Readers readers = readers_in(field);
  if (readers.hidden != nullptr) {
    refuse({readers.hidden->location},
           fmt::format("'{}' reads state::position() in a body that branches, so it cannot be "
                       "given another point: make the position a parameter of it",
                       readers.hidden->function->name));
  }
  return readers.nodes.empty() ? field : substitute(readers.nodes, point);
}

FieldResolver::Value FieldResolver::substitute(const Nodes& readers, Value point) {
  std::unordered_map<const ir::Expr*, Value> copies = {{readers.front(), point}};
  for (const Value node : std::span(readers).subspan(1)) {
    Nodes operands;
    for (std::size_t i = 0; i < node->operands.size(); ++i) {
      const auto copy = copies.find(node->operand(i));
      operands.push_back(copy != copies.end() ? copy->second : node->operand(i));
    }
    dag_.set_origin(node->location);
    copies[node] = dag_.remake(*node, std::move(operands));
  }
  return copies.at(readers.back());
}

FieldResolver::Value FieldResolver::kept_small(Value field, ir::Location place) {
  const Readers readers = readers_in(field);
  if (readers.nodes.size() <= kLargestCopiedField || readers.hidden != nullptr) return field;
  // What is the same everywhere stays outside, where it can still be computed once.
  Nodes members, varying;
  for (int i = 0; i < field->type->part_count(); ++i) {
    const Value member = members.emplace_back(dag_.member(field, i));
    varying.push_back(member->varying ? member : dag_.constant(ir::Value::zero(member->type)));
  }
  dag_.set_origin(place);
  Nodes arguments = {readers.nodes.front()};
  const Outlined body = outline(
      owner_, "field", place, dag_.operation(ir::Op::kConstruct, field->type, varying), arguments);
  arguments.insert(arguments.end(), body.captured.begin(), body.captured.end());
  const Value call = dag_.call(*body.function, std::move(arguments));
  for (int i = 0; i < std::ssize(members); ++i) {
    if (members[i]->varying) members[i] = dag_.member(call, i);
  }
  return dag_.operation(ir::Op::kConstruct, field->type, std::move(members));
}

}  // namespace traxlab::graph
