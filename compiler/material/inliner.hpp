#pragma once

#include <cstdint>
#include <unordered_map>

#include "compiler/material/dag.hpp"

namespace traxlab::material {

/// Runs a function's body on nodes in place of values.
class Inliner {
 public:
  /// The result of a material, or of another function that gives distribution functions.
  static const Node* expand(Dag& dag, const ir::Function& function, const Nodes& arguments);

  /// Likewise of any function; or null, if it branches on a value that is not constant.
  static const Node* attempt(Dag& dag, const ir::Function& function, const Nodes& arguments);

  /// The result of any other function, if the arguments that are constant leave it nothing to
  /// compute: so `file_texture` of no texture is a constant. Otherwise null.
  static const Node* shortcut(Dag& dag, const ir::Function& function, const Nodes& arguments);

 private:
  enum class Flow : std::uint8_t { kNext, kBreak, kContinue, kReturn, kUnknown };

  /// `steps_left` is null unless this is a trial, which may give up.
  Inliner(Dag& dag, const ir::Function& function, Nodes arguments, int* steps_left);

  /// Null where a trial gives up.
  const Node* result();
  const Node* node_of(const ir::Expr& expression);
  const Node* compute(const ir::Expr& expression);
  const Node* call(const ir::Expr& expression, Nodes arguments);
  Flow run(const ir::Block& block);
  Flow run(const ir::Stmt& statement);
  Flow run_loop(const ir::Stmt& loop);
  Flow run_switch(const ir::Stmt& statement, std::int32_t label);
  bool assign(const ir::Expr& target, const Node* value);
  bool take_step();

  Dag& dag_;
  const ir::Function& function_;
  Nodes variables_;
  int* steps_left_;
  std::unordered_map<const ir::Expr*, const Node*> known_;  // within one statement
  const Node* returned_ = nullptr;
};

}  // namespace traxlab::material
