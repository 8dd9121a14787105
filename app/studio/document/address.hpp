// Where a graph's YAML has its nodes, and what its references name. None of it needs types, so it
// holds for a graph with errors too.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/studio/yaml/text.hpp"

namespace traxlab::studio {

/// A node or an input, by the page's name for it: "grain", "paint/tint" or "mottled|grit".
struct Address {
  std::string scope;  ///< a subgraph's name, or empty
  std::string name;
  Path path = {};  ///< empty for the clock
  bool is_input = false;

  std::string id() const { return scope.empty() ? name : scope + '|' + name; }
  bool is_in_place() const { return name.find('/') != std::string::npos; }
};

/// Of the map that has the scope's `inputs`, `nodes` and `output`.
Path scope_path(const std::string& scope);
/// The top, and then the subgraphs.
std::vector<std::string> scopes_of(const Yaml& root);
bool has_member(const Yaml& root, const std::string& scope, const std::string& name);

/// Makes up names that no node, input or subgraph has, in any scope.
class FreeNames {
 public:
  explicit FreeNames(const Yaml& root);
  /// `wanted`, or that with another number.
  std::string take(const std::string& wanted);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> last_numbers_;
};

/// Throws InputError if there is no such node.
Address address_of(const Yaml& root, const std::string& id);
/// Of a key such as "tint", "tint.g" or "fields/1", whether or not it is given.
Path slot_path(const Yaml& root, const Address& node, const std::string& key);
/// "tint" for "tint.g", and "fields" for "fields/1".
std::string attribute_of(const std::string& key);
/// A map with a `type` or `code`.
bool is_node(const Yaml& value);

/// A node's or input's name, within a reference.
struct Mention {
  std::string scope;  ///< that has it
  std::string name;
  std::size_t offset;  ///< in the scalar's text

  std::string id() const { return Address{scope, name}.id(); }
};

struct Reference {
  std::string scope;  ///< in which it is written
  Path path;
  const Yaml* scalar;
  bool is_in_code;
  std::string text;  ///< "floor|grain.scale"
  /// That of "floor", and then of "grain". Empty if the first names nothing.
  std::vector<Mention> mentions;
};

std::vector<Reference> all_references(const Yaml& root);

/// Visits the outermost nodes that are written in the value, or the value itself if it is one.
void visit_nodes_in(const Yaml& value, const Path& path,
                    const std::function<void(const Yaml&, const Path&)>& visit);

}  // namespace traxlab::studio
