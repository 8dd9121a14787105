// A graph's text in the middle of a request's edits. page/src/protocol.ts says what each does.
#pragma once

#include <array>

#include "app/studio/document/connections.hpp"
#include "app/studio/yaml/editor.hpp"

namespace traxlab::studio {

/// Of the nodes that the file has no place for, by their ids.
using Positions = std::map<std::string, std::array<double, 2>>;

class Editing {
 public:
  /// The analysis must have a document.
  Editing(std::shared_ptr<const Analysis> start, mdl::Loader& loader, Positions& positions_kept)
      : yaml(start->parsed()),
        positions(positions_kept),
        loader_(loader),
        analysis_(std::move(start)) {}

  // These are of the text as it stands. What they give lasts until they are asked after a change.
  const Yaml& root() { return yaml.parsed()->root(); }
  const std::shared_ptr<const Analysis>& analysis();

  Address address(const std::string& id) { return address_of(root(), id); }

  YamlEditor yaml;
  Positions& positions;
  /// The nodes that were added or renamed.
  std::vector<std::string> named;
  /// A new error in one of these refuses the request. That of no node stands for the imports.
  std::vector<SlotName> watched;

 private:
  mdl::Loader& loader_;
  std::shared_ptr<const Analysis> analysis_;
};

/// Each is a map with an `op`. Throws InputError with the reason, if one cannot be made.
void apply_edits(Editing& work, std::span<const Yaml> edits);
/// Throws InputError if the edits have made a cycle, or an error in what they set.
void check_edits(Editing& work, const Analysis& before);
/// "set grain.scale", "move 3 nodes"
std::string label_of(std::span<const Yaml> edits);

/// A message's field, which must be there. Throws InputError.
const Yaml& field(const Yaml& message, std::string_view key);
const std::string& text_field(const Yaml& message, std::string_view key);
/// Empty if it is not there.
std::string optional_field(const Yaml& message, std::string_view key);

}  // namespace traxlab::studio
