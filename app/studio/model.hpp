// A graph in the terms of page/src/protocol.ts.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/studio/document/editing.hpp"

namespace traxlab::studio {

using Json = nlohmann::ordered_json;

Json node_json(const Analysis& analysis, const NodeView& node, const Positions& positions);
Json scopes_json(const Analysis& analysis);
Json problems_json(const Analysis& analysis);
/// The whole message.
Json library_json(const Analysis& analysis);
Json choices_json(const std::vector<Choice>& choices);

/// Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);
/// A page's message, with its numbers as a graph would have them. Throws InputError.
Yaml parse_message(std::string_view json);

}  // namespace traxlab::studio
