#include "compiler/backend/distribution/brightness.hpp"

#include <algorithm>

#include "compiler/backend/distribution/library.hpp"

namespace traxlab::backend {
namespace {

using material::Node;

/// Guesses are made before the walk and held through it. So those of the parts furthest from the
/// root are left at 1, or a very deep material would spill more for each layer.
constexpr int kMostGuesses = 64;

/// Builds calls of ::traxlab::combiners::brightness.
class BrightnessGuesser {
 public:
  explicit BrightnessGuesser(material::Dag& scratch) : scratch_(scratch) {}

  const Node* number(float value) const { return scratch_.constant(ir::Value::of_float(value)); }

  /// `below` has the guess for each of its children.
  const Node* guess(const Part& part, const material::Nodes& below) const {
    const material::Nodes& arguments = part.arguments;
    switch (part.kind) {
      case Part::Kind::kLobe:
        return of_lobe(part);
      case Part::Kind::kModifier:
        return of_modifier(part, below[0]);
      case Part::Kind::kLayer:
        return call(part, part.function.ends_with("weighted_layer") ? "weighted" : "coated",
                    {to_color(arguments.back()), below[0], below[1]});
      case Part::Kind::kMix:
        return of_mix(part, below);
      case Part::Kind::kSheen:
        return call(part, "sheen", {arguments[1], arguments[2], below[1]});
      default:
        return call(part, "chosen", {arguments[0], below[0], below[1]});
    }
  }

 private:
  const Node* call(const Part& part, const std::string& kind, material::Nodes arguments) const {
    return call_combiner(scratch_, kind + "_brightness", std::move(arguments), part.location);
  }

  const Node* to_color(const Node* weight) const {
    return weight->type == ir::color_type()
               ? weight
               : scratch_.operation(ir::Op::kSplat, ir::color_type(), {weight}, weight->location);
  }

  const Node* of_lobe(const Part& part) const {
    const Node* const tint = part.node->operand("tint");
    if (tint == nullptr) return number(1);
    const Node* const later = part.node->operand("multiscatter_tint");
    return call(part, "tinted", {tint, later != nullptr ? later : tint, number(1)});
  }

  const Node* of_modifier(const Part& part, const Node* base) const {
    const material::Nodes& tints = part.arguments;
    if (part.function == "tint") return call(part, "tinted", {tints.front(), tints.back(), base});
    if (part.function != "directional_factor") return base;
    return call(part, "directional", {tints[0], tints[1], base});
  }

  const Node* of_mix(const Part& part, const material::Nodes& below) const {
    const Node* sum = number(0);
    for (std::size_t i = 0; i < below.size(); ++i) {
      sum = call(part, "mixed", {sum, to_color(part.arguments[i]), below[i]});
    }
    return sum;
  }

  material::Dag& scratch_;
};

}  // namespace

void guess_brightnesses(material::Dag& scratch, PartList& parts) {
  const BrightnessGuesser guesser(scratch);
  const bool is_surface = parts.type->is(ir::TypeKind::kBsdf);
  material::Nodes guesses(parts.all.size(), guesser.number(1));
  for (std::size_t place = parts.order.size(); place-- > 0;) {
    const int index = parts.order[place];
    Part& part = parts.all[index];
    material::Nodes below;
    for (const int child : part.children) {
      below.push_back(child == Part::kBlack ? guesser.number(0) : guesses[child]);
    }
    if (is_surface && index != 0 && index <= kMostGuesses) {
      guesses[index] = guesser.guess(part, below);
    }
    // An only child is always picked, so nothing need be computed for it.
    if (std::ranges::count(part.children, Part::kBlack) + 1 == std::ssize(below)) {
      std::ranges::fill(below, guesser.number(1));
    }
    if (part.kind == Part::Kind::kLayer || part.kind == Part::Kind::kMix ||
        part.kind == Part::Kind::kSheen) {
      part.brightnesses = std::move(below);
    }
  }
}

}  // namespace traxlab::backend
