#include "compiler/backend/lower/schedule.hpp"

#include <algorithm>
#include <unordered_set>

namespace traxlab::backend {
namespace {

/// Conditionals nested deeper than this compute both sides.
constexpr int kDeepestScope = 64;

bool is_leaf(const ir::Expr* expression) {
  return expression->is_constant() || expression->kind == ir::ExprKind::kVariable;
}

/// A material's DAG may be of any depth, so this keeps a stack of its own.
void add_operands_first(const ir::Expr& root, std::unordered_set<const ir::Expr*>& seen,
                        std::vector<const ir::Expr*>& order) {
  std::vector<std::pair<const ir::Expr*, std::size_t>> stack;
  if (!is_leaf(&root) && seen.insert(&root).second) stack.emplace_back(&root, 0);
  while (!stack.empty()) {
    auto& [expression, next] = stack.back();
    if (next == expression->operands.size()) {
      order.push_back(expression);
      stack.pop_back();
    } else if (const ir::Expr* operand = expression->operands[next++];
               !is_leaf(operand) && seen.insert(operand).second) {
      stack.emplace_back(operand, 0);
    }
  }
}

}  // namespace

Schedule::Schedule(const Groups& groups) : scopes_(1) {
  std::unordered_map<const ir::Expr*, int> scope_of;
  const auto note_use = [&](const ir::Expr* expression, int scope) {
    int& place = scope_of.try_emplace(expression, scope).first->second;
    place = common_scope(place, scope);
  };
  std::vector<const ir::Expr*> order;
  std::unordered_set<const ir::Expr*> seen;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const int scope = i == 0 ? 0 : add_scope(0);
    for (const ir::Expr* root : groups[i]) {
      note_use(root, scope);
      add_operands_first(*root, seen, order);
    }
  }
  std::ranges::reverse(order);
  for (const ir::Expr* expression : order) {
    const int scope = scope_of.at(expression);
    scopes_[scope].members.push_back(expression);
    const bool branches = is_conditional(*expression);
    if (branches) branches_[expression] = {add_scope(scope), add_scope(scope)};
    const bool lazy = branches && scopes_[scope].depth < kDeepestScope;
    for (int i = 0; i < std::ssize(expression->operands); ++i) {
      note_use(expression->operands[i], lazy && i > 0 ? branch(*expression, i) : scope);
    }
  }
  for (Scope& scope : scopes_) std::ranges::reverse(scope.members);
}

bool Schedule::is_conditional(const ir::Expr& expression) {
  const bool logical = expression.is(ir::Op::kAnd) || expression.is(ir::Op::kOr);
  return expression.is(ir::Op::kSelect) || (logical && expression.type == ir::bool_type());
}

int Schedule::add_scope(int parent) {
  scopes_.push_back({parent, scopes_[parent].depth + 1});
  return static_cast<int>(scopes_.size()) - 1;
}

int Schedule::common_scope(int a, int b) const {
  while (a != b) {
    int& deeper = scopes_[a].depth > scopes_[b].depth ? a : b;
    deeper = scopes_[deeper].parent;
  }
  return a;
}

}  // namespace traxlab::backend
