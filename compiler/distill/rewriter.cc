#include "compiler/distill/rewriter.hpp"

#include <algorithm>

#include "compiler/material/describe.hpp"
#include "support/error.hpp"

namespace traxlab::distill {
namespace {

[[noreturn]] void refuse_term(const RuleSet& rules, const ir::Function& operation,
                              const Node& term) {
  const std::string cause =
      fmt::format("no rule of {} says what {}({}) is", rules.files().front().string(),
                  operation.name, material::label(term));
  if (term.location.file == nullptr) throw InputError(cause);
  throw InputError(term.location.file->path, term.location.line, cause);
}

}  // namespace

Rewriter::Match Rewriter::find_rule(const ir::Function* operation, const Node* term,
                                    const std::vector<const Rule*>& spent) {
  for (const Rule& rule : rules_.rules()) {
    if (rule.operation != operation || std::ranges::count(spent, &rule) > 0) continue;
    if (operation == nullptr && rule.result->result != term->type) continue;
    const std::optional<Nodes> variables = match(rule.pattern, term, terms_.dag());
    if (variables &&
        (rule.guard == nullptr || is_number(terms_.apply(*rule.guard, *variables), 1))) {
      return {&rule, *variables};
    }
  }
  return {};
}

const Node* Rewriter::apply(const Match& found, const Node& term) {
  steps_.push_back({found.rule->name, material::label(term), term.location});
  terms_.set_location(term.location);
  return terms_.apply(*found.rule->result, found.variables);
}

const Node* Rewriter::replace(const Node* root) {
  return terms_.dag().rewrite(root, [&](const Node& original, const Nodes& operands) {
    const Node* term = terms_.dag().remake(original, operands);
    for (std::vector<const Rule*> spent; term->type->is_distribution();) {
      const Match found = find_rule(nullptr, term, spent);
      if (found.rule == nullptr) break;
      spent.push_back(found.rule);
      term = apply(found, *term);
    }
    return term;
  });
}

const Node* Rewriter::reduce(const ir::Function& operation, const Node* term) {
  struct Goal {
    const ir::Function* operation;
    const Node* term;
    Match found = {};
  };
  for (std::vector<Goal> goals = {{&operation, term}}; !goals.empty();) {
    Goal& goal = goals.back();
    if (terms_.value_of(goal.operation, goal.term) != nullptr) {
      goals.pop_back();
    } else if (goal.found.rule != nullptr) {
      terms_.define(goal.operation, goal.term, apply(goal.found, *goal.term));
    } else {
      const Match found = goal.found = find_rule(goal.operation, goal.term);
      if (found.rule == nullptr) refuse_term(rules_, *goal.operation, *goal.term);
      for (const Need& need : found.rule->needs) {
        const Node* part = found.variables[need.variable];
        for (const int field : need.fields) part = terms_.dag().member(part, field);
        goals.push_back({need.operation, part});
      }
    }
  }
  return terms_.value_of(&operation, term);
}

}  // namespace traxlab::distill
