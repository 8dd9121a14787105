#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "compiler/backend/scalar/code.hpp"
#include "compiler/material/resource_table.hpp"

namespace traxlab::backend {

/// An array of more elements than this is indexed in memory, and a smaller one by comparisons.
inline constexpr int kMostComparedElements = 4;

/// One scalar of a flattened value.
struct Slot {
  enum class Role : std::uint8_t {
    kNumber,
    kSwitch,    ///< a bool, enum or string
    kResource,  ///< its number
    kTangent,   ///< a derivative of the number before it
  };

  Scalar type = Scalar::kInt;
  Role role = Role::kNumber;
  bool in_large_array = false;
};

/// How values are taken apart: in the order of an argument block. With derivatives, each float or
/// double is followed by its derivatives along the screen's x and y, so that variables, arrays and
/// calls carry them with no rule of their own.
class Layout {
 public:
  static constexpr std::size_t kMaxSlots = 1 << 22;

  Layout(bool derivatives, material::ResourceTable& resources)
      : tangents_(derivatives ? 2 : 0), resources_(resources) {}

  /// The slots of one scalar.
  int stride(Scalar type) const { return is_real(type) ? 1 + tangents_ : 1; }
  const std::vector<Slot>& slots(const ir::Type* type);
  std::size_t width(const ir::Type* type) { return slots(type).size(); }
  /// The first slot of a field, element or column.
  std::size_t offset(const ir::Type* type, int part);
  std::vector<Scalar> value_types(const ir::Type* type);

  Flat constant(const ir::Value& value);
  /// Nothing unless it is a constant, with no string or resource.
  std::optional<ir::Value> to_value(const Flat& flat, const ir::Type* type);
  /// What lies in the argument block from that word on.
  Flat argument(const ir::Type* type, std::uint32_t first_word);

  Flat without_tangents(const Flat& flat, const ir::Type* type);
  /// The opposite: the tangents are zero.
  Flat with_tangents(const Flat& values, const ir::Type* type);
  bool has_tangents(const Flat& flat, const ir::Type* type);

 private:
  void append_values(const ir::Value& value, Flat& values);

  int tangents_;
  material::ResourceTable& resources_;
  std::unordered_map<const ir::Type*, std::vector<Slot>> slots_;
};

inline Flat slice(const Flat& flat, std::size_t first, std::size_t count) {
  const auto part = std::span(flat).subspan(first, count);
  return {part.begin(), part.end()};
}

inline void operator+=(Flat& flat, const Flat& more) {
  flat.insert(flat.end(), more.begin(), more.end());
}

inline Flat operator+(Flat flat, const Flat& more) {
  flat += more;
  return flat;
}

}  // namespace traxlab::backend
