// PATH=VALUE from the command line, as an edit to a graph's YAML.
#include <algorithm>

#include "compiler/graph/document.hpp"
#include "compiler/graph/values.hpp"
#include "compiler/material/path.hpp"
#include "support/text.hpp"

namespace traxlab::graph {
namespace {

Yaml* value_in(Yaml* map, std::string_view key) {
  if (map == nullptr) return nullptr;
  const Yaml* found = map->find(key);
  return found == nullptr ? nullptr : &map->items[found - map->items.data()];
}

[[noreturn]] void refuse_name(const Place& place, std::string_view kind, std::string_view name,
                              std::initializer_list<const Yaml*> maps) {
  std::vector<std::string> names;
  for (const Yaml* map : maps) {
    if (map == nullptr) continue;
    for (const Yaml& key : map->keys) names.push_back(key.text);
  }
  refuse(place, unknown_name_message(kind, name, names));
}

void set_key(Yaml& map, const Yaml& key, Yaml value) {
  map.expect_map("a node");
  // A new whole takes the place of what was set by component, too.
  for (std::size_t i = map.keys.size(); i-- > 0;) {
    if (map.keys[i].text != key.text && !map.keys[i].text.starts_with(key.text + '.')) continue;
    map.keys.erase(map.keys.begin() + static_cast<std::ptrdiff_t>(i));
    map.items.erase(map.items.begin() + static_cast<std::ptrdiff_t>(i));
  }
  map.keys.push_back(key);
  map.items.push_back(std::move(value));
}

/// The input keeps its type.
void set_input(Yaml& input, Yaml value) {
  const auto names_type = [](const Yaml& key) {
    return key.text != "description" && key.text != "range";
  };
  const auto typed = std::ranges::find_if(input.keys, names_type);
  if (typed != input.keys.end() && input.find("keys") == nullptr) {
    input.items[typed - input.keys.begin()] = std::move(value);
    return;
  }
  const ir::Type* type = suggested_type(input);
  const Yaml key{Yaml::Kind::kScalar, type != nullptr ? type->name : input.text, input.place};
  input = {Yaml::Kind::kMap, "", input.place, {std::move(value)}, {key}};
}

/// "paint", or "paint/color" for a node that is written in place.
Yaml& node_named(std::string_view name, Yaml& definition, const Place& place) {
  std::size_t slash = name.find('/');
  Yaml* node = value_in(value_in(&definition, "nodes"), name.substr(0, slash));
  if (node == nullptr) {
    refuse_name(place, "node or input", name.substr(0, slash),
                {definition.find("inputs"), definition.find("nodes")});
  }
  while (slash != std::string_view::npos) {
    name.remove_prefix(slash + 1);
    slash = name.find('/');
    const std::string_view step = name.substr(0, slash);
    const std::size_t index = parse_number<std::size_t>(step).value_or(SIZE_MAX);
    Yaml* inner =
        node->is_list() && index < node->items.size() ? &node->items[index] : value_in(node, step);
    if (inner == nullptr) refuse_name(place, "attribute", step, {node});
    node = inner;
  }
  return *node;
}

/// It comes first, so that it does not become the graph's output.
void add_node(std::string_view name, Yaml node, Yaml& root, const Place& place) {
  Yaml* const nodes = value_in(&root, "nodes");
  if (nodes == nullptr || !nodes->is_map()) refuse(place, "the graph has no `nodes` to add to");
  if (nodes->find(name) != nullptr)
    refuse(place, fmt::format("there is a node '{}' already", name));
  nodes->keys.insert(nodes->keys.begin(), {Yaml::Kind::kScalar, std::string(name), place});
  nodes->items.insert(nodes->items.begin(), std::move(node));
}

}  // namespace

void apply_setting(const std::string& setting, Yaml& root, ir::SourceFile& origin) {
  origin = {"the command line", setting};
  const Place place{{&origin, 1, 1}};
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos || trim(setting.substr(equals + 1)).empty()) {
    refuse(place, "expected NODE.ATTRIBUTE=VALUE or INPUT=VALUE");
  }
  Yaml value = read_yaml(origin, equals + 1);
  // The shell has taken its quotes, and YAML would take a colour for a comment.
  if (const std::string text(trim(setting.substr(equals + 1))); text.starts_with('#')) {
    value = {Yaml::Kind::kScalar, text, place};
  }

  std::string_view path = trim(std::string_view(setting).substr(0, equals));
  if (path.starts_with('+')) return add_node(path.substr(1), std::move(value), root, place);
  Yaml* definition = &root;
  if (const std::size_t bar = path.find('|'); bar != std::string_view::npos) {
    definition = value_in(value_in(&root, "subgraphs"), path.substr(0, bar));
    if (definition == nullptr)
      refuse_name(place, "subgraph", path.substr(0, bar), {root.find("subgraphs")});
    path.remove_prefix(bar + 1);
  }
  const auto [name, attribute] = material::split_path(path);
  if (Yaml* input = value_in(value_in(definition, "inputs"), name)) {
    if (!attribute.empty())
      refuse(place, fmt::format("an input is set as a whole: {}=VALUE", name));
    return set_input(*input, std::move(value));
  }
  Yaml& node = node_named(name, *definition, place);
  if (attribute.empty()) refuse(place, fmt::format("name an attribute: {}.ATTRIBUTE=VALUE", name));
  set_key(node, {Yaml::Kind::kScalar, std::string(attribute), place}, std::move(value));
}

}  // namespace traxlab::graph
