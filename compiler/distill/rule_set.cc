// The files become one MDL module, in which each rule's result is a function of its pattern's
// variables. So the MDL front end checks the types.
#include "compiler/distill/rule_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "compiler/distill/measured_fit.hpp"
#include "compiler/mdl/loader.hpp"

namespace traxlab::distill {
namespace {

constexpr const char* kRulePreamble = R"(mdl 1.10;
import ::df::*; import ::state::*; import ::tex::*; import ::math::*; using ::math import *;)";

/// Terms::apply answers it by comparing nodes, so it is uniform whatever it is given.
constexpr const char* kSameFunction =
    "uniform bool same({0} a, {0} b) {{ if (a == b) return true; return false; }}";

/// It answers this one too.
constexpr const char* kFittedFunction =
    "measured_lobes fitted(uniform bsdf_measurement measurement) = measured_lobes();";

/// MDL source that remembers where each of its lines came from.
class ModuleText {
 public:
  void add(const Passage& passage) {
    starts_.emplace(line_, Passage{passage.file, passage.line, ""});
    text_ += passage.text + '\n';
    line_ += 1 + std::ranges::count(passage.text, '\n');
  }

  /// Returns the function's name. Alternatives with the same variables share one.
  std::string add_function(const std::string& type, const CheckedPattern& pattern,
                           const Passage& body) {
    std::vector<std::string> parameters;
    for (const auto& [name, of, is_whole] : pattern.variables) {
      parameters.push_back(of->is_deferred_array()
                               ? fmt::format("{0}[<{1}_size>] {1}", of->element->name, name)
                               : of->qualified_name() + ' ' + name);
    }
    const std::string rest = fmt::format("({}) = {};", fmt::join(parameters, ", "), body.text);
    std::string& name = functions_[{&body, type + rest}];
    if (name.empty()) {
      name = fmt::format("rule_result_{}", functions_.size());
      add({body.file, body.line, fmt::format("{} {}{}", type, name, rest)});
    }
    return name;
  }

  Passage origin(std::size_t line) const {
    const auto& [first, passage] = *std::prev(starts_.upper_bound(std::max<std::size_t>(line, 1)));
    return {passage.file, passage.line + line - first, ""};
  }

  mdl::ModulePtr load(mdl::Loader& loader) const {
    const std::filesystem::path file = rules_directory() / "rules.mdl";
    try {
      return loader.load_source(file, text_);
    } catch (const mdl::CompileError& error) {
      for (const mdl::Diagnostic& one : error.diagnostics()) {
        if (one.severity != mdl::Severity::kError || one.file.filename() != file.filename())
          continue;
        origin(one.line).refuse(one.message);
      }
      throw;
    }
  }

 private:
  std::string text_;
  std::size_t line_ = 1;
  std::map<std::size_t, Passage> starts_;
  std::map<std::pair<const Passage*, std::string>, std::string> functions_;
};

/// A rule whose functions are only named as yet.
struct DraftRule {
  Rule rule;
  std::string operation, guard, result;
};

const ir::Type* argument_type(const WrittenOperator& declared, mdl::Loader& loader) {
  if (declared.argument == "material") return loader.built_ins()->find_type("material");
  for (const ir::Type* type : ir::built_in_types()) {
    if (type->is_distribution() && type->name == declared.argument) return type;
  }
  declared.name.refuse("an operator takes a bsdf, hair_bsdf, edf, vdf or material");
}

void add_alternatives(const WrittenRule& written, const RuleText& text, mdl::Loader& loader,
                      ModuleText& module, std::vector<DraftRule>& drafts) {
  const WrittenPattern* pattern = &written.pattern;
  const auto head = std::ranges::find_if(text.operators, [&](const WrittenOperator& one) {
    return one.name.text == pattern->words[0].text;
  });
  const bool defines = head != text.operators.end();
  if (defines) {
    if (pattern->words.size() > 1 || pattern->operands.size() != 1 ||
        !pattern->operands[0].operand.text.empty()) {
      pattern->words[0].refuse("an operator takes one pattern, with no name before it");
    }
    pattern = pattern->operands.data();
  }
  const ir::Type* type = defines ? argument_type(*head, loader) : nullptr;
  for (std::size_t i = 0; i < pattern->words.size(); ++i) {
    DraftRule& draft = drafts.emplace_back();
    draft.rule.name = written.name;
    draft.rule.pattern = check_pattern(*pattern, i, type, *loader.load_module("::df"));
    const CheckedPattern& checked = draft.rule.pattern;
    if (defines) draft.operation = head->name.text;
    if (!written.guard.text.empty())
      draft.guard = module.add_function("bool", checked, written.guard);
    draft.result = module.add_function(defines ? head->result : checked.variables[0].type->name,
                                       checked, written.result);
  }
}

/// Every call in the body, once.
std::vector<const ir::Expr*> calls_in(const ir::Function& function) {
  std::vector<const ir::Expr*> pending, calls;
  for (ir::Block statements = function.body; !statements.empty();) {
    const ir::Stmt* statement = statements.back();
    statements.pop_back();
    if (statement->value != nullptr) pending.push_back(statement->value);
    statements.insert(statements.end(), statement->body.begin(), statement->body.end());
  }
  for (std::unordered_set<const ir::Expr*> seen; !pending.empty();) {
    const ir::Expr* next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    if (next->kind == ir::ExprKind::kCall) calls.push_back(next);
    pending.insert(pending.end(), next->operands.begin(), next->operands.end());
  }
  return calls;
}

}  // namespace

RuleSet::RuleSet(const std::vector<std::filesystem::path>& files) {
  const RuleText text = read_rule_files(files);
  files_ = text.files;
  ModuleText source;
  source.add({files.back(), 1, kRulePreamble});
  for (const Passage& passage : text.imports) source.add(passage);
  for (const char* type : {"float", "float3", "color"}) {
    source.add({files.back(), 1, fmt::format(kSameFunction, type)});
  }
  source.add({files.back(), 1, std::string(kMeasuredLobes) + kFittedFunction});
  for (const Passage& passage : text.declarations) source.add(passage);

  mdl::Loader loader;
  std::vector<DraftRule> drafts;
  for (const WrittenRule& rule : text.rules) add_alternatives(rule, text, loader, source, drafts);
  module_ = source.load(loader);

  for (const WrittenOperator& declared : text.operators) {
    argument_type(declared, loader);
    if (std::ranges::count(module_->functions, declared.name.text, &ir::Function::name) > 1) {
      declared.name.refuse(fmt::format("the operator '{}' shares its name", declared.name.text));
    }
    operators_.push_back(find(declared.name.text));
  }
  std::map<std::string_view, const ir::Function*> named;
  for (const ir::Function* function : module_->functions) named.emplace(function->name, function);
  std::unordered_set<const ir::Function*> results;
  for (auto& [rule, operation, guard, result] : drafts) {
    rule.operation = named[operation];
    rule.guard = named[guard];
    rule.result = named[result];
    if (rule.operation != nullptr) {
      rule.needs = needs_of(rule);
      results.insert(rule.result);
    }
    rules_.push_back(std::move(rule));
  }
  for (const ir::Function* function : module_->functions) {
    if (results.contains(function)) continue;
    refuse_operators_in(*function, source.origin(function->location.line));
  }
}

bool RuleSet::is_operator(const ir::Function& function) const {
  return std::ranges::count(operators_, &function) > 0;
}

const ir::Function* RuleSet::find(std::string_view name) const {
  const auto found = std::ranges::find(module_->functions, name, &ir::Function::name);
  return found == module_->functions.end() ? nullptr : *found;
}

// Each call is on a smaller term, or on the same term with an earlier operator. So the pair (size
// of the term, place of the operator) falls at every step, and rewriting ends.
std::vector<Need> RuleSet::needs_of(const Rule& rule) const {
  std::vector<Need> needs;
  for (const ir::Expr* call : calls_in(*rule.result)) {
    if (!is_operator(*call->function)) continue;
    Need need = {call->function};
    const ir::Expr* term = call->operands[0];
    for (; term->is(ir::Op::kMember); term = term->operands[0]) {
      need.fields.insert(need.fields.begin(), term->operands[1]->value.as_int());
    }
    if (term->kind != ir::ExprKind::kVariable ||
        term->variable->index >= std::ssize(rule.pattern.variables)) {
      rule.name.refuse(
          fmt::format("this rule might never end: '{}' must be given a variable of the pattern, or "
                      "a field of one",
                      call->function->name));
    }
    need.variable = term->variable->index;
    if (rule.pattern.variables[need.variable].is_whole && need.fields.empty() &&
        std::ranges::find(operators_, need.operation) >=
            std::ranges::find(operators_, rule.operation)) {
      rule.name.refuse(
          fmt::format("this rule might never end: it gives its whole term to '{}', which is not "
                      "declared before '{}'",
                      need.operation->name, rule.operation->name));
    }
    needs.push_back(std::move(need));
  }
  return needs;
}

void RuleSet::refuse_operators_in(const ir::Function& function, const Passage& place) const {
  for (const ir::Expr* call : calls_in(function)) {
    if (!is_operator(*call->function)) continue;
    place.refuse(
        fmt::format("'{}' is an operator, which only the result of an operator's rule may call",
                    call->function->name));
  }
}

}  // namespace traxlab::distill
