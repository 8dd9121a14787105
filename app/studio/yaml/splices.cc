// A line is added or taken away together with the line ending before it, so the last line of a file
// needs none.
#include "app/studio/yaml/splices.hpp"

#include <algorithm>

namespace traxlab::studio {
namespace {

bool is_block_scalar(const YamlText& text, const Span& span) {
  return span.value->is_scalar() && (text.at(span.begin) == '|' || text.at(span.begin) == '>');
}

/// After the comma that follows the entry on its line, if one does.
std::size_t after_comma(const YamlText& text, const Span& entry) {
  const std::size_t next = text.after_spaces(entry.end);
  return text.at(next) == ',' ? next + 1 : entry.end;
}

std::string entry_in_brackets(const Span& holder, const NewEntry& entry) {
  return (holder.value->is_list() ? "" : flow_text(yaml_scalar(entry.key)) + ": ") +
         flow_text(entry.value);
}

}  // namespace

void Splices::add(std::size_t begin, std::size_t end, std::string_view text) {
  std::string bytes;
  for (const char& c : text) bytes += c == '\n' ? text_.line_ending() : std::string_view(&c, 1);
  splices_.push_back({begin, end, std::move(bytes)});
}

std::string Splices::result() const {
  std::vector<Splice> ordered = splices_;
  std::ranges::stable_sort(ordered, {}, [](const Splice& s) { return std::pair(s.begin, s.end); });
  std::string text;
  std::size_t copied = 0;
  for (const Splice& splice : ordered) {
    // An anchor's bytes are asked for again through each of its aliases.
    if (splice.begin < copied && splice.end <= copied) continue;
    if (splice.begin > copied) text.append(text_.text(), copied, splice.begin - copied);
    text += splice.text;
    copied = splice.end;
  }
  return text.append(text_.text(), copied);
}

void Splices::merge(const Span& span, const Yaml& value) {
  const Yaml& old = *span.value;
  if (is_same_value(old, value)) return;
  const std::size_t common = std::min(span.items.size(), value.items.size());
  if (old.kind != value.kind || common == 0) return replace(span, value);
  for (std::size_t i = 0; i < common; ++i) {
    if (value.is_map() && !is_same_value(old.keys[i], value.keys[i])) {
      rename(span.items[i], value.keys[i].text);
    }
    merge(span.items[i], value.items[i]);
  }
  std::vector<NewEntry> added;
  for (std::size_t i = common; i < value.items.size(); ++i) {
    added.push_back({value.is_map() ? value.keys[i].text : "", value.items[i]});
  }
  if (!added.empty()) insert(span, common, added);
  std::set<std::size_t> dropped;
  for (std::size_t i = common; i < span.items.size(); ++i) dropped.insert(i);
  erase(span, dropped);
}

std::optional<Literal> Splices::literal_for(const Span& span, const Yaml& value) const {
  const bool was_block = is_block_scalar(text_, span);
  if (span.is_in_brackets || (!was_block && value.text.find('\n') == std::string::npos)) return {};
  const auto next_line_of = [&](std::size_t offset) {
    return text_.text().find_first_not_of(" \t\r\n", text_.line_end(offset));
  };
  std::size_t indent = text_.column(span.start) + text_.step();
  if (was_block && next_line_of(span.begin) < span.end) {
    indent = text_.column(next_line_of(span.begin));
  }
  // A comment that is indented as far would become part of the text.
  const std::size_t next = next_line_of(span.end);
  if (next != std::string::npos && text_.column(next) >= indent) return {};
  return as_literal(value.text, indent);
}

void Splices::replace(const Span& span, const Yaml& value) {
  // The head is on the key's line, before any comment there. The tail is the lines below.
  const bool is_below = span.is_block_collection() && text_.begins_line(span.begin);
  const std::size_t begin = is_below ? span.lead : span.begin;
  std::size_t end = is_below ? span.lead : span.end;
  if (is_block_scalar(text_, span)) {
    end = std::min(text_.text().find_first_of(" \t", begin), text_.line_end(begin));
  }
  const char first = text_.at(span.begin);
  const char quote = (first == '"' || first == '\'') && !value.text.starts_with('$') ? first : '\0';
  const std::optional<Literal> literal = literal_for(span, value);
  const char* gap = begin == span.key_end ? ": " : begin == end ? " " : "";
  add(begin, end, gap + (literal ? literal->header : flow_text(value, quote)));
  if (!literal && end == span.end) return;
  const std::size_t last = text_.line_end(span.end);
  const bool lacks_line_end = last == text_.text().size() && value.text.ends_with('\n');
  add(text_.line_end(end), last, literal ? literal->lines + (lacks_line_end ? "\n" : "") : "");
}

std::string Splices::lines_of(const Span& holder, std::span<const NewEntry> entries,
                              std::size_t indent) const {
  std::string lines;
  for (const NewEntry& entry : entries) {
    lines += holder.value->is_list() ? "\n-" : '\n' + flow_text(yaml_scalar(entry.key)) + ':';
    lines += entry.written.empty() ? block_text(entry.value, text_.step()) : entry.written;
  }
  return shifted(lines, static_cast<std::ptrdiff_t>(indent));
}

void Splices::insert(const Span& holder, std::size_t index, std::span<const NewEntry> entries) {
  if (holder.items.empty() && (holder.is_in_brackets || holder.value->is_list())) {
    Yaml whole = holder.value->is_list() ? yaml_list({}) : yaml_map();
    for (const NewEntry& entry : entries) {
      if (whole.is_map()) whole.keys.push_back(yaml_scalar(entry.key));
      whole.items.push_back(entry.value);
    }
    return replace(holder, whole);
  }
  if (holder.items.empty()) {
    add(holder.lead, holder.end, "");
    const std::size_t end = text_.line_end(holder.end);
    return add(end, end, lines_of(holder, entries, text_.column(holder.start) + text_.step()));
  }
  if (holder.has_brackets || holder.is_in_brackets) {
    return insert_in_brackets(holder, index, entries);
  }
  const std::size_t indent = text_.column(holder.begin);
  const std::string lines = lines_of(holder, entries, indent);
  if (index == 0 && text_.line_end(holder.lead) > holder.begin) {
    return add(holder.begin, holder.begin, lines.substr(indent + 1) + lines.substr(0, indent + 1));
  }
  const std::size_t end = text_.line_end(index == 0 ? holder.lead : holder.items[index - 1].end);
  add(end, end, lines);
}

void Splices::insert_in_brackets(const Span& holder, std::size_t index,
                                 std::span<const NewEntry> entries) {
  const Span& beside = holder.items[index == 0 ? 0 : index - 1];
  const std::size_t after = after_comma(text_, beside);
  const bool has_own_line = text_.begins_line(beside.start) && text_.ends_line(after);
  const std::string indent =
      text_.text().substr(text_.line_begin(beside.start), text_.column(beside.start));
  const std::string gap = has_own_line ? '\n' + indent : " ";
  std::string text;
  for (const NewEntry& entry : entries) {
    text += (text.empty() ? "" : ',' + gap) + entry_in_brackets(holder, entry);
  }
  if (index == 0) return add(beside.start, beside.start, text + ',' + gap);
  const bool has_comma = after > beside.end;
  if (!has_own_line || (!has_comma && text_.at(text_.next_token(after)) == ',')) {
    return add(beside.end, beside.end, ", " + text);
  }
  if (!has_comma) add(beside.end, beside.end, ",");
  add(text_.line_end(after), text_.line_end(after), gap + text + (has_comma ? "," : ""));
}

void Splices::erase_lines(const Span& entry) {
  const std::size_t begin = text_.line_begin(entry.start);
  const std::size_t ending = begin >= 2 && text_.at(begin - 2) == '\r' ? 2 : 1;
  add(begin - std::min(begin, ending), text_.line_end(entry.end), "");
}

void Splices::erase(const Span& holder, const std::set<std::size_t>& indices) {
  if (indices.empty()) return;
  const bool is_compact = !text_.begins_line(holder.begin);  // "- key: value"
  if (indices.size() == holder.items.size()) {
    const Yaml nothing{holder.value->kind};
    if (holder.has_brackets || is_compact) return replace(holder, nothing);
    add(holder.lead, holder.lead, ' ' + flow_text(nothing));
  }
  if (holder.has_brackets) return erase_in_brackets(holder, indices);
  std::size_t first_kept = 0;
  while (is_compact && indices.contains(first_kept)) ++first_kept;
  if (first_kept > 0) add(holder.begin, holder.items[first_kept].start, "");
  for (const std::size_t index : indices) {
    if (index >= first_kept) erase_lines(holder.items[index]);
  }
}

void Splices::erase_in_brackets(const Span& holder, const std::set<std::size_t>& indices) {
  std::size_t last_kept = holder.items.size() - 1;
  while (indices.contains(last_kept)) --last_kept;
  for (const std::size_t index : indices) {
    const Span& entry = holder.items[index];
    const std::size_t after = after_comma(text_, entry);
    const std::size_t next = text_.next_token(entry.end);
    if (index > last_kept && entry.start < text_.line_end(holder.items[last_kept].end)) {
      add(holder.items[index - 1].end, entry.end, "");
    } else if (after == entry.end && text_.at(next) == ',') {
      add(entry.start, text_.after_spaces(next + 1), "");
    } else if (text_.begins_line(entry.start) && text_.ends_line(after)) {
      erase_lines(entry);
    } else {
      add(entry.start, text_.ends_line(after) ? after : text_.after_spaces(after), "");
    }
  }
}

void Splices::rename(const Span& entry, const std::string& key) {
  const char first = text_.at(entry.start);
  add(entry.start, entry.key_end,
      flow_text(yaml_scalar(key), first == '"' || first == '\'' ? first : '\0'));
}

void Splices::replace_within(const Yaml& scalar, std::size_t begin, std::size_t size,
                             const std::string& text) {
  const std::vector<std::size_t> offsets = graph::offsets_in(scalar);
  add(offsets[begin], offsets[begin + size - 1] + 1, text);
}

}  // namespace traxlab::studio
