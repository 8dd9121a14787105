#include "app/material/graph_source.hpp"

#include "app/graph/graph_parts.hpp"
#include "app/material/material_commands.hpp"
#include "compiler/graph/graph.hpp"

namespace traxlab::app {

std::optional<LoadedMaterial> load_graph(const std::string& source,
                                         const MaterialOptions& options) {
  const std::size_t colons = graph::is_graph_file(source) ? std::string::npos : source.rfind("::");
  const std::filesystem::path file = source.substr(0, colons);
  if (!graph::is_graph_file(file)) return std::nullopt;
  std::string path = colons == std::string::npos ? "" : source.substr(colons + 2);
  if (!options.show.empty()) path = options.show;

  mdl::Loader loader(options.mdl_paths);
  const graph::Graph graph = graph::Graph::load(file, loader, {.settings = options.arguments});
  print_diagnostics(graph.warnings());
  const graph::Port port = path.empty() ? graph.output() : graph.port(path);
  graph::LowerOptions lowering = {
      .compile = options.compile, .time = options.time, .as_color = !options.show.empty()};
  const graph::Lowered lowered = graph.lower(port, lowering);
  if (!lowered.host_inputs.empty()) {
    const graph::Node& node = *lowered.host_inputs.front().node;
    graph::refuse(node.place, fmt::format("this needs the {} '{}', which only 'traxlab render' "
                                          "runs. To use another node, name it: {}::NODE",
                                          node.type_name, node.name, file.string()));
  }
  // The instance shows every value, whichever are compiled in.
  const bool has_all = options.compile.mode == material::Mode::kClass;
  lowering.compile = {.mode = material::Mode::kClass};
  return LoadedMaterial{
      graph::as_instance(has_all ? lowered.material : graph.lower(port, lowering).material),
      lowered.material, graph.files(), graph_parts(graph)};
}

}  // namespace traxlab::app
