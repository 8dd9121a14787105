#include "app/workload/missing_textures.hpp"

#include <fmt/format.h>

#include <set>
#include <unordered_set>

#include "support/error.hpp"

namespace traxlab::app {
namespace {

class TextureSearch {
 public:
  std::set<std::string> problems;

  void visit(const material::Instance& instance) {
    for (const material::Argument& argument : instance.arguments()) visit(argument);
    visit(instance.definition().function());
    while (!pending_.empty()) {
      const ir::Function* const function = pending_.back();
      pending_.pop_back();
      visit(function->body);
    }
  }

 private:
  void visit(const material::Argument& argument) {
    using Kind = material::Argument::Kind;
    if (!seen_.insert(argument.identity()).second) return;
    kept_.push_back(argument);
    if (argument.kind() == Kind::kValue) visit(argument.value());
    if (argument.kind() == Kind::kCall) visit(argument.call());
    if (argument.kind() != Kind::kOperation) return;
    for (const material::Argument& operand : argument.operands()) visit(operand);
  }

  void visit(const ir::Value& value) {
    for (const ir::Value& part : value.parts()) visit(part);
    if (value.type()->is_texture() && !value.as_resource().problem.empty()) {
      problems.insert(value.as_resource().problem);
    }
  }

  /// Its body waits, since the depths of expressions add up along a chain of calls.
  void visit(const ir::Function& function) {
    if (seen_.insert(&function).second) pending_.push_back(&function);
  }

  void visit(const ir::Block& block) {
    for (const ir::Stmt* statement : block) {
      if (statement->value != nullptr) visit(*statement->value);
      for (const ir::Block* inner : {&statement->body, &statement->otherwise, &statement->step}) {
        visit(*inner);
      }
      for (const ir::SwitchCase& option : statement->cases) visit(option.body);
    }
  }

  void visit(const ir::Expr& expression) {
    if (!seen_.insert(&expression).second) return;
    if (expression.is_constant()) visit(expression.value);
    if (expression.function != nullptr) visit(*expression.function);
    for (const ir::Expr* operand : expression.operands) visit(*operand);
  }

  std::unordered_set<const void*> seen_;
  std::vector<const ir::Function*> pending_;
  std::vector<material::Argument> kept_;  // so that no other takes the address of one that is seen
};

}  // namespace

void refuse_missing_textures(const material::Instance& instance) {
  TextureSearch search;
  search.visit(instance);
  if (search.problems.empty()) return;
  throw InputError(fmt::format("{} cannot be shown: {}", instance.definition().name(),
                               fmt::join(search.problems, "; ")));
}

}  // namespace traxlab::app
