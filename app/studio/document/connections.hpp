// What can be connected to what, asked of compiler/graph without trying each.
#pragma once

#include "app/studio/document/analysis.hpp"

namespace traxlab::studio {

/// One way to read a node.
struct Choice {
  std::string from;
  std::string steps;
  const ir::Type* type = nullptr;  ///< null if errors hide it
  bool previous = false;
  int cost = 0;
};

struct SlotName {
  std::string node;
  std::string key;
};

/// A type that a node may have: a function's, a material's or a subgraph's.
struct TypeView {
  std::string name;
  std::string category;
  std::string description = {};
  std::vector<const ir::Type*> outputs = {};  ///< empty if they are not known
  /// Those of each overload.
  std::vector<std::vector<const ir::Variable*>> parameters = {};
  bool is_hidden = false;
};

std::vector<TypeView> node_types(const Analysis& analysis);
/// Nothing if the library has none of that name.
std::optional<TypeView> node_type(const Analysis& analysis, const std::string& name);

/// The type of "tint.g" or "fields/1", where the attribute is of `type`; null if there is none.
const ir::Type* type_at(const ir::Type* type, const std::string& key);
/// How far from a perfect fit it is, also as an element of an array; nothing if it cannot be.
std::optional<int> misfit(const ir::Type* from, const ir::Type* to);

/// The best first. None closes a cycle.
std::vector<Choice> choices(const Analysis& analysis, const std::string& from,
                            const SlotName& slot);
/// The best of each node that the slot can see.
std::vector<Choice> sources(const Analysis& analysis, const SlotName& slot);
std::vector<std::string> types_that_feed(const Analysis& analysis, const SlotName& slot);

/// Those that could read the node's output, or a part of it.
std::vector<SlotName> targets(const Analysis& analysis, const std::string& from);
std::vector<std::string> types_that_read(const Analysis& analysis, const std::string& from);
/// The key that is best given that output; empty if none can be.
std::string best_reader(const TypeView& type, const ir::Type* output);

}  // namespace traxlab::studio
