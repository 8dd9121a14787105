#include "app/material/graph_source.hpp"

#include "app/graph/graph_parts.hpp"
#include "app/material/material_commands.hpp"
#include "app/workload/diagnostics.hpp"
#include "compiler/graph/graph.hpp"

namespace traxlab::app {

std::optional<LoadedMaterial> load_graph(const std::string& source,
                                         const MaterialOptions& options) {
  const auto named = graph::split_graph_source(source);
  if (!named) return std::nullopt;
  const std::string& path = options.show.empty() ? named->second : options.show;

  mdl::Loader loader(options.mdl_paths);
  const graph::Graph graph =
      graph::Graph::load(named->first, loader, {.settings = options.arguments});
  print_diagnostics(graph.warnings());
  return material_of(graph, path, options);
}

LoadedMaterial material_of(const graph::Graph& graph, const std::string& path,
                           const MaterialOptions& options, bool keeps_defaults) {
  const graph::Port port = path.empty() ? graph.output() : graph.port(path);
  graph::LowerOptions lowering = {.compile = options.compile,
                                  .time = options.time,
                                  .keep_defaults = keeps_defaults,
                                  .as_color = !options.show.empty()};
  const graph::Lowered lowered = graph.lower(port, lowering);
  // The instance shows every value, whichever are compiled in.
  const bool has_all = options.compile.mode == material::Mode::kClass;
  lowering.compile = {.mode = material::Mode::kClass};
  return LoadedMaterial{graph::as_instance(has_all ? lowered : graph.lower(port, lowering)),
                        lowered.material, material::files_of(lowered.material), graph_parts(graph)};
}

}  // namespace traxlab::app
