#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "compiler/ir/function.hpp"

namespace traxlab::backend {

/// Places each operation and call of some expressions in the innermost branch of ?:, && or || that
/// holds all its uses. So nothing is computed twice, or for a branch that alone needs it and is
/// not taken. Scope 0 is the outermost.
class Schedule {
 public:
  /// The expressions of group i are needed in scope i, and every other group's scope is a branch
  /// of scope 0.
  using Groups = std::vector<std::vector<const ir::Expr*>>;

  explicit Schedule(const Groups& groups);

  /// Each comes after its operands. Constants and variables are in no scope.
  const std::vector<const ir::Expr*>& members(int scope) const { return scopes_[scope].members; }
  /// The scope in which operand 1 or 2 of a conditional is computed.
  int branch(const ir::Expr& conditional, int operand) const {
    return branches_.at(&conditional)[operand - 1];
  }

  /// Whether only its first operand is sure to be needed.
  static bool is_conditional(const ir::Expr& expression);

 private:
  struct Scope {
    int parent = 0;
    int depth = 0;
    std::vector<const ir::Expr*> members = {};
  };

  int add_scope(int parent);
  int common_scope(int a, int b) const;

  std::vector<Scope> scopes_;
  std::unordered_map<const ir::Expr*, std::array<int, 2>> branches_;
};

}  // namespace traxlab::backend
