#include "workloads/tracer/material_traits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace traxlab::tracer {
namespace {

using material::Node;

/// The mean size of its numbers.
double magnitude(const ir::Value& value) {
  const auto parts = value.parts();
  if (!parts.empty()) {
    return std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus(), magnitude) /
           static_cast<double>(parts.size());
  }
  if (value.type() != ir::float_type()) return 1;
  return std::isfinite(value.as_float()) ? std::abs(value.as_float()) : 1;
}

/// From those of its operands.
double magnitude_of_operation(ir::Op op, const std::vector<double>& operands) {
  const double sum = std::reduce(operands.begin(), operands.end());
  switch (op) {
    case ir::Op::kMultiply:
      return operands[0] * operands[1];
    case ir::Op::kDivide:
      return operands[0] / (operands[1] > 0 ? operands[1] : 1);
    case ir::Op::kAdd:
    case ir::Op::kSubtract:
    case ir::Op::kNegate:
      return sum;
    case ir::Op::kSelect:
      return std::max(operands[1], operands[2]);
    case ir::Op::kConstruct:
    case ir::Op::kConvert:
    case ir::Op::kSplat:
      return sum / static_cast<double>(std::max<std::size_t>(operands.size(), 1));
    default:
      return 1;
  }
}

/// A guess that is 0 only if the node is.
double guessed_magnitude(const Node* root) {
  std::unordered_map<const ir::Expr*, double> guesses;
  for (const Node* node : material::post_order(root)) {
    std::vector<double> operands;
    operands.reserve(node->operands.size());
    for (const ir::Expr* operand : node->operands) operands.push_back(guesses[operand]);
    const double guess = node->is_constant() ? magnitude(node->value)
                         : node->kind == ir::ExprKind::kOperation
                             ? magnitude_of_operation(node->op, operands)
                             : 1;
    guesses[node] = guess == 0 ? 0 : std::clamp(guess, 1e-30, 1e30);
  }
  return guesses[root];
}

class TraitReader {
 public:
  TraitReader(const material::CompiledMaterial& material, std::span<const ir::Value> arguments)
      : material_(material), arguments_(arguments) {}

  MaterialTraits read() {
    const Node& opacity = *at("geometry.cutout_opacity");
    const Node& thin_walled = *at("thin_walled");
    const bool may_be_thin = !thin_walled.is_constant() || thin_walled.value.as_bool();
    const bool may_be_thick = !thin_walled.is_constant() || !thin_walled.value.as_bool();
    return {.front = side("surface"),
            .back = may_be_thin ? side("backface") : MaterialTraits::Side{},
            .has_cutout = !opacity.is_constant() || !(opacity.value.as_float() >= 1),
            .has_volume = may_be_thick && has_coefficients(),
            .is_hair = material_.at("surface.scattering")->is_constant() &&
                       !material_.at("hair")->is_constant()};
  }

 private:
  const Node* at(const std::string& path) {
    if (arguments_.empty()) return material_.at(path);
    return dag_.rewrite(material_.at(path), [&](const Node& node, const material::Nodes&) {
      return node.is_parameter() ? dag_.constant(arguments_[node.variable->index]) : nullptr;
    });
  }

  // The only constant distribution functions are those that do nothing.
  MaterialTraits::Side side(const std::string& name) {
    if (at(name + ".emission.emission")->is_constant()) return {};
    const Node& mode = *at(name + ".emission.mode");
    return {guessed_magnitude(at(name + ".emission.intensity")),
            mode.is_constant() && mode.value.as_int() != 0};
  }

  bool has_coefficients() {
    const auto names = {"volume.absorption_coefficient", "volume.scattering_coefficient",
                        "volume.emission_intensity"};
    return std::ranges::any_of(names, [&](auto* name) { return guessed_magnitude(at(name)) > 0; });
  }

  const material::CompiledMaterial& material_;
  std::span<const ir::Value> arguments_;
  material::Dag dag_;
};

}  // namespace

double MaterialTraits::exitance(double area) const {
  const auto of = [&](const Side& side) { return side.intensity / (side.is_power ? area : 1); };
  return area > 0 && !is_hair ? of(front) + of(back) : 0;
}

MaterialTraits traits_of(const material::CompiledMaterial& material) {
  return traits_of(material, material.arguments());
}

MaterialTraits traits_of(const material::CompiledMaterial& material,
                         std::span<const ir::Value> arguments) {
  return TraitReader(material, arguments).read();
}

MaterialTraits traits_of_class(const material::CompiledMaterial& material) {
  return TraitReader(material, {}).read();
}

}  // namespace traxlab::tracer
