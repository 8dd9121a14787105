#include "app/graph/graph_parts.hpp"

#include <fmt/core.h>

#include "app/profile/source_files.hpp"

namespace traxlab::app {

std::vector<ProfilePart> graph_parts(const graph::Graph& graph) {
  std::vector<ProfilePart> parts;
  for (const graph::Node* node : graph.nodes()) {
    const ir::Location& location = node->place.location;
    ProfilePart& part = parts.emplace_back(ProfilePart{
        printable(node->name), printable(node->type_name),
        printable(fmt::format("{}:{}", location.file->path.filename().string(), location.line))});
    part.is_call = node->shared != nullptr;
    if (node->parent != nullptr) part.within = printable(node->parent->name);
    for (const graph::Node* read : graph::nodes_read_by(*node))
      part.inputs.push_back(printable(read->name));
  }
  return parts;
}

}  // namespace traxlab::app
