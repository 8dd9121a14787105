// Edits a YAML text by paths. The text is parsed again only when a further edit needs that.
//
// What has an anchor is shared, so a change inside it shows through its aliases. An alias is
// written out before a change inside it, and before its anchor goes.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "app/studio/yaml/splices.hpp"

namespace traxlab::studio {

class YamlEditor {
 public:
  explicit YamlEditor(std::shared_ptr<const YamlText> text) : parsed_(std::move(text)) {}

  const std::string& text() const { return changed_ ? *changed_ : parsed_->text(); }
  /// It, and what points into it, lasts until it is next asked for after a change.
  const std::shared_ptr<const YamlText>& parsed();
  const Yaml* find(const Path& path) { return value_at(parsed()->root(), path); }

  /// Makes the maps that are missing on the way. The step after a list's last item appends one.
  void set(const Path& path, const Yaml& value) { set({{path, value}}); }
  /// No path may lie in another, and no two may lack the same map.
  void set(const std::map<Path, Yaml>& values);
  void insert(const Path& holder, std::size_t index, const std::vector<NewEntry>& entries);
  /// Passes over those that do not exist.
  void erase(const std::vector<Path>& paths);
  /// Any other changes, to the text that `parsed` gives.
  void splice(const std::function<void(const YamlText&, Splices&)>& change);

 private:
  void write_out_aliases_above(const std::vector<Path>& paths);
  void write_out_aliases_of(const std::set<std::string>& anchors);

  std::shared_ptr<const YamlText> parsed_;
  std::optional<std::string> changed_;
};

}  // namespace traxlab::studio
