// Keys of a node that stand for other YAML: presets, and the code of a custom field.
#include <algorithm>

#include "compiler/graph/code.hpp"
#include "compiler/graph/drafts.hpp"

namespace traxlab::graph {
namespace {

Yaml scalar_at(const Place& place, std::string text) {
  return {Yaml::Kind::kScalar, std::move(text), place};
}

Yaml map_at(const Place& place, std::initializer_list<std::pair<std::string, Yaml>> entries) {
  Yaml map{Yaml::Kind::kMap, "", place};
  for (const auto& [key, value] : entries) {
    map.keys.push_back(scalar_at(place, key));
    map.items.push_back(value);
  }
  return map;
}

/// Of a scalar, a vector or a colour.
Yaml yaml_of(const ir::Value& value, const Place& place) {
  if (!value.type()->is_compound()) return scalar_at(place, to_yaml(value));
  Yaml list{Yaml::Kind::kList, "", place};
  for (const ir::Value& part : value.parts()) list.items.push_back(yaml_of(part, place));
  return list;
}

bool is_same_yaml(const Yaml& a, const Yaml& b) {
  return a.text == b.text && std::ranges::equal(a.keys, b.keys, is_same_yaml) &&
         std::ranges::equal(a.items, b.items, is_same_yaml);
}

const Yaml& preset_named(const Yaml& presets, const Yaml& name) {
  std::vector<std::string> names;
  names.reserve(presets.keys.size());
  for (const Yaml& key : presets.keys) names.push_back(key.text);
  return presets.items[name.choice("preset", names)];
}

/// What the preset gives the attribute; or else the node, or else its declaration.
Yaml value_under(const Yaml& preset, const Slot& slot) {
  if (const Yaml* own = preset.find(attribute_key(slot.name))) return *own;
  if (slot.whole != nullptr) return *slot.whole;
  const ir::Expr* fallback =
      slot.declaration != nullptr ? slot.declaration->default_value : nullptr;
  if (fallback != nullptr && fallback->is_constant()) return yaml_of(fallback->value, preset.place);
  refuse(preset.place, fmt::format("to be blended, this preset must give '{}' too", slot.name));
}

Yaml blended(const Yaml& from, const Yaml& to, const Yaml& share, const Slot& slot) {
  if (is_same_yaml(from, to)) return from;
  const ir::Type* const type =
      slot.declaration != nullptr ? slot.declaration->type : ir::float_type();
  const bool is_whole = type->scalar() == ir::int_type();
  if (!is_whole && type->scalar() != ir::float_type()) {
    refuse(to.place, fmt::format("the two presets differ in '{}', and only numbers can be blended",
                                 slot.name));
  }
  const Place& place = to.place;
  const auto maths = [&](const char* name) {
    return scalar_at(place, std::string("::traxlab::nodes::maths::") + name);
  };
  Yaml mix = map_at(place, {{"type", maths("mix")}, {"a", from}, {"b", to}, {"t", share}});
  if (!is_whole) return mix;
  const Yaml raised =
      map_at(place, {{"type", maths("add")}, {"a", mix}, {"b", scalar_at(place, "0.5")}});
  return map_at(place, {{"type", maths("to_int")}, {"value", raised}});
}

}  // namespace

void Drafts::read_presets(Draft& draft) {
  const Yaml* const presets = draft.yaml->find("presets");
  const Yaml* const chosen = draft.yaml->find("preset");
  if (presets == nullptr && chosen != nullptr) refuse(chosen->place, "this node has no 'presets'");
  if (presets == nullptr) return;
  presets->expect_map("presets by name");
  std::vector<std::string> keys;
  keys.reserve(draft.slots.size());
  for (const Slot& slot : draft.slots) keys.push_back(attribute_key(slot.name));
  for (const Yaml& preset : presets->items) preset.expect_keys("a preset", keys);
  if (chosen == nullptr) return;

  const bool is_blend = !chosen->is_scalar();
  if (is_blend) chosen->expect_keys("a blend of presets", {"from", "to", "blend"});
  if (is_blend && chosen->keys.size() != 3)
    refuse(chosen->place, "a blend needs all of 'from', 'to' and 'blend'");
  const Yaml& from = preset_named(*presets, is_blend ? *chosen->find("from") : *chosen);
  const Yaml& to = is_blend ? preset_named(*presets, *chosen->find("to")) : from;
  for (Slot& slot : draft.slots) {
    const std::string key = attribute_key(slot.name);
    if (from.find(key) == nullptr && to.find(key) == nullptr) continue;
    slot.whole =
        !is_blend
            ? from.find(key)
            : &references_.emplace_back(blended(value_under(from, slot), value_under(to, slot),
                                                *chosen->find("blend"), slot));
  }
}

void Drafts::read_own_code(Draft& draft) {
  const auto slot = std::ranges::find_if(draft.slots, [](const Slot& one) {
    return ir::find_annotation(one.declaration->annotations, "::traxlab::node::from_code") !=
           nullptr;
  });
  const bool has_code = draft.yaml->find("code") != nullptr;
  if (slot == draft.slots.end() && has_code) {
    refuse(draft.yaml->find("type")->place,
           "a node has a 'type' or 'code', not both; 'returns' gives the type of code");
  }
  if (slot == draft.slots.end()) return;
  if (has_code == slot->is_given()) {
    refuse(draft.node->place,
           fmt::format("a {} node needs either 'code' or '{}'", draft.node->type_name, slot->name));
  }
  if (!has_code) return;
  const Place& place = code_of(*draft.yaml).place;
  Yaml& node = references_.emplace_back(
      map_at(place, {{"code", code_of(*draft.yaml)},
                     {"returns", scalar_at(place, slot->declared_type()->name)},
                     {"p", map_at(place, {{"type", scalar_at(place, "::state::position")}})}}));
  const std::span<const Slot> earlier(draft.slots.begin(), slot);
  for (const Slot& read : earlier) {
    node.keys.push_back(scalar_at(place, read.name));
    node.items.push_back(scalar_at(place, '$' + read.name));
  }
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    known_targets_[&node.items[node.items.size() - earlier.size() + i]] = {&draft, earlier[i].name,
                                                                           ""};
  }
  slot->whole = &node;
}

}  // namespace traxlab::graph
