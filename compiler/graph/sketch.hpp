// A graph that is being edited. Errors are its usual state, so it is checked as far as they allow.
#pragma once

#include <set>

#include "compiler/graph/checker.hpp"

namespace traxlab::graph {

class Sketch {
 public:
  /// `text` stands in for the file's. No fault of the text makes it throw.
  Sketch(const std::filesystem::path& file, std::string text, mdl::Loader& loader);
  Sketch(const Sketch&) = delete;
  Sketch& operator=(const Sketch&) = delete;

  /// The errors, and then the warnings.
  const std::vector<mdl::Diagnostic>& diagnostics() const { return diagnostics_; }
  const Documents& documents() const { return data_.documents; }
  /// Null if the text is not YAML, or has not the outline of a graph.
  const Document* document() const;
  /// The drafts of the document's body or of one of its subgraphs; null if none was made.
  const Scope* scope(const Definition& definition) const;

  /// The step, and all that wait for it. To give it one of those to read would close a cycle.
  std::set<Step> downstream(Step step) const;
  /// The step, and all that it waits for.
  std::set<Step> upstream(Step step) const;

 private:
  Graph::Data data_;
  Findings findings_;
  std::map<const Definition*, const Scope*> scopes_;
  std::vector<mdl::Diagnostic> diagnostics_;
};

}  // namespace traxlab::graph
