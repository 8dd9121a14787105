#include "compiler/backend/distribution/shares.hpp"

namespace traxlab::backend {
namespace {

Library::Arguments followed_by(Library::Arguments first, std::span<const Flat> rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

Flat modifier_share(const Library& library, const Part& part, bool is_edf,
                    const PartInputs& inputs) {
  const Flat factor = library.fold((is_edf ? "edf_" : "") + part.function + "_of",
                                   followed_by({inputs.view, inputs.meeting}, inputs.arguments));
  return library.fold("scaled", {inputs.share, factor});
}

Flat layer_shares(const Library& library, const Part& part, const PartInputs& inputs) {
  const Flat weight = as_color(inputs.arguments.back());
  const bool is_grey = !part.function.starts_with("color_") && part.setting.film == nullptr;
  const Flat sides =
      Flat{Operand::of_bool(part.children[0] != Part::kBlack),
           Operand::of_bool(part.children[1] != Part::kBlack), Operand::of_bool(is_grey)} +
      inputs.brightnesses[0] + inputs.brightnesses[1];
  if (part.function.ends_with("weighted_layer")) {
    return library.fold("weighted_split", {inputs.share, weight, sides});
  }
  const auto split = [&] {
    Library::Arguments arguments = {inputs.share, weight};
    const auto shape = std::span(inputs.arguments).first(inputs.arguments.size() - 1);
    for (const Operand cosine : library.fold("curve_cosines", {inputs.meeting})) {
      arguments.push_back(
          library.fold(part.function + "_curve", followed_by({inputs.view, {cosine}}, shape)));
    }
    return library.fold("curve_split", followed_by(arguments, std::array{sides}));
  };
  const auto only_base = [&] {
    return library.fold("choice_split", {inputs.share, {Operand::of_bool(false)}});
  };
  return library.builder().choose(library.fold("is_seen", {weight})[0], split, only_base);
}

Flat sheen_shares(const Library& library, const Part& part, const PartInputs& inputs) {
  const Flat& roughness = inputs.arguments[0];
  Library::Arguments arguments = {inputs.share, inputs.arguments[1], inputs.arguments[2],
                                  inputs.brightnesses[1]};
  for (const Operand cosine : library.fold("plain_cosines", {inputs.view, inputs.k2})) {
    arguments.push_back(library.lobe(part.function + "_albedo", {{cosine}, roughness}));
  }
  return library.fold("sheen_split", arguments);
}

Flat mix_shares(const Library& library, const Part& part, const PartInputs& inputs) {
  // Adding to -0 changes nothing, and so is folded away.
  const Flat nothing(3, Operand::of_real(Scalar::kFloat, -0.0));
  std::vector<Flat> weights, before = {nothing};
  for (const Flat& weight : inputs.arguments) {
    weights.push_back(library.fold("unsigned_weight", {as_color(weight)}));
    before.push_back(library.fold("weight_sum", {before.back(), weights.back()}));
  }
  const std::string rule = part.function.substr(part.function.starts_with("color_") ? 6 : 0);
  Flat sampled = {nothing[0]};
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = library.fold(rule + "_weight", {weights[i], before[i], before.back()});
    if (part.children[i] == Part::kBlack) continue;
    sampled = library.fold("with_component", {sampled, weights[i], inputs.brightnesses[i]});
  }
  Flat shares;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    shares +=
        library.fold("mix_share", {inputs.share, weights[i], inputs.brightnesses[i], sampled});
  }
  return shares;
}

}  // namespace

Flat divide_share(const Library& library, const Part& part, bool is_edf, const PartInputs& inputs) {
  switch (part.kind) {
    case Part::Kind::kModifier:
      return modifier_share(library, part, is_edf, inputs);
    case Part::Kind::kLayer:
      return layer_shares(library, part, inputs);
    case Part::Kind::kMix:
      return mix_shares(library, part, inputs);
    case Part::Kind::kSheen:
      return sheen_shares(library, part, inputs);
    case Part::Kind::kSides:
      return library.fold("bsdf_sides_split", {inputs.share, inputs.view, inputs.arguments[0]});
    default:
      return library.fold("choice_split", {inputs.share, inputs.arguments[0]});
  }
}

bool is_cheap_to_divide(const Part& part) {
  return part.kind >= Part::Kind::kChoice || part.function == "tint" ||
         part.function == "weighted_layer";
}

}  // namespace traxlab::backend
