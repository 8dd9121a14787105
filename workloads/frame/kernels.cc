#include "workloads/frame/kernels.hpp"

#include <fmt/format.h>

#include "compiler/graph/types.hpp"
#include "compiler/material/compile.hpp"

namespace traxlab::frame {
namespace {

using material::Dag;
using material::Nodes;

constexpr const char* kPassKernels = "::traxlab::pass_kernels";
constexpr const char* kFieldKernels = "::traxlab::field_kernels";
constexpr const char* kAsPixel = "as_pixel";

std::string key_of(const graph::Port& port) {
  return fmt::format("{}:{}:{}:{}:{};", port.node->index, port.attribute,
                     fmt::join(port.members, "."), fmt::join(port.swizzle, "."), port.previous);
}

std::vector<graph::Port> ports_named_by(const ir::Function& function, const graph::Node& node) {
  std::vector<graph::Port> ports;
  ports.reserve(function.parameters.size());
  for (const ir::Variable* parameter : function.parameters) {
    ports.push_back(node.port(parameter->name));
  }
  return ports;
}

bool is_unset_source(const material::Parameter& parameter, const ir::Value& value) {
  return parameter.type->is(ir::TypeKind::kTexture2d) && parameter.path.ends_with(".source") &&
         value.as_resource().path.empty();
}

ir::Value argument_in(const std::vector<ir::Value>& arguments, int parameter, int field) {
  return field < 0 ? arguments[parameter] : arguments[parameter][field];
}

/// Equal for two kernels if their parts correspond one to one.
material::Digest pattern_of(const material::Node& root, const std::vector<std::string>& parts) {
  material::DigestBuilder digest;
  digest.add(root.digest);
  std::map<std::string, std::uint64_t> numbers;
  for (const std::string& part : parts)
    digest.add(numbers.emplace(part, numbers.size()).first->second);
  return digest.finish();
}

}  // namespace

bool KernelCall::may_be_clear() const {
  if (kernel == nullptr) return false;
  const material::Node* const opacity = kernel->code.root()->type->is_material()
                                            ? kernel->code.at("geometry.cutout_opacity")
                                            : kernel->alpha;
  if (opacity == nullptr) return false;
  // `arguments` has only zeros for what a pass or an object gives.
  if (!opacity->is_constant() && !host_words.empty()) return true;
  const std::optional<ir::Value> value = material::evaluate(opacity, arguments);
  return !value || !(value->as_float() >= 1);
}

OpenCall KernelMaker::of_port(const graph::Port& port, Role role, double time) {
  return find(role == Role::kUnchanged ? "" : kAsPixel, {port}, role, time);
}

OpenCall KernelMaker::of_function(const std::string& name, const std::vector<graph::Port>& ports,
                                  double time) {
  return find(name, ports, Role::kPixels, time);
}

OpenCall KernelMaker::of_pass(const std::string& name, const graph::Node& node, double time) {
  return of_function(name, ports_named_by(kernel_function(kPassKernels, name), node), time);
}

OpenCall KernelMaker::of_field(const std::string& name, const graph::Node& node, double time) {
  return find(name, ports_named_by(kernel_function(kFieldKernels, name), node), Role::kField, time);
}

const ir::Function& KernelMaker::kernel_function(const char* module, const std::string& name) {
  return *loader_.load_module(module)->find_functions(name).front();
}

KernelCall KernelMaker::of_material(const material::CompiledMaterial& material, bool is_one_sided) {
  return {&kernels_.emplace_back(Kernel{material, material.hash().text(), {}, is_one_sided}),
          material.arguments()};
}

KernelCall KernelMaker::plain_shader() {
  if (plain_ == nullptr) {
    const material::Instance plain(
        material::find_definition(loader_.load_module(kPassKernels), "plain_shader"));
    plain_ = of_material(material::compile(plain), false).kernel;
  }
  return {plain_, {}};
}

OpenCall KernelMaker::find(const std::string& function, const std::vector<graph::Port>& ports,
                           Role role, double time) {
  std::string key = fmt::format("{} {} ", function, static_cast<int>(role));
  for (const graph::Port& port : ports) key += key_of(port);
  std::vector<Variant>& variants = variants_[key];
  for (const Variant& variant : variants) {
    if (std::optional<OpenCall> call = bind(variant, time)) return std::move(*call);
  }
  return bind(variants.emplace_back(make(function, ports, role, time)), time).value();
}

KernelMaker::Variant KernelMaker::make(const std::string& function,
                                       const std::vector<graph::Port>& ports, Role role,
                                       double time) {
  Variant variant;
  Dag draft;
  if (role == Role::kField) {
    variant.sources.push_back(
        graph_.lower(kernel_function(kFieldKernels, function), ports,
                     {.time = time, .keep_defaults = true, .precomputes = true}));
    finish(variant, draft, import(draft, variant, 0, role), role,
           ports.front().node->name + ' ' + function);
    return variant;
  }
  Nodes operands;
  for (const graph::Port& port : ports) {
    // With its defaults as arguments, an effect has the same code wherever it is used.
    variant.sources.push_back(
        graph_.lower(port, {.time = time,
                            .keep_defaults = keeps_defaults_ || role == Role::kEffect,
                            .precomputes = true}));
    operands.push_back(import(draft, variant, operands.size(), role));
  }
  const material::Node* const root =
      function.empty() ? operands.front() : apply(draft, function, operands, ports.front());
  finish(variant, draft, root, role, ports.front().node->name);
  return variant;
}

/// Each parameter becomes a slot. A camera's two textures get one each, so that its picture is read
/// by the same code as any other pass's.
const material::Node* KernelMaker::import(Dag& dag, Variant& variant, std::size_t source,
                                          Role role) {
  const graph::Lowered& lowered = variant.sources[source];
  for (const auto& module : lowered.material.modules()) dag.keep(module);
  const auto add_slot = [&](const ir::Type* type, Slot slot) {
    const int number = static_cast<int>(variant.slots.size());
    variant.slots.push_back(slot);
    return dag.parameter(std::to_string(number), type, number);
  };
  const auto rule = [&](const material::Node& node, const Nodes&) -> const material::Node* {
    if (!node.is_parameter()) return nullptr;
    const int index = node.variable->index;
    Slot slot{source, index};
    const auto host = std::ranges::find(lowered.host_inputs, index, &graph::HostInput::parameter);
    if (host != lowered.host_inputs.end()) {
      slot.use = {host->node, host->previous};
    } else if (role == Role::kEffect &&
               is_unset_source(lowered.material.layout().parameters()[index],
                               lowered.material.arguments()[index])) {
      slot.use.emplace();
    }
    if (!slot.use || node.type->name != "Rendering") return add_slot(node.type, slot);
    Nodes fields;
    for (const ir::Field& field : node.type->fields) {
      slot.field = slot.use->field = static_cast<int>(fields.size());
      fields.push_back(add_slot(field.type, slot));
    }
    return dag.operation(ir::Op::kConstruct, node.type, fields);
  };
  return dag.rewrite(lowered.material.root(), rule);
}

const material::Node* KernelMaker::apply(Dag& dag, const std::string& function, Nodes operands,
                                         const graph::Port& first) {
  const ir::Type* const type = operands.front()->type;
  if (function == kAsPixel && type == ir::vector_type(ir::float_type(), 4)) return operands.front();
  const mdl::ModulePtr module =
      loader_.load_module(function == kAsPixel ? "::traxlab::pixels" : kPassKernels);
  dag.keep(module);
  for (const ir::Function* overload : module->find_functions(function)) {
    if (overload->parameters.front()->type != type) continue;
    while (operands.size() < overload->parameters.size()) {
      operands.push_back(dag.constant(
          ir::evaluate(*overload->parameters[operands.size()]->default_value).value()));
    }
    return dag.call(*overload, operands);
  }
  const char* const advice = type->is_material()   ? ": give it to an object"
                             : type->is_compound() ? ": name one of its parts"
                                                   : "";
  graph::refuse(graph::place_of(first),
                fmt::format("'{}' gives {}, which has no picture{}", first.node->name,
                            graph::with_article(type), advice));
}

/// Keeps only the slots that are read, in the order of their first use.
void KernelMaker::finish(Variant& variant, const Dag& draft, const material::Node* root, Role role,
                         const std::string& name) {
  auto dag = std::make_unique<Dag>();
  for (const auto& module : draft.modules()) dag->keep(module);
  std::vector<Slot> slots;
  std::vector<ir::Value> arguments;
  root = dag->rewrite(root, [&](const material::Node& node, const Nodes&) -> const material::Node* {
    if (!node.is_parameter()) return nullptr;
    const int number = static_cast<int>(slots.size());
    const Slot& slot = slots.emplace_back(variant.slots[node.variable->index]);
    arguments.push_back(
        argument_in(variant.sources[slot.source].material.arguments(), slot.parameter, slot.field));
    return dag->parameter(fmt::format("argument{}", number), node.type, number);
  });
  std::vector<std::string> parts;
  for (const material::Node* node : material::post_order(root)) {
    parts.push_back(node->location.part == nullptr ? "" : *node->location.part);
  }
  const std::string structure = pattern_of(*root, parts).text();
  const bool is_alone = role == Role::kPixels || role == Role::kEffect;
  const int copy = is_alone ? 1 : std::min(++users_[structure], kMostCopies);
  // The layout's names are part of the hash by which code is shared.
  material::ArgumentLayout layout;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const int index = layout.add(fmt::format("{} {} {}", structure, copy, i), arguments[i].type());
    if (slots[i].use) slots[i].use->offset = layout.parameters()[index].offset;
  }
  const material::Node* const alpha = role == Role::kShader ? dag->member(root, 3) : nullptr;
  const material::CompiledMaterial code(name, std::move(dag), root, layout, arguments);
  variant.kernel =
      &kernels_.emplace_back(Kernel{code, code.hash().text(), std::move(parts), false, alpha});
  variant.slots = std::move(slots);
}

std::optional<OpenCall> KernelMaker::bind(const Variant& variant, double time) {
  std::vector<std::vector<ir::Value>> given;
  for (const graph::Lowered& source : variant.sources) {
    std::optional<std::vector<ir::Value>> arguments = source.arguments_at(time);
    if (!arguments) return std::nullopt;
    given.push_back(std::move(*arguments));
  }
  OpenCall open{{variant.kernel, {}}, {}};
  for (const Slot& slot : variant.slots) {
    open.call.arguments.push_back(argument_in(given[slot.source], slot.parameter, slot.field));
    if (slot.use) open.uses.push_back(*slot.use);
  }
  return open;
}

}  // namespace traxlab::frame
