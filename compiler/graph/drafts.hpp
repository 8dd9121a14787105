// Nodes while they are being checked, and the scopes in which names find them.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "compiler/graph/document.hpp"
#include "compiler/graph/values.hpp"

namespace traxlab::graph {

enum class Progress : std::uint8_t { kWaiting, kStarted, kDone, kFailed };

/// What the file gives one attribute.
struct Slot {
  struct Component {
    const Yaml* key;  ///< "color.gr"
    const Yaml* value;
  };

  std::string name;
  const ir::Variable* declaration = nullptr;  ///< in the first overload with it; null in code
  const Yaml* whole = nullptr;
  std::vector<Component> components = {};
  Progress progress = Progress::kWaiting;

  const ir::Type* declared_type() const { return declaration ? declaration->type : nullptr; }
  bool is_given() const { return whole != nullptr || !components.empty(); }
};

struct Scope;

struct Draft {
  Node* node = nullptr;
  Scope* scope = nullptr;  ///< null for the owner of the graph itself or of a prototype
  std::string argument;    ///< what the paths of its values begin with
  const Yaml* yaml = nullptr;
  std::vector<const ir::Function*> overloads;
  const ir::Function* chosen = nullptr;    ///< among several
  const Definition* definition = nullptr;  ///< of a subgraph
  Scope* inner = nullptr;                  ///< likewise, once it is needed
  /// Its attributes' types depend on each other, so they are checked with its output. Otherwise
  /// each slot is that of the attribute at its index, and is checked alone.
  bool is_checked_whole = false;
  std::vector<Slot> slots;
  Progress output = Progress::kWaiting;
  Progress result = Progress::kWaiting;  ///< of a subgraph
  bool is_read = false;
  bool is_broken = false;  ///< its error has been reported

  int slot_index(std::string_view name) const;
};

/// One use of a definition. Each also has a prototype, whose inputs are unknown: that finds its
/// errors and its type once, and is its body if it is shared.
struct Scope {
  const Definition* definition = nullptr;
  Draft* owner = nullptr;
  Draft* prototype = nullptr;  ///< the owner of the one that this lies in, if any
  int depth = 0;
  std::vector<Draft*> members = {};  ///< as the definition numbers them; null until needed
  std::unordered_map<const Yaml*, Draft*> written_in_place = {};
  std::vector<Draft*> drafts = {};  ///< of both kinds
};

/// What `$a|b.c.xy` names, as far as is known without types.
struct Target {
  Draft* draft = nullptr;
  std::string attribute;  ///< empty for the output
  std::string steps;
  bool previous = false;
};

/// Makes drafts as they are asked for. One that has an error is `is_broken`.
class Drafts {
 public:
  static constexpr std::size_t kMaxNodes = 200'000;
  static constexpr int kMaxNesting = 64;

  Drafts(mdl::Loader& loader, Documents& documents, std::deque<Node>& nodes,
         std::vector<mdl::Diagnostic>& errors);

  /// In the order of their making. More come while they are checked.
  std::deque<Draft>& all() { return drafts_; }
  Draft& root() { return drafts_.front(); }
  Draft& prototype(const Definition& definition);
  Scope& inner(Draft& subgraph);
  Draft& member(Scope& scope, std::size_t index);

  /// Of a reference or a node in place. That gets the holder's name and `suffix`, the first time.
  Target target(const Yaml& yaml, Scope& scope, const Draft& holder, const std::string& suffix);

  /// A scalar `$path`, that stands where some other text does.
  const Yaml& reference(const std::string& path, const Place& place);

  const ValueReader& values() const { return values_; }

 private:
  Draft& add(Scope* scope, const std::string& name, const Place& place);
  Draft& add_node(Scope& scope, const std::string& name, const std::string& argument,
                  const Place& place, const Yaml& yaml);
  Draft& add_input(Scope& scope, const Definition::Input& input);
  void read_node(Draft& draft);
  void read_type(Draft& draft, const Yaml& type);
  void read_code(Draft& draft);
  void read_state(Draft& draft);
  void read_presets(Draft& draft);
  void read_own_code(Draft& draft);
  Draft& find(std::string_view path, Scope& scope, const Place& place);

  mdl::Loader& loader_;
  Documents& documents_;
  std::deque<Node>& nodes_;
  std::vector<mdl::Diagnostic>& errors_;
  ValueReader values_;
  std::deque<Draft> drafts_;
  std::deque<Scope> scopes_;
  std::deque<Yaml> references_;  // and other YAML that no file has
  std::map<const Yaml*, Target> known_targets_;
  std::map<const Definition*, Draft*> prototypes_;
  Draft* time_ = nullptr;
};

/// The type that item `index` of a list or struct should have, or null.
const ir::Type* item_type(const Yaml& yaml, const ir::Type* type, std::size_t index);
/// Its key, or its number.
std::string item_name(const Yaml& yaml, std::size_t index);

}  // namespace traxlab::graph
