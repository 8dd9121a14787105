#include "compiler/graph/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/graph/fields.hpp"
#include "compiler/graph/precompute.hpp"
#include "compiler/graph/yaml.hpp"

namespace traxlab::graph {
namespace {

ir::Value value_at(const Animation* keys, double time) {
  return keys != nullptr ? keys->at(time) : ir::Value::of_float(static_cast<float>(time));
}

}  // namespace

Arguments::Arguments(material::Dag& dag, const LowerOptions& options)
    : dag_(dag),
      options_(options),
      unseen_folds_(options.compile.fold.begin(), options.compile.fold.end()) {
  clocked_.time = options.time;
}

bool Arguments::is_compiled_in(const std::string& path, const ir::Type* type, Context context) {
  bool is_named = false;
  for (const std::string& fold : options_.compile.fold) {
    const bool covers = path == fold || path.starts_with(fold + '.') ||
                        path.starts_with(fold + '/') || path.starts_with(fold + '|');
    if (covers) unseen_folds_.erase(fold);
    is_named = is_named || covers;
  }
  const bool is_switch = type->is(ir::TypeKind::kBool) || type->is(ir::TypeKind::kEnum);
  return is_named || path.empty() || context.folded || material::is_declarative(type) ||
         is_field(type) || options_.compile.mode == material::Mode::kInstance ||
         (is_switch && options_.compile.fold_switches);
}

const material::Node* Arguments::parameter(const std::string& path, const ir::Value& given) {
  const material::Node*& node = parameters_[path];
  if (node != nullptr) return node;
  values_.push_back(given);
  return node = dag_.parameter(path, given.type(), layout_.add(path, given.type()));
}

const material::Node* Arguments::value(const std::string& path, const ir::Value& given,
                                       Context context) {
  return is_compiled_in(path, given.type(), context) ? dag_.constant(given)
                                                     : parameter(path, given);
}

const material::Node* Arguments::value(const std::string& path, const Animation* keys,
                                       Context context) {
  const ir::Value now = value_at(keys, time(context));
  if (keys != nullptr && !keys->changes()) return value(path, now, context);
  if (is_compiled_in(path, now.type(), context)) {
    if (!context.held) clocked_.compiled_in.insert(keys);
    return dag_.constant(now);
  }
  if (context.held) return parameter(fmt::format("{}@{}", path, *context.held), now);
  if (!parameters_.contains(path))
    clocked_.parameters.emplace_back(static_cast<int>(values_.size()), keys);
  return parameter(path, now);
}

const material::Node* Arguments::host_output(const Node& node, bool previous) {
  const std::string path = previous ? node.name + "@previous" : node.name;
  if (!parameters_.contains(path))
    host_inputs_.push_back({&node, previous, static_cast<int>(values_.size())});
  return parameter(path, ir::Value::zero(node.type));
}

State Arguments::state(const Node& node, Context context) {
  if (!context.held && !node.states.keys.empty()) clocked_.states.insert(&node);
  // What is held was computed just before the moment at which it stopped.
  return node.state_at(context.held ? std::nextafter(*context.held, -HUGE_VAL) : options_.time);
}

const material::Node* Arguments::with_precomputed(const material::Node* root) {
  std::set<int> unknown;
  for (const HostInput& input : host_inputs_) unknown.insert(input.parameter);
  const material::Nodes work = uniform_work(root, unknown);
  std::map<const material::Node*, const material::Node*> stand_ins;
  for (auto node = work.begin(); const auto& value : precompute(work, values_)) {
    if (value) {
      stand_ins[*node] = parameter(fmt::format("(precomputed {})", values_.size()), *value);
      clocked_.precomputed.push_back(*node);
    }
    ++node;
  }
  return dag_.rewrite(root, [&](const material::Node& node, const material::Nodes&) {
    const auto found = stand_ins.find(&node);
    return found == stand_ins.end() ? nullptr : found->second;
  });
}

Lowered Arguments::finish(const std::string& name, std::unique_ptr<material::Dag> dag,
                          const material::Node* root) && {
  if (!unseen_folds_.empty()) {
    std::vector<std::string> paths;
    paths.reserve(parameters_.size());
    for (const auto& entry : parameters_) paths.push_back(entry.first);
    throw InputError(unknown_name_message("value to fold", *unseen_folds_.begin(), paths));
  }
  return {{name, std::move(dag), root, std::move(layout_), std::move(values_)},
          std::move(host_inputs_),
          std::make_shared<const Lowered::Clocked>(std::move(clocked_))};
}

std::optional<std::vector<ir::Value>> Lowered::arguments_at(double time) const {
  const double then = clocked->time;
  for (const Node* node : clocked->states) {
    if (node->state_at(time) != node->state_at(then)) return std::nullopt;
    const bool is_held = node->state_at(time) == State::kHasNoEffect;
    if (is_held && node->computed_at(time) != node->computed_at(then)) return std::nullopt;
  }
  for (const Animation* keys : clocked->compiled_in) {
    if (value_at(keys, time) != value_at(keys, then)) return std::nullopt;
  }
  std::vector<ir::Value> values = material.arguments();
  for (const auto& [index, keys] : clocked->parameters) values[index] = value_at(keys, time);
  if (clocked->parameters.empty()) return values;
  std::size_t index = values.size() - clocked->precomputed.size();
  for (const std::optional<ir::Value>& value : precompute(clocked->precomputed, values)) {
    if (!value) return std::nullopt;
    values[index++] = *value;
  }
  return values;
}

}  // namespace traxlab::graph
