#include "compiler/graph/precompute.hpp"

#include <algorithm>
#include <unordered_set>

namespace traxlab::graph {

material::Nodes uniform_work(const material::Node* root, const std::set<int>& unknown) {
  const material::Nodes all = material::post_order(root);
  std::unordered_set<const ir::Expr*> known, wanted = {root};
  for (const material::Node* node : all) {
    const bool is_open = node->varying || node->type->is_resource() || node->type->declarative ||
                         (node->is_parameter() && unknown.contains(node->variable->index)) ||
                         (node->is_call() && node->function->external);
    const auto is_known = [&](const ir::Expr* operand) { return known.contains(operand); };
    if (!is_open && std::ranges::all_of(node->operands, is_known)) known.insert(node);
  }
  material::Nodes work;
  for (auto each = all.rbegin(); each != all.rend(); ++each) {
    const material::Node* const node = *each;
    if (!wanted.contains(node) || node->operands.empty()) continue;
    // Gathering costs nothing, and keeps the parts that are constant.
    const bool gathers = node->is(ir::Op::kConstruct) || node->is(ir::Op::kSplat);
    if (known.contains(node) && !gathers && node->type->scalar() != nullptr) {
      work.push_back(node);
    } else {
      wanted.insert(node->operands.begin(), node->operands.end());
    }
  }
  return work;
}

std::vector<std::optional<ir::Value>> precompute(const material::Nodes& work,
                                                 std::span<const ir::Value> arguments) {
  material::Dag scratch;
  std::unordered_map<const ir::Expr*, const material::Node*> folded;
  for (const material::Node* node : material::post_order(work)) {
    material::Nodes operands;
    for (const ir::Expr* operand : node->operands) operands.push_back(folded.at(operand));
    folded[node] = node->is_parameter() ? scratch.constant(arguments[node->variable->index])
                                        : scratch.remake(*node, std::move(operands));
  }
  std::vector<std::optional<ir::Value>> values;
  for (const material::Node* node : work) {
    const material::Node& result = *folded.at(node);
    values.push_back(result.is_constant() ? std::optional(result.value) : std::nullopt);
  }
  return values;
}

}  // namespace traxlab::graph
