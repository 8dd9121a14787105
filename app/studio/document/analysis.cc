#include "app/studio/document/analysis.hpp"

#include <algorithm>

#include "support/confinement.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

namespace fs = std::filesystem;
using graph::Form;

/// Empty for what is no value of that type.
graph::Animation values_of(const Yaml& given, const ir::Type* type, const mdl::Loader& loader) {
  const Form form = graph::form_of(given, type);
  if (type == nullptr || (form != Form::kValue && form != Form::kKeys)) return {};
  try {
    std::vector<mdl::Diagnostic> warnings;
    return graph::ValueReader(loader, warnings).read_keys(given, graph::sized_for(given, type));
  } catch (const InputError&) {
    return {};
  }
}

/// A blend of presets is checked as a `mix` node, which for an int lies within others.
graph::Animation preset_values(const Yaml& given, const ir::Type* type, const mdl::Loader& loader) {
  if (!is_node(given) || given.items.size() < 2) return values_of(given, type, loader);
  const Yaml* share = given.find("t");
  if (share == nullptr || !given.find("a") || !given.find("b")) {
    return preset_values(given.items[1], type, loader);
  }
  const graph::Animation from = values_of(*given.find("a"), type, loader);
  const graph::Animation to = values_of(*given.find("b"), type, loader);
  if (from.keys.empty() || to.keys.empty() || from.at(0).type() != to.at(0).type()) return {};
  return {{{0, graph::blend(from.at(0), to.at(0), parse_number<double>(share->text).value_or(0))}}};
}

graph::Animation default_values(const ir::Variable* declaration) {
  const ir::Expr* fallback = declaration != nullptr ? declaration->default_value : nullptr;
  if (fallback == nullptr || !fallback->is_constant()) return {};
  return {{{0, fallback->value}}};
}

AttributeView view_of_slot(const NodeView& node, int index, const mdl::Loader& loader) {
  const graph::Slot& slot = node.draft->slots[index];
  const graph::Attribute* bound = node.draft->node->find(slot.name);
  AttributeView view{graph::attribute_key(slot.name), slot.declared_type(), slot.declaration};
  view.given = node.yaml->find(view.key);
  view.slot = index;
  view.is_from_preset = slot.whole != view.given && node.yaml->find("preset") != nullptr &&
                        slot.whole != nullptr && !is_from_code(slot.declaration);
  if (slot.declaration == nullptr) {
    view.type = bound != nullptr ? bound->type : graph::suggested_type(*slot.whole);
  } else if (bound != nullptr && !slot.declared_type()->is_deferred_array()) {
    view.type = bound->type;
    view.declaration = bound->declaration;
  } else if (bound != nullptr && node.draft->chosen != nullptr) {
    view.declaration = node.draft->chosen->parameters[bound - node.draft->node->attributes.data()];
    view.type = view.declaration->type;
  }
  if (bound != nullptr && bound->source.kind == graph::Source::Kind::kValue) {
    view.values = bound->source.keys;
  } else if (view.is_from_preset) {
    view.values = preset_values(*slot.whole, view.type, loader);
  } else {
    view.values = view.given != nullptr ? values_of(*view.given, view.type, loader)
                                        : default_values(view.declaration);
  }
  return view;
}

/// Those that its type has, and then any others that are written.
void add_attributes(NodeView& node, const mdl::Loader& loader) {
  for (int i = 0; node.draft != nullptr && i < std::ssize(node.draft->slots); ++i) {
    const graph::Slot& slot = node.draft->slots[i];
    const bool is_absent = slot.declaration == nullptr ? slot.name.starts_with('$')
                                                       : !graph::is_attribute(*slot.declaration);
    if (is_absent || (is_from_code(slot.declaration) && node.yaml->find("code"))) continue;
    node.attributes.push_back(view_of_slot(node, i, loader));
  }
  for (const Yaml& key : node.yaml->keys) {
    const bool is_common = std::ranges::count(graph::node_keys(), key.text) > 0 ||
                           (key.text == "returns" && node.is_code());
    const std::string name = attribute_of(key.text);
    if (is_common || node.find(name) != nullptr) continue;
    node.attributes.push_back({.key = name, .given = node.yaml->find(name)});
  }
}

void add_module_files(const ir::Module& module, std::set<const ir::Module*>& seen,
                      std::set<fs::path>& files) {
  for (const mdl::ModulePtr& import : module.imports) {
    if (import->in_library || !seen.insert(import.get()).second) continue;
    files.insert(import->source.path);
    add_module_files(*import, seen, files);
  }
}

/// Of an object's model, or of a texture.
fs::path file_named_by(const AttributeView& attribute) {
  if (attribute.values.keys.empty()) return {};
  const ir::Value& value = attribute.values.keys.front().value;
  const bool is_resource = value.type()->is_resource();
  if (is_resource && !value.as_resource().file.empty()) return value.as_resource().file;
  if (!is_resource && (attribute.key != "model" || value.type() != ir::string_type())) return {};
  const std::string& name = is_resource ? value.as_resource().path : value.as_string();
  if (name.empty() || attribute.given == nullptr) return {};
  return attribute.given->place.location.file->path.parent_path() / name;
}

}  // namespace

bool is_from_code(const ir::Variable* parameter) {
  return parameter != nullptr &&
         ir::find_annotation(parameter->annotations, "::traxlab::node::from_code") != nullptr;
}

const AttributeView* NodeView::find(const std::string& key) const {
  const auto found = std::ranges::find(attributes, key, &AttributeView::key);
  return found == attributes.end() ? nullptr : &*found;
}

bool NodeView::is_code() const {
  return yaml != nullptr && !address.is_input && yaml->find("code") && !yaml->find("type");
}

Analysis::Analysis(const fs::path& file, const std::string& text, mdl::Loader& loader,
                   std::shared_ptr<const YamlText> parsed)
    : loader_(loader), sketch_(file, text, loader) {
  if (document() != nullptr) {
    parsed_ = parsed ? std::move(parsed) : std::make_shared<const YamlText>(file, text);
    add_scope("", *document()->body);
    for (const graph::Definition* subgraph : document()->own_subgraphs) {
      add_scope(subgraph->name, *subgraph);
    }
    add_references();
  }
  for (const mdl::Diagnostic& diagnostic : sketch_.diagnostics()) add_problem(diagnostic);
  check_models();
}

void Analysis::add_scope(const std::string& name, const graph::Definition& definition) {
  const graph::Scope* scope = sketch_.scope(definition);
  const NodeView clock{.address = {name, "time"}, .output = ir::float_type()};
  clocks_.emplace(clock.address.id(), clock);
  for (std::size_t i = 0; i < definition.member_count(); ++i) {
    const bool is_input = i < definition.inputs.size();
    const std::string& member = definition.member_name(i);
    NodeView node{
        {name, member, scope_path(name) / (is_input ? "inputs" : "nodes") / member, is_input}};
    node.draft = scope != nullptr ? scope->members[i] : nullptr;
    if (is_input) {
      const graph::Definition::Input& input = definition.inputs[i];
      const ir::Type* type = node.output = input.declaration.type;
      node.yaml = value_at(document()->root, node.address.path);
      node.attributes.push_back({"value", type, &input.declaration, input.fallback});
      if (node.draft != nullptr && !node.draft->slots.empty()) node.attributes[0].slot = 0;
      if (input.fallback) node.attributes[0].values = values_of(*input.fallback, type, loader_);
    } else {
      node.yaml = &definition.nodes->items[i - definition.inputs.size()];
    }
    add_node(std::move(node), scope);
  }
}

void Analysis::add_node(NodeView node, const graph::Scope* scope) {
  if (!node.address.is_input) add_attributes(node, loader_);
  if (node.draft != nullptr) node.output = node.draft->node->type;
  std::vector<NodeView> held;
  for (std::size_t i = 0; i < node.yaml->keys.size(); ++i) {
    const Path path = node.address.path / node.yaml->keys[i].text;
    visit_nodes_in(node.yaml->items[i], path, [&](const Yaml& yaml, const Path& inner) {
      const Address address{node.address.scope, node.address.name + '/' + key_of(node, inner),
                            inner};
      held.push_back({.address = address, .yaml = &yaml, .holder = node.address.id()});
      if (scope != nullptr && scope->written_in_place.contains(&yaml)) {
        held.back().draft = scope->written_in_place.at(&yaml);
      }
      node.held.push_back(address.id());
    });
  }
  by_id_[node.address.id()] = by_path_[node.address.path] = nodes_.size();
  nodes_.push_back(std::move(node));
  for (NodeView& inner : held) add_node(std::move(inner), scope);
}

void Analysis::add_references() {
  std::set<std::string> clocks_read;
  for (Reference& reference : all_references(document()->root)) {
    if (reference.mentions.empty()) continue;
    const std::string id = reference.mentions[0].id();
    if (clocks_.contains(id)) clocks_read.insert(id);
    if (const NodeView* owner = owner_of(reference.path)) {
      nodes_[owner - nodes_.data()].references.push_back(std::move(reference));
    } else {
      outputs_[reference.scope] = id;
    }
  }
  for (const std::string& id : clocks_read) nodes_.push_back(clocks_.at(id));
}

const NodeView& Analysis::node(const std::string& id) const {
  if (const auto found = by_id_.find(id); found != by_id_.end()) return nodes_[found->second];
  if (const auto found = clocks_.find(id); found != clocks_.end()) return found->second;
  throw InputError(fmt::format("there is no node '{}'", id));
}

const NodeView* Analysis::owner_of(Path path) const {
  for (; !path.empty(); path.pop_back()) {
    if (const auto found = by_path_.find(path); found != by_path_.end()) {
      return &nodes_[found->second];
    }
  }
  return nullptr;
}

std::string Analysis::key_of(const NodeView& node, const Path& path) const {
  std::size_t first = node.address.path.size();
  std::string key;
  if (node.address.is_input) {
    const Path value = slot_path(document()->root, node.address, "value");
    if (lies_in(path, value)) std::tie(first, key) = std::pair(value.size(), "value");
  }
  for (std::size_t i = first; i < path.size(); ++i) key += (key.empty() ? "" : "/") + path[i];
  return key;
}

std::string Analysis::output_of(const std::string& scope) const {
  return outputs_.contains(scope) ? outputs_.at(scope) : "";
}

void Analysis::add_problem(const mdl::Diagnostic& diagnostic) {
  if (diagnostic.severity == mdl::Severity::kNote) return;
  Problem& problem = problems_.emplace_back(Problem{diagnostic});
  if (parsed_ == nullptr || diagnostic.file != parsed_->file() || diagnostic.line == 0) return;
  const std::size_t offset = parsed_->offset_of(diagnostic.line, diagnostic.column);
  const Path path = parsed_->path_at(offset);
  const NodeView* node = owner_of(path);
  if (node == nullptr) return;
  // The key under which a node is written is its holder's.
  if (!node->holder.empty() && offset < parsed_->reach(node->address.path).span->lead) {
    node = &this->node(node->holder);
  }
  problem.node = node->address.id();
  problem.key = attribute_of(key_of(*node, path));
  for (const AttributeView& attribute : node->attributes) {
    const bool is_named =
        diagnostic.message.find("for '" + attribute.key + "'") != std::string::npos;
    if (is_named && attribute.given == nullptr) problem.key = attribute.key;
  }
  const Yaml& value = *value_at(parsed_->root(), path);
  if (!value.is_scalar() || offset < value.place.begin) return;
  if (problem.key != "code" && graph::form_of(value, nullptr) != Form::kNode) return;
  const std::vector<std::size_t> offsets = graph::offsets_in(value);
  const auto next = std::ranges::upper_bound(offsets, offset) - offsets.begin();
  const std::string before = value.text.substr(0, std::max<std::ptrdiff_t>(next, 1) - 1);
  problem.code_line = std::ranges::count(before, '\n') + 1;
  problem.code_column = before.size() - before.rfind('\n');
}

/// The checker leaves a model to the renderer.
void Analysis::check_models() {
  for (const NodeView& node : nodes_) {
    const AttributeView* model = node.find("model");
    if (model == nullptr || file_named_by(*model).empty()) continue;
    try {
      check_may_read(file_named_by(*model));
    } catch (const InputError& error) {
      const graph::Place& place = model->given != nullptr ? model->given->place : node.yaml->place;
      add_problem({mdl::Severity::kError, place.location, error.what()});
    }
  }
}

std::set<fs::path> Analysis::files() const {
  const graph::Documents& documents = sketch_.documents();
  if (documents.sources.empty()) return {};
  std::set<fs::path> files;
  std::set<const ir::Module*> seen;
  add_module_files(documents.module, seen, files);
  for (const graph::Document& one : documents.documents) {
    const Yaml* imports = one.root.find("import");
    if (imports == nullptr) continue;
    for (const Yaml& name :
         imports->is_list() ? std::span(imports->items) : std::span(imports, 1)) {
      if (name.text.empty() || name.text.starts_with("::")) continue;
      files.insert((one.source->path.parent_path() / name.text).lexically_normal());
    }
  }
  for (const Problem& problem : problems_) files.insert(problem.diagnostic.file);
  for (const NodeView& node : nodes_) {
    for (const AttributeView& attribute : node.attributes) files.insert(file_named_by(attribute));
  }
  std::set<fs::path> others;
  for (const fs::path& file : files) {
    if (file.empty() || file == documents.sources.front().path) continue;
    others.insert(fs::absolute(file).lexically_normal());
  }
  return others;
}

}  // namespace traxlab::studio
