#pragma once

#include <map>
#include <memory>

#include "compiler/backend/lower/program.hpp"
#include "compiler/backend/lower/schedule.hpp"

namespace traxlab::backend {

/// What a function's variables hold at one point, by their index.
struct Variables {
  /// Null for one that is out of scope or stored. Copies are cheap, for the sake of branches.
  using Values = std::vector<std::shared_ptr<const Flat>>;

  Values values;
  std::map<int, StoredArray> stored;

  /// Null unless the expression names an array that lies in memory.
  const StoredArray* find_stored(const ir::Expr& expression) const;
};

/// A class-compiled material's parameters, where they lie in its argument block.
Variables parameter_variables(Layout& layout, const material::ArgumentLayout& arguments);

class ExpressionLowering {
 public:
  ExpressionLowering(Program& program, Builder& builder, const Variables& variables,
                     const Schedule::Groups& groups)
      : program_(program),
        builder_(builder),
        variables_(variables),
        arrays_(builder, program.layout(), program.tables()),
        schedule_(groups) {}

  /// Builds all that lies in the scope.
  void run(int scope);
  /// Whether nothing lies there.
  bool is_empty(int scope) const { return schedule_.members(scope).empty(); }
  /// Once its scope has been run.
  Flat value_of(const ir::Expr& expression);

 private:
  Flat lower(const ir::Expr& expression);
  Flat lower_conditional(const ir::Expr& expression);

  Program& program_;
  Builder& builder_;
  const Variables& variables_;
  Arrays arrays_;
  Schedule schedule_;
  std::unordered_map<const ir::Expr*, Flat> values_;
};

Flat lower_expression(Program& program, Builder& builder, const Variables& variables,
                      const ir::Expr& expression);

}  // namespace traxlab::backend
