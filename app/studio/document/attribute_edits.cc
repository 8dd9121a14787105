// Edits to what one node is given.
#include <algorithm>

#include "app/studio/document/edits.hpp"
#include "compiler/graph/types.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

SlotName slot_of(const Yaml& edit) { return {text_field(edit, "node"), text_field(edit, "key")}; }

Path path_of(Editing& work, const SlotName& slot) {
  const Address node = work.address(slot.node);
  return slot_path(work.root(), node, slot.key);
}

/// A key that only a node has, such as "state".
Path own_key_path(Editing& work, const Yaml& edit, const std::string& key) {
  const Address node = work.address(text_field(edit, "node"));
  if (node.is_input || node.path.empty()) {
    throw InputError(fmt::format("'{}' is an input, so it has no {}", node.id(), key));
  }
  return node.path / key;
}

bool holds(const Yaml& whole, const Yaml& part) {
  return is_same_value(whole, part) ||
         std::ranges::any_of(whole.items, [&](const Yaml& item) { return holds(item, part); });
}

/// The nodes that are written at the slot are not lost with it, unless they are in `successor`.
void release_nodes(Editing& work, const SlotName& slot, const Yaml& successor = {}) {
  const Address holder = work.address(slot.node);
  const Path path = path_of(work, slot);
  std::vector<Path> paths;
  if (const Yaml* old = work.yaml.find(path)) {
    visit_nodes_in(*old, path, [&](const Yaml& node, const Path& inner) {
      if (!holds(successor, node)) paths.push_back(inner);
    });
  }
  for (const Path& inner : paths) with_own_name(work, {holder.scope, holder.name + '/', inner});
}

/// `gain: 0.5` becomes `gain: {float: 0.5}`, unless the new value still tells its type.
void spell_out_input(Editing& work, const Address& input, const Yaml* value) {
  const Yaml& old = *work.yaml.find(input.path);
  if (old.is_map() && old.find("keys") == nullptr) return;
  const ir::Type* type = graph::suggested_type(old);
  if (type != nullptr && value != nullptr && type == graph::suggested_type(*value)) return;
  work.yaml.set(input.path,
                type != nullptr ? yaml_map({{type->name, old}}) : yaml_map({{old.text, Yaml()}}));
}

/// Makes the attribute a list of what it has now, so that "colors/1" or "colors/+" can be set.
std::string key_in_list(Editing& work, const SlotName& slot) {
  const std::string name = attribute_of(slot.key);
  const std::string step = slot.key.substr(name.size() + 1);
  const Path path = path_of(work, {slot.node, name});
  if (const Yaml* given = work.yaml.find(path); given == nullptr || !given->is_list()) {
    const AttributeView* attribute = work.analysis()->node(slot.node).find(name);
    if (attribute == nullptr || attribute->type == nullptr || !attribute->type->element) {
      throw InputError(fmt::format("'{}' is no list", name));
    }
    Yaml list = yaml_list({});
    if (!attribute->values.keys.empty()) {
      const ir::Value value = attribute->values.at(0);
      for (const ir::Value& part : value.parts()) {
        list.items.push_back(parse_value(graph::to_yaml(part)));
      }
    } else if (attribute->given != nullptr) {
      list.items.push_back(*attribute->given);
    }
    work.yaml.set(path, list);
  }
  const std::size_t size = work.yaml.find(path)->items.size();
  if (step == "+") return name + '/' + std::to_string(size);
  if (parse_number<std::size_t>(step) > size) {
    throw InputError(fmt::format("'{}' has only {} elements", name, size));
  }
  return slot.key;
}

void set_slot(Editing& work, SlotName slot, const Yaml& value) {
  const Address node = work.address(slot.node);
  if (node.is_input) spell_out_input(work, node, slot.key == "value" ? &value : nullptr);
  const std::string step = slot.key.substr(attribute_of(slot.key).size());
  if (step == "/+" || (step.starts_with('/') && parse_number<std::size_t>(step.substr(1)))) {
    slot.key = key_in_list(work, slot);
  }
  release_nodes(work, slot, value);
  work.yaml.set(path_of(work, slot), value);
  work.watched.push_back(slot);
}

/// With the keys that replace its components.
std::vector<SlotName> with_overrides(Editing& work, const SlotName& slot) {
  std::vector<SlotName> slots = {slot};
  for (const Yaml& key : work.yaml.find(work.address(slot.node).path)->keys) {
    if (key.text.starts_with(slot.key + '.')) slots.push_back({slot.node, key.text});
  }
  return slots;
}

struct Unplugging {
  std::map<Path, Yaml> values;
  std::vector<Path> erased;
};

void plan_unplugging(const Analysis& analysis, const Path& path, const std::vector<Path>& all,
                     Unplugging& plan) {
  const NodeView* node = analysis.owner_of(parent_of(path));
  if (node == nullptr) return plan.erased.push_back(path);
  const std::string key = analysis.key_of(*node, path);
  const Yaml& holder = *value_at(analysis.document()->root, parent_of(path));
  const AttributeView* attribute = node->find(attribute_of(key));
  if (node->address.is_input && key == "value") {
    plan.values[path] = Yaml();
  } else if (key == "preset/blend" || (node->is_code() && attribute && attribute->key == key)) {
    plan.values[path] = yaml_scalar("0");
  } else if (!holder.is_list() || attribute == nullptr) {
    plan.erased.push_back(path);
  } else {
    const ir::Type* type = type_at(attribute->type, key.substr(0, key.rfind('/')));
    const bool is_array = type == nullptr || type->is(ir::TypeKind::kArray);
    const auto is_sibling = [&](const Path& other) { return parent_of(other) == parent_of(path); };
    if (is_array && std::ranges::count_if(all, is_sibling) < std::ssize(holder.items)) {
      plan.erased.push_back(path);
    } else if (!is_array && type->size == std::ssize(holder.items)) {
      plan.values[path] = yaml_scalar("0");
    } else {
      plan_unplugging(analysis, parent_of(path), all, plan);
    }
  }
}

/// Whether a connection to the whole attribute is one more element of it.
bool is_appended(const Analysis& analysis, const NodeView& from, const SlotName& slot) {
  const AttributeView* attribute = analysis.node(slot.node).find(slot.key);
  const bool gives_array = from.output != nullptr && from.output->is(ir::TypeKind::kArray);
  return attribute != nullptr && attribute->type != nullptr &&
         attribute->type->is_deferred_array() && !gives_array;
}

}  // namespace

void unplug(Editing& work, const std::vector<Path>& paths, std::vector<Path> others) {
  Unplugging plan{{}, std::move(others)};
  for (const Path& path : paths) plan_unplugging(*work.analysis(), path, paths, plan);
  std::erase_if(plan.values, [&](const auto& entry) {
    const auto holds_it = [&](const auto& other) {
      return other.first != entry.first && lies_in(entry.first, other.first);
    };
    return std::ranges::any_of(plan.values, holds_it);
  });
  work.yaml.set(plan.values);
  work.yaml.erase(plan.erased);
}

void connect(Editing& work, const std::string& from, const SlotName& slot,
             const std::string& steps) {
  const bool is_element = is_appended(*work.analysis(), work.analysis()->node(from), slot);
  Address source = work.address(from);
  const Address reader = work.address(slot.node);
  if (source.scope != reader.scope &&
      (!source.scope.empty() || has_member(work.root(), reader.scope, source.name))) {
    throw InputError(fmt::format("'{}' cannot be seen from '{}'", from, slot.node));
  }
  SlotName moved = slot;
  if (source.is_in_place()) {
    const bool holds_reader = lies_in(reader.path, source.path);
    source = with_own_name(work, source);
    if (holds_reader) moved.node = source.id() + slot.node.substr(from.size());
  }
  const bool has_dot = !steps.empty() && !steps.starts_with('@');
  const Yaml link = yaml_scalar('$' + source.name + (has_dot ? "." : "") + steps);
  if (graph::form_of(link, nullptr) != graph::Form::kReference) {
    throw InputError(fmt::format("'{:.40}' is no swizzle, field or attribute", steps));
  }
  if (is_element && work.yaml.find(path_of(work, moved)) == nullptr) {
    return set_slot(work, moved, yaml_list({link}));
  }
  set_slot(work, {moved.node, moved.key + (is_element ? "/+" : "")}, link);
}

void set_edit(Editing& work, const Yaml& edit) {
  const bool is_typed = edit.find("text") != nullptr;
  set_slot(work, slot_of(edit),
           is_typed ? parse_value(text_field(edit, "text")) : field(edit, "value"));
}

void reset_edit(Editing& work, const Yaml& edit) {
  const SlotName whole = slot_of(edit);
  const Address node = work.address(whole.node);
  const bool is_part = whole.key.find('/') != std::string::npos;
  if (is_part || (node.is_input && whole.key == "value")) return disconnect_edit(work, edit);
  if (whole.key == "type" || whole.key == "code") throw InputError("a node needs its " + whole.key);
  std::vector<Path> paths;
  for (const SlotName& slot : with_overrides(work, whole)) {
    release_nodes(work, slot);
    paths.push_back(path_of(work, slot));
  }
  work.yaml.erase(paths);
}

void connect_edit(Editing& work, const Yaml& edit) {
  const bool is_previous = optional_field(edit, "previous") == "true";
  connect(work, text_field(edit, "from"), slot_of(edit),
          optional_field(edit, "steps") + (is_previous ? "@previous" : ""));
}

void disconnect_edit(Editing& work, const Yaml& edit) {
  const SlotName slot = slot_of(edit);
  if (const Address node = work.address(slot.node); node.is_input) {
    spell_out_input(work, node, nullptr);
  }
  release_nodes(work, slot);
  const Path path = path_of(work, slot);
  if (work.yaml.find(path) != nullptr) unplug(work, {path});
}

void state_edit(Editing& work, const Yaml& edit) {
  const Path path = own_key_path(work, edit, "state");
  if (text_field(edit, "state") == "normal") return work.yaml.erase({path});
  set_slot(work, {text_field(edit, "node"), "state"}, field(edit, "state"));
}

void code_edit(Editing& work, const Yaml& edit) {
  work.yaml.set(own_key_path(work, edit, "code"), yaml_scalar(text_field(edit, "code")));
}

void keys_edit(Editing& work, const Yaml& edit) {
  std::map<double, const Yaml*> by_time;
  for (const Yaml& key : field(edit, "keys").items) {
    const std::optional<double> time = parse_number<double>(text_field(key, "time"));
    if (!time) throw InputError("a key's time is a number of seconds");
    by_time[*time] = &key;
  }
  Yaml keys = yaml_map();
  for (const auto& [time, key] : by_time) put(keys, text_field(*key, "time"), field(*key, "value"));
  const SlotName slot = slot_of(edit);
  const Yaml* old = work.yaml.find(path_of(work, slot));
  Yaml animation = old != nullptr && old->find("keys") != nullptr ? *old : yaml_map();
  put(animation, "keys", keys);
  for (const auto& [name, usual] : {std::pair("interpolation", "linear"), {"repeat", "hold"}}) {
    const std::string rule = optional_field(edit, name);
    if (rule.empty() || slot.key == "state" || (rule == usual && !animation.find(name))) continue;
    put(animation, name, yaml_scalar(rule));
  }
  set_slot(work, slot, animation);
}

void preset_edit(Editing& work, const Yaml& edit) {
  const Path path = own_key_path(work, edit, "preset");
  const Yaml& chosen = field(edit, "preset");
  if (chosen.kind == Yaml::Kind::kNull) return work.yaml.erase({path});
  set_slot(work, {text_field(edit, "node"), "preset"}, chosen);
  work.watched.push_back({text_field(edit, "node"), "presets"});
}

void save_preset_edit(Editing& work, const Yaml& edit) {
  const Path path = own_key_path(work, edit, "presets") / text_field(edit, "name");
  if (trim(path.back()).empty()) throw InputError("a preset needs a name");
  Yaml preset = yaml_map();
  // Defaults are kept too, or the preset would follow what the node is given later.
  for (const AttributeView& attribute :
       work.analysis()->node(text_field(edit, "node")).attributes) {
    if (attribute.values.keys.size() != 1) continue;
    if (attribute.given != nullptr && !attribute.is_from_preset) {
      put(preset, attribute.key, *attribute.given);
    } else if (attribute.is_from_preset || attribute.type->scalar() != nullptr) {
      put(preset, attribute.key, parse_value(graph::to_yaml(attribute.values.at(0))));
    }
  }
  work.yaml.set(path, preset);
}

void remove_preset_edit(Editing& work, const Yaml& edit) {
  const Path presets = own_key_path(work, edit, "presets");
  const Path chosen = parent_of(presets) / "preset";
  const Yaml& name = field(edit, "name");
  if (work.yaml.find(presets / name.text) == nullptr) {
    throw InputError(fmt::format("there is no preset '{}'", name.text));
  }
  std::vector<Path> paths = {work.yaml.find(presets)->items.size() == 1 ? presets
                                                                        : presets / name.text};
  if (const Yaml* use = work.yaml.find(chosen); use && holds(*use, name)) paths.push_back(chosen);
  work.yaml.erase(paths);
}

}  // namespace traxlab::studio
