// YAML as a plain tree that knows where each value stands.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/graph.hpp"

namespace traxlab::graph {

struct Yaml {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  std::string text = {};  ///< of a scalar
  Place place = {};
  std::vector<Yaml> items = {};  ///< of a list, or the values of a map
  std::vector<Yaml> keys = {};   ///< of a map: scalars that differ

  bool is_scalar() const { return kind == Kind::kScalar; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_map() const { return kind == Kind::kMap; }

  /// The value of a map's key, or null.
  const Yaml* find(std::string_view key) const;
  /// "'abc'", "a list of 2", "a map" or "nothing".
  std::string description() const;

  // These throw at the value's place, unless it is as they say. `what` names it: "a node".
  const std::string& scalar(std::string_view what) const;
  void expect_map(std::string_view what) const;
  void expect_keys(std::string_view what, const std::vector<std::string>& known) const;
  /// Which of `choices` the scalar is.
  std::size_t choice(std::string_view what, const std::vector<std::string>& choices) const;
};

/// The document that begins at that byte of the file's first line, with its aliases expanded.
/// Refuses duplicate keys, and aliases that expand to far more than the text.
Yaml read_yaml(const ir::SourceFile& file, std::size_t first_byte = 0);

/// Where each byte of a scalar's text is written, whatever its style, and then where it ends.
std::vector<std::size_t> offsets_in(const Yaml& scalar);
std::vector<ir::Location> locations_in(const Yaml& scalar);

/// Like `unknown_choice_message`, but it lists the choices only if they are few.
std::string unknown_name_message(std::string_view kind, std::string_view given,
                                 const std::vector<std::string>& choices);

/// What `attempt` gives. An InputError that has no place of its own is reported at this one.
template <class Attempt>
auto at_place(const Place& place, const Attempt& attempt) {
  try {
    return attempt();
  } catch (const mdl::CompileError&) {
    throw;
  } catch (const InputError& error) {
    refuse(place, error.what());
  }
}

}  // namespace traxlab::graph
