// The values that a distribution function is given, and which of them init computes ahead.
#pragma once

#include <unordered_map>

#include "compiler/backend/lower/expressions.hpp"
#include "compiler/material/dag.hpp"

namespace traxlab::backend {

class TextResults {
 public:
  /// Fills the cache with those of the nodes that save most work for each word.
  TextResults(Program& program, const material::ArgumentLayout& layout,
              const material::Nodes& nodes, const std::string& name, ir::Location location);

  /// Its results are the words of the cache.
  const Routine& routine() const { return *routine_; }
  /// The float4s that would hold all that is worth holding.
  int wanted() const { return (wanted_words_ + 3) / 4; }

 private:
  friend class PartArguments;

  Flat fill(Builder& builder, const material::Nodes& nodes);

  Program& program_;
  Variables parameters_;
  /// Each is made of constants, words of the argument block and words of the cache.
  std::unordered_map<const material::Node*, Flat> known_;
  int wanted_words_ = 0;
  const Routine* routine_;
};

/// The nodes' values within one routine. Those of group 0, and whatever several groups need, are
/// computed at once. The rest wait until their group is asked for, which may be in a branch.
class PartArguments {
 public:
  PartArguments(const TextResults& cache, Builder& builder, std::vector<material::Nodes> groups);

  /// Ask once for each group.
  std::vector<Flat> values(int group);
  /// Of a node of group 0.
  Flat value(const material::Node* node);
  /// Whether it takes no more than loads.
  bool is_ready(int group) const { return lowering_.is_empty(group); }

 private:
  const TextResults& cache_;
  std::vector<material::Nodes> groups_;
  ExpressionLowering lowering_;
};

}  // namespace traxlab::backend
