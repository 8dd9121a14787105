#include "compiler/graph/sketch.hpp"

#include <algorithm>

namespace traxlab::graph {
namespace {

using StepOfRead = Step Findings::Read::*;

std::set<Step> reached_from(Step first, std::vector<Findings::Read> reads, StepOfRead near,
                            StepOfRead far) {
  std::ranges::sort(reads, {}, near);
  std::set<Step> reached = {first};
  for (std::vector<Step> pending = {first}; !pending.empty();) {
    const Step step = pending.back();
    pending.pop_back();
    for (auto read = std::ranges::lower_bound(reads, step, {}, near);
         read != reads.end() && (*read).*near == step; ++read) {
      if (reached.insert((*read).*far).second) pending.push_back((*read).*far);
    }
  }
  return reached;
}

}  // namespace

Sketch::Sketch(const std::filesystem::path& file, std::string text, mdl::Loader& loader) {
  Documents& documents = data_.documents;
  documents.is_sketch = true;
  try {
    read_documents(file, {.text = std::move(text)}, loader, documents);
    check_graph(data_, loader, findings_);
    for (const Draft& draft : findings_.drafts->all()) {
      if (draft.scope == nullptr) scopes_[draft.definition] = draft.inner;
    }
  } catch (const mdl::CompileError& error) {
    diagnostics_ = error.diagnostics();
  } catch (const InputError& error) {
    diagnostics_.emplace_back(mdl::Severity::kError, ir::Location{}, error.what());
  }
  for (const auto* more : {&documents.errors, &findings_.errors, &documents.warnings}) {
    diagnostics_.insert(diagnostics_.end(), more->begin(), more->end());
  }
  drop_repeats(diagnostics_);
}

const Document* Sketch::document() const {
  return scopes_.empty() ? nullptr : &data_.documents.documents.front();
}

const Scope* Sketch::scope(const Definition& definition) const {
  const auto found = scopes_.find(&definition);
  return found == scopes_.end() ? nullptr : found->second;
}

std::set<Step> Sketch::downstream(Step step) const {
  return reached_from(step, findings_.reads, &Findings::Read::read, &Findings::Read::reader);
}

std::set<Step> Sketch::upstream(Step step) const {
  return reached_from(step, findings_.reads, &Findings::Read::reader, &Findings::Read::read);
}

}  // namespace traxlab::graph
