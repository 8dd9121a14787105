#include "app/studio/yaml/writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace traxlab::studio {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00A0";

bool is_control(char c) { return (c & 0xff) < ' ' || c == 0x7f; }

bool may_be_plain(const std::string& text) {
  if (parse_number<double>(text)) return true;
  const auto is_safe = [](char c) {
    return std::isalnum(c & 0xff) != 0 || std::string_view("_$.|@/-").find(c) != std::string::npos;
  };
  return !text.empty() && text.find_first_of("|@-") != 0 && lower_case(text) != "null" &&
         !text.starts_with("...") && std::ranges::all_of(text, is_safe);
}

std::string double_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '\n' ? "\\n" : is_control(c) ? fmt::format("\\x{:02x}", c) : std::string(1, c);
  }
  return quoted + '"';
}

std::string scalar_text(const std::string& text, char quote) {
  if (parse_number<double>(text) || (quote == '\0' && may_be_plain(text))) return text;
  if (quote != '\'' || std::ranges::any_of(text, is_control)) return double_quoted(text);
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + '\'';
}

void forget_places(Yaml& value) {
  value.place = {};
  for (Yaml& key : value.keys) forget_places(key);
  for (Yaml& item : value.items) forget_places(item);
}

}  // namespace

Yaml yaml_scalar(std::string text) { return {Yaml::Kind::kScalar, std::move(text)}; }

Yaml yaml_list(std::vector<Yaml> items) {
  return {.kind = Yaml::Kind::kList, .items = std::move(items)};
}

Yaml yaml_map(const std::vector<std::pair<std::string, Yaml>>& entries) {
  Yaml map{Yaml::Kind::kMap};
  for (const auto& [key, value] : entries) put(map, key, value);
  return map;
}

void put(Yaml& map, const std::string& key, Yaml value) {
  if (const Yaml* old = map.find(key)) {
    map.items[old - map.items.data()] = std::move(value);
    return;
  }
  map.keys.push_back(yaml_scalar(key));
  map.items.push_back(std::move(value));
}

Yaml parse_value(const std::string& text) {
  const std::string typed(trim(text));
  if (typed.empty()) throw InputError("type a value");
  // YAML would take a colour for a comment, and may take code for a map.
  const bool is_bare = typed.find_first_of("[{\"'") != 0;
  if (is_bare) return yaml_scalar(typed);
  const ir::SourceFile source{"the value", typed};
  Yaml value = graph::read_yaml(source);
  forget_places(value);
  return value;
}

bool is_same_value(const Yaml& a, const Yaml& b) {
  const std::optional<double> number = parse_number<double>(a.text);
  return a.kind == b.kind &&
         (a.text == b.text || (number && number == parse_number<double>(b.text))) &&
         std::ranges::equal(a.keys, b.keys, is_same_value) &&
         std::ranges::equal(a.items, b.items, is_same_value);
}

std::string flow_text(const Yaml& value, char quote) {
  if (value.kind == Yaml::Kind::kNull) return "null";
  if (value.is_scalar()) return scalar_text(value.text, quote);
  std::string text;
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (i > 0) text += ", ";
    if (value.is_map()) text += flow_text(value.keys[i]) + ": ";
    text += flow_text(value.items[i]);
  }
  return value.is_map() ? '{' + text + '}' : '[' + text + ']';
}

std::optional<Literal> as_literal(const std::string& text, std::size_t indent) {
  const bool has_line_end = text.ends_with('\n');
  const std::string_view body(text.data(), text.size() - (has_line_end ? 1 : 0));
  const auto is_unfit = [](char c) { return c != '\n' && is_control(c); };
  if (body.empty() || trim(body) != body || std::ranges::any_of(body, is_unfit) ||
      body.find(kNoBreakSpace) != std::string_view::npos) {
    return std::nullopt;
  }
  return Literal{has_line_end ? "|" : "|-",
                 shifted('\n' + std::string(body), static_cast<std::ptrdiff_t>(indent))};
}

std::string block_text(const Yaml& value, std::size_t step) {
  if (value.kind == Yaml::Kind::kNull) return "";
  if (value.text.find('\n') != std::string::npos) {
    if (const auto literal = as_literal(value.text, step)) {
      return ' ' + literal->header + literal->lines;
    }
  }
  if (value.find("code") == nullptr) return ' ' + flow_text(value);
  std::string text;
  for (std::size_t i = 0; i < value.keys.size(); ++i) {
    text += '\n' + flow_text(value.keys[i]) + ':' + block_text(value.items[i], step);
  }
  return shifted(text, static_cast<std::ptrdiff_t>(step));
}

std::string shifted(std::string_view text, std::ptrdiff_t columns) {
  std::string moved;
  for (std::size_t i = 0; i < text.size(); ++i) {
    moved += text[i];
    if (text[i] != '\n' || text.substr(i + 1).starts_with('\n')) continue;
    moved.append(std::max<std::ptrdiff_t>(columns, 0), ' ');
    for (auto left = columns; left < 0 && text.substr(i + 1).starts_with(' '); ++left) ++i;
  }
  return moved;
}

}  // namespace traxlab::studio
