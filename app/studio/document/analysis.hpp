// One text of a graph as an editor sees it: the nodes as they are written, with what the checker
// has found out about each.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "app/studio/document/address.hpp"
#include "compiler/graph/sketch.hpp"

namespace traxlab::studio {

struct AttributeView {
  std::string key;
  const ir::Type* type = nullptr;             ///< null if errors hide it
  const ir::Variable* declaration = nullptr;  ///< null for code's variables, and unknown keys
  const Yaml* given = nullptr;
  int slot = graph::Step::kOutput;  ///< in the draft
  bool is_from_preset = false;
  /// What it is given, or its default, where that is a value or keys.
  graph::Animation values = {};
};

struct NodeView {
  Address address;
  const Yaml* yaml = nullptr;     ///< null for the clock
  graph::Draft* draft = nullptr;  ///< null if errors kept the checker from it
  std::string holder = {};        ///< the node that it is written in
  const ir::Type* output = nullptr;
  std::vector<AttributeView> attributes = {};
  std::vector<Reference> references = {};  ///< without those of the nodes that are written in it
  std::vector<std::string> held = {};      ///< those nodes

  const AttributeView* find(const std::string& key) const;
  bool is_code() const;
};

struct Problem {
  mdl::Diagnostic diagnostic;
  std::string node = {};
  std::string key = {};  ///< an attribute's, or another of the node's
  std::size_t code_line = 0;
  std::size_t code_column = 0;

  bool is_error() const { return diagnostic.severity == mdl::Severity::kError; }
};

class Analysis {
 public:
  /// No fault of the text makes it throw. `parsed` saves parsing it once more.
  Analysis(const std::filesystem::path& file, const std::string& text, mdl::Loader& loader,
           std::shared_ptr<const YamlText> parsed = nullptr);

  /// Null unless the text has the outline of a graph. Then there are no nodes either.
  const graph::Document* document() const { return sketch_.document(); }
  /// Likewise.
  const std::shared_ptr<const YamlText>& parsed() const { return parsed_; }
  const graph::Sketch& sketch() const { return sketch_; }

  const std::vector<NodeView>& nodes() const { return nodes_; }
  /// Throws InputError if there is none. Every scope has a clock.
  const NodeView& node(const std::string& id) const;
  /// The innermost that the path lies in, or null.
  const NodeView* owner_of(Path path) const;
  /// As the page names that place of the node: "tint.g", "fields/1".
  std::string key_of(const NodeView& node, const Path& path) const;
  /// The node that the scope's `output` names, or nothing.
  std::string output_of(const std::string& scope) const;

  const std::vector<Problem>& problems() const { return problems_; }
  /// The user's files that it reads, or has tried to read, other than its own.
  std::set<std::filesystem::path> files() const;

 private:
  void add_scope(const std::string& name, const graph::Definition& definition);
  void add_node(NodeView node, const graph::Scope* scope);
  void add_references();
  void add_problem(const mdl::Diagnostic& diagnostic);
  void check_models();

  mdl::Loader& loader_;
  graph::Sketch sketch_;
  std::shared_ptr<const YamlText> parsed_;
  std::vector<NodeView> nodes_;
  std::map<std::string, std::size_t> by_id_;
  std::map<Path, std::size_t> by_path_;
  std::map<std::string, NodeView> clocks_;
  std::map<std::string, std::string> outputs_;
  std::vector<Problem> problems_;
};

/// The node's `code` gives this parameter.
bool is_from_code(const ir::Variable* parameter);

}  // namespace traxlab::studio
