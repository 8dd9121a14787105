#include "compiler/graph/graph.hpp"

#include <algorithm>
#include <set>

#include "compiler/graph/checker.hpp"
#include "compiler/graph/outline.hpp"
#include "compiler/graph/types.hpp"
#include "compiler/material/path.hpp"
#include "support/text.hpp"

namespace traxlab::graph {
namespace {

/// What the port only passes on, if it does: an attribute's source, an input's or a subgraph's.
const Source* passed_on(const Port& port) {
  const Node& node = *port.node;
  if (!port.members.empty() || !port.swizzle.empty()) return nullptr;
  const bool is_input = node.kind == Node::Kind::kInput && !node.attributes.empty();
  if (port.attribute != Port::kOutput || is_input) {
    const Attribute& attribute = node.attributes[std::max(port.attribute, 0)];
    return attribute.overrides.empty() ? &attribute.source : nullptr;
  }
  return node.kind == Node::Kind::kSubgraph && node.shared == nullptr ? &node.result : nullptr;
}

}  // namespace

Graph Graph::load(const std::filesystem::path& file, mdl::Loader& loader,
                  const LoadOptions& options) {
  const auto data = std::make_shared<Data>();
  read_documents(file, options, loader, data->documents);
  Findings findings;
  check_graph(*data, loader, findings);
  std::vector<mdl::Diagnostic>& warnings = data->documents.warnings;
  std::ranges::move(loader.take_warnings(), std::back_inserter(warnings));
  drop_repeats(warnings);
  return Graph(data);
}

const std::string& Graph::name() const { return data_->storage.front().name; }
std::span<const Node* const> Graph::nodes() const { return data_->nodes; }
const std::vector<std::filesystem::path>& Graph::files() const { return data_->documents.files; }
const std::vector<mdl::Diagnostic>& Graph::warnings() const { return data_->documents.warnings; }
const NodeLibrary& Graph::library() const { return data_->documents.documents.front().library; }

const Node* Graph::find(std::string_view name) const {
  const auto found = data_->by_name.find(name);
  return found == data_->by_name.end() ? nullptr : found->second;
}

Port Graph::port(std::string_view path) const {
  if (path.starts_with('$')) path.remove_prefix(1);
  const auto [own_name, steps] = material::split_path(path);
  const Node* node = find(own_name);
  if (node == nullptr) {
    std::vector<std::string> names;
    for (const Node* known : nodes()) names.push_back(known->name);
    throw InputError(files().front(), unknown_name_message("node", own_name, names));
  }
  if (node->is_in_shared) {
    throw InputError(files().front(),
                     fmt::format("'{}' has a value for each use of its subgraph", own_name));
  }
  const auto [attribute, rest] = split_attribute(
      own_name, steps, [&](std::string_view step) { return node->find(step) != nullptr; },
      [&](std::string_view step) { return has_step(node->type, step); });
  return port_at(*node, attribute, rest);
}

bool Graph::names_output() const {
  return data_->documents.documents.front().body->output != nullptr;
}

bool Graph::has_output() const { return data_->storage.front().type != nullptr; }

Port Graph::output() const {
  if (!has_output()) throw InputError(files().front(), "this graph has no nodes of its own");
  const Node& whole = data_->storage.front();
  return whole.result.kind == Source::Kind::kConnection ? whole.result.from : whole.output();
}

ir::Value Graph::value(const Port& port, double time) const {
  const Source* given = port.attribute != Port::kOutput ? passed_on(port) : nullptr;
  if (given != nullptr && given->kind == Source::Kind::kValue) return given->keys.at(time);
  const Lowered lowered = lower(port, {.compile = {}, .time = time});
  const material::Node* root = lowered.material.root();
  const auto external = [&](const ir::Function& function, std::span<const ir::Value>) {
    const bool is_time = function.qualified_name() == "::state::animation_time";
    return is_time ? std::optional(ir::Value::of_float(static_cast<float>(time))) : std::nullopt;
  };
  if (std::optional<ir::Value> value = material::evaluate(root, {}, {.external = external}))
    return *value;
  const std::vector<HostInput>& hosts = lowered.host_inputs;
  refuse(
      place_of(port),
      fmt::format("this must be known before anything is rendered, but it {}",
                  !hosts.empty() ? fmt::format("reads the output of '{}'", hosts.front().node->name)
                  : root->varying ? "varies from one shading point to the next"
                                  : "needs a texture, the state or a long computation"));
}

std::vector<Port> Graph::links(const Port& port, double time) const {
  std::vector<Port> linked;
  const Source first{.kind = Source::Kind::kConnection, .from = port};
  std::size_t visits = 0;
  for (std::vector<const Source*> pending = {&first}; !pending.empty();) {
    const Source& source = *pending.back();
    pending.pop_back();
    if (++visits > material::Dag::kMaxNodes) refuse(place_of(port), "this list is too long");
    for (auto part = source.parts.rbegin(); part != source.parts.rend(); ++part)
      pending.push_back(&*part);
    if (source.kind != Source::Kind::kConnection) continue;
    const Port& from = source.from;
    if (from.attribute == Port::kOutput && from.node->state_at(time) == State::kBlocking) continue;
    if (const Source* inner = passed_on(from)) {
      pending.push_back(inner);
    } else {
      linked.push_back(from);
    }
  }
  return linked;
}

material::Instance as_instance(const Lowered& lowered) {
  if (!lowered.host_inputs.empty()) {
    const Node& node = *lowered.host_inputs.front().node;
    refuse(node.place, fmt::format("this needs the {} '{}', which only 'traxlab render' runs. To "
                                   "use another node, name it as GRAPH.yaml::NODE",
                                   node.type_name, node.name));
  }
  const material::CompiledMaterial& compiled = lowered.material;
  const auto module = std::make_shared<ir::Module>();
  module->imports = compiled.modules();
  std::vector<ir::Variable> parameters;
  for (const material::Parameter& parameter : compiled.layout().parameters()) {
    const ir::Value& value = compiled.arguments()[parameters.size()];
    ir::Variable& variable = parameters.emplace_back();
    variable.name = parameter.path;
    variable.type = parameter.type;
    variable.default_value = module->arena.constant(value, {});
  }
  const material::Node* root = compiled.root();
  return material::Instance(
      {module, outline_all(*module, compiled.name(), root->location, root, std::move(parameters))});
}

std::vector<const Node*> nodes_read_by(const Node& node) {
  std::vector<const Source*> sources = {&node.result};
  for (const Attribute& attribute : node.attributes) {
    sources.push_back(&attribute.source);
    for (const Attribute::Override& part : attribute.overrides) sources.push_back(&part.source);
  }
  std::vector<const Node*> read;
  std::set<const Node*> seen = {nullptr, &node};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const Source& part : sources[i]->parts) sources.push_back(&part);
    if (seen.insert(sources[i]->from.node).second) read.push_back(sources[i]->from.node);
  }
  return read;
}

void refuse(const Place& place, const std::string& cause) {
  const std::string file =
      place.location.file != nullptr ? place.location.file->path.string() : "the graph";
  throw mdl::CompileError(file + ": 1 error", {{mdl::Severity::kError, place.location, cause}});
}

const Place& place_of(const Port& port) {
  return port.attribute == Port::kOutput ? port.node->place
                                         : port.node->attributes[port.attribute].source.place;
}

bool is_graph_file(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  return ending == ".yaml" || ending == ".yml";
}

std::optional<std::pair<std::filesystem::path, std::string>> split_graph_source(
    const std::string& source) {
  if (is_graph_file(source)) return {{source, ""}};
  const std::size_t colons = source.rfind("::");
  if (!is_graph_file(source.substr(0, colons))) return std::nullopt;
  return {{source.substr(0, colons), source.substr(colons + 2)}};
}

}  // namespace traxlab::graph
