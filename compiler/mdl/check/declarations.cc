// Modules, and the declarations of constants, variables and types.
#include <algorithm>

#include "compiler/mdl/check/checker.hpp"
#include "compiler/mdl/limits.hpp"

namespace traxlab::mdl {

using ir::Expr;
using ir::Type;
using ir::TypeKind;
using syntax::DeclarationKind;

namespace {

Symbol type_symbol(const Type* type, ir::VersionRange versions = {}) {
  Symbol symbol;
  symbol.entity.type = type;
  symbol.entity.versions = versions;
  return symbol;
}

bool holds_category(const Type* type, const std::string& category) {
  if (!type->declarative) return false;
  if (type->element != nullptr) return holds_category(type->element, category);
  return type->category == category ||
         std::ranges::any_of(type->fields, [&](const ir::Field& field) {
           return holds_category(field.type, category);
         });
}

}  // namespace

Checker::Checker(ir::Module& module, const syntax::Tree& tree, Environment& environment,
                 Reporter& reporter)
    : module_(module),
      arena_(module.arena),
      tree_(tree),
      environment_(environment),
      reporter_(reporter),
      scope_(module, tree, environment, reporter),
      build_(module, reporter) {}

void Checker::check_module() {
  scope_.add_imports();
  module_.annotations = notes(tree_.annotations).annotations;
  for (const syntax::Declaration* global : tree_.declarations) declaration(*global);
  for (const ir::Function* function : module_.functions) {
    if (definitions_.at(function).defined || tree_.skipped_names.contains(function->name)) continue;
    reporter_.error(function->location, "'{}' is declared but never defined", function->name);
  }
  analyze_module(module_, definitions_, reporter_);
}

void Checker::check_open_module(const std::vector<std::shared_ptr<const ir::Module>>& contexts) {
  for (const auto& context : contexts) scope_.open_to(context, nullptr);
  check_module();
}

const Expr* Checker::check_expression(const Type* type,
                                      const std::shared_ptr<const ir::Module>& context) {
  scope_.open_to(context, type);
  const ir::Location start{&module_.source, 1, 1};
  const Expr* value = expression(*tree_.expression);
  const bool fits =
      type == nullptr || (type->is_deferred_array() && value->type->is(TypeKind::kArray) &&
                          value->type->element == type->element);
  if (!fits) {
    value = conversion(value->type, type) == Conversion::kNone
                ? build_.convert(value, type, start)
                : build_.try_construct(value, type, start);
  }
  analyze_expression(*value, reporter_);
  return value;
}

void Checker::declaration(const syntax::Declaration& declaration) {
  switch (declaration.kind) {
    case DeclarationKind::kVariables:
      return variables(declaration, false);
    case DeclarationKind::kConstants:
      return constants(declaration);
    case DeclarationKind::kStruct:
      return struct_declaration(declaration);
    case DeclarationKind::kEnum:
      return enum_declaration(declaration);
    case DeclarationKind::kAnnotation:
    case DeclarationKind::kFunction:
      return function(declaration);
    case DeclarationKind::kVariant:
      return variant(declaration);
    case DeclarationKind::kForEachType:
      return for_each_type(declaration);
    case DeclarationKind::kTypedef: {
      const bool new_size = !declaration.type->new_size.text.empty();
      const Declared declared =
          new_size ? declared_type(*declaration.type, true) : complete_type(*declaration.type);
      Symbol symbol = type_symbol(declared.type);
      symbol.frequency = declared.frequency;
      if (declaration.exported) exported_types_.insert(declared.type);
      return declare(declaration, declaration.name, std::move(symbol));
    }
    case DeclarationKind::kCategory: {
      Symbol symbol;
      symbol.entity.category = qualified(declaration.name.text);
      symbol.entity.versions = notes(declaration.annotations).versions;
      return declare(declaration, declaration.name, std::move(symbol));
    }
  }
}

void Checker::declare(const syntax::Declaration& declaration, syntax::Word name, Symbol symbol) {
  if (body_.function != nullptr) return scope_.declare_local(name, std::move(symbol));
  scope_.declare_global(name, std::move(symbol), declaration.exported);
}

std::string Checker::qualified(std::string_view name) const {
  return module_.name.empty() ? std::string(name) : fmt::format("{}::{}", module_.name, name);
}

void Checker::constants(const syntax::Declaration& declaration) {
  const Declared declared = declared_type(*declaration.type);
  if (declaration.type->frequency != ir::Frequency::kAuto) {
    reporter_.error(declaration.type->location(), "a constant is neither 'uniform' nor 'varying'");
  }
  for (const syntax::Declarator& declarator : declaration.members) {
    const ir::Location at = declarator.name.location;
    if (declarator.initializer == nullptr && declarator.arguments.empty()) {
      reporter_.error(at, "the constant '{}' needs a value", declarator.name.text);
    }
    const bool outer = std::exchange(build_.in_constant, true);
    const Expr* value = without_statements([&] { return initial_value(declarator, declared); });
    build_.in_constant = outer;
    if (value->type->declarative) {
      reporter_.error(at, "a constant cannot be of type '{}'", value->type->name);
      value = build_.error();
    }
    Notes found = notes(declarator.annotations);
    Symbol symbol;
    symbol.entity.constant = {std::string(declarator.name.text),
                              as_constant(value, "the value of a constant", at)->value,
                              std::move(found.annotations)};
    symbol.entity.versions = found.versions;
    declare(declaration, declarator.name, std::move(symbol));
  }
}

void Checker::variables(const syntax::Declaration& declaration, bool of_let) {
  const Declared declared = declared_type(*declaration.type);
  const Type* first_type = nullptr;
  for (const syntax::Declarator& declarator : declaration.members) {
    const ir::Location at = declarator.name.location;
    const Expr* value = initial_value(declarator, declared);
    if (declared.type == nullptr && !is_error(value)) {
      if (first_type != nullptr && first_type != value->type) {
        reporter_.error(at, "'auto' means '{}' here, but '{}' earlier in the declaration",
                        value->type->name, first_type->name);
      }
      first_type = value->type;
    }
    std::vector<const ir::Annotation*> annotations = notes(declarator.annotations).annotations;
    Symbol symbol;
    symbol.owner = owner_;
    symbol.assignable = !of_let;
    if (block_ == nullptr || (of_let && value->is_constant())) {
      symbol.value = value;
    } else {
      ir::Variable* variable = new_variable(declarator.name.text, value, at);
      variable->frequency = declared.frequency;
      variable->annotations = std::move(annotations);
      if (declared.type != nullptr && !declared.unsized) variable->type = declared.type;
      if (variable->type->declarative && body_.in_braces && !module_.in_library) {
        reporter_.error(at,
                        "a variable of type '{}' can only be declared by 'let', in a function "
                        "that is defined with '='",
                        variable->type->name);
        variable->type = build_.error()->type;
      }
      symbol.variable = variable;
    }
    scope_.declare_local(declarator.name, std::move(symbol));
  }
}

const Expr* Checker::initial_value(const syntax::Declarator& declarator, const Declared& declared) {
  const ir::Location at = declarator.name.location;
  const Arguments given =
      declarator.initializer != nullptr
          ? Arguments{{{}, expression(*declarator.initializer), declarator.initializer->location}}
          : arguments(declarator.arguments);
  if (declared.type == nullptr) {
    if (given.size() == 1) return given[0].value;
    reporter_.error(at, "'auto' needs one value to take its type from");
    return build_.error();
  }
  if (declared.unsized) return construct_unsized(declared.type, given, at);
  if (declarator.initializer == nullptr) return construct(declared.type, given, at);
  return initialize(given[0].value, declared.type, given[0].location);
}

void Checker::struct_declaration(const syntax::Declaration& declaration) {
  const ir::Location at = declaration.name.location;
  Notes found = notes(declaration.annotations);
  Type* type = arena_.add(Type());
  type->kind = TypeKind::kStruct;
  type->name = declaration.name.text;
  type->module = module_.name;
  type->annotations = std::move(found.annotations);
  type->location = at;
  if (const syntax::Word& category = declaration.category.last; !category.text.empty()) {
    reporter_.require(category.location, module_.version, 109, "a struct's category");
    const ir::Entity* entity = scope_.find(declaration.category, "category").entity;
    if (entity != nullptr) type->category = entity->category;
    if (entity != nullptr && entity->category.empty()) {
      reporter_.error(category.location, "'{}' is not a struct_category", category.text);
    }
  }
  type->declarative = declaration.declarative || !type->category.empty();
  if (declaration.members.size() > kMaxParameters) {
    reporter_.fatal(at, fmt::format("a struct has at most {} fields", kMaxParameters));
  }

  const void* outer = std::exchange(owner_, type);
  scope_.enter();
  for (const syntax::Declarator& declarator : declaration.members) {
    const ir::Field& added = type->fields.emplace_back(field(declarator, *type));
    type->declarative = type->declarative || added.type->declarative;
  }
  scope_.leave();
  owner_ = outer;

  build_.check_size(type, at);
  for (const ir::Field& one : type->fields) {
    if (type->category.empty() || !holds_category(one.type, type->category)) continue;
    reporter_.error(at, "the field '{}' holds a struct of this struct's own category", one.name);
  }
  if (type->declarative && !module_.in_library) {
    reporter_.require(at, module_.version, 109,
                      "a struct that holds a distribution function or material");
  }
  module_.types.push_back(type);
  if (declaration.exported) exported_types_.insert(type);
  declare(declaration, declaration.name, type_symbol(type, found.versions));
}

ir::Field Checker::field(const syntax::Declarator& declarator, const Type& whole) {
  const ir::Location at = declarator.name.location;
  Declared declared = complete_type(*declarator.type);
  ir::Field result;
  result.name = declarator.name.text;
  result.type = declared.type;
  result.frequency = declared.frequency;
  if (result.name == whole.name) reporter_.error(at, "a field cannot have the name of its struct");
  if (declarator.initializer != nullptr) {
    result.initializer = without_statements([&] { return initial_value(declarator, declared); });
  } else if (!whole.fields.empty() && whole.fields.back().initializer != nullptr &&
             !module_.in_library) {
    reporter_.error(at, "'{}' needs an initializer, since the field before it has one",
                    result.name);
  }
  Notes found = notes(declarator.annotations);
  result.annotations = std::move(found.annotations);
  result.versions = found.versions;

  ir::Variable* variable = arena_.add(ir::Variable());
  variable->name = result.name;
  variable->type = result.type;
  variable->index = whole.part_count();
  Symbol symbol;
  symbol.variable = variable;
  symbol.owner = owner_;
  scope_.declare_local(declarator.name, std::move(symbol));
  return result;
}

void Checker::enum_declaration(const syntax::Declaration& declaration) {
  Notes found = notes(declaration.annotations);
  Type* type = arena_.add(Type());
  type->kind = TypeKind::kEnum;
  type->name = declaration.name.text;
  type->module = module_.name;
  type->annotations = std::move(found.annotations);
  type->location = declaration.name.location;
  std::uint32_t next = 0;
  for (const syntax::Declarator& declarator : declaration.members) {
    if (declarator.initializer != nullptr) {
      next = constant_int(*declarator.initializer, "the value of an enumerator").value_or(0);
    }
    const auto value = static_cast<std::int32_t>(next++);
    const Notes own = notes(declarator.annotations);
    const std::string name(declarator.name.text);
    type->enumerators.push_back({name, value, own.annotations});
    Symbol symbol;
    symbol.entity.constant = {name, ir::Value::of_enum(type, value), own.annotations};
    symbol.entity.versions = {std::max(found.versions.since, own.versions.since),
                              std::min(found.versions.removed, own.versions.removed)};
    declare(declaration, declarator.name, std::move(symbol));
  }
  module_.types.push_back(type);
  if (declaration.exported) exported_types_.insert(type);
  declare(declaration, declaration.name, type_symbol(type, found.versions));
}

void Checker::for_each_type(const syntax::Declaration& declaration) {
  for (std::size_t column = 0; column < declaration.rows.front().types.size(); ++column) {
    scope_.enter();
    for (const syntax::TypeRow& row : declaration.rows) {
      scope_.declare_local(row.name, type_symbol(complete_type(*row.types[column]).type));
    }
    for (const syntax::Declaration* repeated : declaration.repeated) this->declaration(*repeated);
    scope_.leave();
  }
}

}  // namespace traxlab::mdl
