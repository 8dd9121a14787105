#include "app/render/render_command.hpp"

#include <fmt/format.h>

#include "app/console/commands.hpp"
#include "app/console/output_files.hpp"
#include "app/console/terminal.hpp"
#include "app/graph/graph_parts.hpp"
#include "app/material/material_commands.hpp"
#include "app/render/sequence_launcher.hpp"
#include "app/run/run_command.hpp"
#include "app/workload/diagnostics.hpp"
#include "app/workload/record_inputs.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFrameIntroduction = R"(Usage: traxlab render SCENE.yaml [OPTIONS]

Renders a graph of objects, lights and passes on the simulated chip, one launch for each pass, and
reports as `traxlab run` does, with the cost of each pass and frame. --width, --height,
--num-samples and --ray-depth replace the graph's values only where they are given. A picture is
written as sRGB, except to an .exr file. A run of # in its name takes each frame's number.
)";

constexpr const char* kFrameExamples = R"(  traxlab render scene.yaml --profile --report scene.html
  traxlab render scene.yaml --native --frames 48 --image frame-###.png
  traxlab render scene.yaml --show "post[3]" --arg glow.sigma=4 --arg fog.state=blocking
)";

constexpr std::uint32_t kMostFrames = 100'000;

void add_frame_options(CommandLine& line, FrameCommandOptions& options) {
  frame::Options& frame = options.frame;
  const auto store_fps = [&frame](const std::string& text) {
    if ((frame.fps = parse_float(text)) <= 0) throw InputError("must be above 0");
  };
  line.add(
      "Graph",
      {{"--arg", "NODE.ATTRIBUTE=VALUE", "as if the file said so; repeatable",
        append(options.load.settings)},
       {"--show", "PATH", "a pass, a stack's step, or any node or attribute, as the picture",
        store(frame.show)},
       {"--frames", "N", "how many to render (the screen's)", store(frame.frames, 1, kMostFrames)},
       {"--first-frame", "N", "the first of them (0)", store(frame.first_frame, 0, kMostFrames)},
       {"--fps", "X", "frames in a second of animation (the screen's)", store_fps}});
}

/// The graph says these things itself, and its memory is written pass by pass.
void refuse_inapplicable(const RunOptions& options) {
  const WorkloadOptions& workload = options.workload;
  const scene::LayoutOptions &layout = workload.layout, usual;
  const scene::SceneFiles& files = workload.scene;
  ShadingOptions shading = workload.shading;
  shading.mdl_paths.clear();
  const std::pair<bool, const char*> mistakes[] = {
      {!files.model.empty(), "--model and --scene cannot apply: give an object a `model`"},
      {!files.view.empty() || !files.light.empty() || !files.camera.empty(),
       "--view-file, --light-file and --camera cannot apply: cameras and lights are nodes"},
      {layout.background != usual.background,
       "--background cannot apply: it is an attribute of a camera, which --arg can set"},
      {!shading.given().empty(),
       "a model's materials and environment are nodes, so their options cannot apply"},
      {!workload.memory_dump.empty() || !options.output.memory_dump.empty(),
       "--load-memory and --write-memory cannot apply: memory is written before each pass"}};
  for (const auto& [is_made, message] : mistakes) {
    if (is_made) throw InputError(message);
  }
}

/// With the last run of # in its name replaced by the number.
fs::path numbered(const fs::path& pattern, std::uint32_t number) {
  std::string name = pattern.filename();
  const std::size_t end = name.rfind('#') + 1, begin = name.find_last_not_of('#', end - 1) + 1;
  return pattern.parent_path() /
         name.replace(begin, end - begin, fmt::format("{:0{}}", number, end - begin));
}

void number_images(OutputOptions& output, const frame::Renderer& renderer,
                   const std::vector<fs::path>& inputs) {
  const fs::path pattern = output.image;
  if (output.no_image || pattern.filename().string().find('#') == std::string::npos) return;
  output.frame_image = [pattern](std::uint32_t frame) { return numbered(pattern, frame); };
  output.image = numbered(pattern, renderer.end_frame() - 1);
  for (std::uint32_t frame = renderer.options().first_frame; frame < renderer.end_frame();
       ++frame) {
    if (std::error_code absent; !fs::exists(numbered(pattern, frame), absent)) continue;
    OutputFiles files;
    files.add("--image", numbered(pattern, frame));
    files.protect(inputs);
  }
}

/// A value of 0 was not given.
void take_picture_options(const scene::LayoutOptions& layout, frame::Options& frame) {
  frame.layout = layout;
  frame.width = layout.width;
  frame.height = layout.height;
  frame.samples = layout.num_samples;
  if (layout.ray_depth != 0) frame.bounces = layout.ray_depth - 1;
}

std::shared_ptr<GeneratedInputs> frame_inputs(const graph::Graph& graph, frame::Renderer& renderer,
                                              const FrameCommandOptions& options) {
  auto inputs = std::make_shared<GeneratedInputs>();
  const frame::Options& frame = renderer.options();
  inputs->options = {{"program", {graph.files().front()}}, {"args", options.load.settings}};
  inputs->files = graph.files();
  std::ranges::copy(renderer.files(), std::back_inserter(inputs->files));
  inputs->parts = graph_parts(graph);
  for (ProfilePart& part : inputs->parts) {
    std::ranges::copy(renderer.taken_by(part.name), std::back_inserter(part.inputs));
  }
  inputs->materials.labels = renderer.material_labels();
  const auto hashed = options.run.workload.hashes_inputs ? inputs->files : std::vector<fs::path>();
  inputs->finish = [&renderer, &frame, files = hashed](Workload& workload) {
    workload.launcher = std::make_shared<SequenceLauncher>(renderer, workload);
    RecordInputs& recorded = workload.inputs;
    recorded.options["show"] = frame.show;
    recorded.options["first_frame"] = std::uint64_t{frame.first_frame};
    recorded.options["frames"] = std::uint64_t{frame.frames};
    recorded.options["fps"] = double{frame.fps};
    recorded.options["num_samples"] = std::uint64_t{frame.samples};
    recorded.options["ray_depth"] = std::uint64_t{frame.bounces ? *frame.bounces + 1 : 0};
    for (const fs::path& file : files) {
      recorded.hashes["scene:" + name_among(file, files.front())] = content_hash(read_file(file));
    }
  };
  return inputs;
}

}  // namespace

std::optional<FrameCommandOptions> parse_render_command(const Arguments& arguments) {
  FrameCommandOptions options;
  scene::LayoutOptions& layout = options.run.workload.layout;
  layout.width = layout.height = layout.num_samples = layout.ray_depth = 0;
  CommandLine line(kFrameIntroduction, kFrameExamples);
  add_frame_options(line, options);
  add_run_options(line, options.run);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return std::nullopt;
  if (names->size() != 1 || !graph::is_graph_file(names->front())) {
    throw InputError("name one graph, a .yaml file; `traxlab material render` shows an .mdl file");
  }
  options.file = names->front();
  refuse_inapplicable(options.run);
  take_picture_options(layout, options.frame);
  return options;
}

void use_renderer(const graph::Graph& graph, frame::Renderer& renderer,
                  FrameCommandOptions& options) {
  WorkloadOptions& workload = options.run.workload;
  scene::LayoutOptions& layout = workload.layout;
  layout.width = renderer.options().width;
  layout.height = renderer.options().height;
  layout.num_samples = layout.ray_depth = 1;  // each camera's record has its own
  toolchain::CompileOptions program = renderer.program(workload.program.compile.target);
  workload.program.names = {program.sources.front()};
  workload.program.compile.generated = std::move(program.generated);
  workload.no_scene = true;
  workload.generated = frame_inputs(graph, renderer, options);
  options.run.output.encode_picture = encode_as_srgb;
}

Exit render_command(const Arguments& arguments) {
  const Stopwatch stopwatch;
  std::optional<FrameCommandOptions> options = parse_render_command(arguments);
  if (!options) return Exit::kDone;
  const WorkloadOptions& workload = options->run.workload;
  mdl::Loader loader(workload.shading.mdl_paths);
  const graph::Graph graph = graph::Graph::load(options->file, loader, options->load);
  print_diagnostics(graph.warnings());
  frame::Renderer renderer(graph, loader, options->frame);
  for (const std::string& warning : renderer.warnings()) print_warning(warning);
  use_renderer(graph, renderer, *options);
  number_images(options->run.output, renderer, workload.generated->files);
  return run(std::move(options->run), stopwatch);
}

}  // namespace traxlab::app
