#include "compiler/material/inliner.hpp"

#include <algorithm>
#include <unordered_set>

#include "support/error.hpp"

namespace traxlab::material {
namespace {

/// Expressions and statements that one trial may run, with all that it calls.
constexpr int kTrialSteps = 600;
/// Of expressions, summed through the materials that call each other. It bounds the host's stack.
constexpr int kMaxInlineNesting = 3000;
/// Materials that call each other twice, with other arguments, double at each level.
constexpr int kMaxInlined = 2'000'000;

/// It only fetches or gathers values.
bool is_free(const Node& node) {
  if (node.is_call()) return node.function->external && node.function->module->name == "::state";
  return node.is_constant() || node.is(ir::Op::kConstruct) || node.is(ir::Op::kMember);
}

[[noreturn]] void refuse_to_inline(const ir::Function& function, const std::string& cause) {
  const std::string message = fmt::format("'{}' {}", function.name, cause);
  if (function.location.file == nullptr) throw InputError(message);
  throw InputError(function.location.file->path, function.location.line, message);
}

}  // namespace

const Node* Inliner::expand(Dag& dag, const ir::Function& function, const Nodes& arguments) {
  const Node* node = attempt(dag, function, arguments);
  if (node == nullptr) refuse_to_inline(function, "branches on a value that is not constant");
  return node;
}

const Node* Inliner::attempt(Dag& dag, const ir::Function& function, const Nodes& arguments) {
  return Inliner(dag, function, arguments, nullptr).result();
}

const Node* Inliner::shortcut(Dag& dag, const ir::Function& function, const Nodes& arguments) {
  Dag scratch(dag.digests_);
  for (const Node* argument : arguments) scratch.by_digest_.emplace(argument->digest, argument);
  int steps_left = kTrialSteps;
  const Node* node = Inliner(scratch, function, arguments, &steps_left).result();
  if (node == nullptr) return nullptr;

  // The scratch nodes stand after their operands, and all others are `dag`'s already.
  std::unordered_map<const ir::Expr*, const Node*> copies;
  for (const Node& made : scratch.nodes_) copies.emplace(&made, nullptr);
  const auto copy_of = [&](const ir::Expr* original) {
    const auto found = copies.find(original);
    return found == copies.end() ? static_cast<const Node*>(original) : found->second;
  };
  std::unordered_set<const ir::Expr*> needed = {node};
  for (auto made = scratch.nodes_.rbegin(); made != scratch.nodes_.rend(); ++made) {
    if (!needed.contains(&*made)) continue;
    if (!is_free(*made)) return nullptr;
    needed.insert(made->operands.begin(), made->operands.end());
  }
  for (const Node& made : scratch.nodes_) {
    if (!needed.contains(&made)) continue;
    Nodes operands;
    for (const ir::Expr* operand : made.operands) operands.push_back(copy_of(operand));
    copies[&made] = dag.remake(made, std::move(operands));
  }
  return copy_of(node);
}

Inliner::Inliner(Dag& dag, const ir::Function& function, Nodes arguments, int* steps_left)
    : dag_(dag), function_(function), variables_(std::move(arguments)), steps_left_(steps_left) {
  variables_.resize(std::max<std::size_t>(variables_.size(), function.variable_count));
}

const Node* Inliner::result() { return run(function_.body) == Flow::kReturn ? returned_ : nullptr; }

bool Inliner::take_step() {
  if (steps_left_ != nullptr) return --*steps_left_ > 0;
  if (++dag_.inlined_ <= kMaxInlined) return true;
  refuse_to_inline(
      function_, fmt::format("makes the material expand to more than {} expressions", kMaxInlined));
}

const Node* Inliner::node_of(const ir::Expr& expression) {
  if (expression.kind == ir::ExprKind::kVariable) return variables_[expression.variable->index];
  if (const auto found = known_.find(&expression); found != known_.end()) return found->second;
  if (!take_step()) return nullptr;
  if (dag_.nesting_ >= kMaxInlineNesting) {
    dag_.nesting_ = 0;
    refuse_to_inline(function_, fmt::format("is nested more than {} expressions deep, counting "
                                            "the materials that call it",
                                            kMaxInlineNesting));
  }
  ++dag_.nesting_;
  const Node* node = compute(expression);
  --dag_.nesting_;
  return known_[&expression] = node;
}

const Node* Inliner::compute(const ir::Expr& expression) {
  if (expression.is_constant()) return dag_.constant(expression.value, expression.location);
  Nodes operands;
  for (const ir::Expr* operand : expression.operands) {
    const Node* node = node_of(*operand);
    if (node == nullptr) return nullptr;
    // What a constant condition rules out is never looked at.
    if (operands.empty() && node->is_constant() && node->type == ir::bool_type()) {
      const bool holds = node->value.as_bool();
      if (expression.is(ir::Op::kSelect)) return node_of(*expression.operands[holds ? 1 : 2]);
      if (expression.is(holds ? ir::Op::kOr : ir::Op::kAnd)) return node;
    }
    operands.push_back(node);
  }
  if (expression.kind == ir::ExprKind::kCall) return call(expression, std::move(operands));
  return dag_.operation(expression.op, expression.type, std::move(operands), expression.location);
}

const Node* Inliner::call(const ir::Expr& expression, Nodes arguments) {
  const ir::Function& function = ir::callee(expression);
  if (steps_left_ == nullptr || function.external) {
    return dag_.call(function, std::move(arguments), expression.location);
  }
  const Node* node = Inliner(dag_, function, arguments, steps_left_).result();
  // A function that cannot be followed may still be of no use to its caller.
  if (node != nullptr || *steps_left_ <= 0) return node;
  return dag_.plain_call(function, arguments, expression.location);
}

Inliner::Flow Inliner::run(const ir::Block& block) {
  for (const ir::Stmt* statement : block) {
    if (const Flow flow = run(*statement); flow != Flow::kNext) return flow;
  }
  return Flow::kNext;
}

Inliner::Flow Inliner::run(const ir::Stmt& statement) {
  using Kind = ir::StmtKind;
  // What prints has to stay, and so do its callers.
  if (statement.kind == Kind::kEvaluate && steps_left_ != nullptr) *steps_left_ = 0;
  if (!take_step()) return Flow::kUnknown;
  if (statement.kind == Kind::kBlock) return run(statement.body);
  if (statement.kind == Kind::kLoop) return run_loop(statement);
  if (statement.kind == Kind::kBreak) return Flow::kBreak;
  if (statement.kind == Kind::kContinue) return Flow::kContinue;

  known_ = decltype(known_)();
  const Node* value = node_of(*statement.value);
  if (value == nullptr) return Flow::kUnknown;
  if (statement.kind == Kind::kIf || statement.kind == Kind::kSwitch) {
    if (!value->is_constant()) return Flow::kUnknown;
    if (statement.kind == Kind::kSwitch) return run_switch(statement, value->value.as_int());
    return run(value->value.as_bool() ? statement.body : statement.otherwise);
  }
  if (statement.kind == Kind::kDeclare) variables_[statement.variable->index] = value;
  if (statement.kind == Kind::kAssign && !assign(*statement.target, value)) return Flow::kUnknown;
  returned_ = value;
  return statement.kind == Kind::kReturn ? Flow::kReturn : Flow::kNext;
}

Inliner::Flow Inliner::run_loop(const ir::Stmt& loop) {
  Flow flow = Flow::kNext;
  while (flow == Flow::kNext || flow == Flow::kContinue) {
    known_ = decltype(known_)();
    const Node* goes_on = take_step() ? node_of(*loop.value) : nullptr;
    if (goes_on == nullptr || !goes_on->is_constant()) return Flow::kUnknown;
    flow = goes_on->value.as_bool() ? run(loop.body) : Flow::kBreak;
    if (flow == Flow::kNext || flow == Flow::kContinue) flow = run(loop.step);
  }
  return flow == Flow::kBreak ? Flow::kNext : flow;
}

Inliner::Flow Inliner::run_switch(const ir::Stmt& statement, std::int32_t label) {
  const std::vector<ir::SwitchCase>& cases = statement.cases;
  std::size_t first = cases.size();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const bool is_labelled = std::ranges::count(cases[i].labels, label) > 0;
    if (is_labelled || cases[i].is_default) first = i;
    if (is_labelled) break;
  }
  for (std::size_t i = first; i < cases.size(); ++i) {
    const Flow flow = run(cases[i].body);
    if (flow != Flow::kNext) return flow == Flow::kBreak ? Flow::kNext : flow;
  }
  return Flow::kNext;
}

bool Inliner::assign(const ir::Expr& target, const Node* value) {
  if (target.kind == ir::ExprKind::kVariable) {
    variables_[target.variable->index] = value;
    return true;
  }
  const Node* whole = node_of(*target.operands[0]);
  const Node* index = node_of(*target.operands[1]);
  if (whole == nullptr || index == nullptr || !index->is_constant()) return false;
  Nodes parts;
  for (int i = 0; i < whole->type->part_count(); ++i) {
    if (!take_step()) return false;
    parts.push_back(i == index->value.as_int() ? value : dag_.member(whole, i));
  }
  return assign(*target.operands[0],
                dag_.operation(ir::Op::kConstruct, whole->type, std::move(parts), target.location));
}

}  // namespace traxlab::material
