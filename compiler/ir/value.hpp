#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/ir/type.hpp"

namespace traxlab::ir {

/// The values of tex::gamma_mode.
enum class Gamma : std::uint8_t { kDefault, kLinear, kSrgb };

/// A texture, light profile or measurement that a module names.
struct Resource {
  std::string path;            ///< as written; empty for the invalid resource
  std::filesystem::path file;  ///< absolute; empty if not found. Keeps a mark such as <UDIM>.
  std::string problem;         ///< if not found: a sentence that says what was searched
  Gamma gamma = Gamma::kDefault;
  std::string selector;
  /// The bytes of an image that lies inside another file. `file` is then only its name.
  std::shared_ptr<const std::string> contents = nullptr;
};

/// A constant of any type. Copies share their parts, so they are cheap.
class Value {
 public:
  Value() = default;  ///< no value: its type is null

  static Value of_bool(bool value);
  static Value of_int(std::int32_t value);
  static Value of_float(float value);
  static Value of_double(double value);
  static Value of_string(std::string text);
  static Value of_enum(const Type* type, std::int32_t value);
  static Value of_resource(const Type* type, Resource resource);
  static Value of_parts(const Type* type, std::vector<Value> parts);
  /// Zeros, false, "", an enum's first value, the invalid resource, `bsdf()`. It ignores the
  /// initializers of a struct's fields.
  static Value zero(const Type* type);

  const Type* type() const { return type_; }
  bool as_bool() const { return bits_ != 0; }
  std::int32_t as_int() const { return static_cast<std::int32_t>(bits_); }  ///< also of an enum
  float as_float() const;
  double as_double() const;
  /// The bits of a bool, int, enum, float or double.
  std::uint64_t bits() const { return bits_; }
  const std::string& as_string() const;
  const Resource& as_resource() const;
  /// Empty unless the type is compound.
  std::span<const Value> parts() const;
  const Value& operator[](std::size_t index) const { return parts()[index]; }
  /// Other copies keep what they had.
  Value& mutable_part(std::size_t index);

  /// The same type and bits: 0 and -0 differ, and a NaN equals itself.
  bool operator==(const Value& other) const;
  /// The same in every run.
  std::size_t hash() const;

 private:
  Value(const Type* type, std::uint64_t bits, std::shared_ptr<void> contents = nullptr)
      : type_(type), bits_(bits), contents_(std::move(contents)) {}

  const Type* type_ = nullptr;
  std::uint64_t bits_ = 0;
  std::shared_ptr<void> contents_;  // a string, a Resource or a vector of parts, as the type says
};

/// MDL source that gives the value back exactly, such as `color(0.5, 1.0, 0.0)`. Names of structs
/// and enumerators are qualified.
std::string to_string(const Value& value);

/// An MDL string literal.
std::string quote(std::string_view text);

}  // namespace traxlab::ir
