#include "app/studio/yaml/editor.hpp"

#include <algorithm>

namespace traxlab::studio {
namespace {

void visit_spans(const Span& span, const std::function<void(const Span&)>& visit) {
  visit(span);
  for (const Span& item : span.items) visit_spans(item, visit);
}

void add_anchors(const Span& whole, std::set<std::string>& anchors) {
  visit_spans(whole, [&](const Span& span) {
    if (!span.is_alias && !span.anchor.empty()) anchors.insert(span.anchor);
  });
}

void splice_value(const YamlText& text, Splices& splices, const Path& path, Yaml value) {
  const auto [span, steps] = text.reach(path);
  for (std::size_t i = path.size(); i > steps + 1; --i) value = yaml_map({{path[i - 1], value}});
  if (steps == path.size()) return splices.merge(*span, value);
  if (span->value->is_scalar() || (span->items.empty() && !span->value->is_list())) {
    return splices.replace(*span, yaml_map({{path[steps], value}}));
  }
  const NewEntry entry{path[steps], std::move(value)};
  splices.insert(*span, span->items.size(), {&entry, 1});
}

}  // namespace

const std::shared_ptr<const YamlText>& YamlEditor::parsed() {
  if (changed_) parsed_ = std::make_shared<const YamlText>(parsed_->file(), *changed_);
  changed_.reset();
  return parsed_;
}

void YamlEditor::splice(const std::function<void(const YamlText&, Splices&)>& change) {
  Splices splices(*parsed());
  change(*parsed_, splices);
  if (!splices.empty()) changed_ = splices.result();
}

void YamlEditor::write_out_aliases_above(const std::vector<Path>& paths) {
  splice([&](const YamlText& text, Splices& splices) {
    for (const Path& path : paths) {
      const auto [span, steps] = text.reach(path);
      if (span->is_alias && steps < path.size()) splices.replace(*span, *span->value);
    }
  });
}

void YamlEditor::write_out_aliases_of(const std::set<std::string>& anchors) {
  if (anchors.empty()) return;
  splice([&](const YamlText& text, Splices& splices) {
    visit_spans(text.root_span(), [&](const Span& span) {
      if (span.is_alias && anchors.contains(span.anchor)) splices.replace(span, *span.value);
    });
  });
}

void YamlEditor::set(const std::map<Path, Yaml>& values) {
  // The values may be the present text's own.
  const std::shared_ptr<const YamlText> before = parsed();
  std::vector<Path> paths;
  std::set<std::string> anchors;
  for (const auto& [path, value] : values) {
    const Yaml* old = value_at(before->root(), path);
    if (old != nullptr && is_same_value(*old, value)) continue;
    paths.push_back(path);
    const auto [span, steps] = before->reach(path);
    for (std::size_t i = 0; steps == path.size() && i < span->items.size(); ++i) {
      add_anchors(span->items[i], anchors);
    }
  }
  write_out_aliases_above(paths);
  write_out_aliases_of(anchors);
  // Where a map and its last value both gain a line, the inner one's comes first.
  std::ranges::stable_sort(paths, std::greater(), &Path::size);
  splice([&](const YamlText& text, Splices& splices) {
    for (const Path& path : paths) splice_value(text, splices, path, values.at(path));
  });
}

void YamlEditor::insert(const Path& holder, std::size_t index,
                        const std::vector<NewEntry>& entries) {
  write_out_aliases_above({holder / ""});
  splice([&](const YamlText& text, Splices& splices) {
    splices.insert(*text.reach(holder).span, index, entries);
  });
}

void YamlEditor::erase(const std::vector<Path>& paths) {
  std::vector<Path> outermost;
  std::set<std::string> anchors;
  for (const Path& path : std::set(paths.begin(), paths.end())) {
    if (find(path) == nullptr || (!outermost.empty() && lies_in(path, outermost.back()))) continue;
    outermost.push_back(path);
    const auto [span, steps] = parsed()->reach(path);
    if (steps == path.size()) add_anchors(*span, anchors);
  }
  write_out_aliases_above(outermost);
  write_out_aliases_of(anchors);
  splice([&](const YamlText& text, Splices& splices) {
    std::map<const Span*, std::set<std::size_t>> doomed;
    for (const Path& path : outermost) {
      const Span* holder = text.reach(parent_of(path)).span;
      doomed[holder].insert(text.reach(path).span - holder->items.data());
    }
    for (const auto& [holder, indices] : doomed) splices.erase(*holder, indices);
  });
}

}  // namespace traxlab::studio
