#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/material/mdl_text.hpp"

namespace traxlab::material {

/// The text of a module that imports only what traxlab's library exports. It declares a copy of any
/// other function or type the first time that it is named.
class StandaloneText : public MdlText {
 public:
  using MdlText::MdlText;

  /// A call or an operation, given the text of each operand. One that is empty is left to its
  /// default, which `has_defaults` must allow.
  std::string expression_text(const ir::Expr& expression, const std::vector<std::string>& operands);
  /// Whether it calls or constructs something of the library's, with named arguments.
  bool has_defaults(const ir::Expr& expression) const;
  /// The operand as it is to be spelled: see `scales_matrix`.
  static const ir::Expr& spelled_operand(const ir::Expr& expression, std::size_t index);

  /// Like `wanted`, and used for nothing else in the module.
  std::string new_name(const std::string& wanted);
  /// The copies so far, each after those that it uses.
  const std::string& declarations() const { return declarations_; }

 private:
  /// The names of a function's variables, by index.
  using Scope = std::map<int, std::string>;

  std::string spelling(const ir::Type* type, const std::string& name) override;
  bool is_imported(const ir::Function& function) const;
  bool is_imported(const ir::Type* type) const;
  void copy(const ir::Type* type);
  std::string function_name(const ir::Function& function);

  std::string declared(const ir::Type* type, ir::Frequency frequency);
  std::string declared(const ir::Variable& variable, Scope& scope);
  std::string tree_text(const ir::Expr& expression, const Scope& scope);
  std::string block_text(const ir::Block& block, Scope& scope, const std::string& indent);
  std::string statement_text(const ir::Stmt& statement, Scope& scope, const std::string& indent);
  std::string switch_text(const ir::Stmt& statement, Scope& scope, const std::string& indent);

  std::string declarations_;
  std::set<std::string> global_names_, variable_names_;
  std::map<const ir::Function*, std::string> functions_;
  /// By a type's qualified name, and then its own name or an enumerator's.
  std::map<std::string, std::map<std::string, std::string>> types_;
};

}  // namespace traxlab::material
