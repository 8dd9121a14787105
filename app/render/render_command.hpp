// The steps of `traxlab render` before it runs, for a caller that has loaded the graph itself.
#pragma once

#include <filesystem>
#include <optional>

#include "app/workload/run_options.hpp"
#include "workloads/frame/renderer.hpp"

namespace traxlab::app {

struct FrameCommandOptions {
  std::filesystem::path file;
  frame::Options frame;
  graph::LoadOptions load;
  RunOptions run;
};

/// Nothing after --help. Throws InputError.
std::optional<FrameCommandOptions> parse_render_command(const Arguments& arguments);

/// Makes `options.run` that of the renderer's frames. The renderer must outlive the run.
void use_renderer(const graph::Graph& graph, frame::Renderer& renderer,
                  FrameCommandOptions& options);

}  // namespace traxlab::app
