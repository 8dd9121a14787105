// New YAML, and how it is spelt. Lines end in "\n" here.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/graph/yaml.hpp"

namespace traxlab::studio {

using graph::Yaml;

Yaml yaml_scalar(std::string text);
Yaml yaml_list(std::vector<Yaml> items);
Yaml yaml_map(const std::vector<std::pair<std::string, Yaml>>& entries = {});
/// Gives a map's key that value, adding the key at the end if it is new.
void put(Yaml& map, const std::string& key, Yaml value);
/// What a user has typed. It has no places. Throws InputError.
Yaml parse_value(const std::string& text);

/// Numbers are compared as numbers.
bool is_same_value(const Yaml& a, const Yaml& b);

/// On one line, and fit to stand between braces. `quote` asks for ' or " around what is no number.
std::string flow_text(const Yaml& value, char quote = '\0');

/// Text as a block scalar.
struct Literal {
  std::string header;  ///< "|" or "|-"
  std::string lines;   ///< each after a line end
};
/// Nothing if that style cannot hold the text exactly.
std::optional<Literal> as_literal(const std::string& text, std::size_t indent);

/// What follows "key:" in a block map that is not indented. A node with code gets a line for each
/// key, and all else stays on the one line.
std::string block_text(const Yaml& value, std::size_t step);

/// Moves all lines but the first to the right, or to the left as far as they can go.
std::string shifted(std::string_view text, std::ptrdiff_t columns);

}  // namespace traxlab::studio
