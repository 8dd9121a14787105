// yaml-cpp gives the tree and where scalars end. This walks the text beside that tree.
#include "app/studio/yaml/text.hpp"

#include <algorithm>

#include "compiler/graph/drafts.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace traxlab::studio {
namespace {

const Yaml* item_named(const Yaml& holder, const std::string& step) {
  if (holder.is_map()) return holder.find(step);
  const std::size_t index = parse_number<std::size_t>(step).value_or(SIZE_MAX);
  return index < holder.items.size() ? &holder.items[index] : nullptr;
}

bool has_anchors_or_aliases(const Span& span) {
  return !span.anchor.empty() || std::ranges::any_of(span.items, has_anchors_or_aliases);
}

}  // namespace

Path operator/(Path path, std::string step) {
  path.push_back(std::move(step));
  return path;
}

Path parent_of(Path path) {
  path.pop_back();
  return path;
}

bool lies_in(const Path& path, const Path& above) {
  return std::ranges::mismatch(above, path).in1 == above.end();
}

const Yaml* value_at(const Yaml& root, const Path& path) {
  const Yaml* value = &root;
  for (auto step = path.begin(); step != path.end() && value != nullptr; ++step) {
    value = item_named(*value, *step);
  }
  return value;
}

YamlText::YamlText(const std::filesystem::path& file, std::string text)
    : text_(std::move(text)),
      source_{file, with_line_feeds(text_)},
      root_(graph::read_yaml(source_)),
      span_{.value = &root_, .start = root_.place.begin, .lead = root_.place.begin} {
  read_value(span_);
}

char YamlText::at(std::size_t offset) const {
  return offset < source_.text.size() ? source_.text[offset] : '\0';
}

std::size_t YamlText::line_begin(std::size_t offset) const {
  return offset == 0 ? 0 : source_.text.rfind('\n', offset - 1) + 1;
}

std::size_t YamlText::line_end(std::size_t offset) const {
  return std::min(text_.find_first_of("\r\n", offset), text_.size());
}

std::size_t YamlText::after_spaces(std::size_t offset) const {
  return std::min(text_.find_first_not_of(" \t", offset), text_.size());
}

std::size_t YamlText::after_word(std::size_t offset) const {
  return std::min(text_.find_first_of(" \t\r\n,]}", offset), text_.size());
}

std::size_t YamlText::next_token(std::size_t offset) const {
  for (;; offset = line_end(offset)) {
    offset = std::min(text_.find_first_not_of(" \t\r\n", offset), text_.size());
    if (at(offset) != '#') return offset;
  }
}

void YamlText::read_value(Span& span) const {
  const bool is_null = span.value->kind == Yaml::Kind::kNull;
  const auto next = [&] { return is_null ? after_spaces(span.lead) : next_token(span.lead); };
  for (span.begin = next(); at(span.begin) == '&' || at(span.begin) == '!'; span.begin = next()) {
    span.lead = after_word(span.begin);
    if (at(span.begin) == '&')
      span.anchor = text_.substr(span.begin + 1, span.lead - span.begin - 1);
  }
  span.end = after_word(span.begin);
  span.is_alias = at(span.begin) == '*';
  if (span.is_alias) {
    span.anchor = text_.substr(span.begin + 1, span.end - span.begin - 1);
  } else if (span.value->is_scalar()) {
    span.end = span.value->place.end;
  } else if (!is_null) {
    read_items(span);
  } else if (at(span.begin) == '#' || span.begin == span.end) {
    span.begin = span.end = span.lead;
  }
}

void YamlText::read_items(Span& span) const {
  const Yaml& value = *span.value;
  span.has_brackets = at(span.begin) == (value.is_map() ? '{' : '[');
  span.end = span.begin + (span.has_brackets ? 1 : 0);
  const auto next_entry = [&] {
    const std::size_t next = next_token(span.end);
    return span.has_brackets && at(next) == ',' ? next_token(next + 1) : next;
  };
  span.items.resize(value.items.size());
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    Span& entry = span.items[i];
    entry.value = &value.items[i];
    entry.is_in_brackets = span.is_in_brackets || span.has_brackets;
    entry.start = next_entry();
    entry.lead = entry.start + (value.is_list() && !span.has_brackets ? 1 : 0);
    if (value.is_map()) read_key(entry, value.keys[i]);
    read_value(entry);
    span.end = entry.end;
  }
  if (span.has_brackets) span.end = std::min(next_entry() + 1, text_.size());
}

void YamlText::read_key(Span& entry, const Yaml& key) const {
  entry.key_end = at(entry.start) == '*' ? after_word(entry.start) : key.place.end;
  const std::size_t colon = next_token(entry.key_end);
  entry.lead = at(colon) == ':' ? colon + 1 : entry.key_end;
}

YamlText::Reached YamlText::reach(const Path& path) const {
  Reached reached{&span_, 0};
  for (; reached.steps < path.size() && !reached.span->is_alias; ++reached.steps) {
    const Yaml& holder = *reached.span->value;
    const Yaml* item = item_named(holder, path[reached.steps]);
    if (item == nullptr) break;
    reached.span = &reached.span->items[item - holder.items.data()];
  }
  return reached;
}

Path YamlText::path_at(std::size_t offset) const {
  Path path;
  for (const Span* span = &span_;;) {
    const auto item = std::ranges::lower_bound(span->items, offset, {}, &Span::end);
    if (item == span->items.end() || offset < item->start) return path;
    path.push_back(graph::item_name(*span->value, item - span->items.begin()));
    span = &*item;
  }
}

std::size_t YamlText::offset_of(std::size_t line, std::size_t column) const {
  std::size_t begin = 0;
  for (; line > 1; --line) begin = source_.text.find('\n', begin) + 1;
  return begin + column - 1;
}

std::string_view YamlText::line_ending() const {
  const std::string_view rest = std::string_view(text_).substr(line_end(0));
  return rest.starts_with("\r\n") ? "\r\n" : rest.starts_with('\r') ? "\r" : "\n";
}

std::size_t YamlText::step() const {
  for (const Span& entry : span_.items) {
    if (entry.is_block_collection() && entry.value->is_map()) {
      return column(entry.begin) - column(entry.start);
    }
  }
  return 2;
}

std::string YamlText::block_text_of(const Path& path) const {
  const auto [span, steps] = reach(path);
  const bool is_block = span->is_block_collection();
  const std::size_t end = is_block ? line_end(span->end) : span->end;
  const bool has_lines = line_end(span->begin) < end;
  if (steps < path.size() || has_anchors_or_aliases(*span) || (!is_block && has_lines)) {
    return block_text(*value_at(root_, path), step());
  }
  std::string written = source_.text.substr(span->begin, end - span->begin);
  std::erase(written, '\r');
  if (!is_block) return ' ' + written;
  const std::size_t indent = column(span->begin);
  return shifted('\n' + std::string(indent, ' ') + written,
                 static_cast<std::ptrdiff_t>(step()) - static_cast<std::ptrdiff_t>(indent));
}

std::string YamlText::comment_after(const Path& path) const {
  const auto [span, steps] = reach(path);
  const bool is_one_line = span->end <= line_end(span->start);
  if (steps < path.size() || !is_one_line || at(after_spaces(span->end)) != '#') return "";
  return span->value->find("code") != nullptr && has_anchors_or_aliases(*span)
             ? ""
             : text_.substr(span->end, line_end(span->end) - span->end);
}

}  // namespace traxlab::studio
