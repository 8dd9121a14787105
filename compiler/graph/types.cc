#include "compiler/graph/types.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/graph/yaml.hpp"
#include "compiler/material/path.hpp"
#include "compiler/mdl/check/conversions.hpp"
#include "support/error.hpp"

namespace traxlab::graph {
namespace {

/// A struct stands for its first field, as the result of ::base::file_texture does for its tint.
bool stands_for_field(const ir::Type* type) { return !type->fields.empty() && !type->declarative; }

/// A colour or a point, whose fourth component is 1.
bool gains_component(const ir::Type* from, const ir::Type* to) {
  return has_components(from) && from->size == 3 && to == ir::vector_type(ir::float_type(), 4);
}

std::string connection_advice(const ir::Type* from, const ir::Type* to) {
  if (to->is_material()) return "connect it to a surface node, such as 'diffuse' or 'surface'";
  if (from->is_material()) return "give it to an object's 'material', or to a surface node";
  if (from->is_texture()) return "look it up with a node such as 'image'";
  if (from->scalar() == nullptr || to->scalar() == nullptr) return "";
  if (has_components(from) && to->is_scalar()) {
    return from == ir::color_type() ? "take a component, such as .r, or use a 'luminance' node"
                                    : "take a component, such as .x";
  }
  if (has_components(from) && has_components(to) && from->size != to->size) {
    std::string letters = std::string("xyzw").substr(0, std::min(from->size, to->size));
    letters.resize(to->size, '0');
    return "add the swizzle ." + letters;
  }
  if (to == ir::bool_type()) return "use a 'compare' node";
  return to == ir::int_type() ? "use a 'to_int' node" : "";
}

void step_into(Port& port, std::string_view step) {
  const ir::Type* type = port.type();
  const std::optional<std::vector<int>> swizzle = read_swizzle(step);
  if (!port.swizzle.empty())
    throw InputError(fmt::format("nothing may follow a swizzle, as '{}' does", step));
  if (swizzle && (type->is_scalar() || has_components(type))) {
    if (std::ranges::max(*swizzle) >= std::max(type->size, 1)) {
      throw InputError(fmt::format("{} has no components '{}', only {}", with_article(type), step,
                                   std::string("xyzw").substr(0, std::max(type->size, 1))));
    }
    port.swizzle = *swizzle;
  } else if (const int member = material::part_index(type, step); member >= 0) {
    port.members.push_back(member);
  } else if (swizzle && stands_for_field(type)) {
    port.members.push_back(0);
    step_into(port, step);
  } else {
    std::vector<std::string> choices;
    if (port.attribute == Port::kOutput && port.members.empty() &&
        port.node->kind != Node::Kind::kInput) {
      for (const Attribute& attribute : port.node->attributes) {
        if (!attribute.name.starts_with('$')) choices.push_back(attribute.name);
      }
    }
    const char* kind = choices.empty() ? "component" : "attribute or component";
    material::add_part_names(type, choices);
    throw InputError(unknown_name_message(kind, step, choices));
  }
}

}  // namespace

bool has_components(const ir::Type* type) {
  return type->is(ir::TypeKind::kVector) || type->is(ir::TypeKind::kColor);
}

const ir::Type* swizzled_type(const ir::Type* type, std::size_t count) {
  if (count == 1) return type->scalar();
  if (count == 3 && type == ir::color_type()) return type;
  return ir::vector_type(type->scalar(), static_cast<int>(count));
}

std::optional<std::vector<int>> read_swizzle(std::string_view letters) {
  if (letters.size() > 4 || letters.find_first_not_of("01") == std::string_view::npos) return {};
  for (const std::string_view alphabet : {"10xyzw", "10rgba"}) {
    if (letters.find_first_not_of(alphabet) != std::string_view::npos) continue;
    std::vector<int> components;
    for (const char letter : letters) {
      components.push_back(static_cast<int>(alphabet.find(letter)) + Port::kOne);
    }
    return components;
  }
  return std::nullopt;
}

bool has_step(const ir::Type* type, std::string_view step) {
  if (material::part_index(type, step) >= 0) return true;
  const std::optional<std::vector<int>> swizzle = read_swizzle(step);
  if (swizzle && stands_for_field(type)) return has_step(type->part(0), step);
  return swizzle && has_components(type) && std::ranges::max(*swizzle) < type->size;
}

std::pair<std::string, std::string> split_attribute(
    std::string_view node, std::string_view steps,
    const std::function<bool(std::string_view)>& is_attribute,
    const std::function<bool(std::string_view)>& is_in_output) {
  auto [first, rest] = material::split_path(steps);
  if (first == "out") return {"", std::string(rest)};
  const bool is_explicit = first == "in" && !rest.empty();
  if (is_explicit) std::tie(first, rest) = material::split_path(rest);
  if (first.ends_with('_') && !is_attribute(first)) first.remove_suffix(1);
  if (!is_attribute(first)) {
    if (is_explicit) throw InputError(fmt::format("'{}' has no attribute '{}'", node, first));
    return {"", std::string(steps)};
  }
  if (!is_explicit && is_in_output(first)) {
    throw InputError(
        fmt::format("'{1}' may be an attribute of '{0}' or a part of its output: write "
                    "{0}.in.{1} or {0}.out.{1}",
                    node, first));
  }
  return {std::string(first), std::string(rest)};
}

Port port_at(const Node& node, const std::string& attribute, std::string_view steps) {
  if (!attribute.empty() && node.find(attribute) == nullptr) {
    throw InputError(
        fmt::format("with these types, '{}' has no attribute '{}'", node.name, attribute));
  }
  Port port = attribute.empty() ? node.output() : node.port(attribute);
  while (!steps.empty()) {
    const auto [step, rest] = material::split_path(steps);
    step_into(port, step);
    steps = rest;
  }
  return port;
}

std::optional<int> conversion_cost(const ir::Type* from, const ir::Type* to) {
  if (from == to) return 0;
  if (to->is_deferred_array() && from->is(ir::TypeKind::kArray) && from->element == to->element) {
    return 0;
  }
  if (stands_for_field(from)) {
    const std::optional<int> cost = conversion_cost(from->part(0), to);
    return cost ? std::optional(*cost + 1) : std::nullopt;
  }
  const ir::Type* source = mdl::number_type(from);
  const ir::Type* target = to->scalar();
  if (source == nullptr || target == nullptr || source->kind > target->kind) return std::nullopt;
  const int widening = static_cast<int>(target->kind) - static_cast<int>(source->kind);
  if (mdl::same_shape(from, to)) return 1 + widening;
  if (from->is_scalar() && has_components(to)) return 4 + widening;
  return gains_component(from, to) ? std::optional(8 + widening) : std::nullopt;
}

std::string connection_problem(const ir::Type* from, const ir::Type* to) {
  if (conversion_cost(from, to)) return "";
  const std::string advice = connection_advice(from, to);
  return fmt::format("{} cannot be connected to {}{}{}", with_article(from), with_article(to),
                     advice.empty() ? "" : "; ", advice);
}

const material::Node* convert(material::Dag& dag, const material::Node* value, const ir::Type* to) {
  const ir::Type* from = value->type;
  if (from == to || (to->is_deferred_array() && !stands_for_field(from))) return value;
  if (stands_for_field(from)) return convert(dag, dag.member(value, 0), to);
  if (mdl::same_shape(from, to)) return dag.operation(ir::Op::kConvert, to, {value});
  if (from->is_scalar())
    return dag.operation(ir::Op::kSplat, to, {convert(dag, value, to->element)});
  material::Nodes parts;
  for (int i = 0; i < from->size; ++i)
    parts.push_back(convert(dag, dag.member(value, i), to->element));
  parts.push_back(dag.constant(ir::Value::of_float(1)));
  return dag.operation(ir::Op::kConstruct, to, std::move(parts));
}

std::string with_article(const ir::Type* type) {
  const bool has_vowel =
      std::string_view("aeioAEIO").find(type->name.front()) != std::string_view::npos;
  return (has_vowel ? "an " : "a ") + type->name;
}

}  // namespace traxlab::graph
