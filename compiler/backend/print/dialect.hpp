// All that differs between C++, GLSL and HLSL, and the spelling of types, constants and operations.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/options.hpp"
#include "compiler/backend/scalar/code.hpp"

namespace traxlab::backend {

struct Dialect {
  bool is_shader = true;
  /// Files of compiler/backend/target, which start the code.
  std::vector<std::string_view> preludes;
  /// By Scalar; the size follows.
  std::array<std::string_view, 4> vectors;
  std::string_view unsigned_int = "uint";
  std::string_view double_suffix;
  /// Keeps a shader compiler from reordering arithmetic, on which range reductions depend.
  std::string_view exact = "precise ";
  std::string_view output_parameter = "out {} {}";
  std::string_view vector_value = "{}({})";
  std::string_view table;  ///< of a name, a size and the words
  std::string_view internal = {};
  std::string_view noinline = {};
  std::string_view always_inline = {};
  std::string_view rarely = "{}";
  std::string_view external = {};
  std::string_view state_parameter = "MdlState state";
  std::string_view state_member = "state.";
  /// What every routine takes first, and what the renderer's runtime does.
  std::string_view context_parameters = "MdlState state";
  std::string_view context = "state";
  std::string_view runtime_parameters = "MdlState state";
  std::string_view runtime_context = "state";
  std::string_view argument_word = "mdl_argument_word(state.arguments + {})";
  std::string_view resource_word = "mdl_resource_word({})";

  static const Dialect& of(Language language);

  std::string type(Scalar scalar, int size = 1) const;
  /// Of a scalar, vector, color, enum, string or resource.
  std::string type(const ir::Type* type) const;
  std::string literal(Operand constant) const;
  /// Fully bracketed. `texts` spell the operands of the kCompute.
  std::string operation(const Instruction& instruction,
                        const std::vector<std::string>& texts) const;
  /// The value of that type, from its components.
  std::string vector(const ir::Type* type, std::span<const std::string> components) const;

 private:
  std::string integer_operation(const Instruction& instruction,
                                const std::vector<std::string>& texts) const;
};

/// 1 to 4 if `Dialect::type` can spell it, and otherwise 0.
int component_count(const ir::Type* type);
/// "name.y", or "name" if there is only one.
std::string component(const std::string& name, int index, int count);

/// A scalar from the ints that `word(0)` and, for a double, `word(1)` spell.
std::string from_words(Scalar type, const std::function<std::string(int)>& word);
std::vector<std::string> to_words(Scalar type, const std::string& value);

/// The letters and digits of any text, joined by single underscores, for part of a name.
std::string identifier_from(std::string_view text);
/// A C string literal that holds nothing but printable ASCII.
std::string string_literal(std::string_view text);

}  // namespace traxlab::backend
