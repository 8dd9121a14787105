// Turns a syntax tree into the typed form, in one pass from top to bottom.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compiler/mdl/check/analysis.hpp"
#include "compiler/mdl/check/builder.hpp"
#include "compiler/mdl/check/overloads.hpp"
#include "compiler/mdl/check/scope.hpp"

namespace traxlab::mdl {

/// Whether its result is a `material`, or another struct of that category.
inline bool returns_material(const ir::Function& function) {
  return function.result != nullptr && function.result->category == "material_category";
}

/// The module is of use only if the reporter has not failed. Each call may throw Abandoned.
class Checker {
 public:
  /// `module` has its name, version and source.
  Checker(ir::Module& module, const syntax::Tree& tree, Environment& environment,
          Reporter& reporter);

  void check_module();
  /// See `Loader::load_embedded`.
  void check_open_module(const std::vector<std::shared_ptr<const ir::Module>>& contexts);
  /// See Loader::check_expression.
  const ir::Expr* check_expression(const ir::Type* type,
                                   const std::shared_ptr<const ir::Module>& context);

 private:
  using Arguments = std::vector<Argument>;

  /// A type as a declaration gives it.
  struct Declared {
    const ir::Type* type = nullptr;  ///< null for `auto`; for `T[]` it is T
    ir::Frequency frequency = ir::Frequency::kAuto;
    bool unsized = false;  ///< `T[]`
  };
  /// An annotation block, with the library's additions taken out.
  struct Notes {
    std::vector<const ir::Annotation*> annotations;
    ir::VersionRange versions;
    std::optional<ir::Op> intrinsic;
    bool external = false;
    bool elementwise = false;
  };
  /// The function whose body is being checked.
  struct Body {
    ir::Function* function = nullptr;
    bool in_braces = false;
    bool deduces_result = false;
    bool returns = false;
    int loops = 0;
    int switches = 0;
    bool uses_declarative = false;
  };

  // declarations.cc
  void declaration(const syntax::Declaration& declaration);
  void declare(const syntax::Declaration& declaration, syntax::Word name, Symbol symbol);
  void constants(const syntax::Declaration& declaration);
  void variables(const syntax::Declaration& declaration, bool of_let);
  const ir::Expr* initial_value(const syntax::Declarator& declarator, const Declared& declared);
  void struct_declaration(const syntax::Declaration& declaration);
  ir::Field field(const syntax::Declarator& declarator, const ir::Type& whole);
  void enum_declaration(const syntax::Declaration& declaration);
  void for_each_type(const syntax::Declaration& declaration);
  std::string qualified(std::string_view name) const;

  // types.cc
  Declared declared_type(const syntax::TypeName& name, bool of_parameter = false);
  /// Neither `auto` nor `T[]`.
  Declared complete_type(const syntax::TypeName& name);
  const ir::Type* named_type(const syntax::Name& name, ir::Frequency& frequency);
  const ir::Type* array_of(const ir::Type* element, const syntax::Expr* size, ir::Location at);
  const ir::Type* if_size_known(const ir::Type* type, ir::Location at);

  // annotations.cc
  Notes notes(const syntax::Annotations& annotations);
  bool take_library_note(const syntax::Annotation& annotation, Notes& notes);
  const ir::Annotation* annotation(const syntax::Annotation& annotation);

  // functions.cc
  void function(const syntax::Declaration& declaration);
  void variant(const syntax::Declaration& declaration);
  Definition new_function(const syntax::Declaration& declaration, const Notes& notes);
  void parameter(const syntax::Declarator& declarator, Definition& definition, bool assignable);
  const ir::Expr* parameter_default(const syntax::Expr& source, const ir::Type* type);
  void copy_parameters(const Resolved& base, Definition& definition);
  void check_interface(const ir::Function& function, const syntax::Declaration& declaration);
  void function_body(const syntax::Declaration& declaration, const Notes& notes,
                     ir::Function& function);
  const ir::Expr* library_body(const Notes& notes, const ir::Function& function);
  const ir::Expr* on_each_element(const ir::Function& function, const ir::Type* type,
                                  const Operands& operands);

  // overload_sets.cc
  Definition& add_function(const syntax::Declaration& declaration, Definition definition);
  Definition& redeclare(const syntax::Declaration& declaration, Definition& first,
                        Definition& again);
  bool may_overload(const syntax::Declaration& declaration, const ir::Function& added,
                    const ir::Function& earlier);
  void export_overloads(const std::string& name, std::span<const ir::Function* const> overloads);

  // statements.cc
  ir::Stmt& emit(ir::StmtKind kind, ir::Location at, const ir::Expr* value = nullptr);
  ir::Variable* new_variable(std::string_view name, const ir::Expr* value, ir::Location at);
  /// Holds the value as it is now.
  const ir::Expr* temporary(const ir::Expr* value);
  void emit_assignment(const ir::Expr* target, const ir::Expr* value, ir::Location at);
  /// What `work` emits, in a scope of its own.
  template <class Work>
  ir::Block emitted_by(const Work& work) {
    ir::Block block;
    ir::Block* outer = std::exchange(block_, &block);
    scope_.enter();
    work();
    scope_.leave();
    block_ = outer;
    return block;
  }
  /// For where no statement can go, such as a default or a constant.
  template <class Work>
  auto without_statements(const Work& work) {
    ir::Block* outer = std::exchange(block_, nullptr);
    auto result = work();
    block_ = outer;
    return result;
  }
  void statement(const syntax::Stmt& source);
  ir::Block substatement(const syntax::Stmt& source);
  void statements(const syntax::Stmt& block);
  void loop(const syntax::Stmt& source);
  void emit_exit_unless(const ir::Expr* condition);
  void switch_statement(const syntax::Stmt& source);
  void return_statement(const syntax::Expr& value, ir::Location at);

  // expressions.cc
  const ir::Expr* expression(const syntax::Expr& source);
  const ir::Expr* any_expression(const syntax::Expr& source);
  const ir::Expr* condition(const syntax::Expr& source);
  /// An operand, kept from what the operands after it assign.
  const ir::Expr* operand(const syntax::Expr& source, bool effects_follow);
  const ir::Expr* named_value(const syntax::Name& name);
  const ir::Expr* binary(const syntax::Expr& source);
  const ir::Expr* conditional(const syntax::Expr& source);
  const ir::Expr* index(const syntax::Expr& source);
  void let_variables(const syntax::Expr& source);
  /// The error expression, unless `value` can be worked out now.
  const ir::Expr* as_constant(const ir::Expr* value, std::string_view what, ir::Location at);
  std::optional<std::int32_t> constant_int(const syntax::Expr& source, std::string_view what);

  // assignments.cc
  /// Its value is not used.
  void discarded(const syntax::Expr& source);
  /// Emits it and gives its target. `result`, if not null, receives the value of the expression.
  const ir::Expr* assignment(const syntax::Expr& source, const ir::Expr** result,
                             bool effects_follow);
  const ir::Expr* place(const syntax::Expr& source, bool effects_follow);

  // calls.cc
  Arguments arguments(const std::vector<syntax::Argument>& sources);
  const ir::Expr* call(const syntax::Expr& source);
  const ir::Entity* callable(const syntax::Expr& callee);
  std::optional<Resolved> resolve(std::span<const ir::Function* const> overloads,
                                  const Arguments& given, ir::Location at, bool of_variant = false);
  const ir::Expr* call_function(std::span<const ir::Function* const> overloads,
                                const Arguments& given, ir::Location at);
  const ir::Expr* operator_call(const syntax::Expr& source);
  /// A signature to resolve against, with no body.
  ir::Function* signature(std::string_view name, const std::vector<ir::Field>& parameters);

  // constructors.cc
  const ir::Expr* construct(const ir::Type* type, const Arguments& given, ir::Location at);
  const ir::Expr* construct_array(const ir::Type* type, const Arguments& given, ir::Location at);
  const ir::Expr* construct_unsized(const ir::Type* element, const Arguments& given,
                                    ir::Location at);
  const ir::Expr* construct_resource(const ir::Type* type, const Arguments& given, ir::Location at);
  const ir::Expr* initialize(const ir::Expr* value, const ir::Type* type, ir::Location at);
  const std::vector<const ir::Function*>& constructors(const ir::Type* type);

  ir::Module& module_;
  ir::Arena& arena_;
  const syntax::Tree& tree_;
  Environment& environment_;
  Reporter& reporter_;
  Scope scope_;
  Builder build_;

  Definitions definitions_;
  std::unordered_set<const ir::Type*> exported_types_;
  std::unordered_map<const ir::Type*, std::vector<const ir::Function*>> constructors_;

  Body body_;
  const void* owner_ = nullptr;  ///< whose variables may be read; see Symbol
  ir::Block* block_ = nullptr;   ///< where statements go, if any can
};

}  // namespace traxlab::mdl
