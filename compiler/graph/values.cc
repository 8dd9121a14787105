#include "compiler/graph/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/graph/graph.hpp"
#include "compiler/graph/types.hpp"
#include "compiler/ir/evaluate.hpp"
#include "support/confinement.hpp"
#include "support/named_file.hpp"
#include "support/srgb.hpp"
#include "support/text.hpp"

namespace traxlab::graph {
namespace {

using ir::TypeKind;

bool is_code(const std::string& text, const ir::Type* type) {
  if (type != nullptr && type->is(TypeKind::kArray)) type = type->element;
  if (type != nullptr && type->is(TypeKind::kString)) return text.starts_with("$|");
  if (text.find("$|") != std::string::npos) return true;
  if (type != nullptr && type->is_resource()) return text.starts_with(type->name + '(');
  return text.find('(') != std::string::npos || text.find("::") != std::string::npos;
}

std::optional<bool> read_bool(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "false") return word == "true";
  return std::nullopt;
}

/// "#f80", "#ff8800" or "#ff8800c0" as linear components and alpha; empty for other text.
std::vector<float> read_hex_color(std::string_view text) {
  const bool is_hex = text.starts_with('#') &&
                      text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
  if (!is_hex || (text.size() != 4 && text.size() != 7 && text.size() != 9)) return {};
  const std::size_t width = text.size() == 4 ? 1 : 2;
  std::vector<float> components;
  for (std::size_t i = 1; i < text.size(); i += width) {
    const double level =
        std::stoi(std::string(text.substr(i, width)), nullptr, 16) / (width == 1 ? 15.0 : 255.0);
    components.push_back(components.size() < 3 ? srgb_to_linear(level) : static_cast<float>(level));
  }
  return components;
}

[[noreturn]] void refuse_value(const Yaml& yaml, const ir::Type* type) {
  std::string advice;
  if (yaml.kind == Yaml::Kind::kNull && has_components(type)) {
    advice = "; a colour such as \"#ff8000\" needs quotes, or it is a comment";
  } else if (yaml.is_scalar() && yaml.text.find(".mdl") != std::string::npos) {
    advice = "; list the file under 'import', and write {type: NAME} for what it exports";
  } else if (yaml.is_scalar() && !yaml.text.empty() &&
             std::isalpha(yaml.text.front() & 0xff) != 0) {
    advice = fmt::format("; to connect a node, write ${:.40}", yaml.text);
  } else if (yaml.is_map()) {
    advice = "; a node written here needs 'type' or 'code', and an animation 'keys'";
  } else if (type->element != nullptr && type->size > 0) {
    advice = fmt::format("; write a list of {}", type->size);
  }
  refuse(yaml.place, fmt::format("expected {}, but found {}{}", with_article(type),
                                 yaml.description(), advice));
}

std::optional<ir::Value> read_number(const std::string& text, const ir::Type* type) {
  if (type == ir::bool_type()) {
    if (const std::optional<bool> truth = read_bool(text)) return ir::Value::of_bool(*truth);
  } else if (type == ir::int_type()) {
    if (const auto number = parse_number<std::int32_t>(text)) return ir::Value::of_int(*number);
  } else if (type == ir::float_type()) {
    if (const auto number = parse_number<float>(text)) return ir::Value::of_float(*number);
  } else if (const auto number = parse_number<double>(text)) {
    return ir::Value::of_double(*number);
  }
  return std::nullopt;
}

/// A float4 may be given three components, and its fourth is then 1.
std::optional<ir::Value> from_components(std::vector<ir::Value> parts, const ir::Type* type) {
  if (parts.size() == 3 && type == ir::vector_type(ir::float_type(), 4)) {
    parts.push_back(ir::Value::of_float(1));
  }
  if (std::ssize(parts) != type->size) return std::nullopt;
  return ir::Value::of_parts(type, std::move(parts));
}

std::optional<ir::Value> read_scalar(const Yaml& yaml, const ir::Type* type) {
  if (type->is_scalar()) return read_number(yaml.text, type);
  if (type->is(TypeKind::kString)) {
    return ir::Value::of_string(yaml.text.substr(yaml.text.starts_with("$$") ? 1 : 0));
  }
  if (type->is(TypeKind::kEnum)) {
    std::vector<std::string> names;
    for (const ir::Enumerator& enumerator : type->enumerators) names.push_back(enumerator.name);
    return ir::Value::of_enum(type, type->enumerators[yaml.choice(type->name, names)].value);
  }
  if (!has_components(type)) return std::nullopt;
  std::vector<ir::Value> parts;
  if (const std::optional<ir::Value> number = read_number(yaml.text, type->element)) {
    parts.assign(type->size, *number);
  } else if (type->element == ir::float_type()) {
    for (const float level : read_hex_color(yaml.text)) parts.push_back(ir::Value::of_float(level));
  }
  return from_components(std::move(parts), type);
}

}  // namespace

Form form_of(const Yaml& yaml, const ir::Type* type) {
  if (yaml.is_scalar()) {
    if (yaml.text.starts_with("$$")) return Form::kValue;
    if (is_code(yaml.text, type)) return Form::kNode;
    return yaml.text.starts_with('$') ? Form::kReference : Form::kValue;
  }
  if (yaml.find("type") != nullptr || yaml.find("code") != nullptr) return Form::kNode;
  if (yaml.find("keys") != nullptr) return Form::kKeys;
  const auto is_value = [&](const Yaml& item) { return form_of(item, type) == Form::kValue; };
  return std::ranges::all_of(yaml.items, is_value) ? Form::kValue : Form::kMixed;
}

const ir::Type* suggested_type(const Yaml& yaml) {
  if (yaml.is_scalar()) {
    if (read_bool(yaml.text)) return ir::bool_type();
    if (parse_number<double>(yaml.text)) return ir::float_type();
    const std::size_t components = read_hex_color(yaml.text).size();
    if (components == 0) return nullptr;
    return components == 3 ? ir::color_type() : ir::vector_type(ir::float_type(), 4);
  }
  if (const Yaml* keys = yaml.find("keys")) {
    const ir::Type* widest = nullptr;
    for (const Yaml& key : keys->items) {
      if (widest == nullptr || widest->is_scalar()) widest = suggested_type(key);
    }
    return widest;
  }
  const int size = static_cast<int>(yaml.items.size());
  const ir::Type* element =
      yaml.is_list() && size >= 2 && size <= 4 ? suggested_type(yaml.items[0]) : nullptr;
  if (element == nullptr) return nullptr;
  if (element->is_scalar()) return ir::vector_type(element, size);
  const bool is_matrix = element->is(TypeKind::kVector) && element->element == ir::float_type();
  return is_matrix ? ir::matrix_type(element->element, size, element->size) : nullptr;
}

const ir::Type* sized_for(const Yaml& yaml, const ir::Type* type) {
  if (!type->is_deferred_array()) return type;
  const Yaml* keys = yaml.find("keys");
  if (keys != nullptr && !keys->items.empty()) return sized_for(keys->items.front(), type);
  return ir::array_type(type->element, yaml.is_list() ? static_cast<int>(yaml.items.size()) : 1);
}

ir::Value ValueReader::read(const Yaml& yaml, const ir::Type* type) const {
  if (type->is_resource()) return read_resource(yaml, type);
  if (yaml.is_list()) return read_list(yaml, type);
  if (type->is(TypeKind::kArray) && type->size == 1) {
    return ir::Value::of_parts(type, {read(yaml, type->element)});
  }
  if (yaml.is_map() && type->is(TypeKind::kStruct)) return read_struct(yaml, type);
  const std::optional<ir::Value> value = yaml.is_scalar() ? read_scalar(yaml, type) : std::nullopt;
  if (!value) refuse_value(yaml, type);
  return *value;
}

ir::Value ValueReader::read_list(const Yaml& yaml, const ir::Type* type) const {
  if (type->element == nullptr) refuse_value(yaml, type);
  std::vector<ir::Value> parts;
  for (const Yaml& item : yaml.items) {
    if (type->is(TypeKind::kMatrix) && !item.is_list()) {
      refuse(item.place, fmt::format("{} is a list of {} columns, each a list of {}",
                                     with_article(type), type->size, type->element->size));
    }
    parts.push_back(read(item, type->element));
  }
  const std::optional<ir::Value> value = from_components(std::move(parts), type);
  if (!value) refuse_value(yaml, type);
  return *value;
}

ir::Value ValueReader::read_struct(const Yaml& yaml, const ir::Type* type) const {
  expect_fields(yaml, type);
  std::vector<ir::Value> parts;
  for (int i = 0; i < type->part_count(); ++i) {
    const Yaml* given = yaml.find(type->fields[i].name);
    parts.push_back(given != nullptr ? read(*given, type->part(i)) : default_field(yaml, type, i));
  }
  return ir::Value::of_parts(type, std::move(parts));
}

ir::Value ValueReader::read_resource(const Yaml& yaml, const ir::Type* type) const {
  namespace fs = std::filesystem;
  if (yaml.is_map()) yaml.expect_keys("a texture", {"file", "gamma", "selector"});
  const Yaml* name = yaml.is_map() ? yaml.find("file") : &yaml;
  if (name == nullptr) refuse(yaml.place, "a texture needs a 'file'");
  ir::Resource resource;
  resource.path = name->scalar("a file's name");
  if (!resource.path.empty()) {
    const fs::path& graph_file = yaml.place.location.file->path;
    resource.file =
        fs::absolute(named_file(graph_file.parent_path(), resource.path)).lexically_normal();
    if (std::error_code none; !fs::is_regular_file(resource.file, none)) {
      resource = loader_.find_resource(resource.path, graph_file);
    }
  }
  if (!resource.file.empty()) at_place(name->place, [&] { check_may_read(resource.file); });
  if (!resource.problem.empty()) {
    warnings_.emplace_back(mdl::Severity::kWarning, name->place.location, resource.problem);
  }
  if (const Yaml* gamma = yaml.find("gamma")) {
    resource.gamma = static_cast<ir::Gamma>(gamma->choice("gamma", {"default", "linear", "srgb"}));
  }
  if (const Yaml* selector = yaml.find("selector"))
    resource.selector = selector->scalar("a channel");
  return ir::Value::of_resource(type, std::move(resource));
}

Animation ValueReader::read_keys(const Yaml& yaml, const ir::Type* type, bool is_rgba) const {
  const auto value_of = [&](const Yaml& given) {
    ir::Value value = read(given, type);
    if (is_rgba && suggested_type(given) == ir::float_type()) {
      value.mutable_part(3) = ir::Value::of_float(1);
    }
    return value;
  };
  const Yaml* keys = yaml.find("keys");
  if (keys == nullptr) return {{{0, value_of(yaml)}}};
  yaml.expect_keys("an animation", {"keys", "interpolation", "repeat"});
  keys->expect_map("times in seconds");
  if (keys->keys.empty()) refuse(keys->place, "an animation needs at least one key");
  Animation animation;
  for (std::size_t i = 0; i < keys->keys.size(); ++i) {
    const Yaml& key = keys->keys[i];
    const std::optional<double> time = parse_number<double>(key.text);
    if (!time) refuse(key.place, "expected a time in seconds, but found " + key.description());
    if (i > 0 && *time <= animation.keys.back().time) {
      refuse(key.place, "each key must be later than the one before");
    }
    if (form_of(keys->items[i], type) != Form::kValue) {
      refuse(keys->items[i].place, "a key is a plain value; to blend connections, animate a 'mix'");
    }
    animation.keys.push_back({*time, value_of(keys->items[i])});
  }
  if (const Yaml* rule = yaml.find("interpolation")) {
    animation.interpolation = static_cast<Interpolation>(
        rule->choice("interpolation", {"linear", "step", "smooth", "spline"}));
  }
  if (const Yaml* rule = yaml.find("repeat")) {
    animation.repeat = static_cast<Repeat>(rule->choice("repeat", {"hold", "loop", "mirror"}));
  }
  return animation;
}

const ir::Type* state_type() {
  static const ir::Type type = [] {
    ir::Type made;
    made.kind = TypeKind::kEnum;
    made.name = "state";
    made.enumerators = {{"normal", 0, {}}, {"hasNoEffect", 1, {}}, {"blocking", 2, {}}};
    return made;
  }();
  return &type;
}

void expect_fields(const Yaml& yaml, const ir::Type* type) {
  if (!yaml.is_map() || !type->is(TypeKind::kStruct)) refuse_value(yaml, type);
  std::vector<std::string> names;
  names.reserve(type->fields.size());
  for (const ir::Field& field : type->fields) names.push_back(field.name);
  for (const Yaml& key : yaml.keys) key.choice("field", names);
}

ir::Value default_field(const Yaml& yaml, const ir::Type* type, int index) {
  const ir::Field& field = type->fields[index];
  if (field.initializer == nullptr) return ir::Value::zero(field.type);
  const std::optional<ir::Value> value = ir::evaluate(*field.initializer);
  if (value) return *value;
  refuse(yaml.place, fmt::format("'{}' must be given, as its default is no constant", field.name));
}

std::string to_yaml(const ir::Value& value) {
  const ir::Type* type = value.type();
  if (type->is_resource()) return ir::quote(value.as_resource().path);
  if (type == ir::float_type()) return fmt::format("{}", value.as_float());
  if (type->is(TypeKind::kEnum)) {
    return std::ranges::find(type->enumerators, value.as_int(), &ir::Enumerator::value)->name;
  }
  if (!type->is_compound()) return ir::to_string(value);
  if (has_components(type) && std::ranges::count(value.parts(), value[0]) == type->size) {
    return to_yaml(value[0]);
  }
  std::vector<std::string> parts;
  parts.reserve(type->part_count());
  for (int i = 0; i < type->part_count(); ++i) {
    parts.push_back((type->fields.empty() ? "" : type->fields[i].name + ": ") + to_yaml(value[i]));
  }
  const std::string inner = fmt::to_string(fmt::join(parts, ", "));
  return type->fields.empty() ? '[' + inner + ']' : '{' + inner + '}';
}

}  // namespace traxlab::graph
