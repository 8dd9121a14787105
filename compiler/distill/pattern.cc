#include "compiler/distill/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/choices.hpp"
#include "support/text.hpp"

namespace traxlab::distill {
namespace {

/// What a pattern may name in a call, and the type of each.
using Operands = std::vector<std::pair<std::string, const ir::Type*>>;

bool is_mix(const ir::Function& function) { return function.name.ends_with("_mix"); }

Operands operands_of(const ir::Function& function) {
  if (is_mix(function)) {
    return {{"others", function.result},
            {"weight", function.parameters[0]->type->element->part(0)},
            {"component", function.result}};
  }
  Operands operands;
  for (const ir::Variable* parameter : function.parameters) {
    operands.emplace_back(parameter->name, parameter->type);
  }
  return operands;
}

const Passage& name_of_operand(const WrittenPattern& operand) {
  if (!operand.operand.text.empty()) return operand.operand;
  if (operand.is_call) {
    operand.words[0].refuse(
        fmt::format("say which operand this is, as in 'base: {}(...)'", operand.words[0].text));
  }
  return operand.words[0];
}

const ir::Type* type_of_operand(const Operands& operands, const WrittenPattern& operand) {
  const auto found =
      std::ranges::find(operands, name_of_operand(operand).text, &Operands::value_type::first);
  return found == operands.end() ? nullptr : found->second;
}

std::string without_module(const std::string& name) {
  for (const std::string_view prefix : {"::df::", "df::"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

class PatternChecker {
 public:
  explicit PatternChecker(const ir::Module& df) : df_(df) {}

  CheckedPattern check(const WrittenPattern& written, const Passage& word, const ir::Type* type) {
    if (type == nullptr) type = type_of(written, word);
    variables_.push_back({"self", type, true});
    Pattern root = written.is_call ? call(written, word, type) : leaf(word, type, true);
    return {std::move(root), std::move(variables_)};
  }

 private:
  const ir::Type* type_of(const WrittenPattern& written, const Passage& word) const {
    const bool is_function = written.is_call && word.text != "choice" && !is_black(word);
    if (is_function) return overload(written, word, nullptr).result;
    for (const ir::Type* type : ir::built_in_types()) {
      if (type->is_distribution() && type->name == word.text) return type;
    }
    return ir::basic_type(ir::TypeKind::kBsdf);
  }

  static bool is_black(const Passage& word) {
    return word.text == "bsdf" || word.text == "edf" || word.text == "vdf" ||
           word.text == "hair_bsdf";
  }

  Pattern leaf(const Passage& word, const ir::Type* type, bool is_whole) {
    if (word.text == "_") return {};
    if (const std::optional<double> number = constant(word, type)) {
      return {.kind = Pattern::Kind::kNumber, .number = *number};
    }
    if (std::isalpha(static_cast<unsigned char>(word.text[0])) == 0 ||
        word.text.find_first_of(".:") != std::string::npos) {
      word.refuse(fmt::format("'{}' is neither a name nor a {}", word.text, type->name));
    }
    if (word.text == "self" && is_whole) return {};
    if (std::ranges::count(variables_, word.text, &PatternVariable::name) > 0) {
      word.refuse(fmt::format("'{}' stands for two things in this pattern", word.text));
    }
    variables_.push_back({word.text, type, is_whole});
    return {.variable = static_cast<int>(variables_.size()) - 1};
  }

  static std::optional<double> constant(const Passage& word, const ir::Type* type) {
    for (const ir::Enumerator& enumerator : type->enumerators) {
      if (enumerator.name == without_module(word.text)) return enumerator.value;
    }
    if (type == ir::bool_type() && (word.text == "true" || word.text == "false")) {
      return word.text == "true" ? 1 : 0;
    }
    return type->scalar() != nullptr ? parse_number<double>(word.text) : std::nullopt;
  }

  Pattern call(const WrittenPattern& written, const Passage& word, const ir::Type* type) {
    Pattern pattern = {.kind = Pattern::Kind::kBlack};
    Operands operands;
    if (word.text == "choice") {
      pattern.kind = Pattern::Kind::kChoice;
      operands = {{"cond", ir::bool_type()}, {"true_exp", type}, {"false_exp", type}};
    } else if (!is_black(word) || word.text != type->name) {
      const ir::Function& function = overload(written, word, type);
      pattern = {.kind = Pattern::Kind::kCall, .function = function.name};
      operands = operands_of(function);
    }
    for (const WrittenPattern& operand : written.operands) {
      const ir::Type* inner = type_of_operand(operands, operand);
      if (inner == nullptr) refuse_operand(name_of_operand(operand), word, operands);
      if (operand.words.size() > 1) {
        operand.words[1].refuse("only the outermost call of a pattern may have alternatives");
      }
      pattern.operands.push_back(operand.is_call ? call(operand, operand.words[0], inner)
                                                 : leaf(operand.words[0], inner, false));
      pattern.operands.back().operand = name_of_operand(operand).text;
    }
    return pattern;
  }

  /// The first that has every operand that the pattern names, or else the first.
  const ir::Function& overload(const WrittenPattern& written, const Passage& word,
                               const ir::Type* type) const {
    const ir::Function* first = nullptr;
    for (const ir::Function* function : df_.find_functions(without_module(word.text))) {
      if (!gives(*function, type)) continue;
      const Operands operands = operands_of(*function);
      const auto is_there = [&](const auto& one) { return type_of_operand(operands, one); };
      if (std::ranges::all_of(written.operands, is_there)) return *function;
      if (first == nullptr) first = function;
    }
    if (first == nullptr) refuse_function(word, type);
    return *first;
  }

  static bool gives(const ir::Function& function, const ir::Type* type) {
    return function.external && function.result->is_distribution() &&
           (type == nullptr || function.result == type);
  }

  [[noreturn]] void refuse_function(const Passage& word, const ir::Type* type) const {
    std::vector<std::string> names;
    for (const ir::Function* function : df_.functions) {
      if (gives(*function, type)) names.push_back(function->name);
    }
    const std::string nearest = nearest_choice(word.text, names);
    word.refuse(fmt::format("'{}' is no {}{}", word.text,
                            type != nullptr ? "function of ::df that gives a " + type->name
                                            : "operator, and no distribution function of ::df",
                            nearest.empty() ? "" : "; did you mean '" + nearest + "'?"));
  }

  [[noreturn]] static void refuse_operand(const Passage& name, const Passage& function,
                                          const Operands& operands) {
    std::vector<std::string> names;
    for (const auto& operand : operands) names.push_back(operand.first);
    name.refuse(fmt::format("in {}: {}", function.text,
                            unknown_choice_message("operand", name.text, names)));
  }

  const ir::Module& df_;
  std::vector<PatternVariable> variables_;
};

const Node* without_last_component(const Node& mix, material::Dag& dag) {
  const Node* components = mix.operand(0);
  Nodes others;
  for (std::size_t i = 0; i + 1 < components->operands.size(); ++i) {
    others.push_back(components->operand(i));
  }
  if (others.empty()) return dag.constant(ir::Value::zero(mix.type));
  const ir::Type* type = ir::array_type(components->type->element, static_cast<int>(others.size()));
  const auto overloads = mix.function->module->find_functions(mix.function->name);
  const ir::Function* generic = *std::ranges::find(overloads, mix.type, &ir::Function::result);
  return dag.call(*generic, {dag.operation(ir::Op::kConstruct, type, others)}, mix.location);
}

bool is_empty_mix(const Node& term) {
  return term.is_call() && is_mix(*term.function) && term.operand(0)->operands.empty();
}

const Node* operand_of(const Node& term, const std::string& name, material::Dag& dag) {
  if (!term.is_call() || !is_mix(*term.function)) return term.operand(name);
  if (name == "others") return without_last_component(term, dag);
  const Node* components = term.operand(0);
  return components->operand(components->operands.size() - 1)->operand(name);
}

bool has_head(const Pattern& pattern, const Node& term) {
  switch (pattern.kind) {
    case Pattern::Kind::kAny:
      return true;
    case Pattern::Kind::kNumber:
      return is_number(&term, pattern.number);
    case Pattern::Kind::kBlack:
      return term.is_constant() || is_empty_mix(term);
    case Pattern::Kind::kChoice:
      return term.is(ir::Op::kSelect);
    case Pattern::Kind::kCall:
      break;
  }
  return term.is_call() && term.function->name == pattern.function && !is_empty_mix(term);
}

bool bind_variables(const Pattern& pattern, const Node* term, material::Dag& dag, Nodes& bound) {
  if (term == nullptr || !has_head(pattern, *term)) return false;
  if (pattern.variable >= 0) bound[pattern.variable] = term;
  return std::ranges::all_of(pattern.operands, [&](const Pattern& operand) {
    return bind_variables(operand, operand_of(*term, operand.operand, dag), dag, bound);
  });
}

bool has_only(const ir::Value& value, double number) {
  if (value.type()->is_compound()) {
    return std::ranges::all_of(value.parts(), [&](auto& part) { return has_only(part, number); });
  }
  if (value.type() == ir::float_type()) return value.as_float() == static_cast<float>(number);
  return (value.type() == ir::double_type() ? value.as_double() : value.as_int()) == number;
}

}  // namespace

CheckedPattern check_pattern(const WrittenPattern& written, std::size_t alternative,
                             const ir::Type* type, const ir::Module& df) {
  return PatternChecker(df).check(written, written.words[alternative], type);
}

std::optional<Nodes> match(const CheckedPattern& pattern, const Node* term, material::Dag& dag) {
  if (!has_head(pattern.root, *term)) return std::nullopt;
  Nodes bound(pattern.variables.size(), term);
  return bind_variables(pattern.root, term, dag, bound) ? std::optional(bound) : std::nullopt;
}

bool is_number(const Node* node, double number) {
  const bool is_numeric = node->type->scalar() != nullptr || node->type->is(ir::TypeKind::kEnum);
  return node->is_constant() && is_numeric && has_only(node->value, number);
}

}  // namespace traxlab::distill
