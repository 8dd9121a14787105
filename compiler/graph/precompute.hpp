// Work that is the same at every point, such as a matrix from three angles, done once by the host.
#pragma once

#include <optional>
#include <set>

#include "compiler/material/dag.hpp"

namespace traxlab::graph {

/// The largest computations under `root` that give numbers from parameters alone, other than those
/// that are `unknown`.
material::Nodes uniform_work(const material::Node* root, const std::set<int>& unknown);

/// Each one's value, with the bits that compiled code would give; or nothing, if it is too long.
std::vector<std::optional<ir::Value>> precompute(const material::Nodes& work,
                                                 std::span<const ir::Value> arguments);

}  // namespace traxlab::graph
