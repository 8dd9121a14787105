// What may be connected to what.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/node.hpp"
#include "compiler/material/dag.hpp"

namespace traxlab::graph {

/// A vector or a colour.
bool has_components(const ir::Type* type);
/// Of `count` components of a scalar, vector or colour. Three of a colour are a colour.
const ir::Type* swizzled_type(const ir::Type* type, std::size_t count);

/// The components that letters such as "bgr" or "xy0" name; nothing if they are no swizzle.
std::optional<std::vector<int>> read_swizzle(std::string_view letters);

/// Whether the step names a field, an element or components of the type.
bool has_step(const ir::Type* type, std::string_view step);

/// What follows a node's name, as an attribute, which is empty for the output, and the steps into
/// that. `in.` and `out.` say which is meant; throws InputError where that is needed.
std::pair<std::string, std::string> split_attribute(
    std::string_view node, std::string_view steps,
    const std::function<bool(std::string_view)>& is_attribute,
    const std::function<bool(std::string_view)>& is_in_output);

/// Follows fields, elements and a swizzle. Throws an InputError with choices.
Port port_at(const Node& node, const std::string& attribute, std::string_view steps);

/// How far a connection is from needing no conversion, which is 0; nothing if it cannot be made.
std::optional<int> conversion_cost(const ir::Type* from, const ir::Type* to);
/// Why it cannot be made, and what would do instead; empty if it can.
std::string connection_problem(const ir::Type* from, const ir::Type* to);
/// The conversion must be one that can be made.
const material::Node* convert(material::Dag& dag, const material::Node* value, const ir::Type* to);

/// "a float3", "an int"
std::string with_article(const ir::Type* type);

}  // namespace traxlab::graph
