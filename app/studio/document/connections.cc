#include "app/studio/document/connections.hpp"

#include <algorithm>

#include "compiler/graph/types.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

using Types = std::vector<const ir::Type*>;

// What counts against a choice, beside its conversion.
constexpr int kPartCost = 20;
constexpr int kAttributeCost = 40;

TypeView view_of(const graph::NodeType& type) {
  const auto& annotations = type.overloads.front()->annotations;
  TypeView view{type.name, type.category,
                graph::annotation_text(annotations, "::anno::description")};
  view.is_hidden = ir::find_annotation(annotations, "::anno::hidden") != nullptr;
  for (const ir::Function* function : type.overloads) {
    if (std::ranges::count(view.outputs, function->result) == 0) {
      view.outputs.push_back(function->result);
    }
    std::erase_if(view.parameters.emplace_back(function->parameters),
                  [](const ir::Variable* parameter) { return !graph::is_attribute(*parameter); });
  }
  return view;
}

TypeView view_of(const Analysis& analysis, const std::string& name,
                 const graph::Definition& subgraph) {
  TypeView view{name, "subgraphs"};
  const graph::Document& document = *subgraph.document;
  const Path path = scope_path(&subgraph == document.body ? "" : name) / "description";
  if (const Yaml* description = value_at(document.root, path)) view.description = description->text;
  const graph::Scope* scope = analysis.sketch().scope(subgraph);
  if (scope != nullptr && scope->owner->node->type) view.outputs = {scope->owner->node->type};
  view.parameters.emplace_back();
  for (const auto& input : subgraph.inputs) view.parameters[0].push_back(&input.declaration);
  return view;
}

/// One for each overload. Empty if it takes anything, as code's variables do.
Types accepted_by(const NodeView& node, const std::string& key) {
  const AttributeView* attribute = node.find(attribute_of(key));
  if (node.is_code()) return {};
  if (attribute == nullptr || attribute->declaration == nullptr) {
    throw InputError(fmt::format("'{}' has no attribute '{}'", node.address.id(), key));
  }
  Types declared = {attribute->type};
  for (std::size_t i = 0; node.draft != nullptr && i < node.draft->overloads.size(); ++i) {
    for (const ir::Variable* parameter : node.draft->overloads[i]->parameters) {
      if (parameter->name == attribute->declaration->name) declared.push_back(parameter->type);
    }
  }
  Types accepted;
  for (const ir::Type* type : declared) {
    if (const ir::Type* part = type_at(type, key)) accepted.push_back(part);
  }
  if (accepted.empty()) throw InputError(fmt::format("'{}' names no part of its attribute", key));
  return accepted;
}

std::optional<int> least_misfit(const ir::Type* from, const Types& accepted) {
  if (accepted.empty() || from == nullptr) return 0;
  std::optional<int> least;
  for (const ir::Type* to : accepted) {
    const std::optional<int> cost = misfit(from, to);
    if (cost && (!least || *cost < *least)) least = cost;
  }
  return least;
}

/// The usual swizzles of a vector or colour, with their types.
std::vector<std::pair<std::string, const ir::Type*>> swizzles_of(const ir::Type* type) {
  std::vector<std::pair<std::string, const ir::Type*>> swizzles;
  for (std::string letters : {"x", "y", "z", "w", "xy", "xz", "yz", "xyz", "xy0", "xy01"}) {
    const bool adds_only_to_short = letters.find('0') == std::string::npos || type->size == 2;
    const bool is_whole = std::ssize(letters) == type->size && !letters.ends_with('0');
    if (!graph::has_step(type, letters) || !adds_only_to_short || is_whole) continue;
    for (char& letter : letters) {
      if (type == ir::color_type()) letter = "rgb"[letter - 'x'];
    }
    swizzles.emplace_back(letters, graph::swizzled_type(type, letters.size()));
  }
  return swizzles;
}

/// The whole output, its components, its fields, and theirs.
std::vector<Choice> outputs_of(const NodeView& node) {
  const std::string id = node.address.id();
  std::vector<Choice> outputs = {{id, "", node.output}};
  if (node.output == nullptr || node.output->declarative) return outputs;
  for (const ir::Field& field : node.output->fields) {
    outputs.push_back({id, field.name, field.type, false, kPartCost});
  }
  for (const Choice& whole : std::vector(outputs)) {
    if (!graph::has_components(whole.type)) continue;
    for (const auto& [letters, type] : swizzles_of(whole.type)) {
      const std::string steps = whole.steps.empty() ? letters : whole.steps + '.' + letters;
      outputs.push_back({id, steps, type, false, whole.cost + kPartCost});
    }
  }
  return outputs;
}

bool is_visible(const Analysis& analysis, const NodeView& from, const std::string& scope) {
  return from.address.scope == scope ||
         (from.address.scope.empty() && !from.address.path.empty() &&
          !has_member(analysis.document()->root, scope, from.address.name));
}

std::optional<graph::Step> step_of_slot(const NodeView& node, const std::string& key) {
  if (node.draft == nullptr) return std::nullopt;
  const AttributeView* attribute = node.find(attribute_of(key));
  return graph::step_of(*node.draft, attribute != nullptr ? attribute->slot : graph::Step::kOutput);
}

/// Finds the ways into one slot.
class Socket {
 public:
  Socket(const Analysis& analysis, const SlotName& slot)
      : accepted_(accepted_by(analysis.node(slot.node), slot.key)) {
    if (const auto step = step_of_slot(analysis.node(slot.node), slot.key)) {
      downstream_ = analysis.sketch().downstream(*step);
    }
  }

  std::vector<Choice> choices_of(const NodeView& from) const {
    std::vector<Choice> found;
    for (const Choice& output : outputs_of(from)) offer(from, "", output, found);
    for (const AttributeView& attribute : from.attributes) {
      if (from.address.is_input || attribute.type == nullptr || attribute.slot < 0) continue;
      if (std::ranges::count(accepted_, attribute.type) == 0) continue;
      offer(from, from.draft->slots[attribute.slot].name,
            {from.address.id(), attribute.key, attribute.type, false, kAttributeCost}, found);
    }
    std::ranges::stable_sort(found, {}, &Choice::cost);
    return found;
  }

 private:
  void offer(const NodeView& from, const std::string& attribute, Choice choice,
             std::vector<Choice>& found) const {
    const std::optional<int> cost = least_misfit(choice.type, accepted_);
    if (!cost) return;
    choice.cost += *cost;
    const std::optional<graph::Step> step =
        from.draft != nullptr ? graph::step_of({from.draft, attribute, choice.steps})
                              : std::nullopt;
    choice.previous = step && downstream_.contains(*step);
    if (choice.previous && !(attribute.empty() && graph::is_pass(*from.draft->node))) return;
    const std::string first = attribute_of(choice.steps);
    if (attribute.empty() && !from.address.is_input && from.find(first) != nullptr) {
      choice.steps.insert(0, "out.");
    } else if (!attribute.empty() && (graph::read_swizzle(first) ||
                                      (from.output && graph::has_step(from.output, first)))) {
      choice.steps.insert(0, "in.");
    }
    found.push_back(std::move(choice));
  }

  Types accepted_;
  std::set<graph::Step> downstream_;
};

}  // namespace

std::vector<TypeView> node_types(const Analysis& analysis) {
  const graph::Document& document = *analysis.document();
  std::vector<TypeView> types;
  for (const auto& [name, subgraph] : document.subgraphs) {
    types.push_back(view_of(analysis, name, *subgraph));
  }
  for (const graph::NodeType* type : document.library.types()) {
    if (!document.subgraphs.contains(type->name)) types.push_back(view_of(*type));
  }
  std::erase_if(types, [](const TypeView& type) { return type.is_hidden; });
  return types;
}

std::optional<TypeView> node_type(const Analysis& analysis, const std::string& name) {
  const graph::Document& document = *analysis.document();
  if (document.subgraphs.contains(name))
    return view_of(analysis, name, *document.subgraphs.at(name));
  const graph::NodeType* type = document.library.find(name);
  return type != nullptr ? std::optional(view_of(*type)) : std::nullopt;
}

const ir::Type* type_at(const ir::Type* type, const std::string& key) {
  const std::size_t mark = key.find_first_of("./");
  if (type == nullptr || mark == std::string::npos) return type;
  const std::string rest = key.substr(mark + 1);
  const std::string step = attribute_of(rest);
  if (const int field = type->field_index(step); field >= 0)
    return type_at(type->part(field), rest);
  if (key[mark] == '/' || parse_number<int>(step)) return type_at(type->element, rest);
  const bool is_swizzle = graph::has_components(type) && graph::has_step(type, step);
  return is_swizzle ? graph::swizzled_type(type, step.size()) : nullptr;
}

std::optional<int> misfit(const ir::Type* from, const ir::Type* to) {
  const bool is_element = to->is(ir::TypeKind::kArray) && !from->is(ir::TypeKind::kArray) &&
                          (to->is_deferred_array() || to->size == 1);
  return graph::conversion_cost(from, is_element ? to->element : to);
}

std::vector<Choice> choices(const Analysis& analysis, const std::string& from,
                            const SlotName& slot) {
  const NodeView& source = analysis.node(from);
  if (!is_visible(analysis, source, analysis.node(slot.node).address.scope)) return {};
  return Socket(analysis, slot).choices_of(source);
}

std::vector<Choice> sources(const Analysis& analysis, const SlotName& slot) {
  const Socket socket(analysis, slot);
  const std::string& scope = analysis.node(slot.node).address.scope;
  std::vector<Choice> best = socket.choices_of(analysis.node(Address{scope, "time"}.id()));
  for (const NodeView& node : analysis.nodes()) {
    if (node.yaml == nullptr || node.address.id() == slot.node) continue;
    if (!is_visible(analysis, node, scope)) continue;
    const bool is_host = node.draft && node.draft->node->kind == graph::Node::Kind::kHost;
    const std::vector<Choice> found = socket.choices_of(node);
    // An object's place is worth reading, and seldom the attribute of a function.
    for (const Choice& choice : found) {
      const bool is_as_good = choice.cost / kPartCost == found.front().cost / kPartCost;
      if (is_as_good && (is_host || choice.cost < kAttributeCost)) best.push_back(choice);
    }
  }
  std::ranges::stable_sort(best, {}, &Choice::cost);
  return best;
}

std::vector<std::string> types_that_feed(const Analysis& analysis, const SlotName& slot) {
  const Types accepted = accepted_by(analysis.node(slot.node), slot.key);
  const auto fits = [&](const ir::Type* output) {
    return least_misfit(output, accepted).has_value();
  };
  std::vector<std::string> names = {"code"};
  for (const TypeView& type : node_types(analysis)) {
    if (type.outputs.empty() || std::ranges::any_of(type.outputs, fits)) names.push_back(type.name);
  }
  return names;
}

std::vector<SlotName> targets(const Analysis& analysis, const std::string& from) {
  const NodeView& source = analysis.node(from);
  const std::vector<Choice> outputs = outputs_of(source);
  std::set<graph::Step> upstream;
  if (source.draft != nullptr && !graph::is_pass(*source.draft->node)) {
    const std::optional<graph::Step> step = graph::step_of({source.draft, "", ""});
    if (step) upstream = analysis.sketch().upstream(*step);
  }
  std::vector<SlotName> slots;
  for (const NodeView& node : analysis.nodes()) {
    if (!is_visible(analysis, source, node.address.scope)) continue;
    for (const AttributeView& attribute : node.attributes) {
      if (attribute.declaration == nullptr && !node.is_code()) continue;
      const std::optional<graph::Step> step = step_of_slot(node, attribute.key);
      const Types accepted = accepted_by(node, attribute.key);
      const auto fits = [&](const Choice& one) {
        return least_misfit(one.type, accepted).has_value();
      };
      if ((step && upstream.contains(*step)) || !std::ranges::any_of(outputs, fits)) continue;
      slots.push_back({node.address.id(), attribute.key});
    }
  }
  return slots;
}

std::vector<std::string> types_that_read(const Analysis& analysis, const std::string& from) {
  const ir::Type* output = analysis.node(from).output;
  std::vector<std::string> names = {"code"};
  for (const TypeView& type : node_types(analysis)) {
    if (!best_reader(type, output).empty()) names.push_back(type.name);
  }
  return names;
}

std::string best_reader(const TypeView& type, const ir::Type* output) {
  // One that must be given comes before all others, and then the earlier of two that fit alike.
  std::optional<std::pair<bool, int>> least;
  std::string key;
  for (const auto& overload : type.parameters) {
    for (const ir::Variable* parameter : overload) {
      const std::optional<int> cost = least_misfit(output, {parameter->type});
      if (!cost || is_from_code(parameter)) continue;
      const std::pair rank(parameter->default_value != nullptr, *cost);
      if (least && *least <= rank) continue;
      least = rank;
      key = graph::attribute_key(parameter->name);
    }
  }
  return key;
}

}  // namespace traxlab::studio
