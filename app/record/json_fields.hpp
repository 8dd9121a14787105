#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "app/record/record.hpp"

namespace traxlab::app {

/// One JSON object that is being either written or read, so that a single description of a layout
/// serves both. A group is valid until the next field is written beside it.
class JsonFields {
 public:
  using Json = nlohmann::ordered_json;

  static JsonFields writing(Json& object) { return {&object, nullptr, ""}; }
  /// Throws an InputError that starts with `origin` for a field of the wrong type.
  static JsonFields reading(const Json& object, const std::string& origin);

  bool is_writing() const { return out_ != nullptr; }
  /// When reading, whether the field is there; when writing, `wanted`.
  bool has(std::string_view name, bool wanted) const;
  /// When reading, the names of this object's fields.
  std::vector<std::string> names() const;

  JsonFields group(std::string_view name);
  /// When reading, the length of a list of objects; when writing, `size`, which it makes so.
  std::size_t list(std::string_view name, std::size_t size);
  JsonFields item(std::string_view name, std::size_t index);

  /// Written from `value` or read into it. It is left alone if the field is absent.
  void stored(std::string_view name, bool& value);
  void stored(std::string_view name, std::uint32_t& value);
  void stored(std::string_view name, std::uint64_t& value);
  void stored(std::string_view name, double& value);
  void stored(std::string_view name, std::string& value);
  void stored(std::string_view name, OptionValue& value);

  /// Written for the reader's convenience, and never read.
  template <class Value>
  void derived(std::string_view name, Value value) {
    if (is_writing()) stored(name, value);
  }

  [[noreturn]] void refuse(std::string_view name, std::string_view expected) const;

 private:
  JsonFields(Json* out, const Json* in, std::string place)
      : out_(out), in_(in), place_(std::move(place)) {}

  const Json* find(std::string_view name) const;
  JsonFields inside(const Json* object, std::string_view name) const;
  template <class Value>
  void transfer(std::string_view name, Value& value, std::string_view expected);

  Json* out_;
  const Json* in_;     ///< null too when a group that is being read is absent
  std::string place_;  ///< "result.json: l1."
};

}  // namespace traxlab::app
