#include "compiler/graph/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "compiler/graph/graph.hpp"
#include "support/choices.hpp"
#include "support/yaml_document.hpp"

namespace traxlab::graph {
namespace {

constexpr int kMaxYamlDepth = 200;
/// A value counts as its text and one byte more. With aliases expanded, a file's may come to this
/// many times its size, and 1 MiB.
constexpr std::size_t kMaxAliasGrowth = 4;
constexpr std::size_t kMostListedChoices = 24;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

/// Follows a scalar's value through its source. Styles differ only in blanks, quotes and escapes,
/// so every other character of the value is the next such in the source.
class ScalarScanner {
 public:
  ScalarScanner(std::string_view source, std::size_t begin) : source_(source), at_(begin) {
    while (peek() == '&' || peek() == '!') {
      while (peek() != '\0' && !is_blank(peek())) ++at_;
      while (is_blank(peek())) ++at_;
    }
    if (peek() == '|' || peek() == '>') at_ = std::min(source.find('\n', at_), source.size());
    if (peek() == '"' || peek() == '\'') quote_ = source_[at_++];
  }

  /// The offset of the value's next byte, which is `byte`.
  std::size_t next(char byte) {
    const bool continues_character = (byte & 0xc0) == 0x80;
    if (is_blank(byte) || (continues_character && was_escaped_)) return at_;
    while (is_blank(peek()) || at_blank_escape()) at_ += width();
    const std::size_t start = at_;
    was_escaped_ = at_escape();
    at_ = std::min(at_ + width(), source_.size());
    return start;
  }

  std::size_t position() const { return at_; }

  std::size_t end() {
    if (quote_ == '\0') return at_;
    while (peek() != '\0' && peek() != quote_) at_ += width();
    return std::min(at_ + 1, source_.size());
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool at_escape() const { return quote_ == '"' && peek() == '\\'; }

  std::size_t width() const {
    if (!at_escape()) return quote_ == '\'' && peek() == '\'' ? 2 : 1;
    return peek(1) == 'x' ? 4 : peek(1) == 'u' ? 6 : peek(1) == 'U' ? 10 : 2;
  }

  bool at_blank_escape() const {
    if (!at_escape()) return false;
    if (width() == 2)
      return is_blank(peek(1)) || peek(1) == 'n' || peek(1) == 'r' || peek(1) == 't';
    const std::string_view digits = source_.substr(at_ + 2, width() - 2);
    unsigned code = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
    return code <= ' ' && is_blank(static_cast<char>(code));
  }

  std::string_view source_;
  std::size_t at_;
  char quote_ = '\0';
  bool was_escaped_ = false;
};

class YamlConverter {
 public:
  explicit YamlConverter(const ir::SourceFile& file)
      : file_(file), budget_(kMaxAliasGrowth * file.text.size() + (1 << 20)) {}

  Yaml convert(const YAML::Node& node, int depth) {
    Yaml yaml{.place = place_at(node.Mark())};
    if (node.IsScalar()) yaml.text = node.Scalar();
    if (depth > kMaxYamlDepth) {
      refuse(yaml.place, fmt::format("this is nested more than {} levels deep, or an alias makes "
                                     "it hold itself",
                                     kMaxYamlDepth));
    }
    if (yaml.text.size() >= budget_) {
      refuse(yaml.place, "aliases repeat this too often; put what is repeated in a subgraph");
    }
    budget_ -= yaml.text.size() + 1;
    if (node.IsScalar()) fill_scalar(yaml, node.Tag() == "?");
    if (node.IsSequence() || node.IsMap()) fill_collection(yaml, node, depth);
    return yaml;
  }

 private:
  Place place_at(const YAML::Mark& mark) const {
    if (mark.is_null()) return {{&file_, 1, 1}};
    const auto begin = std::min<std::uint32_t>(mark.pos, file_.text.size());
    return {{&file_, static_cast<std::uint32_t>(line_of(mark)),
             static_cast<std::uint32_t>(mark.column + 1)},
            begin,
            begin};
  }

  void fill_scalar(Yaml& yaml, bool is_plain) const {
    yaml.kind = Yaml::Kind::kScalar;
    ScalarScanner scanner(file_.text, yaml.place.begin);
    for (const char byte : yaml.text) scanner.next(byte);
    yaml.place.end = scanner.end();
    const bool is_cut = is_plain && file_.text[yaml.place.end] == ',' &&
                        std::ranges::count(yaml.text, '(') > std::ranges::count(yaml.text, ')');
    if (is_cut) refuse(yaml.place, "between braces or brackets, code with a comma needs quotes");
  }

  void fill_collection(Yaml& yaml, const YAML::Node& node, int depth) {
    yaml.kind = node.IsMap() ? Yaml::Kind::kMap : Yaml::Kind::kList;
    for (const auto& entry : node) {
      if (yaml.is_map()) yaml.keys.push_back(convert(entry.first, depth + 1));
      Yaml& item = yaml.items.emplace_back(
          convert(yaml.is_map() ? entry.second : static_cast<const YAML::Node&>(entry), depth + 1));
      if (yaml.is_map() && item.kind == Yaml::Kind::kNull) item.place = yaml.keys.back().place;
      yaml.place.end = std::max(yaml.place.end, item.place.end);
    }
    if (node.Style() == YAML::EmitterStyle::Flow) yaml.place.end = after_bracket(yaml.place.end);
    refuse_duplicates(yaml.keys);
  }

  std::uint32_t after_bracket(std::size_t from) const {
    const std::string& text = file_.text;
    for (from = text.find_first_of("]}#", from); from < text.size() && text[from] == '#';) {
      from = text.find_first_of("]}#", text.find('\n', from));
    }
    return from < text.size() ? from + 1 : text.size();
  }

  static void refuse_duplicates(const std::vector<Yaml>& keys) {
    std::unordered_map<std::string_view, const Yaml*> seen;
    for (const Yaml& key : keys) {
      const auto [first, is_new] = seen.emplace(key.scalar("a key"), &key);
      if (is_new) continue;
      refuse(key.place, fmt::format("'{}' is given twice; the first is on line {}", key.text,
                                    first->second->place.location.line));
    }
  }

  const ir::SourceFile& file_;
  std::size_t budget_;
};

}  // namespace

const Yaml* Yaml::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Yaml::text);
  return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

std::string Yaml::description() const {
  if (is_scalar()) return fmt::format("'{:.40}'", text);
  if (is_list()) return fmt::format("a list of {}", items.size());
  return is_map() ? "a map" : "nothing";
}

const std::string& Yaml::scalar(std::string_view what) const {
  if (!is_scalar()) refuse(place, fmt::format("expected {}, but found {}", what, description()));
  return text;
}

void Yaml::expect_map(std::string_view what) const {
  if (is_map()) return;
  refuse(place, fmt::format("expected {}, as keys with values, but found {}", what, description()));
}

void Yaml::expect_keys(std::string_view what, const std::vector<std::string>& known) const {
  expect_map(what);
  for (const Yaml& key : keys) key.choice("key", known);
}

std::size_t Yaml::choice(std::string_view what, const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, scalar(fmt::format("a name of the {}", what)));
  if (found == choices.end()) refuse(place, unknown_name_message(what, text, choices));
  return found - choices.begin();
}

Yaml read_yaml(const ir::SourceFile& file, std::size_t first_byte) {
  const std::string text = std::string(first_byte, ' ') + file.text.substr(first_byte);
  return YamlConverter(file).convert(parse_yaml_document(file.path, text, "graph"), 0);
}

std::vector<std::size_t> offsets_in(const Yaml& scalar) {
  ScalarScanner scanner(scalar.place.location.file->text, scalar.place.begin);
  std::vector<std::size_t> offsets;
  for (const char byte : scalar.text) offsets.push_back(scanner.next(byte));
  offsets.push_back(scanner.position());
  return offsets;
}

std::vector<ir::Location> locations_in(const Yaml& scalar) {
  ir::Location location = scalar.place.location;
  const std::string& source = location.file->text;
  std::size_t reached = scalar.place.begin;
  std::vector<ir::Location> locations;
  for (const std::size_t offset : offsets_in(scalar)) {
    for (; reached < offset; ++reached) {
      location.line += source[reached] == '\n' ? 1 : 0;
      location.column = source[reached] == '\n' ? 1 : location.column + 1;
    }
    locations.push_back(location);
  }
  return locations;
}

std::string unknown_name_message(std::string_view kind, std::string_view given,
                                 const std::vector<std::string>& choices) {
  if (choices.empty()) return fmt::format("unknown {} '{}'; there are none", kind, given);
  if (choices.size() <= kMostListedChoices) return unknown_choice_message(kind, given, choices);
  const std::string nearest = nearest_choice(given, choices);
  return fmt::format("unknown {} '{}'{}", kind, given,
                     nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest));
}

}  // namespace traxlab::graph
