#include "app/material/inspection.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/console/text_table.hpp"
#include "compiler/material/describe.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

using InspectionJson = nlohmann::ordered_json;
using material::Node;

constexpr int kInspectionFormat = 1;

const char* mode_name(material::Mode mode) {
  return mode == material::Mode::kClass ? "class" : "instance";
}

/// For each parameter of the argument block, whether the material reads it.
std::vector<bool> used_parameters(const material::CompiledMaterial& compiled) {
  std::vector<bool> used(compiled.arguments().size());
  for (const Node* node : material::post_order(compiled.root())) {
    if (node->is_parameter()) used[node->variable->index] = true;
  }
  return used;
}

std::string range_of(const ir::Variable& parameter) {
  for (const char* name : {"::anno::hard_range", "::anno::soft_range"}) {
    if (const ir::Annotation* range = ir::find_annotation(parameter.annotations, name)) {
      return fmt::format("{} to {}", to_string(range->arguments[0]),
                         to_string(range->arguments[1]));
    }
  }
  return "";
}

std::string parameter_table(const material::Instance& instance, const Style& style) {
  TextTable table("llll", {"Parameters", "type", "argument", ""});
  const std::vector<material::Argument> arguments = instance.arguments();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ir::Variable& parameter = *instance.definition().function().parameters[i];
    const bool is_uniform = parameter.frequency == ir::Frequency::kUniform;
    table.add({parameter.name, (is_uniform ? "uniform " : "") + arguments[i].type()->name,
               material::summary(arguments[i]), range_of(parameter)});
  }
  return table.empty() ? "" : '\n' + table.text(style);
}

std::string block_table(const material::CompiledMaterial& compiled, const Style& style) {
  TextTable table("llrrll", {"Argument block", "type", "offset", "words", "value", ""});
  const std::vector<bool> used = used_parameters(compiled);
  for (std::size_t i = 0; i < used.size(); ++i) {
    const material::Parameter& parameter = compiled.layout().parameters()[i];
    table.add({parameter.path, parameter.type->name, std::to_string(parameter.offset),
               std::to_string(parameter.words), material::summary(compiled.arguments()[i]),
               used[i] ? "" : "unused"});
  }
  return table.empty() ? "" : '\n' + table.text(style);
}

/// JSON has no infinity or NaN, so those are strings.
InspectionJson number_json(double number) {
  return std::isfinite(number) ? InspectionJson(number) : InspectionJson(fmt::format("{}", number));
}

InspectionJson value_json(const ir::Value& value) {
  const ir::Type* type = value.type();
  if (type == ir::bool_type()) return value.as_bool();
  if (type == ir::int_type()) return value.as_int();
  if (type == ir::double_type()) return number_json(value.as_double());
  if (type == ir::string_type()) return value.as_string();
  if (type == ir::float_type()) {
    // With the float's own shortest digits: 0.3, and not 0.30000001192092896.
    const float number = value.as_float();
    return number_json(parse_number<double>(fmt::format("{}", number)).value_or(number));
  }
  if (type->is_resource()) {
    const ir::Resource& resource = value.as_resource();
    constexpr const char* kGammaNames[] = {"default", "linear", "srgb"};
    return {{"path", resource.path},
            {"file", resource.file.string()},
            {"gamma", kGammaNames[static_cast<int>(resource.gamma)]},
            {"selector", resource.selector}};
  }
  if (!type->is_compound()) return to_string(value);
  const bool has_fields = type->is(ir::TypeKind::kStruct);
  InspectionJson parts = has_fields ? InspectionJson::object() : InspectionJson::array();
  for (int i = 0; i < type->part_count(); ++i) {
    (has_fields ? parts[type->fields[i].name] : parts[i]) = value_json(value[i]);
  }
  return parts;
}

InspectionJson annotations_json(const std::vector<const ir::Annotation*>& annotations) {
  InspectionJson list = InspectionJson::array();
  for (const ir::Annotation* annotation : annotations) {
    InspectionJson arguments = InspectionJson::object();
    for (std::size_t i = 0; i < annotation->arguments.size(); ++i) {
      arguments[annotation->declaration->parameters[i]->name] =
          value_json(annotation->arguments[i]);
    }
    list.push_back({{"name", annotation->name}, {"arguments", std::move(arguments)}});
  }
  return list;
}

InspectionJson parameters_json(const material::Instance& instance) {
  InspectionJson list = InspectionJson::array();
  for (const material::Argument& argument : instance.arguments()) {
    const ir::Variable& parameter = *instance.definition().function().parameters[list.size()];
    InspectionJson entry = {{"name", parameter.name},
                            {"type", argument.type()->qualified_name()},
                            {"uniform", parameter.frequency == ir::Frequency::kUniform},
                            {"default", !instance.given()[list.size()]}};
    if (argument.kind() == material::Argument::Kind::kValue) {
      entry["value"] = value_json(argument.value());
    } else {
      entry["call"] = material::summary(argument);
    }
    entry["annotations"] = annotations_json(parameter.annotations);
    list.push_back(std::move(entry));
  }
  return list;
}

InspectionJson block_json(const material::CompiledMaterial& compiled) {
  material::ResourceTable resources;
  const std::vector<bool> used = used_parameters(compiled);
  InspectionJson layout = InspectionJson::array();
  for (const material::Parameter& parameter : compiled.layout().parameters()) {
    layout.push_back({{"path", parameter.path},
                      {"type", parameter.type->qualified_name()},
                      {"offset", parameter.offset},
                      {"words", parameter.words},
                      {"used", static_cast<bool>(used[layout.size()])},
                      {"value", value_json(compiled.arguments()[layout.size()])}});
  }
  return {{"words", compiled.layout().words()}, {"parameters", std::move(layout)}};
}

InspectionJson nodes_json(const Node* root) {
  constexpr const char* kKindNames[] = {"constant", "parameter", "operation", "call"};
  InspectionJson list = InspectionJson::array();
  std::unordered_map<const Node*, std::size_t> ids;
  for (const Node* node : material::post_order(root)) {
    InspectionJson entry = {{"kind", kKindNames[static_cast<int>(node->kind)]},
                            {"type", node->type->qualified_name()},
                            {"varying", node->varying}};
    if (node->is_constant()) entry["value"] = value_json(node->value);
    if (node->is_parameter()) entry["path"] = node->variable->name;
    if (node->is_call()) entry["function"] = node->function->signature();
    if (node->kind == ir::ExprKind::kOperation) entry["operation"] = ir::spelling(node->op);
    for (std::size_t i = 0; i < node->operands.size(); ++i) {
      // The names differ, so this need not search the object as operator[] would.
      InspectionJson& operands = entry.emplace("operands", InspectionJson::object()).first.value();
      operands.get_ref<InspectionJson::object_t&>().emplace_back(node->operand_name(i),
                                                                 ids.at(node->operand(i)));
    }
    ids.emplace(node, list.size());
    list.push_back(std::move(entry));
  }
  return list;
}

}  // namespace

std::string inspection_text(const LoadedMaterial& loaded, material::Mode mode,
                            const std::string& path, const Style& style) {
  const material::CompiledMaterial& compiled = loaded.compiled;
  const Node* root = compiled.at(path);
  return fmt::format("{}, {} compilation, {}\nhash {}\n{}{}\n{}", style.bold(compiled.name()),
                     mode_name(mode), counted(material::post_order(compiled.root()).size(), "node"),
                     compiled.hash().text(), parameter_table(loaded.instance, style),
                     block_table(compiled, style),
                     material::to_text(root, path.empty() ? compiled.name() : path));
}

std::string inspection_json(const LoadedMaterial& loaded, material::Mode mode,
                            const std::string& path) {
  const material::CompiledMaterial& compiled = loaded.compiled;
  InspectionJson nodes = nodes_json(compiled.at(path));
  const InspectionJson whole = {
      {"format", kInspectionFormat},
      {"name", compiled.name()},
      {"mode", mode_name(mode)},
      {"hash", compiled.hash().text()},
      {"annotations", annotations_json(loaded.instance.definition().function().annotations)},
      {"parameters", parameters_json(loaded.instance)},
      {"argument_block", block_json(compiled)},
      {"path", path},
      {"root", nodes.size() - 1},
      {"nodes", std::move(nodes)}};
  return whole.dump(2, ' ', false, InspectionJson::error_handler_t::replace) + '\n';
}

}  // namespace traxlab::app
