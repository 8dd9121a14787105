// Changes to a YAML text that leave every other byte as it is.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "app/studio/yaml/text.hpp"

namespace traxlab::studio {

struct NewEntry {
  std::string key;  ///< unused in a list
  Yaml value;
  std::string written = {};  ///< in place of the value's `block_text`
};

/// Gathers changes to parts of one text that do not overlap.
class Splices {
 public:
  explicit Splices(const YamlText& text) : text_(text) {}

  /// Makes the entry hold that value, and touches only what differs. It keeps its anchor.
  void merge(const Span& span, const Yaml& value);
  void replace(const Span& span, const Yaml& value);
  /// Before item `index` of a map or list, or into an empty value.
  void insert(const Span& holder, std::size_t index, std::span<const NewEntry> entries);
  void erase(const Span& holder, const std::set<std::size_t>& indices);
  void rename(const Span& entry, const std::string& key);
  /// Bytes of a scalar's text, in whatever style it is written, by some that need no quoting.
  void replace_within(const Yaml& scalar, std::size_t begin, std::size_t size,
                      const std::string& text);

  bool empty() const { return splices_.empty(); }
  std::string result() const;

 private:
  struct Splice {
    std::size_t begin;
    std::size_t end;
    std::string text;
  };

  void add(std::size_t begin, std::size_t end, std::string_view text);
  void erase_lines(const Span& entry);
  void erase_in_brackets(const Span& holder, const std::set<std::size_t>& indices);
  void insert_in_brackets(const Span& holder, std::size_t index, std::span<const NewEntry> entries);
  std::string lines_of(const Span& holder, std::span<const NewEntry> entries,
                       std::size_t indent) const;
  std::optional<Literal> literal_for(const Span& span, const Yaml& value) const;

  const YamlText& text_;
  std::vector<Splice> splices_;
};

}  // namespace traxlab::studio
