#pragma once

#include <string>
#include <vector>

#include "compiler/distill/terms.hpp"

namespace traxlab::distill {

/// One use of a rule.
struct Step {
  Passage rule;           ///< its name, and where it is written
  std::string term;       ///< what it matched, such as "df::fresnel_layer"
  ir::Location location;  ///< of that term
};

/// Applies rules to the nodes of one Dag. It rewrites a term once however often it is shared, and
/// takes terms of any depth.
class Rewriter {
 public:
  Rewriter(const RuleSet& rules, Terms& terms) : rules_(rules), terms_(terms) {}

  /// A copy of `root`, which may be another Dag's, with the rules that define no operator applied
  /// from the leaves up. Each applies at most once in each place.
  const Node* replace(const Node* root);

  /// What the operator gives. Throws InputError if it meets a term that no rule matches.
  const Node* reduce(const ir::Function& operation, const Node* term);

  /// So far, each after those that it needed.
  const std::vector<Step>& steps() const { return steps_; }

 private:
  struct Match {
    const Rule* rule = nullptr;
    Nodes variables = {};
  };

  /// The first rule that fits, but for those that are `spent`.
  Match find_rule(const ir::Function* operation, const Node* term,
                  const std::vector<const Rule*>& spent = {});
  const Node* apply(const Match& found, const Node& term);

  const RuleSet& rules_;
  Terms& terms_;
  std::vector<Step> steps_;
};

}  // namespace traxlab::distill
