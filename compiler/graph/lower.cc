// From a port to a DAG. Each attribute and output is a task, done once in each context and after
// those that it reads. A chain of nodes may be of any length, so this keeps a stack of its own.
#include <algorithm>
#include <climits>
#include <map>

#include "compiler/graph/arguments.hpp"
#include "compiler/graph/checker.hpp"
#include "compiler/graph/fields.hpp"
#include "compiler/graph/outline.hpp"
#include "compiler/graph/types.hpp"

namespace traxlab::graph {
namespace {

using Value = const material::Node*;

struct Task {
  const Node* node;
  int attribute;
  Context context;

  auto operator<=>(const Task&) const = default;
};

class Lowering {
 public:
  Lowering(const std::shared_ptr<const Graph::Data>& data, const LowerOptions& options)
      : options_(options), library_(data->documents.standard), arguments_(*dag_, options) {
    dag_->keep({data, &data->documents.module});
    dag_->keep(functions_);
  }

  /// Does all that the port needs.
  void prepare(const Port& port) {
    std::vector<Task> pending;
    add_reads({.kind = Source::Kind::kConnection, .from = port}, {}, pending);
    while (!pending.empty()) {
      const Task task = pending.back();
      const std::size_t size = pending.size();
      if (!done_.contains(task)) {
        const std::vector<Task> reads = reads_of(task);
        std::copy_if(reads.rbegin(), reads.rend(), std::back_inserter(pending),
                     [&](const Task& read) { return !done_.contains(read); });
        if (pending.size() > size) continue;
        work_for(*task.node);
        done_[task] =
            task.attribute == Port::kOutput ? output(*task.node, task.context) : attribute(task);
      }
      pending.pop_back();
    }
  }

  Lowered lower(const std::string& name, const Port& port) && {
    prepare(port);
    work_for(*port.node);
    Value root = read(port, {});
    if (options_.as_color && !root->type->is_material()) root = shown(root, place_of(port));
    return finish(name, root);
  }

  Lowered lower(const std::string& name, const ir::Function& function,
                std::span<const Port> ports) && {
    for (const Port& port : ports) prepare(port);
    work_for(*ports.front().node);
    material::Nodes arguments;
    for (const Port& port : ports) arguments.push_back(read(port, {}));
    return finish(name, call(function, std::move(arguments)));
  }

 private:
  Lowered finish(const std::string& name, Value root) {
    dag_->set_origin({});
    if (options_.precomputes && fields_.has_worked()) root = arguments_.with_precomputed(root);
    return std::move(arguments_).finish(name, std::move(dag_), root);
  }

  Value call(const ir::Function& function, material::Nodes arguments) {
    const Value value = dag_->call(function, std::move(arguments));
    return is_about_fields(function) ? fields_.resolve(value) : value;
  }

  /// What is made from now on is charged to the node. The library's lines are no use to anyone.
  void work_for(const Node& node) {
    ir::Location origin = node.place.location;
    origin.part = &node.name;
    dag_->set_origin(origin, node.function != nullptr && node.function->module->in_library);
  }

  Value shown(Value value, const Place& place) {
    if (value->type == ir::basic_type(ir::TypeKind::kBsdf)) {
      const ir::Function& surface = *library_.find("surface")->overloads.front();
      material::Nodes arguments = {value};
      while (arguments.size() < surface.parameters.size()) {
        arguments.push_back(
            inline_expression(*surface.parameters[arguments.size()]->default_value, arguments));
      }
      return dag_->call(surface, std::move(arguments));
    }
    const auto wanted = [](const ir::Function* function) { return function->parameters[0]->type; };
    const ir::Function* best =
        std::ranges::min(library_.find("as_color")->overloads, {}, [&](const ir::Function* one) {
          return conversion_cost(value->type, wanted(one)).value_or(INT_MAX);
        });
    if (!conversion_cost(value->type, wanted(best)))
      refuse(place, with_article(value->type) + " cannot be shown as a colour");
    return dag_->call(*best, {convert(*dag_, value, wanted(best))});
  }

  static Context context_of(const Attribute& attribute, Context context) {
    context.folded = context.folded || attribute.is_variation();
    return context;
  }

  bool is_cut(const Source& source, Context context) {
    return source.kind == Source::Kind::kConnection && source.from.attribute == Port::kOutput &&
           arguments_.state(*source.from.node, context) == State::kBlocking;
  }

  bool takes_default(const Attribute& attribute, Context context) {
    return attribute.source.kind == Source::Kind::kDefault || is_cut(attribute.source, context);
  }

  /// The context in which a node that has no effect was last computed, unless it is this one.
  std::optional<Context> earlier_context(const Node& node, Context context) {
    if (arguments_.state(node, context) != State::kHasNoEffect) return std::nullopt;
    const Context earlier = {node.computed_at(arguments_.time(context)), context.folded};
    return earlier == context ? std::nullopt : std::optional(earlier);
  }

  bool keeps_last(const Node& node, Context context) {
    return node.last && arguments_.state(node, context) == State::kHasNoEffect;
  }

  void add_reads(const Source& source, Context context, std::vector<Task>& reads) {
    if (source.kind == Source::Kind::kConnection && !source.from.previous) {
      reads.push_back({source.from.node, source.from.attribute, context});
    }
    for (const Source& part : source.parts) add_reads(part, context, reads);
  }

  std::vector<Task> reads_of(const Task& task) {
    const Node& node = *task.node;
    std::vector<Task> reads;
    if (task.attribute != Port::kOutput) {
      const Attribute& attribute = node.attributes[task.attribute];
      const Context context = context_of(attribute, task.context);
      add_reads(attribute.source, context, reads);
      for (const Attribute::Override& part : attribute.overrides)
        add_reads(part.source, context, reads);
      if (!takes_default(attribute, context)) return reads;
      for (const int earlier : read_by_default(attribute.declaration))
        reads.push_back({&node, earlier, context});
      return reads;
    }
    const bool is_computed = node.kind != Node::Kind::kHost && !keeps_last(node, task.context) &&
                             arguments_.state(node, task.context) != State::kBlocking;
    if (!is_computed) return {};
    if (const std::optional<Context> earlier = earlier_context(node, task.context))
      return {{&node, Port::kOutput, *earlier}};
    const bool is_expanded = node.kind == Node::Kind::kSubgraph && node.shared == nullptr;
    for (int i = 0; i < std::ssize(node.attributes) && !is_expanded; ++i) {
      reads.push_back({&node, i, task.context});
    }
    add_reads(node.result, task.context, reads);
    return reads;
  }

  Value output(const Node& node, Context context) {
    if (arguments_.state(node, context) == State::kBlocking) return neutral(node.type);
    if (node.kind == Node::Kind::kHost) return arguments_.host_output(node, false);
    if (keeps_last(node, context))
      return arguments_.value(node.name + ".last", *node.last, context);
    if (const std::optional<Context> earlier = earlier_context(node, context))
      return done_.at({&node, Port::kOutput, *earlier});
    switch (node.kind) {
      case Node::Kind::kTime:
        return arguments_.value(node.name, nullptr, context);
      case Node::Kind::kInput:
        return node.attributes.empty() ? stand_in(node) : done_.at({&node, 0, context});
      case Node::Kind::kSubgraph:
        return node.shared != nullptr ? call_shared(node, context) : source(node.result, context);
      default:
        return call(*node.function, arguments_of(node, context));
    }
  }

  material::Nodes arguments_of(const Node& node, Context context) {
    material::Nodes arguments;
    for (const Attribute& attribute : node.attributes) {
      const ir::Variable& declaration = *attribute.declaration;
      const int index = static_cast<int>(arguments.size());
      arguments.push_back(done_.at({&node, index, context}));
      const bool is_uniform =
          declaration.must_be_uniform || declaration.frequency == ir::Frequency::kUniform;
      if (!is_uniform || !arguments.back()->varying || !attribute.is_given()) continue;
      refuse(attribute.source.place,
             fmt::format(
                 "'{}' of '{}' must be uniform, but this varies from one shading point to the next",
                 attribute.name, node.name));
    }
    return arguments;
  }

  /// For an input of a shared subgraph. No finished DAG reaches it.
  Value stand_in(const Node& input) {
    return dag_->parameter(input.name, input.type, -1 - static_cast<int>(input.index));
  }

  Value call_shared(const Node& node, Context context) {
    Outlined& body = bodies_[{node.shared, context}];
    if (body.function == nullptr) {
      material::Nodes inputs;
      for (const Node* input : node.shared->inputs) inputs.push_back(stand_in(*input));
      body = outline(*functions_, node.shared->name, node.result.place.location,
                     source(node.result, context), inputs);
    }
    material::Nodes arguments = arguments_of(node, context);
    arguments.insert(arguments.end(), body.captured.begin(), body.captured.end());
    return dag_->call(*body.function, std::move(arguments));
  }

  Value attribute(const Task& task) {
    const Attribute& attribute = task.node->attributes[task.attribute];
    const Context context = context_of(attribute, task.context);
    const Value whole = takes_default(attribute, context) ? fallback(*task.node, attribute, context)
                                                          : source(attribute.source, context);
    if (attribute.overrides.empty()) return whole;
    material::Nodes parts = parts_of(whole);
    for (const auto& [components, given] : attribute.overrides) {
      if (is_cut(given, context)) continue;
      const Value value = source(given, context);
      for (int i = 0; i < std::ssize(components); ++i) {
        parts[components[i]] = components.size() == 1 ? value : dag_->member(value, i);
      }
    }
    return dag_->operation(ir::Op::kConstruct, attribute.type, std::move(parts));
  }

  Value fallback(const Node& node, const Attribute& attribute, Context context) {
    const ir::Expr* expression = attribute.declaration->default_value;
    if (expression == nullptr || expression->type != attribute.type) return neutral(attribute.type);
    if (expression->is_constant() && options_.keep_defaults)
      return arguments_.value(attribute.source.argument, expression->value, context);
    material::Nodes earlier(node.attributes.size());
    for (const int index : read_by_default(attribute.declaration))
      earlier[index] = done_.at({&node, index, context});
    return inline_expression(*expression, earlier);
  }

  Value inline_expression(const ir::Expr& root, const material::Nodes& variables) {
    std::unordered_map<const ir::Expr*, Value> known;
    const std::function<Value(const ir::Expr*)> lower = [&](const ir::Expr* expression) {
      if (expression->is_constant()) return dag_->constant(expression->value);
      if (expression->kind == ir::ExprKind::kVariable)
        return variables[expression->variable->index];
      if (const auto found = known.find(expression); found != known.end()) return found->second;
      material::Nodes operands;
      std::ranges::transform(expression->operands, std::back_inserter(operands), std::cref(lower));
      return known[expression] =
                 expression->kind == ir::ExprKind::kCall
                     ? dag_->call(*expression->function, std::move(operands))
                     : dag_->operation(expression->op, expression->type, std::move(operands));
    };
    return lower(&root);
  }

  /// What MDL's constructor gives without arguments: zero, or `material()`.
  Value neutral(const ir::Type* type) {
    if (type->fields.empty()) return dag_->constant(ir::Value::zero(type));
    material::Nodes fields;
    for (const ir::Field& field : type->fields) {
      fields.push_back(field.initializer != nullptr ? inline_expression(*field.initializer, fields)
                                                    : neutral(field.type));
    }
    return dag_->operation(ir::Op::kConstruct, type, std::move(fields));
  }

  material::Nodes parts_of(Value compound) {
    material::Nodes parts;
    for (int i = 0; i < compound->type->part_count(); ++i)
      parts.push_back(dag_->member(compound, i));
    return parts;
  }

  Value source(const Source& given, Context context) {
    if (given.kind == Source::Kind::kValue)
      return arguments_.value(given.argument, &given.keys, context);
    if (given.kind == Source::Kind::kConnection)
      return convert(*dag_, read(given.from, context), given.type);
    material::Nodes parts;
    for (const Source& part : given.parts) {
      const Value value = source(part, context);
      if (has_components(given.type) && has_components(part.type)) {
        std::ranges::copy(parts_of(value), std::back_inserter(parts));
      } else {
        parts.push_back(value);
      }
    }
    return dag_->operation(ir::Op::kConstruct, given.type, std::move(parts));
  }

  Value read(const Port& port, Context context) {
    const bool is_previous =
        port.previous && arguments_.state(*port.node, context) != State::kBlocking;
    Value value = is_previous     ? arguments_.host_output(*port.node, true)
                  : port.previous ? neutral(port.node->type)
                                  : done_.at({port.node, port.attribute, context});
    for (const int member : port.members) value = dag_->member(value, member);
    if (port.swizzle.empty()) return value;
    material::Nodes parts;
    for (const int component : port.swizzle) {
      if (component >= 0) {
        parts.push_back(value->type->is_scalar() ? value : dag_->member(value, component));
      } else {
        parts.push_back(convert(*dag_, dag_->constant(ir::Value::of_bool(component == Port::kOne)),
                                value->type->scalar()));
      }
    }
    return parts.size() == 1 ? parts[0]
                             : dag_->operation(ir::Op::kConstruct, port.type(), std::move(parts));
  }

  const LowerOptions& options_;
  const NodeLibrary& library_;
  std::unique_ptr<material::Dag> dag_ = std::make_unique<material::Dag>();
  std::shared_ptr<ir::Module> functions_ = std::make_shared<ir::Module>();
  FieldResolver fields_{*dag_, *functions_};
  Arguments arguments_;
  std::map<Task, Value> done_;
  std::map<std::pair<const Subgraph*, Context>, Outlined> bodies_;
};

}  // namespace

Lowered Graph::lower(const Port& port, const LowerOptions& options) const {
  return Lowering(data_, options).lower(name(), port);
}

Lowered Graph::lower(const ir::Function& function, std::span<const Port> ports,
                     const LowerOptions& options) const {
  return Lowering(data_, options).lower(name(), function, ports);
}

void Graph::check_all() const {
  const LowerOptions options;
  Lowering lowering(data_, options);
  for (const Node* node : nodes()) lowering.prepare(node->output());
}

}  // namespace traxlab::graph
