#include "app/studio/model.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/graph/node_reference.hpp"
#include "compiler/graph/types.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

using graph::Form;
using ir::TypeKind;

constexpr int kDeepestMessage = 64;
constexpr const char* kInputTypes[] = {"float",  "int",    "bool",       "color", "float2",
                                       "float3", "float4", "texture_2d", "Field", "material"};

bool is_opaque(const ir::Type* type) {
  return type->declarative || type->module.starts_with("::traxlab::") ? type->enumerators.empty()
                                                                      : type->is_distribution();
}

const char* kind_of(const ir::Type* type) {
  if (is_opaque(type) && !type->is(TypeKind::kArray)) return "opaque";
  if (type->is_resource()) return "texture";
  switch (type->kind) {
    case TypeKind::kBool:
      return "bool";
    case TypeKind::kInt:
      return "int";
    case TypeKind::kString:
      return "string";
    case TypeKind::kColor:
      return "color";
    case TypeKind::kVector:
      return "vector";
    case TypeKind::kMatrix:
      return "matrix";
    case TypeKind::kArray:
      return "array";
    case TypeKind::kEnum:
      return "enum";
    case TypeKind::kStruct:
      return "struct";
    default:
      return "float";
  }
}

std::string name_of(const ir::Type* type) {
  if (type == nullptr) return "unknown";
  return type->is_deferred_array() ? type->element->name + "[]" : type->name;
}

Json type_json(const ir::Type* type) {
  Json json = {{"name", name_of(type)}, {"kind", type != nullptr ? kind_of(type) : "unknown"}};
  if (type == nullptr) return json;
  if (type->element != nullptr) json["element"] = type_json(type->element);
  if (type->element != nullptr && !type->is_deferred_array()) json["size"] = type->size;
  for (const ir::Enumerator& one : type->enumerators) json["choices"].push_back(one.name);
  for (const ir::Field& field : type->fields) {
    if (!is_opaque(type))
      json["fields"].push_back({{"name", field.name}, {"type", type_json(field.type)}});
  }
  return json;
}

/// With a float's own digits: 0.1, and not 0.10000000149.
Json number_json(float number) {
  return parse_number<double>(fmt::format("{}", number)).value_or(0);
}

Json value_json(const ir::Value& value) {
  const ir::Type* type = value.type();
  if (type->is_resource()) {
    const ir::Resource& resource = value.as_resource();
    if (resource.gamma == ir::Gamma::kDefault && resource.selector.empty()) return resource.path;
    Json json = {{"file", resource.path}};
    if (resource.gamma != ir::Gamma::kDefault) {
      json["gamma"] = resource.gamma == ir::Gamma::kLinear ? "linear" : "srgb";
    }
    if (!resource.selector.empty()) json["selector"] = resource.selector;
    return json;
  }
  if (type == ir::bool_type()) return value.as_bool();
  if (type == ir::int_type()) return value.as_int();
  if (type == ir::float_type()) return number_json(value.as_float());
  if (type == ir::double_type()) return value.as_double();
  if (type == ir::string_type()) return value.as_string();
  if (!type->is_compound()) return graph::to_yaml(value);
  Json parts = type->fields.empty() ? Json::array() : Json::object();
  for (std::size_t i = 0; i < value.parts().size(); ++i) {
    (parts.is_array() ? parts[i] : parts[type->fields[i].name]) = value_json(value[i]);
  }
  return parts;
}

Json written_json(const Yaml& value) {
  if (value.kind == Yaml::Kind::kNull) return "";
  if (const auto number = parse_number<double>(value.text)) return *number;
  if (value.text == "true" || value.text == "false") return value.text == "true";
  if (value.is_scalar()) return value.text;
  Json parts = value.is_list() ? Json::array() : Json::object();
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    (value.is_list() ? parts[i] : parts[value.keys[i].text]) = written_json(value.items[i]);
  }
  return parts;
}

std::string typed_text(const Yaml& value) {
  return value.is_scalar() ? value.text : flow_text(value);
}

Json keys_json(const graph::Animation& animation) {
  constexpr const char* kInterpolations[] = {"linear", "step", "smooth", "spline"};
  constexpr const char* kRepeats[] = {"hold", "loop", "mirror"};
  Json keys = Json::array();
  for (const graph::Key& key : animation.keys) {
    keys.push_back({{"time", key.time}, {"value", value_json(key.value)}});
  }
  return {{"keys", std::move(keys)},
          {"interpolation", kInterpolations[static_cast<int>(animation.interpolation)]},
          {"repeat", kRepeats[static_cast<int>(animation.repeat)]}};
}

Json link_json(const Analysis& analysis, const NodeView& reader, const Reference& reference) {
  const Mention& mention = reference.mentions.front();
  const NodeView& from = analysis.node(mention.id());
  const std::size_t mark = reference.text.find('@');
  std::string steps = reference.text.substr(0, mark).substr(mention.name.size());
  if (steps.starts_with('.')) steps.erase(0, 1);
  Json link = {{"from", from.address.id()}, {"steps", steps}, {"path", reference.text}};
  try {
    const auto [attribute, rest] = graph::split_attribute(
        mention.name, steps,
        [&](std::string_view name) {
          return !from.address.is_input && from.find(graph::attribute_key(std::string(name)));
        },
        [](std::string_view) { return false; });
    if (!attribute.empty()) link["attribute"] = graph::attribute_key(attribute);
    link["steps"] = rest;
  } catch (const InputError&) {
    // It is among the problems.
  }
  if (mark != std::string::npos) link["previous"] = true;
  if (!reference.is_in_code) link["key"] = analysis.key_of(reader, reference.path);
  return link;
}

/// By the key of the node that they are under.
std::map<std::string, Json> links_of(const Analysis& analysis, const NodeView& node) {
  std::map<std::string, Json> links;
  const auto add = [&](const Path& path, Json link) {
    Json& list = links[attribute_of(analysis.key_of(node, path))];
    if (std::ranges::find(list, link) == list.end()) list.push_back(std::move(link));
  };
  for (const Reference& reference : node.references) {
    add(reference.path, link_json(analysis, node, reference));
  }
  for (const std::string& id : node.held) {
    const Path& path = analysis.node(id).address.path;
    add(path, {{"from", id}, {"steps", ""}, {"path", ""}, {"key", analysis.key_of(node, path)}});
  }
  return links;
}

void add_annotations(Json& json, const ir::Variable& declaration) {
  for (const ir::Annotation* annotation : declaration.annotations) {
    const std::string& name = annotation->name;
    const std::vector<ir::Value>& arguments = annotation->arguments;
    if (name == "::anno::display_name") json["label"] = value_json(arguments[0]);
    if (name == "::anno::description") json["description"] = value_json(arguments[0]);
    if (name == "::anno::hidden") json["hidden"] = true;
    if (name == "::anno::ui_order") json["order"] = value_json(arguments[0]);
    if (name == "::anno::usage") json["usage"] = value_json(arguments[0]);
    if (name == "::anno::hard_range" || name == "::anno::soft_range") {
      json[name == "::anno::hard_range" ? "hardRange" : "softRange"] =
          Json::array({value_json(arguments[0]), value_json(arguments[1])});
    }
    for (const ir::Value& group : arguments) {
      if (name != "::anno::in_group" || group.type() != ir::string_type()) continue;
      if (!group.as_string().empty()) json["group"].push_back(group.as_string());
    }
  }
  if (graph::Attribute{.name = {}, .declaration = &declaration}.is_variation())
    json["variation"] = true;
  if (declaration.default_value) json["default"] = app::written_default(declaration.default_value);
}

const char* given_kind(const AttributeView& attribute) {
  if (attribute.given == nullptr) return "default";
  switch (graph::form_of(*attribute.given, attribute.type)) {
    case Form::kValue:
      return "value";
    case Form::kKeys:
      return attribute.values.keys.empty() ? "value" : "keys";
    case Form::kMixed:
      return "parts";
    case Form::kNode:
      return attribute.given->is_scalar() ? "code" : "link";
    default:
      return "link";
  }
}

Json attribute_json(const NodeView& node, const AttributeView& attribute, Json links) {
  const std::string_view given = given_kind(attribute);
  Json json = {{"key", attribute.key}, {"type", type_json(attribute.type)}, {"given", given}};
  json["links"] = links.is_null() ? Json::array() : std::move(links);
  if (given == "parts") {
    json["value"] = written_json(*attribute.given);
  } else if (!attribute.values.keys.empty() && !attribute.type->declarative) {
    json["value"] = value_json(attribute.values.at(0));
  }
  if (attribute.given != nullptr) json["text"] = typed_text(*attribute.given);
  if (given == "keys") json["keys"] = keys_json(attribute.values);
  for (std::size_t i = 0; i < node.yaml->keys.size(); ++i) {
    const std::string& key = node.yaml->keys[i].text;
    if (!key.starts_with(attribute.key + '.')) continue;
    json["overrides"].push_back({{"key", key}, {"text", typed_text(node.yaml->items[i])}});
  }
  if (attribute.is_from_preset) json["fromPreset"] = true;
  if (attribute.declaration != nullptr) add_annotations(json, *attribute.declaration);
  const bool is_host = node.draft && node.draft->node->kind == graph::Node::Kind::kHost;
  if (is_host && attribute.key == "model") json["usage"] = "model";
  return json;
}

void add_type(Json& json, const Analysis& analysis, const NodeView& node) {
  const auto describe = [&](const std::string& kind, const std::string& type,
                            const std::string& category, const std::string& description) {
    json.update(
        {{"kind", kind}, {"type", type}, {"category", category}, {"description", description}});
  };
  if (node.yaml == nullptr) return describe("time", "time", "inputs", "The clock, in seconds");
  if (node.address.is_input) {
    return describe("input", "input", "inputs", optional_field(*node.yaml, "description"));
  }
  if (node.is_code()) return describe("code", "code", "code", "");
  const std::string name = optional_field(*node.yaml, "type");
  const ir::Function* function = node.draft != nullptr ? node.draft->node->function : nullptr;
  if (function != nullptr) {
    const ir::Function& first = *node.draft->overloads.front();
    return describe(node.draft->node->kind == graph::Node::Kind::kHost ? "host" : "function", name,
                    first.module->source.path.stem(),
                    graph::annotation_text(first.annotations, "::anno::description"));
  }
  const std::optional<TypeView> type = node_type(analysis, name);
  if (!type) return describe("unknown", name, "", "");
  describe(type->category == "subgraphs" ? "subgraph" : "function", name, type->category,
           type->description);
}

/// What only a node can have, and an input cannot.
void add_own_keys(Json& json, const NodeView& node, std::map<std::string, Json>& links) {
  const Yaml& yaml = *node.yaml;
  if (node.draft != nullptr && !node.draft->node->states.keys.empty()) {
    json["state"] = value_json(node.draft->node->states.at(0));
    if (yaml.find("state")->is_map()) json["stateKeys"] = keys_json(node.draft->node->states);
  }
  for (const char* key : {"code", "returns"}) {
    if (const Yaml* value = yaml.find(key)) json[key] = value->text;
  }
  for (const char* key : {"code", "preset", "presets"}) {
    for (Json& link : links[key]) json["codeLinks"].push_back(std::move(link));
  }
  const Yaml* presets = yaml.find("presets");
  for (std::size_t i = 0; presets != nullptr && i < presets->keys.size(); ++i) {
    const Yaml& values = presets->items[i];
    json["presets"].push_back(
        {{"name", presets->keys[i].text},
         {"values", values.is_map() ? written_json(values) : Json::object()}});
  }
  if (const Yaml* preset = yaml.find("preset"); preset != nullptr && preset->find("blend")) {
    json["preset"] = {{"from", optional_field(*preset, "from")},
                      {"to", optional_field(*preset, "to")},
                      {"blend", written_json(*preset->find("blend"))}};
  } else if (preset != nullptr) {
    json["preset"] = preset->text;
  }
  const Yaml* at = yaml.find("at");
  if (at != nullptr && at->is_list() && at->items.size() == 2) {
    json["at"] = {parse_number<double>(at->items[0].text).value_or(0),
                  parse_number<double>(at->items[1].text).value_or(0)};
  }
}

Yaml yaml_of_json(const Json& json, int depth) {
  if (depth > kDeepestMessage) throw InputError("the message is nested too deeply");
  if (json.is_null()) return {};
  if (json.is_string()) return yaml_scalar(json.get<std::string>());
  if (json.is_number_float()) {
    // A slider's 0.30000000000000004 is a graph's 0.3.
    const auto number = static_cast<float>(json.get<double>());
    if (std::isfinite(number)) return yaml_scalar(fmt::format("{}", number));
  }
  if (!json.is_structured()) return yaml_scalar(json.dump());
  Yaml whole = json.is_array() ? yaml_list({}) : yaml_map();
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (json.is_object()) whole.keys.push_back(yaml_scalar(item.key()));
    whole.items.push_back(yaml_of_json(*item, depth + 1));
  }
  return whole;
}

}  // namespace

Json node_json(const Analysis& analysis, const NodeView& node, const Positions& positions) {
  const std::string id = node.address.id();
  Json json = {{"id", id},
               {"scope", node.address.scope},
               {"name", node.address.name},
               {"output", type_json(node.output)},
               {"state", "normal"}};
  add_type(json, analysis, node);
  if (!node.holder.empty()) json["holder"] = node.holder;
  std::map<std::string, Json> links = links_of(analysis, node);
  if (node.yaml != nullptr && !node.address.is_input) add_own_keys(json, node, links);
  // An alias would lie on top of its anchor.
  if (analysis.parsed()->reach(node.address.path).span->is_alias) json.erase("at");
  if (positions.contains(id)) json["at"] = positions.at(id);
  Json& attributes = json["attributes"] = Json::array();
  for (const AttributeView& attribute : node.attributes) {
    attributes.push_back(attribute_json(node, attribute, std::move(links[attribute.key])));
  }
  return json;
}

Json scopes_json(const Analysis& analysis) {
  if (analysis.document() == nullptr) return Json::array({{{"name", ""}, {"description", ""}}});
  const Yaml& root = analysis.document()->root;
  Json scopes = Json::array();
  for (const std::string& name : scopes_of(root)) {
    const std::string description =
        optional_field(*value_at(root, scope_path(name)), "description");
    scopes.push_back({{"name", name}, {"description", description}});
    if (!analysis.output_of(name).empty()) scopes.back()["output"] = analysis.output_of(name);
  }
  return scopes;
}

Json problems_json(const Analysis& analysis) {
  Json problems = Json::array();
  for (const Problem& problem : analysis.problems()) {
    const mdl::Diagnostic& found = problem.diagnostic;
    Json json = {{"severity", problem.is_error() ? "error" : "warning"},
                 {"message", found.message},
                 {"file", found.file.filename().string()},
                 {"line", found.line},
                 {"column", found.column}};
    if (!problem.node.empty()) json["node"] = problem.node;
    if (!problem.key.empty()) json["key"] = problem.key;
    if (problem.code_line > 0)
      json.update({{"codeLine", problem.code_line}, {"codeColumn", problem.code_column}});
    problems.push_back(std::move(json));
  }
  return problems;
}

Json library_json(const Analysis& analysis) {
  Json types = Json::array();
  std::vector<TypeView> views = {{"code", "code", "An MDL expression, or the body of a function"}};
  if (analysis.document() != nullptr)
    std::ranges::move(node_types(analysis), std::back_inserter(views));
  for (const TypeView& view : views) {
    std::vector<std::string> outputs, attributes;
    std::ranges::transform(view.outputs, std::back_inserter(outputs), name_of);
    for (std::size_t i = 0; !view.parameters.empty() && i < view.parameters[0].size(); ++i) {
      attributes.push_back(graph::attribute_key(view.parameters[0][i]->name));
    }
    types.push_back({{"name", view.name},
                     {"category", view.category},
                     {"description", view.description},
                     {"outputs", outputs},
                     {"attributes", attributes}});
  }
  return {{"type", "library"}, {"types", std::move(types)}, {"valueTypes", kInputTypes}};
}

Json choices_json(const std::vector<Choice>& choices) {
  Json list = Json::array();
  for (const Choice& choice : choices) {
    list.push_back(
        {{"from", choice.from}, {"steps", choice.steps}, {"type", name_of(choice.type)}});
    if (choice.previous) list.back()["previous"] = true;
  }
  return list;
}

std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Yaml parse_message(std::string_view json) {
  const Json message = Json::parse(json, nullptr, false);
  if (!message.is_object()) throw InputError("a message is a JSON object");
  return yaml_of_json(message, 0);
}

}  // namespace traxlab::studio
