#include "compiler/material/compile.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "compiler/material/path.hpp"
#include "compiler/material/simplify.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"

namespace traxlab::material {
namespace {

/// By MDL's rules, which take a `uniform` result or field at its word.
bool is_declared_varying(const Node* root) {
  if (!root->varying) return false;
  std::unordered_set<const ir::Expr*> varying;
  for (const Node* node : post_order(root)) {
    ir::Frequency declared =
        node->is_call() ? node->function->result_frequency : ir::Frequency::kAuto;
    if (node->is(ir::Op::kMember) && node->operand(0)->type->is(ir::TypeKind::kStruct)) {
      declared = node->operand(0)->type->fields[node->operand(1)->value.as_int()].frequency;
    }
    const bool varies =
        (node->is_call() && node->function->varying) ||
        std::ranges::any_of(node->operands, [&](auto* one) { return varying.contains(one); });
    if (varies && declared != ir::Frequency::kUniform) varying.insert(node);
  }
  return varying.contains(root);
}

bool has_film(const Node* root) {
  return std::ranges::any_of(post_order(root), [](const Node* node) {
    if (!node->calls("::df::thin_film")) return false;
    const Node* const thickness = node->operand("thickness");
    return !thickness->is_constant() || thickness->value.as_float() > 0;
  });
}

/// Turns arguments into nodes. A call that several share is made once, so its values are
/// parameters under the first path that reaches it.
class InstanceCompiler {
 public:
  explicit InstanceCompiler(const CompileOptions& options)
      : options_(options), unseen_folds_(options.fold.begin(), options.fold.end()) {}

  CompiledMaterial compile(const Instance& instance) {
    const Node* root = call(instance, instance.definition().function().location, "",
                            options_.mode == Mode::kInstance);
    // `get` says what is wrong with such a path.
    for (const std::string& path : unseen_folds_) {
      instance.get(path);
      throw InputError(
          fmt::format("'{}' cannot be folded alone: it is part of a value, or of a "
                      "call that an earlier parameter shares",
                      path));
    }
    return {instance.definition().name(), std::move(dag_), root, std::move(layout_),
            std::move(values_)};
  }

 private:
  const Node* call(const Instance& instance, ir::Location location, const std::string& path,
                   bool fold) {
    const ir::Function& function = instance.definition().function();
    dag_->keep(instance.definition().owner());
    Nodes nodes;
    for (const Argument& argument : instance.arguments()) {
      const ir::Variable& parameter = *function.parameters[nodes.size()];
      const std::string inner = join_path(path, parameter.name);
      nodes.push_back(node_of(argument, inner, fold));
      if (parameter.frequency == ir::Frequency::kUniform && is_declared_varying(nodes.back())) {
        throw InputError(
            fmt::format("'{}' must be uniform, but its argument varies from one "
                        "shading point to the next",
                        inner));
      }
    }
    return dag_->call(function, std::move(nodes), location);
  }

  const Node* node_of(const Argument& argument, const std::string& path, bool fold) {
    fold = unseen_folds_.erase(path) > 0 || fold;
    if (argument.kind() == Argument::Kind::kValue) {
      dag_->keep(argument.owner());
      return value(argument.value(), path, fold);
    }
    if (argument.kind() == Argument::Kind::kLink) {
      throw InputError(fmt::format("'{}' is a link to '{}', which only its database can follow",
                                   path, argument.link_name()));
    }
    auto& made = made_[fold ? 1 : 0];
    if (const auto found = made.find(argument.identity()); found != made.end()) {
      return found->second.second;
    }
    const Node* node = argument.kind() == Argument::Kind::kCall
                           ? call(argument.call(), argument.location(), path, fold)
                           : operation(argument, path, fold);
    made.emplace(argument.identity(), std::pair(argument, node));
    return node;
  }

  const Node* operation(const Argument& argument, const std::string& path, bool fold) {
    Nodes nodes;
    for (const Argument& operand : argument.operands()) {
      const std::string name = operand_name(argument.op(), argument.type(), nodes.size());
      const bool names_member = argument.op() == ir::Op::kMember && !nodes.empty();
      nodes.push_back(node_of(operand, join_path(path, name), fold || names_member));
    }
    return dag_->operation(argument.op(), argument.type(), std::move(nodes), argument.location());
  }

  const Node* value(const ir::Value& given, const std::string& path, bool fold) {
    const ir::Type* type = given.type();
    if (is_declarative(type) && type->is_compound()) {
      Nodes parts;
      for (int i = 0; i < type->part_count(); ++i) {
        parts.push_back(node_of(given[i], join_path(path, part_name(type, i)), fold));
      }
      return dag_->operation(ir::Op::kConstruct, type, std::move(parts));
    }
    const bool is_switch = type->is(ir::TypeKind::kBool) || type->is(ir::TypeKind::kEnum);
    if (fold || type->is_distribution() || (is_switch && options_.fold_switches)) {
      return dag_->constant(given);
    }
    values_.push_back(given);
    return dag_->parameter(path, type, layout_.add(path, type));
  }

  const CompileOptions& options_;
  std::set<std::string> unseen_folds_;
  std::unique_ptr<Dag> dag_ = std::make_unique<Dag>();
  ArgumentLayout layout_;
  std::vector<ir::Value> values_;
  /// With parameters, and folded. Holding the argument keeps its identity from being reused.
  std::unordered_map<const void*, std::pair<Argument, const Node*>> made_[2];
};

}  // namespace

CompiledMaterial compile(const Instance& instance, const CompileOptions& options) {
  // Nodes are made from the leaves up, so a layer is simplified before any film above it is seen.
  CompiledMaterial compiled = InstanceCompiler(options).compile(instance);
  if (!has_film(compiled.root())) return compiled;
  const FilmsExpected films;
  return InstanceCompiler(options).compile(instance);
}

}  // namespace traxlab::material
