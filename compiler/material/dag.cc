#include "compiler/material/dag.hpp"

#include <algorithm>
#include <cassert>

#include "compiler/material/inliner.hpp"
#include "compiler/material/simplify.hpp"
#include "support/error.hpp"

namespace traxlab::material {
namespace {

/// A call on constants that takes longer is left for run time.
constexpr std::uint64_t kFoldingSteps = 200'000;

Node node_of_kind(ir::ExprKind kind, const ir::Type* type, ir::Location location,
                  const Nodes& operands = {}) {
  Node node;
  node.kind = kind;
  node.type = type;
  node.location = location;
  node.operands.assign(operands.begin(), operands.end());
  for (const Node* operand : operands) {
    node.depth = std::max(node.depth, operand->depth + 1);
    node.varying = node.varying || operand->varying;
  }
  return node;
}

std::optional<ir::Value> fold_call(const ir::Function& function, const Nodes& arguments) {
  std::vector<ir::Value> values;
  for (const Node* argument : arguments) {
    if (!argument->is_constant()) return std::nullopt;
    values.push_back(argument->value);
  }
  const auto external = [](const ir::Function& asked, std::span<const ir::Value> operands) {
    return operands.empty() ? std::nullopt : answer_from_resource(asked, operands[0]);
  };
  return ir::evaluate(function, values, {kFoldingSteps, external});
}

const ir::Function& specialized_for(const ir::Function& function, const Nodes& arguments) {
  if (!function.is_generic()) return function;
  std::vector<const ir::Type*> types;
  for (const Node* argument : arguments) types.push_back(argument->type);
  return ir::specialize(function, types);
}

}  // namespace

Dag::Dag() : Dag(std::make_shared<Digests>()) {}
Dag::Dag(std::shared_ptr<Digests> digests) : digests_(std::move(digests)) {}
Dag::~Dag() = default;

void Dag::keep(std::shared_ptr<const ir::Module> module) {
  if (module && std::ranges::count(modules_, module) == 0) modules_.push_back(std::move(module));
}

void Dag::set_origin(ir::Location origin, bool hides_places) {
  origin_ = origin;
  origin_hides_places_ = hides_places;
}

const Node* Dag::intern(Node node) {
  const std::string* const part = node.location.part != nullptr ? node.location.part : origin_.part;
  if (node.location.file == nullptr || origin_hides_places_) node.location = origin_;
  node.location.part = part;

  DigestBuilder digest;
  digest.add(static_cast<std::uint64_t>(node.kind)).add(digests_->of(node.type));
  if (node.is_constant()) digest.add(digests_->of(node.value));
  if (node.is_parameter()) digest.add(node.variable->name).add(node.variable->index);
  if (node.is_call()) digest.add(digests_->of(*node.function));
  if (node.kind == ir::ExprKind::kOperation) digest.add(static_cast<std::uint64_t>(node.op));
  for (std::size_t i = 0; i < node.operands.size(); ++i) digest.add(node.operand(i)->digest);
  node.digest = digest.finish();

  if (const auto found = by_digest_.find(node.digest); found != by_digest_.end()) {
    return found->second;
  }
  if (nodes_.size() >= kMaxNodes) {
    const std::string cause = fmt::format("the material needs more than {} nodes", kMaxNodes);
    if (node.location.file == nullptr) throw InputError(cause);
    throw InputError(node.location.file->path, node.location.line, cause);
  }
  const Node* added = &nodes_.emplace_back(std::move(node));
  return by_digest_[added->digest] = added;
}

const Node* Dag::constant(const ir::Value& value, ir::Location location) {
  if (is_declarative(value.type()) && value.type()->is_compound()) {
    Nodes parts;
    for (const ir::Value& part : value.parts()) parts.push_back(constant(part, location));
    return operation(ir::Op::kConstruct, value.type(), std::move(parts), location);
  }
  Node node = node_of_kind(ir::ExprKind::kConstant, value.type(), location);
  node.value = value;
  return intern(std::move(node));
}

const Node* Dag::parameter(const std::string& path, const ir::Type* type, int index) {
  ir::Variable& variable = parameters_.emplace_back();
  variable.name = path;
  variable.type = type;
  variable.frequency = ir::Frequency::kUniform;
  variable.index = index;
  Node node = node_of_kind(ir::ExprKind::kVariable, type, {});
  node.variable = &variable;
  return intern(std::move(node));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as `call` and `remake` take them
const Node* Dag::operation(ir::Op op, const ir::Type* type, Nodes operands, ir::Location location) {
  if (const Node* simpler = simplify_operation(*this, op, type, operands, location)) return simpler;
  Node node = node_of_kind(ir::ExprKind::kOperation, type, location, operands);
  node.op = op;
  return intern(std::move(node));
}

const Node* Dag::member(const Node* compound, int index, ir::Location location) {
  if (compound->is(ir::Op::kConstruct)) return compound->operand(index);
  return operation(ir::Op::kMember, compound->type->part(index),
                   {compound, constant(ir::Value::of_int(index))}, location);
}

const Node* Dag::select(const Node* condition, const Node* if_true, const Node* if_false,
                        ir::Location location) {
  return operation(ir::Op::kSelect, if_true->type, {condition, if_true, if_false}, location);
}

const Node* Dag::call(const ir::Function& function, Nodes arguments, ir::Location location) {
  assert(arguments.size() == function.parameters.size());
  const ir::Function& callee = specialized_for(function, arguments);
  if (callee.external) {
    const Node* simpler = simplify_external(*this, callee, arguments);
    return simpler != nullptr ? simpler : plain_call(callee, arguments, location);
  }
  DigestBuilder question;
  question.add(reinterpret_cast<std::uintptr_t>(&callee));
  for (const Node* argument : arguments) question.add(argument->digest);
  const Digest key = question.finish();
  if (const auto found = calls_.find(key); found != calls_.end()) return found->second;
  const Node* resolved = resolve_call(callee, arguments);
  return calls_[key] = resolved != nullptr ? resolved : plain_call(callee, arguments, location);
}

const Node* Dag::resolve_call(const ir::Function& function, const Nodes& arguments) {
  const bool takes_distributions = std::ranges::any_of(arguments, is_declarative, &Node::type);
  if (function.declarative || is_declarative(function.result) || takes_distributions) {
    return Inliner::expand(*this, function, arguments);
  }
  if (const std::optional<ir::Value> value = fold_call(function, arguments)) {
    return constant(*value, function.location);
  }
  const bool may_shorten =
      (arguments.empty() || std::ranges::any_of(arguments, &Node::is_constant)) &&
      ir::find_annotation(function.annotations, "::anno::noinline") == nullptr;
  return may_shorten ? Inliner::shortcut(*this, function, arguments) : nullptr;
}

const Node* Dag::plain_call(const ir::Function& function, const Nodes& arguments,
                            ir::Location location) {
  Node node = node_of_kind(ir::ExprKind::kCall, function.result, location, arguments);
  node.function = &function;
  // A `uniform` result is no promise: it may be returned under a varying condition.
  node.varying = node.varying || function.varying;
  return intern(std::move(node));
}

const Node* Dag::remake(const Node& original, Nodes operands) {
  if (original.is_constant()) return constant(original.value, original.location);
  if (original.is_parameter()) {
    return parameter(original.variable->name, original.type, original.variable->index);
  }
  if (original.is_call()) return call(*original.function, std::move(operands), original.location);
  return operation(original.op, original.type, std::move(operands), original.location);
}

const Node* Dag::rewrite(const Node* root, const Rule& rule) {
  std::unordered_map<const ir::Expr*, const Node*> copies;
  for (const Node* original : post_order(root)) {
    Nodes operands;
    for (const ir::Expr* operand : original->operands) operands.push_back(copies.at(operand));
    const Node* replacement = rule ? rule(*original, operands) : nullptr;
    copies[original] =
        replacement != nullptr ? replacement : remake(*original, std::move(operands));
  }
  return copies.at(root);
}

}  // namespace traxlab::material
