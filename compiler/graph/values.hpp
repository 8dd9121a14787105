// Values as a graph writes them.
#pragma once

#include <vector>

#include "compiler/graph/animation.hpp"
#include "compiler/graph/yaml.hpp"
#include "compiler/mdl/loader.hpp"

namespace traxlab::graph {

/// What a piece of YAML is, by its form alone.
enum class Form : std::uint8_t {
  kValue,
  kKeys,
  kReference,  ///< `$a.b`
  kNode,       ///< one written in place: a map with a type or code, or a scalar that is code
  kMixed,      ///< a list or a struct with some of the other forms in it
};

/// `type` is the one that is wanted, or null. It only tells a file's name from code.
Form form_of(const Yaml& yaml, const ir::Type* type);

/// The type that a value suggests by itself, or null: a number is a float, `[1, 2]` a float2.
const ir::Type* suggested_type(const Yaml& yaml);

/// Where an array's size is open, the type that holds the list; otherwise `type`.
const ir::Type* sized_for(const Yaml& yaml, const ir::Type* type);

/// Throws at the place of what does not fit the type.
class ValueReader {
 public:
  /// A file that is not found is a warning.
  ValueReader(const mdl::Loader& loader, std::vector<mdl::Diagnostic>& warnings)
      : loader_(loader), warnings_(warnings) {}

  ir::Value read(const Yaml& yaml, const ir::Type* type) const;
  /// A value or `{keys: ...}`. If `is_rgba`, a number is a grey whose alpha is 1.
  Animation read_keys(const Yaml& yaml, const ir::Type* type, bool is_rgba = false) const;

 private:
  ir::Value read_list(const Yaml& yaml, const ir::Type* type) const;
  ir::Value read_struct(const Yaml& yaml, const ir::Type* type) const;
  ir::Value read_resource(const Yaml& yaml, const ir::Type* type) const;

  const mdl::Loader& loader_;
  std::vector<mdl::Diagnostic>& warnings_;
};

/// The type of `state:`, an enum in the order of `State`.
const ir::Type* state_type();

/// Throws unless the YAML is a map of that struct's fields.
void expect_fields(const Yaml& yaml, const ir::Type* type);
/// What a field has when it is left out.
ir::Value default_field(const Yaml& yaml, const ir::Type* type, int index);

/// The value as a graph would write it.
std::string to_yaml(const ir::Value& value);

}  // namespace traxlab::graph
