// The left side of a rule.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/distill/rule_file.hpp"
#include "compiler/material/dag.hpp"

namespace traxlab::distill {

using material::Node;
using material::Nodes;

struct Pattern {
  enum class Kind : std::uint8_t {
    kAny,
    kNumber,  ///< a constant whose every scalar is `number`
    kBlack,   ///< `bsdf()` and its kin
    kChoice,  ///< ?:
    kCall,
  };

  Kind kind = Kind::kAny;
  std::string operand = {};  ///< its name in the pattern around it
  int variable = -1;         ///< kAny: what it binds, if anything
  double number = 0;
  std::string function = {};  ///< of ::df
  std::vector<Pattern> operands = {};
};

struct PatternVariable {
  std::string name;
  const ir::Type* type = nullptr;
  bool is_whole = false;  ///< the term itself, and not a part of it
};

/// The first variable is always `self`.
struct CheckedPattern {
  Pattern root;
  std::vector<PatternVariable> variables;
};

/// Of one of the pattern's alternatives, for terms of `type`; or if that is null, of the first type
/// that fits. `df` is the module ::df. Throws InputError.
CheckedPattern check_pattern(const WrittenPattern& written, std::size_t alternative,
                             const ir::Type* type, const ir::Module& df);

/// A node for each variable, if the term matches. A mix is seen as its last `weight` and
/// `component`, and the mix of the `others`, which is made in `dag`.
std::optional<Nodes> match(const CheckedPattern& pattern, const Node* term, material::Dag& dag);

/// Whether it is a constant whose every scalar is that number.
bool is_number(const Node* node, double number);

}  // namespace traxlab::distill
