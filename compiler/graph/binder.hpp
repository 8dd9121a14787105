// From what a file gives a node to its typed attributes.
#pragma once

#include <map>

#include "compiler/graph/drafts.hpp"

namespace traxlab::graph {

/// All that the YAML reads must have been checked. Each function throws at the first error.
class Binder {
 public:
  Binder(Drafts& drafts, mdl::Loader& loader, Documents& documents)
      : drafts_(drafts), loader_(loader), documents_(documents) {}

  /// Where a piece of YAML stands: in which scope and node, and under which key.
  struct Site {
    Scope& scope;
    const Draft& holder;
    std::string suffix;  ///< "/color/0"

    Site item(const std::string& name) const { return {scope, holder, suffix + '/' + name}; }
    /// "paint.color.0"
    std::string argument() const;
  };

  /// Fills in `attribute`, which has its declaration, unless it is one of code.
  void bind(const Draft& draft, const Slot& slot, Attribute& attribute);
  /// Chooses the overload, or compiles the code, and binds every attribute.
  void bind_whole(Draft& draft);
  /// To whatever type it has by itself.
  Source bind_any(const Yaml& yaml, const Site& site);

  static Site site_of(const Draft& draft, const Slot& slot);

 private:
  struct Wanted {
    const ir::Type* type;
    bool is_rgba = false;
  };

  Port port_of(const Yaml& yaml, const Site& site);
  const ir::Type* own_type(const Yaml& yaml, const ir::Type* declared, const Site& site);
  Source bind(const Yaml& yaml, Wanted wanted, const Site& site);
  Source bind_connection(const Yaml& yaml, Wanted wanted, const Site& site);
  Source bind_parts(const Yaml& yaml, Wanted wanted, const Site& site);
  void bind_components(const Yaml& yaml, const Site& site, Source& source);
  void bind_override(const Slot::Component& component, const Site& site, Attribute& attribute);
  std::optional<int> misfit(const Yaml& yaml, const ir::Type* type, const Site& site);
  const ir::Function& choose_overload(const Draft& draft);
  void bind_code(Draft& draft);

  Drafts& drafts_;
  mdl::Loader& loader_;
  Documents& documents_;
  std::map<const Yaml*, const ir::Function*> compiled_;  // once for all uses of a subgraph
};

/// Gives a node that could not be bound the types that it will most likely have. False if there is
/// no telling.
bool guess_types(Draft& draft);

}  // namespace traxlab::graph
