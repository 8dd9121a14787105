// YAML as it is written: which bytes are each key, value, anchor and alias.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/studio/yaml/writer.hpp"

namespace traxlab::studio {

/// Keys of maps and numbers of items, from the root.
using Path = std::vector<std::string>;

Path operator/(Path path, std::string step);
Path parent_of(Path path);
/// Whether it is `above`, or lies under it.
bool lies_in(const Path& path, const Path& above);
/// Null if there is nothing there.
const Yaml* value_at(const Yaml& root, const Path& path);

/// One entry of a map or list, or the root.
struct Span {
  const Yaml* value = nullptr;  ///< of an alias, a copy of what it names
  std::size_t start = 0;        ///< of the key, the dash, or else the value
  std::size_t key_end = 0;
  std::size_t lead = 0;   ///< after the colon or dash, and any anchor or tag
  std::size_t begin = 0;  ///< of the value; an empty one begins and ends at `lead`
  std::size_t end = 0;
  std::string anchor = {};  ///< that it defines; or, of an alias, that it names
  bool is_alias = false;
  bool has_brackets = false;
  bool is_in_brackets = false;
  std::vector<Span> items = {};  ///< an alias has none

  bool is_block_collection() const { return !items.empty() && !has_brackets; }
};

class YamlText {
 public:
  /// Throws InputError unless it is YAML. `file` is for messages.
  YamlText(const std::filesystem::path& file, std::string text);
  YamlText(const YamlText&) = delete;
  YamlText& operator=(const YamlText&) = delete;

  const std::filesystem::path& file() const { return source_.path; }
  const std::string& text() const { return text_; }
  const Yaml& root() const { return root_; }
  const Span& root_span() const { return span_; }

  struct Reached {
    const Span* span;
    std::size_t steps;  ///< of the path; fewer than all if one is missing or lies in an alias
  };
  Reached reach(const Path& path) const;
  /// Of the innermost entry that holds that byte.
  Path path_at(std::size_t offset) const;
  /// Both count from 1.
  std::size_t offset_of(std::size_t line, std::size_t column) const;

  /// The first that the text has: "\n", "\r\n" or "\r".
  std::string_view line_ending() const;
  /// By how much it indents.
  std::size_t step() const;

  /// '\0' past the end, and '\n' for a lone carriage return.
  char at(std::size_t offset) const;
  std::size_t line_begin(std::size_t offset) const;
  /// Before its line ending.
  std::size_t line_end(std::size_t offset) const;
  std::size_t column(std::size_t offset) const { return offset - line_begin(offset); }
  std::size_t after_spaces(std::size_t offset) const;
  /// Passes line ends and comments too.
  std::size_t next_token(std::size_t offset) const;
  bool begins_line(std::size_t offset) const { return after_spaces(line_begin(offset)) == offset; }
  /// Whether at most a comment follows on the line.
  bool ends_line(std::size_t offset) const { return next_token(offset) >= line_end(offset); }

  /// Like `block_text`, but as it is written here, with the comments inside it.
  std::string block_text_of(const Path& path) const;
  /// With the spaces before it, if the value ends its line and `block_text_of` lacks that comment.
  std::string comment_after(const Path& path) const;

 private:
  std::size_t after_word(std::size_t offset) const;
  void read_value(Span& span) const;
  void read_items(Span& span) const;
  void read_key(Span& entry, const Yaml& key) const;

  std::string text_;
  ir::SourceFile source_;
  Yaml root_;
  Span span_;
};

}  // namespace traxlab::studio
