// Edits that make, name, place and remove nodes.
#include <algorithm>
#include <cmath>

#include "app/studio/document/edits.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

constexpr double kCopyOffset = 40;

std::array<double, 2> position_of(const Yaml& at) {
  const auto number = [&](std::size_t i) {
    return at.items.size() == 2 ? parse_number<float>(at.items[i].text) : std::nullopt;
  };
  const std::optional<float> x = number(0), y = number(1);
  if (!x || !y) throw InputError("a position is two numbers");
  return {*x, *y};
}

/// "weighted_layer" for "::df::weighted_layer"
std::string name_for(const Yaml& node) {
  const std::string type = optional_field(node, "type");
  const std::string name = type.substr(type.find_last_of(':') + 1);
  return graph::is_name(name) ? name : type.empty() ? "code" : "node";
}

std::string chosen_name(const Yaml& root, const std::string& scope, const std::string& given,
                        const std::string& usual) {
  if (given.empty()) return FreeNames(root).take(usual);
  check_new_name(root, scope, given);
  return given;
}

/// Of the named node that the path lies in, among its scope's; 0 if that is an input.
std::size_t index_in_nodes(const Yaml& root, const std::string& scope, const Path& path) {
  const Path nodes = scope_path(scope) / "nodes";
  if (!lies_in(path, nodes)) return 0;
  const Yaml& map = *value_at(root, nodes);
  return map.find(path[nodes.size()]) - map.items.data();
}

/// With no `output`, that is the last node that nothing reads. So a new node goes before a last one
/// that looks finished, and takes its place only by reading it.
std::size_t index_for_new(const Analysis& analysis, const std::string& scope) {
  const Yaml& root = analysis.document()->root;
  const Yaml* nodes = value_at(root, scope_path(scope) / "nodes");
  if (nodes == nullptr || nodes->keys.empty()) return 0;
  const NodeView& last = analysis.node(Address{scope, nodes->keys.back().text}.id());
  const bool is_finished = !scope.empty() || (last.output && last.output->is_material()) ||
                           (last.draft && graph::is_pass(*last.draft->node));
  const bool has_output = value_at(root, scope_path(scope) / "output") != nullptr;
  return nodes->keys.size() - (is_finished && !has_output ? 1 : 0);
}

/// A value to begin with; null for a type that can only be connected.
Yaml first_value(const ir::Type* type) {
  if (type->is_deferred_array() && type->element == ir::color_type()) {
    return yaml_list({yaml_scalar("#000000"), yaml_scalar("#ffffff")});
  }
  if (type->is_deferred_array()) {
    const Yaml element = first_value(type->element);
    return element.kind == Yaml::Kind::kNull ? element : yaml_list({element});
  }
  if (type == ir::float_type() || type == ir::color_type()) return yaml_scalar("0.5");
  if (type->scalar() == nullptr && type->enumerators.empty()) return {};
  return parse_value(graph::to_yaml(ir::Value::zero(type)));
}

/// Gives the node what its type has no default for, so that it is not born with an error.
void add_first_values(Yaml& node, const TypeView& type, const std::string& connected) {
  for (const ir::Variable* parameter : type.parameters.front()) {
    const std::string key = graph::attribute_key(parameter->name);
    if (node.find(key) != nullptr || key == connected) continue;
    if (is_from_code(parameter) && node.find("code") == nullptr) {
      put(node, "code", yaml_scalar("length(p) - A"));
    }
    if (parameter->default_value != nullptr) continue;
    const Yaml value = first_value(parameter->type);
    if (value.kind != Yaml::Kind::kNull) put(node, key, value);
  }
}

/// Visits each node whose type is that subgraph.
void visit_uses(const Analysis& analysis, const std::string& subgraph,
                const std::function<void(const NodeView&)>& visit) {
  for (const NodeView& node : analysis.nodes()) {
    if (node.yaml != nullptr && optional_field(*node.yaml, "type") == subgraph) visit(node);
  }
}

/// The keys with which the uses of a subgraph, and their presets, give it that input.
std::vector<Path> keys_for_input(const Analysis& analysis, const Address& input) {
  std::vector<Path> paths;
  if (!input.is_input || input.scope.empty()) return paths;
  const auto add_keys = [&](const Yaml& map, const Path& path) {
    for (const Yaml& key : map.keys) {
      if (attribute_of(key.text) == graph::attribute_key(input.name))
        paths.push_back(path / key.text);
    }
  };
  visit_uses(analysis, input.scope, [&](const NodeView& use) {
    add_keys(*use.yaml, use.address.path);
    const Yaml* presets = use.yaml->find("presets");
    for (std::size_t i = 0; presets != nullptr && i < presets->keys.size(); ++i) {
      add_keys(presets->items[i], use.address.path / "presets" / presets->keys[i].text);
    }
  });
  return paths;
}

/// Whether an alias has the same bytes, which then cannot hold a position for each.
bool lies_in_alias(const YamlText& text, const Path& path) {
  return text.reach(path).span->is_alias;
}

/// In a copy of a graph's tree. `names` are by the nodes' ids.
void rename_references(Yaml& root, const std::map<std::string, std::string>& names) {
  const std::vector<Reference> references = all_references(root);
  // The last first, so that the offsets of the others hold.
  for (auto reference = references.rbegin(); reference != references.rend(); ++reference) {
    if (reference->mentions.empty()) continue;
    const Mention& first = reference->mentions.front();
    const auto name = names.find(first.id());
    if (name == names.end()) continue;
    const_cast<Yaml*>(reference->scalar)
        ->text.replace(first.offset, first.name.size(), name->second);
  }
}

/// So that a copy, and the nodes that are written in it, do not hide their originals.
void offset_positions(Yaml& value) {
  if (const Yaml* at = value.find("at"); at != nullptr && is_node(value)) {
    const auto [x, y] = position_of(*at);
    put(value, "at", position_yaml({x + kCopyOffset, y + kCopyOffset}));
  }
  for (Yaml& item : value.items) offset_positions(item);
}

}  // namespace

Yaml position_yaml(const std::array<double, 2>& position) {
  return yaml_list({yaml_scalar(std::to_string(std::llround(position[0]))),
                    yaml_scalar(std::to_string(std::llround(position[1])))});
}

Address with_own_name(Editing& work, const Address& node, std::string name) {
  if (!node.is_in_place()) return node;
  const Yaml value = *work.yaml.find(node.path);
  name = chosen_name(work.root(), node.scope, name, name_for(value));
  const NewEntry entry{name, value, work.yaml.parsed()->block_text_of(node.path)};
  const std::size_t index = index_in_nodes(work.root(), node.scope, node.path);
  work.yaml.set(node.path, yaml_scalar('$' + name));
  const Path nodes = section(work, node.scope, "nodes");
  work.yaml.insert(nodes, index, {entry});
  return {node.scope, name, nodes / name};
}

void add_edit(Editing& work, const Yaml& edit) {
  const std::string scope = optional_field(edit, "scope");
  const std::string& type_name = text_field(edit, "type");
  const std::shared_ptr<const Analysis> before = work.analysis();
  const std::optional<TypeView> type = node_type(*before, type_name);
  std::string reads = optional_field(edit, "reads");
  std::string reader;
  Yaml node = yaml_map({{"type", yaml_scalar(type_name)}});
  if (type_name == "code") {
    node = yaml_map({{"code", yaml_scalar(reads.empty() ? "0.5" : "value")}});
    reader = "value";
  } else if (!reads.empty()) {
    reader = type ? best_reader(*type, before->node(reads).output) : "";
    if (reader.empty())
      throw InputError(fmt::format("a {} node cannot read '{}'", type_name, reads));
  }
  if (const Yaml* values = edit.find("values")) {
    for (std::size_t i = 0; i < values->keys.size(); ++i) {
      put(node, values->keys[i].text, values->items[i]);
    }
  }
  if (type) add_first_values(node, *type, reader);
  if (!reads.empty() && type_name == "code") put(node, reader, yaml_scalar("0"));
  if (const Yaml* at = edit.find("at")) put(node, "at", position_yaml(position_of(*at)));

  const Path nodes = section(work, scope, "nodes");
  const Address added{
      scope, chosen_name(work.root(), scope, optional_field(edit, "name"), name_for(node))};
  const Yaml* feeds = edit.find("feeds");
  const Address fed = feeds != nullptr ? work.address(text_field(*feeds, "node")) : Address();
  const std::size_t index = feeds != nullptr && fed.scope == scope
                                ? index_in_nodes(work.root(), scope, fed.path)
                                : index_for_new(*before, scope);
  work.yaml.insert(nodes, index, {{added.name, node}});
  work.named.push_back(added.id());
  work.watched.push_back({added.id(), "type"});
  if (feeds != nullptr) connect(work, added.id(), {fed.id(), text_field(*feeds, "key")});
  if (!reads.empty()) connect(work, reads, {added.id(), reader});
}

void add_input_edit(Editing& work, const Yaml& edit) {
  const std::string scope = optional_field(edit, "scope");
  const std::string& type_name = text_field(edit, "type");
  const ir::Type* type = work.analysis()->document()->library.find_value_type(type_name);
  if (type == nullptr) throw InputError(fmt::format("there is no type '{:.40}'", type_name));
  const Yaml value = edit.find("value") != nullptr ? field(edit, "value") : first_value(type);
  const Path inputs = section(work, scope, "inputs");
  const Address added{scope,
                      chosen_name(work.root(), scope, optional_field(edit, "name"), "input")};
  const Yaml input =
      value.kind == Yaml::Kind::kNull ? yaml_scalar(type_name) : yaml_map({{type_name, value}});
  work.yaml.insert(inputs, work.yaml.find(inputs)->items.size(), {{added.name, input}});
  if (const Yaml* at = edit.find("at")) work.positions[added.id()] = position_of(*at);
  work.named.push_back(added.id());
}

void rename_edit(Editing& work, const Yaml& edit) {
  const Address node = work.address(text_field(edit, "node"));
  const std::string& name = text_field(edit, "name");
  if (node.path.empty()) throw InputError("the clock keeps its name");
  work.named.push_back(Address{node.scope, name}.id());
  if (name == node.name) return;
  check_new_name(work.root(), node.scope, name);
  if (work.positions.contains(node.id())) {
    work.positions[work.named.back()] = work.positions[node.id()];
  }
  if (node.is_in_place()) {
    with_own_name(work, node, name);
    return;
  }
  const std::vector<Path> keys = keys_for_input(*work.analysis(), node);
  work.yaml.splice([&](const YamlText& text, Splices& splices) {
    if (lies_in_alias(text, parent_of(node.path))) {
      throw InputError("an alias repeats this from elsewhere; rename it at its anchor");
    }
    splices.rename(*text.reach(node.path).span, name);
    for (const Path& key : keys) {
      if (lies_in_alias(text, parent_of(key))) continue;
      splices.rename(*text.reach(key).span, graph::attribute_key(name) +
                                                key.back().substr(attribute_of(key.back()).size()));
    }
    for (const Reference& reference : all_references(text.root())) {
      for (const Mention& mention : reference.mentions) {
        if (mention.id() != node.id()) continue;
        const bool is_from_outside =
            &mention == reference.mentions.data() && reference.scope != node.scope;
        if (is_from_outside) check_new_name(text.root(), reference.scope, name);
        splices.replace_within(*reference.scalar, mention.offset, node.name.size(), name);
      }
    }
  });
}

void duplicate_edit(Editing& work, const Yaml& edit) {
  const std::shared_ptr<const Analysis> before = work.analysis();
  Yaml root = before->document()->root;
  FreeNames names(root);
  std::set<std::string> chosen;
  for (const Yaml& id : field(edit, "nodes").items)
    chosen.insert(before->node(id.text).address.id());
  std::map<std::string, std::string> copy_names;
  std::vector<Address> originals;
  for (const NodeView& node : before->nodes()) {
    const Address& address = node.address;
    if (chosen.contains(node.holder)) chosen.insert(address.id());  // it is copied with its holder
    if (address.is_input || node.yaml == nullptr || chosen.contains(node.holder)) continue;
    if (!chosen.contains(address.id())) continue;
    copy_names[address.id()] =
        names.take(address.is_in_place() ? name_for(*node.yaml) : address.name);
    originals.push_back(address);
  }
  rename_references(root, copy_names);
  std::map<std::string, std::vector<NewEntry>> copies;
  for (const Address& node : originals) {
    Yaml copy = *value_at(root, node.path);
    offset_positions(copy);
    copies[node.scope].push_back({copy_names[node.id()], std::move(copy)});
    work.named.push_back(Address{node.scope, copy_names[node.id()]}.id());
  }
  for (const auto& [scope, entries] : copies) {
    work.yaml.insert(section(work, scope, "nodes"), index_for_new(*before, scope), entries);
  }
}

void remove_edits(Editing& work, std::span<const Yaml> edits) {
  const std::shared_ptr<const Analysis> before = work.analysis();
  std::set<std::string> ids;
  std::set<Path> plugs;
  std::vector<Path> erased;
  for (const Yaml& edit : edits) {
    const Address& node = before->node(text_field(edit, "node")).address;
    ids.insert(node.id());
    if (node.is_in_place()) plugs.insert(node.path);
    if (!node.is_in_place() && !node.path.empty()) erased.push_back(node.path);
    std::ranges::copy(keys_for_input(*before, node), std::back_inserter(erased));
  }
  for (const Reference& reference : all_references(before->document()->root)) {
    const auto goes = [&](const Mention& one) { return ids.contains(one.id()); };
    if (!reference.is_in_code && std::ranges::any_of(reference.mentions, goes)) {
      plugs.insert(reference.path);
    }
  }
  unplug(work, {plugs.begin(), plugs.end()}, erased);
}

void move_edits(Editing& work, std::span<const Yaml> edits) {
  std::map<Path, Yaml> positions;
  for (const Yaml& edit : edits) {
    const Address node = work.address(text_field(edit, "node"));
    const std::array<double, 2> position = position_of(field(edit, "at"));
    if (node.is_input || node.path.empty() || lies_in_alias(*work.yaml.parsed(), node.path) ||
        !is_node(*work.yaml.find(node.path))) {
      work.positions[node.id()] = position;
    } else {
      work.positions.erase(node.id());
      positions[node.path / "at"] = position_yaml(position);
    }
  }
  work.yaml.set(positions);
}

}  // namespace traxlab::studio
