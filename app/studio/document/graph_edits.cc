// Edits to the outline of the file: its imports, outputs and subgraphs.
#include <algorithm>

#include "app/studio/document/edits.hpp"
#include "compiler/graph/types.hpp"

namespace traxlab::studio {
namespace {

constexpr std::string_view kUsualOrder[] = {"format",    "description", "import", "inputs",
                                            "subgraphs", "nodes",       "output"};

/// Nodes of one scope that become a subgraph, and one use of it.
class Grouping {
 public:
  Grouping(Editing& work, const Yaml& ids) : work_(work), before_(work.analysis()) {
    std::set<std::string> chosen;
    for (const Yaml& id : ids.items) chosen.insert(before_->node(id.text).address.id());
    for (const NodeView& node : before_->nodes()) {
      const Address& address = node.address;
      if (!chosen.contains(address.id()) || address.is_input || address.is_in_place()) continue;
      if (address.path.empty()) continue;
      if (!members_.empty() && address.scope != scope()) {
        throw InputError("the nodes of a subgraph must come from one scope");
      }
      members_.push_back(by_id_[address.id()] = &node);
    }
    if (members_.empty()) throw InputError("choose some nodes that have names of their own");
  }

  void make(const std::string& name) {
    const std::vector<Reference> references = all_references(before_->parsed()->root());
    const NodeView* output = members_.back();
    for (const Reference& reference : references) {
      if (reference.mentions.empty()) continue;
      if (is_inside(reference)) note_input(reference);
      if (is_from_outside(reference)) output = member_named(reference.mentions[0]);
    }
    std::erase_if(inputs_, [&](const auto& input) { return direct_.contains(input.first); });
    const Address use{scope(), FreeNames(root()).take(name + "_1")};
    const NewEntry subgraph = definition(name, output->address.name);
    redirect(references, use.name, *output);
    replace_members(use.name, name, *output);
    const Path subgraphs = section(work_, "", "subgraphs");
    work_.yaml.insert(subgraphs, work_.yaml.find(subgraphs)->items.size(), {subgraph});
    work_.named.push_back(use.id());
    work_.watched.push_back({use.id(), "type"});
  }

 private:
  const Yaml& root() const { return before_->document()->root; }
  const std::string& scope() const { return members_.front()->address.scope; }

  const NodeView* member_named(const Mention& mention) const {
    const auto found = by_id_.find(mention.id());
    return found == by_id_.end() ? nullptr : found->second;
  }

  bool is_inside(const Reference& reference) const {
    const Path nodes = scope_path(scope()) / "nodes";
    return lies_in(reference.path, nodes) &&
           by_id_.contains(Address{scope(), reference.path[nodes.size()]}.id());
  }

  bool is_from_outside(const Reference& reference) const {
    return !is_inside(reference) && member_named(reference.mentions[0]) != nullptr;
  }

  static bool reads_output(const Reference& reference, const NodeView& node) {
    const std::string rest = reference.text.substr(node.address.name.size());
    if (rest.find_first_of("|@") != std::string::npos || rest.starts_with(".in.")) return false;
    return rest.empty() || node.address.is_input || !node.find(attribute_of(rest.substr(1)));
  }

  /// What an input cannot stand for is still read directly, which only the top of a graph can be.
  void note_input(const Reference& reference) {
    const Mention& mention = reference.mentions[0];
    if (member_named(mention) != nullptr || mention.name == "time") return;
    const NodeView& node = before_->node(mention.id());
    const graph::NodeLibrary& library = before_->document()->library;
    if (node.output != nullptr && library.find_value_type(node.output->name) == node.output &&
        reads_output(reference, node)) {
      inputs_[mention.name] = node.output->name;
    } else if (mention.scope.empty()) {
      direct_.insert(mention.name);
    } else {
      throw InputError(
          fmt::format("no input can stand for ${}; choose '{}' too", reference.text, mention.name));
    }
  }

  NewEntry definition(const std::string& name, const std::string& output) const {
    const YamlText& text = *before_->parsed();
    const auto step = static_cast<std::ptrdiff_t>(text.step());
    Yaml inputs = yaml_map(), nodes = yaml_map();
    std::string lines;
    for (const auto& [input, type] : inputs_) put(inputs, input, yaml_scalar(type));
    for (const NodeView* member : members_) {
      put(nodes, member->address.name, *member->yaml);
      lines += '\n' + flow_text(yaml_scalar(member->address.name)) + ':' +
               text.block_text_of(member->address.path) + text.comment_after(member->address.path);
    }
    const std::string written = (inputs.keys.empty() ? "" : "\ninputs: " + flow_text(inputs)) +
                                "\nnodes:" + shifted(lines, step) +
                                "\noutput: " + flow_text(yaml_scalar(output));
    return {name, yaml_map({{"inputs", inputs}, {"nodes", nodes}, {"output", yaml_scalar(output)}}),
            shifted(written, step)};
  }

  /// Any node but the output is read as `$use|node`.
  void redirect(const std::vector<Reference>& references, const std::string& use,
                const NodeView& output) {
    work_.yaml.splice([&](const YamlText&, Splices& splices) {
      for (const Reference& reference : references) {
        for (const Mention& mention : reference.mentions) {
          const NodeView* member = member_named(mention);
          if (member == nullptr || is_inside(reference)) continue;
          const bool is_whole = member == &output && &mention == reference.mentions.data() &&
                                reads_output(reference, output);
          splices.replace_within(*reference.scalar, mention.offset, mention.name.size(),
                                 is_whole ? use : use + '|' + mention.name);
        }
      }
    });
  }

  void replace_members(const std::string& name, const std::string& type, const NodeView& output) {
    Yaml use = yaml_map({{"type", yaml_scalar(type)}});
    for (const auto& input : inputs_) {
      put(use, graph::attribute_key(input.first), yaml_scalar('$' + input.first));
    }
    if (const Yaml* at = output.yaml->find("at")) put(use, "at", *at);
    const Path nodes = scope_path(scope()) / "nodes";
    const std::size_t last = members_.back()->yaml - value_at(root(), nodes)->items.data();
    work_.yaml.insert(nodes, last + 1, {{name, use}});
    std::vector<Path> paths;
    paths.reserve(members_.size());
    for (const NodeView* member : members_) paths.push_back(member->address.path);
    work_.yaml.erase(paths);
  }

  Editing& work_;
  std::shared_ptr<const Analysis> before_;
  std::vector<const NodeView*> members_;       // in the order of the file
  std::map<std::string, std::string> inputs_;  // their types
  std::set<std::string> direct_;               // read without an input
  std::map<std::string, const NodeView*> by_id_;
};

/// Where a key that the scope lacks belongs.
std::size_t usual_index(const Yaml& scope, const std::string& key) {
  const auto rank = [](std::string_view name) { return std::ranges::find(kUsualOrder, name); };
  return std::ranges::find_if(scope.keys,
                              [&](const Yaml& other) { return rank(other.text) > rank(key); }) -
         scope.keys.begin();
}

void set_in_usual_place(Editing& work, const std::string& scope, const std::string& key,
                        const Yaml& value) {
  const Yaml* map = work.yaml.find(scope_path(scope));
  if (map == nullptr) throw InputError(fmt::format("there is no subgraph '{:.40}'", scope));
  if (map->find(key) != nullptr) return work.yaml.set(scope_path(scope) / key, value);
  work.yaml.insert(scope_path(scope), usual_index(*map, key), {{key, value}});
}

void check_spelling(const std::string& name) {
  if (graph::is_name(name)) return;
  throw InputError(fmt::format(
      "'{:.40}' cannot be a name: use letters, digits and underscores, and no digit first", name));
}

}  // namespace

Path section(Editing& work, const std::string& scope, const std::string& key) {
  Path path = scope_path(scope) / key;
  if (work.yaml.find(path) == nullptr) set_in_usual_place(work, scope, key, Yaml());
  return path;
}

void check_new_name(const Yaml& root, const std::string& scope, const std::string& name) {
  check_spelling(name);
  if (name == "time") throw InputError("'time' is the graph's clock, so choose another name");
  if (has_member(root, scope, name)) {
    throw InputError(
        fmt::format("there is already a '{}'{}", name, scope.empty() ? "" : " in " + scope));
  }
  if (scope.empty() || !has_member(root, "", name)) return;
  for (const Reference& reference : all_references(root)) {
    if (reference.scope != scope || reference.mentions.empty() ||
        reference.mentions[0].name != name)
      continue;
    throw InputError(fmt::format("this would hide the '{}' that {} reads", name, scope));
  }
}

void output_edit(Editing& work, const Yaml& edit) {
  const Yaml& id = field(edit, "node");
  if (id.kind == Yaml::Kind::kNull) {
    return work.yaml.erase({scope_path(optional_field(edit, "scope")) / "output"});
  }
  const Address node = with_own_name(work, work.address(id.text));
  set_in_usual_place(work, node.scope, "output", yaml_scalar(node.name));
}

void import_edit(Editing& work, const Yaml& edit) {
  const Yaml name = yaml_scalar(text_field(edit, "name"));
  const Yaml* old = work.root().find("import");
  Yaml imports = old != nullptr && old->is_list() ? *old : yaml_list({});
  if (old != nullptr && old->is_scalar()) imports.items.push_back(*old);
  if (std::ranges::count(imports.items, name.text, &Yaml::text) > 0) return;
  imports.items.push_back(name);
  set_in_usual_place(work, "", "import", imports);
  work.watched.emplace_back();
}

void group_edit(Editing& work, const Yaml& edit) {
  const auto is_type = [&](const std::string& name) {
    return node_type(*work.analysis(), name).has_value();
  };
  std::string name = optional_field(edit, "name");
  if (name.empty()) name = FreeNames(work.root()).take("subgraph");
  check_spelling(name);
  if (is_type(name))
    throw InputError(fmt::format("there is already a type of node named '{}'", name));
  Grouping(work, field(edit, "nodes")).make(name);
}

void remove_subgraph_edit(Editing& work, const Yaml& edit) {
  const std::string& name = text_field(edit, "name");
  if (name.empty() || work.yaml.find(scope_path(name)) == nullptr) {
    throw InputError(fmt::format("there is no subgraph '{:.40}'", name));
  }
  for (const NodeView& node : work.analysis()->nodes()) {
    if (node.address.scope == name || !node.yaml || optional_field(*node.yaml, "type") != name)
      continue;
    throw InputError(fmt::format("'{}' still uses {}", node.address.id(), name));
  }
  work.yaml.erase({scopes_of(work.root()).size() == 2 ? Path{"subgraphs"} : scope_path(name)});
}

}  // namespace traxlab::studio
