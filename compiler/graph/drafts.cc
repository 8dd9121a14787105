#include "compiler/graph/drafts.hpp"

#include <algorithm>

#include "compiler/graph/code.hpp"
#include "compiler/graph/types.hpp"
#include "compiler/material/path.hpp"
#include "support/choices.hpp"
#include "support/text.hpp"

namespace traxlab::graph {
namespace {

std::string name_prefix(const Scope& scope) {
  return scope.depth == 0 ? "" : scope.owner->node->name + '|';
}

/// Every use of a subgraph shares the values that are written in it.
std::string argument_prefix(const Scope& scope) {
  return scope.depth == 0 ? "" : scope.definition->name + '|';
}

void add_slots(Draft& draft) {
  for (const ir::Function* function : draft.overloads) {
    for (const ir::Variable* parameter : function->parameters) {
      if (draft.slot_index(parameter->name) < 0)
        draft.slots.push_back({parameter->name, parameter});
    }
  }
  if (draft.definition == nullptr) return;
  for (const Definition::Input& input : draft.definition->inputs) {
    draft.slots.push_back({input.declaration.name, &input.declaration});
  }
}

bool is_settable(const Slot& slot) {
  return slot.declaration == nullptr || is_attribute(*slot.declaration);
}

int slot_of_key(const Draft& draft, std::string_view key) {
  const auto found = std::ranges::find_if(draft.slots, [&](const Slot& slot) {
    return is_settable(slot) && key.starts_with(slot.name) && attribute_key(slot.name) == key;
  });
  return found == draft.slots.end() ? -1 : static_cast<int>(found - draft.slots.begin());
}

void fill_slots(Draft& draft) {
  const Yaml& yaml = *draft.yaml;
  for (std::size_t i = 0; i < yaml.keys.size(); ++i) {
    const Yaml& key = yaml.keys[i];
    if (std::ranges::count(node_keys(), key.text) > 0) continue;
    const std::string_view name = material::split_path(key.text).first;
    const int index = slot_of_key(draft, name);
    if (index < 0) {
      std::vector<std::string> choices;
      for (const Slot& slot : draft.slots) {
        if (is_settable(slot)) choices.push_back(attribute_key(slot.name));
      }
      choices.emplace_back("state");
      refuse(key.place, fmt::format("in this {} node, {}", draft.node->type_name,
                                    unknown_name_message("attribute", name, choices)));
    }
    if (name == key.text) {
      draft.slots[index].whole = &yaml.items[i];
    } else {
      draft.slots[index].components.push_back({&key, &yaml.items[i]});
    }
  }
}

/// Whether `step` could go into the node's output, before the type of that is settled.
bool may_be_in_output(const Draft& draft, std::string_view step) {
  if (draft.overloads.empty()) return read_swizzle(step).has_value();
  return std::ranges::any_of(draft.overloads, [&](const ir::Function* function) {
    return has_step(function->result, step);
  });
}

[[noreturn]] void refuse_member(std::string_view name, const Scope& scope, const Scope* outer,
                                const Place& place) {
  std::vector<std::string> choices = {"time"};
  for (const Scope* seen : {&scope, outer}) {
    for (std::size_t i = 0; seen != nullptr && i < seen->members.size(); ++i) {
      choices.push_back(seen->definition->member_name(i));
    }
  }
  refuse(place, unknown_name_message("node", name, choices));
}

}  // namespace

int Draft::slot_index(std::string_view name) const {
  const auto found = std::ranges::find(slots, name, &Slot::name);
  return found == slots.end() ? -1 : static_cast<int>(found - slots.begin());
}

Drafts::Drafts(mdl::Loader& loader, Documents& documents, std::deque<Node>& nodes,
               std::vector<mdl::Diagnostic>& errors)
    : loader_(loader),
      documents_(documents),
      nodes_(nodes),
      errors_(errors),
      values_(loader, documents.warnings) {
  const Definition& body = *documents.documents.front().body;
  Draft& owner = add(nullptr, body.name, body.place);
  owner.node->kind = Node::Kind::kSubgraph;
  owner.definition = &body;
  Scope& scope = inner(owner);
  for (std::size_t i = 0; i < scope.members.size(); ++i) member(scope, i);
}

Draft& Drafts::add(Scope* scope, const std::string& name, const Place& place) {
  if (drafts_.size() >= kMaxNodes) {
    throw InputError(place.location.file->path, place.location.line,
                     fmt::format("the graph has more than {} nodes", kMaxNodes));
  }
  Draft& draft = drafts_.emplace_back();
  draft.node = &nodes_.emplace_back();
  draft.node->name = name;
  draft.node->place = place;
  draft.scope = scope;
  if (scope == nullptr) return draft;
  scope->drafts.push_back(&draft);
  if (scope->owner->scope != nullptr) draft.node->parent = scope->owner->node;
  return draft;
}

Draft& Drafts::prototype(const Definition& definition) {
  Draft*& owner = prototypes_[&definition];
  if (owner != nullptr) return *owner;
  owner = &add(nullptr, definition.name, definition.place);
  owner->node->kind = Node::Kind::kSubgraph;
  owner->definition = &definition;
  return *owner;
}

Scope& Drafts::inner(Draft& subgraph) {
  if (subgraph.inner != nullptr) return *subgraph.inner;
  Scope scope{subgraph.definition, &subgraph};
  scope.members.resize(subgraph.definition->member_count());
  if (subgraph.scope != nullptr) {
    scope.prototype = subgraph.scope->prototype;
    scope.depth = subgraph.scope->depth + 1;
  } else if (&subgraph != &root()) {
    scope.prototype = &subgraph;
    scope.depth = 1;
  }
  if (scope.depth > kMaxNesting) {
    refuse(subgraph.node->place,
           fmt::format("subgraphs are nested more than {} deep", kMaxNesting));
  }
  subgraph.inner = &scopes_.emplace_back(std::move(scope));
  return *subgraph.inner;
}

Draft& Drafts::member(Scope& scope, std::size_t index) {
  Draft*& draft = scope.members[index];
  if (draft != nullptr) return *draft;
  const Definition& definition = *scope.definition;
  if (index < definition.inputs.size()) {
    draft = &add_input(scope, definition.inputs[index]);
    return *draft;
  }
  const Yaml& key = definition.nodes->keys[index - definition.inputs.size()];
  const Yaml& yaml = definition.nodes->items[index - definition.inputs.size()];
  Place place = key.place;
  place.end = std::max(place.end, yaml.place.end);
  draft = &add_node(scope, name_prefix(scope) + key.text, argument_prefix(scope) + key.text, place,
                    yaml);
  return *draft;
}

Draft& Drafts::add_input(Scope& scope, const Definition::Input& input) {
  const ir::Variable& declaration = input.declaration;
  Draft& draft = add(&scope, name_prefix(scope) + declaration.name, input.place);
  draft.argument = argument_prefix(scope) + declaration.name;
  draft.node->kind = Node::Kind::kInput;
  draft.node->type_name = "input";
  draft.node->type = declaration.type;
  if (scope.owner == scope.prototype) return draft;
  draft.slots.push_back({"value", &declaration, input.fallback});
  draft.node->attributes.push_back({"value", declaration.type, &declaration});
  return draft;
}

Draft& Drafts::add_node(Scope& scope, const std::string& name, const std::string& argument,
                        const Place& place, const Yaml& yaml) {
  Draft& draft = add(&scope, name, place);
  draft.argument = argument;
  draft.yaml = &yaml;
  try {
    read_node(draft);
  } catch (const mdl::CompileError& error) {
    errors_.insert(errors_.end(), error.diagnostics().begin(), error.diagnostics().end());
    draft.is_broken = true;
  }
  return draft;
}

void Drafts::read_node(Draft& draft) {
  const Yaml& yaml = *draft.yaml;
  const Yaml* type = yaml.find("type");
  if (form_of(yaml, nullptr) != Form::kNode) {
    for (const Yaml& key : yaml.keys) {
      if (!nearest_choice(key.text, {"type", "code"}).empty()) key.choice("key", {"type", "code"});
    }
    refuse(draft.node->place, "a node needs a 'type' or 'code', as in {type: noise, scale: 4}");
  }
  if (type == nullptr) {
    read_code(draft);
  } else {
    read_type(draft, *type);
    add_slots(draft);
    fill_slots(draft);
    read_own_code(draft);
  }
  read_presets(draft);
  for (std::size_t i = 0; i < draft.slots.size() && !draft.is_checked_whole; ++i) {
    const Slot& slot = draft.slots[i];
    draft.node->attributes.push_back({slot.name, slot.declared_type(), slot.declaration});
  }
  read_state(draft);
}

void Drafts::read_type(Draft& draft, const Yaml& type) {
  Node& node = *draft.node;
  const std::string& name = node.type_name = type.scalar("a type of node");
  const Document& document = *draft.scope->definition->document;
  if (const auto found = document.subgraphs.find(name); found != document.subgraphs.end()) {
    node.kind = Node::Kind::kSubgraph;
    draft.definition = found->second;
    return;
  }
  NodeLibrary of_module;
  const std::size_t colons = name.rfind("::");
  if (colons != std::string::npos && colons > 0) {
    of_module.add(at_place(type.place, [&] {
      return loader_.load_module((name.starts_with("::") ? "" : "::") + name.substr(0, colons));
    }));
    documents_.module.imports.push_back(of_module.modules().front());
  }
  const bool is_qualified = !of_module.modules().empty();
  const NodeLibrary& library = is_qualified ? of_module : document.library;
  const std::string own_name = name.substr(is_qualified ? colons + 2 : 0);
  const NodeType* found = library.find(own_name);
  if (found == nullptr) {
    std::vector<std::string> choices;
    for (const NodeType* known : library.types()) choices.push_back(known->name);
    for (const auto& subgraph : document.subgraphs) choices.push_back(subgraph.first);
    refuse(type.place, unknown_name_message("type of node", own_name, choices) +
                           " ('traxlab nodes' lists them)");
  }
  node.kind = found->is_hosted() ? Node::Kind::kHost : Node::Kind::kFunction;
  draft.overloads = found->overloads;
  node.function = found->overloads.front();
  draft.is_checked_whole =
      found->overloads.size() > 1 || (node.function->is_generic() && !found->is_hosted());
  if (!draft.is_checked_whole) node.type = node.function->result;
}

void Drafts::read_code(Draft& draft) {
  draft.node->kind = Node::Kind::kCode;
  draft.node->type_name = "code";
  draft.is_checked_whole = true;
  const Yaml& yaml = *draft.yaml;
  for (std::size_t i = 0; i < yaml.keys.size(); ++i) {
    const Yaml& key = yaml.keys[i];
    if (std::ranges::count(node_keys(), key.text) > 0 || key.text == "returns") continue;
    if (!is_name(key.text))
      refuse(key.place, key.description() + " cannot name a variable of the code");
    draft.slots.push_back({key.text, nullptr, &yaml.items[i]});
  }
  for (const CodeReference& read : references_in(code_of(yaml))) {
    const std::string name = "$|" + read.path + '$';
    if (draft.slot_index(name) < 0)
      draft.slots.push_back({name, nullptr, &reference(read.path, read.place)});
  }
}

void Drafts::read_state(Draft& draft) {
  if (const Yaml* at = draft.yaml->find("at")) {
    const ir::Value position = values_.read(*at, ir::vector_type(ir::float_type(), 2));
    draft.node->position = {position[0].as_float(), position[1].as_float()};
  }
  const Yaml* state = draft.yaml->find("state");
  if (state == nullptr) return;
  if (state->is_map()) state->expect_keys("a state", {"keys"});
  draft.node->states = values_.read_keys(*state, state_type());
}

Draft& Drafts::find(std::string_view path, Scope& scope, const Place& place) {
  if (path == "time") {
    if (time_ != nullptr) return *time_;
    time_ = &add(root().inner, "time", place);
    time_->node->kind = Node::Kind::kTime;
    time_->node->type_name = "time";
    time_->node->type = ir::float_type();
    return *time_;
  }
  const bool sees_root =
      scope.depth > 0 && scope.definition->document == root().definition->document;
  Scope* outer = sees_root ? root().inner : nullptr;
  for (Scope* within = &scope;; outer = nullptr) {
    const std::size_t bar = path.find('|');
    const std::string_view name = trim(path.substr(0, bar));
    Scope* home = outer == nullptr || within->definition->members.contains(name) ? within : outer;
    const auto found = home->definition->members.find(name);
    if (found == home->definition->members.end()) refuse_member(name, *within, outer, place);
    Draft& draft = member(*home, found->second);
    if (bar == std::string_view::npos || draft.is_broken) return draft;
    if (draft.definition == nullptr)
      refuse(place, fmt::format("'{}' is no subgraph, so it holds no nodes", name));
    within = &inner(draft);
    path.remove_prefix(bar + 1);
  }
}

Target Drafts::target(const Yaml& yaml, Scope& scope, const Draft& holder,
                      const std::string& suffix) {
  if (const auto known = known_targets_.find(&yaml); known != known_targets_.end())
    return known->second;
  Target target;
  if (form_of(yaml, nullptr) == Form::kNode) {
    Draft*& draft = scope.written_in_place[&yaml];
    if (draft == nullptr) {
      draft =
          &add_node(scope, holder.node->name + suffix, holder.argument + suffix, yaml.place, yaml);
    }
    target.draft = draft;
    return target;
  }
  std::string_view whole = trim(std::string_view(yaml.text).substr(1));
  if (const std::size_t mark = whole.find('@'); mark != std::string_view::npos) {
    if (whole.substr(mark) != "@previous")
      refuse(yaml.place, "only '@previous' may follow a path, at its end");
    target.previous = true;
    whole = whole.substr(0, mark);
  }
  const auto [name, steps] = material::split_path(whole);
  Draft& draft = *(target.draft = &find(name, scope, yaml.place));
  const auto is_attribute_name = [&](std::string_view step) {
    return draft.node->kind != Node::Kind::kInput && draft.slot_index(step) >= 0;
  };
  if (draft.is_broken) return target;
  std::tie(target.attribute, target.steps) = at_place(yaml.place, [&, node = name, path = steps] {
    return split_attribute(node, path, is_attribute_name,
                           [&](std::string_view step) { return may_be_in_output(draft, step); });
  });
  if (target.previous && (draft.node->kind != Node::Kind::kHost || !target.attribute.empty())) {
    refuse(yaml.place, "only the output of a pass is kept from the frame before");
  }
  draft.is_read = draft.is_read || (target.attribute.empty() && !target.previous);
  return target;
}

const Yaml& Drafts::reference(const std::string& path, const Place& place) {
  return references_.emplace_back(Yaml{Yaml::Kind::kScalar, '$' + path, place});
}

const ir::Type* item_type(const Yaml& yaml, const ir::Type* type, std::size_t index) {
  if (type == nullptr || yaml.is_list()) return type == nullptr ? nullptr : type->element;
  const int field = type->field_index(yaml.keys[index].text);
  return field < 0 ? nullptr : type->part(field);
}

std::string item_name(const Yaml& yaml, std::size_t index) {
  return yaml.is_map() ? yaml.keys[index].text : std::to_string(index);
}

}  // namespace traxlab::graph
