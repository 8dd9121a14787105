#include "app/record/json_fields.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace traxlab::app {
namespace {

using Json = JsonFields::Json;

template <class Value>
bool holds(const Json& json) {
  if constexpr (std::is_same_v<Value, bool>) {
    return json.is_boolean();
  } else if constexpr (std::is_integral_v<Value>) {
    return json.is_number_unsigned() &&
           json.get<std::uint64_t>() <= std::numeric_limits<Value>::max();
  } else if constexpr (std::is_same_v<Value, double>) {
    return json.is_number();
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return json.is_string();
  } else {
    return json.is_array() && std::all_of(json.begin(), json.end(), holds<std::string>);
  }
}

/// Takes the first of the variant's types that the field holds.
template <class... Values>
bool read_variant(const Json& json, std::variant<Values...>& value) {
  return ((holds<Values>(json) && (value = json.get<Values>(), true)) || ...);
}

}  // namespace

JsonFields JsonFields::reading(const Json& object, const std::string& origin) {
  return {nullptr, &object, origin + ": "};
}

const Json* JsonFields::find(std::string_view name) const {
  if (in_ == nullptr) return nullptr;
  const auto field = in_->find(name);
  return field == in_->end() ? nullptr : &*field;
}

bool JsonFields::has(std::string_view name, bool wanted) const {
  return is_writing() ? wanted : find(name) != nullptr;
}

std::vector<std::string> JsonFields::names() const {
  std::vector<std::string> names;
  if (in_ == nullptr) return names;
  for (const auto& field : in_->items()) names.push_back(field.key());
  return names;
}

JsonFields JsonFields::inside(const Json* object, std::string_view name) const {
  if (object != nullptr && !object->is_object()) refuse(name, "an object");
  return {nullptr, object, fmt::format("{}{}.", place_, name)};
}

JsonFields JsonFields::group(std::string_view name) {
  if (!is_writing()) return inside(find(name), name);
  Json& object = (*out_)[std::string(name)];
  if (object.is_null()) object = Json::object();
  return writing(object);
}

std::size_t JsonFields::list(std::string_view name, std::size_t size) {
  if (is_writing()) {
    (*out_)[std::string(name)] = Json::array_t(size, Json::object());
    return size;
  }
  const Json* field = find(name);
  if (field != nullptr && !field->is_array()) refuse(name, "a list");
  return field == nullptr ? 0 : field->size();
}

JsonFields JsonFields::item(std::string_view name, std::size_t index) {
  if (is_writing()) return writing((*out_)[std::string(name)][index]);
  return inside(&find(name)->at(index), name);
}

template <class Value>
void JsonFields::transfer(std::string_view name, Value& value, std::string_view expected) {
  if (is_writing()) {
    (*out_)[std::string(name)] = value;
  } else if (const Json* field = find(name)) {
    if (!holds<Value>(*field)) refuse(name, expected);
    field->get_to(value);
  }
}

void JsonFields::stored(std::string_view name, bool& value) {
  transfer(name, value, "true or false");
}
void JsonFields::stored(std::string_view name, std::uint32_t& value) {
  transfer(name, value, "a count");
}
void JsonFields::stored(std::string_view name, std::uint64_t& value) {
  transfer(name, value, "a count");
}
void JsonFields::stored(std::string_view name, double& value) { transfer(name, value, "a number"); }
void JsonFields::stored(std::string_view name, std::string& value) {
  transfer(name, value, "text");
}

void JsonFields::stored(std::string_view name, OptionValue& value) {
  if (is_writing()) {
    std::visit([&](auto& held) { transfer(name, held, ""); }, value);
  } else if (const Json* field = find(name); field != nullptr && !read_variant(*field, value)) {
    refuse(name, "an option's value");
  }
}

void JsonFields::refuse(std::string_view name, std::string_view expected) const {
  throw InputError(fmt::format("{}{} must be {}", place_, name, expected));
}

}  // namespace traxlab::app
