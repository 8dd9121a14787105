// The types that a node may have.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/mdl/loader.hpp"

namespace traxlab::graph {

struct NodeType {
  std::string name;
  std::string category;  ///< the name of the file that exports it
  std::vector<const ir::Function*> overloads;

  /// The host interprets it, as it does a pass or an object.
  bool is_hosted() const;
};

/// MDL functions and materials by name. It keeps their modules alive.
class NodeLibrary {
 public:
  /// With what the files of compiler/library/traxlab/nodes export.
  static NodeLibrary standard(mdl::Loader& loader);

  /// Its exports hide those of the same names.
  void add(const mdl::ModulePtr& module);

  /// Null if there is none.
  const NodeType* find(std::string_view name) const;
  /// A type of MDL's own or an exported struct or enum; or null.
  const ir::Type* find_value_type(std::string_view name) const;

  /// By category, and then as their files have them.
  std::vector<const NodeType*> types() const;
  const std::vector<mdl::ModulePtr>& modules() const { return modules_; }

 private:
  mdl::ModulePtr built_ins_;
  std::vector<mdl::ModulePtr> modules_;
  std::map<std::string, NodeType, std::less<>> types_;
};

/// Whether a graph can set it: not all of the standard library is in the newest version of MDL.
bool is_attribute(const ir::Variable& parameter);

/// The key that sets it: its name, with `_` after it if every node has a key of that name.
std::string attribute_key(const std::string& parameter);

/// The keys that every node may have.
const std::vector<std::string>& node_keys();

/// The text of an annotation such as "::anno::description"; empty if there is none.
std::string annotation_text(std::span<const ir::Annotation* const> annotations,
                            std::string_view name);

}  // namespace traxlab::graph
