#include "compiler/material/standalone_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace traxlab::material {
namespace {

std::string as_identifier(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  name.erase(0, name.find_first_not_of('_'));
  return is_identifier(name) ? name : "the_" + name;
}

template <class Test>
std::string first_free_name(const std::string& wanted, const Test& is_taken) {
  const std::string stem = as_identifier(wanted);
  std::string name = stem;
  for (int copy = 2; is_taken(name); ++copy) name = fmt::format("{}_{}", stem, copy);
  return name;
}

}  // namespace

std::string StandaloneText::new_name(const std::string& wanted) {
  const auto is_taken = [&](const std::string& name) {
    return global_names_.contains(name) || variable_names_.contains(name);
  };
  return *global_names_.insert(first_free_name(wanted, is_taken)).first;
}

bool StandaloneText::is_imported(const ir::Function& function) const {
  if (function.external) return true;
  if (!function.exported || !function.module->in_library || !function.versions.contains(kVersion)) {
    return false;
  }
  const ir::Module* home = module(function.module->name);
  return home != nullptr && !home->find_functions(function.name).empty();
}

bool StandaloneText::is_imported(const ir::Type* type) const {
  const ir::Module* home = module(type->module);
  return type->module.empty() ||
         (home != nullptr && home->in_library && home->find_type(type->name) != nullptr);
}

std::string StandaloneText::spelling(const ir::Type* type, const std::string& name) {
  if (is_imported(type)) return MdlText::spelling(type, name);
  if (!types_.contains(type->qualified_name())) copy(type);
  return types_.at(type->qualified_name()).at(name);
}

void StandaloneText::copy(const ir::Type* type) {
  std::map<std::string, std::string> names = {{type->name, new_name(type->name)}};
  std::string members;
  for (const ir::Field& field : type->fields) {
    members += fmt::format("  {} {};\n", declared(field.type, field.frequency), field.name);
  }
  for (const ir::Enumerator& enumerator : type->enumerators) {
    const std::string& name = names[enumerator.name] = new_name(enumerator.name);
    const bool is_last = &enumerator == &type->enumerators.back();
    members += fmt::format("  {} = {}{}\n", name, enumerator.value, is_last ? "" : ",");
  }
  declarations_ +=
      fmt::format("export {} {} {{\n{}}};\n\n", type->is(ir::TypeKind::kEnum) ? "enum" : "struct",
                  names.at(type->name), members);
  types_.emplace(type->qualified_name(), std::move(names));
}

std::string StandaloneText::function_name(const ir::Function& function) {
  if (is_imported(function)) return prefix(function.module->name) + function.name;
  if (const auto found = functions_.find(&function); found != functions_.end())
    return found->second;
  std::string name = functions_[&function] = new_name(function.name);
  Scope scope;
  std::vector<std::string> parameters;
  for (const ir::Variable* parameter : function.parameters) {
    parameters.push_back(declared(*parameter, scope));
  }
  const std::string head = declared(function.result, function.result_frequency) + ' ' + name;
  const std::string body = block_text(function.body, scope, "");
  declarations_ += fmt::format("{} {}\n\n", call_text(head, parameters), body);
  return name;
}

std::string StandaloneText::declared(const ir::Type* type, ir::Frequency frequency) {
  const bool is_uniform = frequency == ir::Frequency::kUniform || type->is_resource();
  return (is_uniform ? "uniform " : "") + name_of(type);
}

std::string StandaloneText::declared(const ir::Variable& variable, Scope& scope) {
  const std::string type = declared(variable.type, variable.frequency);
  const std::string name = first_free_name(variable.name, [&](const std::string& tried) {
    return global_names_.contains(tried) ||
           std::ranges::count(scope, tried, &Scope::value_type::second) > 0;
  });
  variable_names_.insert(scope[variable.index] = name);
  return type + ' ' + name;
}

const ir::Expr& StandaloneText::spelled_operand(const ir::Expr& expression, std::size_t index) {
  const ir::Expr* operand = expression.operands[index];
  const bool scales =
      expression.kind == ir::ExprKind::kOperation && scales_matrix(expression.op, expression.type);
  while (scales && operand->is(ir::Op::kSplat)) operand = operand->operands[0];
  return *operand;
}

bool StandaloneText::has_defaults(const ir::Expr& expression) const {
  if (expression.kind == ir::ExprKind::kCall) return is_imported(*expression.function);
  return expression.is(ir::Op::kConstruct) && expression.type->is(ir::TypeKind::kStruct) &&
         is_imported(expression.type);
}

std::string StandaloneText::expression_text(const ir::Expr& expression,
                                            const std::vector<std::string>& operands) {
  const bool is_call = expression.kind == ir::ExprKind::kCall;
  if (!is_call && !has_defaults(expression)) {
    std::vector<Operand> parts;
    for (const std::string& text : operands) {
      const ir::Expr& part = spelled_operand(expression, parts.size());
      parts.push_back({part.type, text, part.is_constant() ? &part.value : nullptr});
    }
    return operation_text(expression.op, expression.type, parts);
  }
  const bool is_named =
      has_defaults(expression) && (!is_call || expression.function->module->name != "::math");
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::string& name =
        is_call ? expression.function->parameters[i]->name : expression.type->fields[i].name;
    if (!operands[i].empty()) arguments.push_back((is_named ? name + ": " : "") + operands[i]);
  }
  if (!is_call) return call_text(name_of(expression.type), arguments);
  const bool is_own = !is_imported(*expression.function);
  return call_text(function_name(is_own ? ir::callee(expression) : *expression.function),
                   arguments);
}

std::string StandaloneText::tree_text(const ir::Expr& expression, const Scope& scope) {
  if (expression.is_constant()) return text_of(expression.value);
  if (expression.kind == ir::ExprKind::kVariable) return scope.at(expression.variable->index);
  std::vector<std::string> operands;
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    operands.push_back(tree_text(spelled_operand(expression, i), scope));
  }
  return expression_text(expression, operands);
}

std::string StandaloneText::block_text(const ir::Block& block, Scope& scope,
                                       const std::string& indent) {
  std::string text = "{\n";
  for (const ir::Stmt* statement : block) {
    text += fmt::format("{}  {}\n", indent, statement_text(*statement, scope, indent + "  "));
  }
  return text + indent + '}';
}

std::string StandaloneText::statement_text(const ir::Stmt& statement, Scope& scope,
                                           const std::string& indent) {
  using Kind = ir::StmtKind;
  if (statement.kind == Kind::kSwitch) return switch_text(statement, scope, indent);
  const std::string value = statement.value != nullptr ? tree_text(*statement.value, scope) : "";
  const auto body = [&] { return block_text(statement.body, scope, indent); };
  switch (statement.kind) {
    case Kind::kDeclare:
      return fmt::format("{} = {};", declared(*statement.variable, scope), value);
    case Kind::kAssign:
      return fmt::format("{} = {};", tree_text(*statement.target, scope), value);
    case Kind::kBlock:
      return body();
    case Kind::kIf: {
      std::string text = fmt::format("if ({}) {}", value, body());
      if (statement.otherwise.empty()) return text;
      return text + " else " + block_text(statement.otherwise, scope, indent);
    }
    case Kind::kLoop: {
      std::vector<std::string> steps;
      for (const ir::Stmt* step : statement.step) {
        steps.emplace_back(statement_text(*step, scope, indent)).pop_back();
      }
      return fmt::format("for (; {}; {}) {}", value, fmt::join(steps, ", "), body());
    }
    case Kind::kBreak:
      return "break;";
    case Kind::kContinue:
      return "continue;";
    default:
      return (statement.kind == Kind::kReturn ? "return " : "") + value + ';';
  }
}

std::string StandaloneText::switch_text(const ir::Stmt& statement, Scope& scope,
                                        const std::string& indent) {
  std::string text = fmt::format("switch ({}) {{\n", tree_text(*statement.value, scope));
  for (const ir::SwitchCase& branch : statement.cases) {
    text += indent + "  ";
    for (const std::int32_t label : branch.labels) text += fmt::format("case {}: ", label);
    if (branch.is_default) text += "default: ";
    text += block_text(branch.body, scope, indent + "  ") + '\n';
  }
  return text + indent + '}';
}

}  // namespace traxlab::material
