// Recognises a model's shape in a BSDF.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/distill/terms.hpp"

namespace traxlab::distill {

/// What a BSDF says of one of the model's parameters.
struct Reading {
  const Node* value = nullptr;  ///< null if its layer is absent
  std::string path = {};        ///< of an operand that it gives; empty if that has been folded away
};

/// A struct of `type` whose every field is an unknown.
const Node* unknown_parameters(const ir::Type* type, material::Dag& dag);
/// Which field of such a struct the node is, or -1.
int unknown_number(const Node& node);

/// A reading for each of `count` unknowns, if some values of them turn `shape` into `term`, which
/// is at `path`. It knows that a layer of weight 0 is its base and that a layer of weight 1 hides
/// its base, that a specular lobe is a smooth glossy one, and it solves `x * x` and `c - x`.
std::optional<std::vector<Reading>> read_shape(const Node* shape, const Node* term,
                                               const std::string& path, int count, Terms& terms);

}  // namespace traxlab::distill
