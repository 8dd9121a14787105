#include "compiler/graph/outline.hpp"

#include <algorithm>
#include <unordered_set>

#include "compiler/graph/fields.hpp"

namespace traxlab::graph {
namespace {

/// Passes recurse into a function's expressions, so a deeper DAG gets a variable for each node.
constexpr int kDeepestExpression = 100;

class BodyWriter {
 public:
  BodyWriter(ir::Module& owner, const std::string& name, ir::Location location,
             const ir::Type* result)
      : arena_(owner.arena), function_(*arena_.add(ir::Function())) {
    function_.name = name;
    function_.module = &owner;
    function_.result = result;
    function_.location = location;
  }

  const ir::Expr* add_parameter(ir::Variable parameter) {
    function_.parameters.push_back(add_variable(std::move(parameter)));
    return arena_.read(function_.parameters.back(), function_.location);
  }

  void bind(const ir::Expr* node, const ir::Expr* value) { copies_[node] = value; }

  /// `body` has each node after its operands, unless those are bound.
  const ir::Function& finish(const material::Nodes& body, const material::Node* result,
                             bool declarative) {
    function_.declarative = declarative;
    const bool declares = declarative || result->depth > kDeepestExpression;
    for (const material::Node* node : body) {
      const ir::Expr* copy = copy_of(*node);
      bind(node, declares && !node->is_constant() ? declare(copy) : copy);
      if (!node->is_call()) continue;
      function_.varying = function_.varying || node->function->varying;
      function_.call_depth = std::max(function_.call_depth, node->function->call_depth + 1);
    }
    add_statement(ir::StmtKind::kReturn, copies_.at(result), nullptr);
    return function_;
  }

 private:
  const ir::Variable* add_variable(ir::Variable variable) {
    variable.index = function_.variable_count++;
    return arena_.add(std::move(variable));
  }

  const ir::Expr* copy_of(const material::Node& node) {
    ir::Expr copy = static_cast<const ir::Expr&>(node);
    for (const ir::Expr*& operand : copy.operands) operand = copies_.at(operand);
    return arena_.add(std::move(copy));
  }

  const ir::Expr* declare(const ir::Expr* value) {
    ir::Variable variable;
    variable.name = "value";
    variable.type = value->type;
    const ir::Variable* declared = add_variable(std::move(variable));
    add_statement(ir::StmtKind::kDeclare, value, declared);
    return arena_.read(declared, value->location);
  }

  void add_statement(ir::StmtKind kind, const ir::Expr* value, const ir::Variable* variable) {
    ir::Stmt statement;
    statement.kind = kind;
    statement.location = value->location.file != nullptr ? value->location : function_.location;
    statement.variable = variable;
    statement.value = value;
    function_.body.push_back(arena_.add(std::move(statement)));
  }

  ir::Arena& arena_;
  ir::Function& function_;
  std::unordered_map<const ir::Expr*, const ir::Expr*> copies_;
};

/// It is cheaper to make again than to pass. The position is passed, since a field may be moved.
bool is_free_to_repeat(const material::Node& node) {
  if (!node.is_call()) return node.is_constant();
  return node.function->external && node.function->module->name == "::state" &&
         !is_position(node) && std::ranges::all_of(node.operands, &ir::Expr::is_constant);
}

ir::Variable parameter_for(const material::Node& node, const char* name) {
  ir::Variable parameter;
  parameter.name = name;
  parameter.type = node.type;
  return parameter;
}

}  // namespace

Outlined outline(ir::Module& owner, const std::string& name, ir::Location location,
                 const material::Node* result, const material::Nodes& inputs) {
  BodyWriter writer(owner, name, location, result->type);
  std::unordered_set<const ir::Expr*> dependent(inputs.begin(), inputs.end());
  for (const material::Node* input : inputs)
    writer.bind(input, writer.add_parameter(parameter_for(*input, "input")));

  Outlined outlined;
  material::Nodes body;
  std::unordered_set<const ir::Expr*> provided;
  // A back end reads an argument word where it is used, and does not pass it.
  const ir::Annotation* mark =
      owner.arena.add(ir::Annotation{"::traxlab::node::captured", nullptr, {}, {}});
  const std::function<void(const material::Node*)> provide = [&](const material::Node* node) {
    if (dependent.contains(node) || !provided.insert(node).second) return;
    if (is_free_to_repeat(*node)) {
      for (std::size_t i = 0; i < node->operands.size(); ++i) provide(node->operand(i));
      return body.push_back(node);
    }
    ir::Variable parameter = parameter_for(*node, "captured");
    parameter.annotations = {mark};
    writer.bind(node, writer.add_parameter(std::move(parameter)));
    outlined.captured.push_back(node);
  };
  bool declarative = material::is_declarative(result->type);
  for (const material::Node* node : material::post_order(result)) {
    const auto is_dependent = [&](const ir::Expr* operand) { return dependent.contains(operand); };
    if (std::ranges::none_of(node->operands, is_dependent)) continue;
    for (std::size_t i = 0; i < node->operands.size(); ++i) provide(node->operand(i));
    dependent.insert(node);
    body.push_back(node);
    declarative = declarative || material::is_declarative(node->type);
  }
  provide(result);
  outlined.function = &writer.finish(body, result, declarative);
  return outlined;
}

const ir::Function& outline_all(ir::Module& owner, const std::string& name, ir::Location location,
                                const material::Node* result,
                                std::vector<ir::Variable> parameters) {
  BodyWriter writer(owner, name, location, result->type);
  std::vector<const ir::Expr*> reads;
  reads.reserve(parameters.size());
  for (ir::Variable& parameter : parameters)
    reads.push_back(writer.add_parameter(std::move(parameter)));
  material::Nodes body = material::post_order(result);
  std::erase_if(body, [&](const material::Node* node) {
    if (node->is_parameter()) writer.bind(node, reads[node->variable->index]);
    return node->is_parameter();
  });
  return writer.finish(body, result, true);
}

}  // namespace traxlab::graph
