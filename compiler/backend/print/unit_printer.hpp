#pragma once

#include <map>
#include <set>
#include <string>

#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/lower/program.hpp"
#include "compiler/backend/print/dialect.hpp"

namespace traxlab::backend {

/// Prints a link unit. Asking it how to spell a routine, table or look-up is also what puts that
/// thing's definition in the code, once.
class UnitPrinter {
 public:
  /// `suffix` ends every internal name, so that several units can share a shader or source file.
  UnitPrinter(Program& program, Language language, std::string suffix);

  /// `routine` computes it, and has been pruned to the `used_inputs` among its scalars.
  void add_entry(const EntryPoint& entry, const Routine& routine,
                 const std::vector<bool>& used_inputs);
  /// The text of one of a distribution function's entry points.
  void add_distribution_entry(const std::string& text);
  Code finish();

  const Dialect& dialect() const { return dialect_; }
  bool has_line_directives() const { return !dialect_.is_shader && options_.line_directives; }
  void note_type(Scalar type) { uses_doubles_ |= type == Scalar::kDouble; }

  const std::string& routine_name(const Routine& routine);
  /// An int, at the place that `address` spells. `source` is one of the three kinds of word.
  std::string word(Opcode source, int table, const std::string& address);
  /// `index` is empty unless the field is an array.
  std::string state_field(int field, const std::string& index);
  /// A float of text_results, to read or to write.
  std::string cached_word(std::size_t word);
  /// The statement that gives the state that normal.
  std::string set_normal(const std::string& value);
  bool is_accessor(int field) const { return options_.state[field] == StateAccess::kAccessor; }
  /// The name of the renderer's function.
  std::string runtime_function(const Instruction& call);

 private:
  std::string table_word(int table, const std::string& address);
  std::string define_table(const Words& words);
  std::string add_to_segment(const Words& words);
  std::string field_type(const StateField& field) const;
  std::string shader_state() const;

  Program& program_;
  const CodeOptions& options_;
  const Dialect& dialect_;
  Code code_;
  std::string suffix_;
  bool uses_doubles_ = false;
  bool uses_records_ = false;
  bool returns_double_words_ = false;
  std::set<std::string> declarations_;  // of what the renderer defines
  std::string tables_;
  std::string functions_;
  std::map<int, std::string> table_formats_;
  std::size_t inline_words_ = 0;
  std::map<const Routine*, std::string> routine_names_;
  /// By the name that it keeps, if any, and its text.
  std::map<std::pair<std::string, std::string>, std::string> names_by_text_;
};

}  // namespace traxlab::backend
