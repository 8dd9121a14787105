// A compiled material as MDL.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "compiler/material/save.hpp"
#include "compiler/material/standalone_text.hpp"

namespace traxlab::material {
namespace {

/// Whether the node is what that default gives, whatever the other arguments are.
bool is_default(const ir::Expr& node, const ir::Expr* given) {
  if (given == nullptr || given->kind == ir::ExprKind::kVariable) return false;
  if (given->is_constant() && node.is(ir::Op::kConstruct)) {
    return std::ranges::equal(node.operands, given->value.parts(), [](auto* part, auto& value) {
      ir::Expr constant;
      constant.value = value;
      return is_default(*part, &constant);
    });
  }
  if (node.kind != given->kind || node.op != given->op) return false;
  if (node.is_constant()) return ir::to_string(node.value) == ir::to_string(given->value);
  if (node.kind == ir::ExprKind::kCall &&
      node.function->signature() != given->function->signature()) {
    return false;
  }
  return std::ranges::equal(node.operands, given->operands,
                            [](auto* a, auto* b) { return is_default(*a, b); });
}

class DagWriter : StandaloneText {
 public:
  using StandaloneText::StandaloneText;

  SavedModule write(const CompiledMaterial& material, const std::string& name,
                    const std::map<Digest, std::string>& names) {
    for (const auto& module : material.modules()) know_modules(module);
    new_name(name);
    Nodes nodes = post_order(material.root());
    std::stable_partition(nodes.begin(), nodes.end(), std::mem_fn(&Node::is_parameter));
    uses_[material.root()] = 1;
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) count_operands(**node);

    std::map<int, std::string> parameters;
    for (const Node* node : nodes) {
      if (uses_[node] == 0) continue;
      if (node->is_parameter()) {
        parameters[node->variable->index] = parameter_text(*node, material.arguments());
      } else {
        const auto named = names.find(node->digest);
        const bool is_named = named != names.end() && !node->is_constant();
        spell(*node, is_named ? named->second : "");
      }
    }
    std::vector<std::string> list;
    list.reserve(parameters.size());
    for (const auto& [index, text] : parameters) list.push_back(text);
    std::string body = spelled_.at(material.root()).text;
    if (!variables_.empty()) body = fmt::format("let {{\n{}}} in {}", variables_, body);
    const std::string head =
        call_text("export " + name_of(material.root()->type) + ' ' + name, list);
    return {fmt::format("{}\n{}{} = {};\n", header(), declarations(), head, body), search_paths()};
  }

 private:
  struct Spelled {
    std::string text;
    int nesting = 0;
  };

  /// Null for one that is left to its default.
  const ir::Expr* written_operand(const Node& node, std::size_t index) const {
    const ir::Expr& operand = spelled_operand(node, index);
    if (!has_defaults(node)) return &operand;
    const ir::Expr* given = node.is_call() ? node.function->parameters[index]->default_value
                                           : node.type->fields[index].initializer;
    // Only its arguments tell one overload from another.
    const bool is_overloaded =
        node.calls("::df::directional_factor") && node.operand_name(index) == "base";
    return is_default(operand, given) && !is_overloaded ? nullptr : &operand;
  }

  void count_operands(const Node& node) {
    for (std::size_t i = 0; i < node.operands.size() && uses_[&node] > 0; ++i) {
      if (const ir::Expr* operand = written_operand(node, i)) ++uses_[operand];
    }
  }

  std::string parameter_text(const Node& node, const std::vector<ir::Value>& arguments) {
    const std::string& name = spelled_[&node].text = new_name(node.variable->name);
    return fmt::format("uniform {} {} = {}", name_of(node.type), name,
                       text_of(arguments[node.variable->index]));
  }

  void spell(const Node& node, const std::string& name) {
    Spelled& spelled = spelled_[&node];
    if (node.is_constant()) {
      spelled.text = text_of(node.value);
      return;
    }
    std::vector<std::string> operands(node.operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (const ir::Expr* operand = written_operand(node, i)) {
        operands[i] = spelled_.at(operand).text;
        spelled.nesting = std::max(spelled.nesting, spelled_.at(operand).nesting + 1);
      }
    }
    spelled.text = expression_text(node, operands);
    const bool is_shared = uses_[&node] > 1 && !node.operands.empty();
    if (name.empty() && !is_shared && spelled.nesting < kMostNesting) return;
    const std::string variable = new_name(name.empty() ? fmt::format("t{}", ++count_) : name);
    std::string line = fmt::format("  {} {} = ", name_of(node.type), variable);
    for (const char c : spelled.text) line += c == '\n' ? "\n  " : std::string(1, c);
    variables_ += line + ";\n";
    spelled = {variable};
  }

  std::unordered_map<const ir::Expr*, int> uses_;
  std::unordered_map<const ir::Expr*, Spelled> spelled_;
  std::string variables_;
  int count_ = 0;
};

}  // namespace

SavedModule save_as_mdl(const CompiledMaterial& material, const std::string& name,
                        const std::filesystem::path& file,
                        const std::vector<std::filesystem::path>& search_paths,
                        const std::map<Digest, std::string>& names) {
  check_material_name(name);
  SavedModule saved = DagWriter(file, search_paths).write(material, name, names);
  hash_as_loaded(saved, name, file);
  return saved;
}

}  // namespace traxlab::material
