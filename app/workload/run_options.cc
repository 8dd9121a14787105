#include "app/workload/run_options.hpp"

#include <algorithm>
#include <sstream>

#include "compiler/toolchain/native.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kMaxPictureSide = 1 << 16;
constexpr std::uint32_t kMaxProgramInt = std::numeric_limits<std::int32_t>::max();
constexpr std::uint32_t kMaxWarmUpFrames = 1000;

OptionAction append_assignment(std::vector<std::string>& assignments, const char* form) {
  return [&assignments, form](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
      throw InputError(fmt::format("expected {}, not '{}'", form, text));
    }
    assignments.push_back(text);
  };
}

OptionAction store_background(WorkloadOptions& options) {
  return [&options](const std::string& text) {
    options.has_background = true;
    scene::Vec3& color = options.layout.background;
    std::istringstream words(text);
    for (float* channel : {&color.x, &color.y, &color.z}) {
      std::string word;
      words >> word;
      *channel = parse_float(word);
    }
  };
}

OptionAction store_count(std::uint32_t& count, bool& is_given) {
  return [&is_given, action = store(count, 1, kMaxProgramInt)](const std::string& text) {
    action(text);
    is_given = true;
  };
}

OptionAction store_trace_format(sim::DramTraceFormat& format) {
  return [&format](const std::string& text) {
    const auto& names = sim::kDramTraceFormatNames;
    const auto* const found = std::ranges::find(names, lower_case(text));
    if (found == names.end()) {
      throw InputError(unknown_choice_message("format", text, {names.begin(), names.end()}));
    }
    format = static_cast<sim::DramTraceFormat>(found - names.begin());
  };
}

fs::path file_beside(fs::path model, const char* extension) {
  std::error_code ignored;
  return fs::exists(model.replace_extension(extension), ignored) ? model : fs::path();
}

OptionAction store_scene(scene::SceneFiles& files) {
  return [&files](const std::string& model) {
    files = {model, file_beside(model, ".view"), file_beside(model, ".light"), files.camera};
  };
}

void add_picture_options(CommandLine& line, WorkloadOptions& options) {
  scene::LayoutOptions& layout = options.layout;
  line.add("Scene",
           {{"--width", "N", "of the picture (128)", store(layout.width, 1, kMaxPictureSide)},
            {"--height", "N", "of the picture (128)", store(layout.height, 1, kMaxPictureSide)},
            {"--size", "N|WxH", "--width and --height at once",
             store_size(layout.width, layout.height, kMaxPictureSide)},
            {"--num-samples", "N", "for each pixel (1; with MDL materials, 4)",
             store_count(layout.num_samples, options.has_samples)},
            {"--ray-depth", "N", "rays along a path (1; with MDL materials, 3)",
             store_count(layout.ray_depth, options.has_depth)},
            {"--epsilon", "X", "offset for secondary rays (1e-4)", store(layout.epsilon)},
            {"--background", "R G B", "(0.561 0.729 0.988)", store_background(options)},
            {"--far-value", "X", "the camera's far distance (1000)", store(layout.far_value)}});
}

void add_memory_options(CommandLine& line, WorkloadOptions& options) {
  scene::LayoutOptions& layout = options.layout;
  line.add("Memory layout",
           {{"--store-parent-pointers", "", "add an array of each BVH node's parent",
             set_true(layout.store_parent_pointers)},
            {"--triangles-store-edges", "", "store a vertex and two edges",
             set_true(layout.triangles_store_edges)},
            {"--pack-split-axis", "", "put the split axis in each interior node",
             set_true(layout.pack_split_axis)},
            {"--subtree-size", "WORDS", "group the nodes into treelets of this size (0: do not)",
             store(layout.subtree_size, 0, kMaxProgramInt)},
            {"--wide-bvh", "", "add a 4-wide, quantised BVH, which the bundled programs then use",
             set_true(layout.wide_bvh)},
            {"--load-memory", "FILE", "start from a memory dump, in place of the scene",
             store(options.memory_dump)}});
}

}  // namespace

std::vector<std::string> machine_key_starts() {
  std::vector<std::string> starts;
  for (const sim::MachineKey& key : sim::machine_keys()) starts.push_back(key.name + '=');
  return starts;
}

sim::MachineDraft MachineOptions::draft() const {
  sim::MachineDraft draft;
  draft.load(config);
  for (const auto& change : changes) change(draft);
  return draft;
}

void add_options(CommandLine& line, ProgramOptions& options) {
  toolchain::CompileOptions& compile = options.compile;
  line.add("Program",
           {{"-D", "NAME[=VALUE]", "define a macro", append(compile.defines)},
            {"-I", "DIR", "look for headers there",
             [&compile](const std::string& dir) { compile.include_directories.emplace_back(dir); }},
            {"-O", "LEVEL", "optimise as clang's -O does (3)", store(compile.optimization)}});
}

void add_options(CommandLine& line, WorkloadOptions& options) {
  add_options(line, options.program);
  line.add("Program", {{"--param", "NAME=VALUE", "a number that the program asks for by name",
                        append_assignment(options.params, "NAME=VALUE")},
                       {"--data", "NAME=FILE", "an array that the program asks for by name",
                        append_assignment(options.data, "NAME=FILE")}});
  scene::SceneFiles& scene = options.scene;
  line.add("Scene",
           {{"--model", "FILE", "a glTF, GLB or OBJ file, or an .objl list of OBJ files",
             store(scene.model)},
            {"--view-file", "FILE", "the camera (else the model is framed)", store(scene.view)},
            {"--camera", "NAME", "a glTF camera's name or number, or auto (the first)",
             store(scene.camera)},
            {"--light-file", "FILE", "the light (else one is placed)", store(scene.light)},
            {"--scene", "FILE", "a model, with any .view and .light of the same name",
             store_scene(scene)},
            {"--no-scene", "", "load no model, view or light", set_true(options.no_scene)}});
  add_picture_options(line, options);
  line.add("Shading with MDL",
           {{"--mdl", "", "link the model's materials, as pathtracer does for glTF",
             set_true(options.links_mdl)}});
  add_options(line, options.shading);
  add_memory_options(line, options);
}

void add_options(CommandLine& line, MachineOptions& options) {
  const auto set = [&options](const std::string& assignment) {
    options.changes.emplace_back(
        [assignment](sim::MachineDraft& draft) { draft.assign(assignment, "--set"); });
  };
  line.add("Machine",
           {{"--config", "NAME|FILE", "a named machine, a YAML file or a SimTRaX .config (default)",
             store(options.config), sim::machine_names},
            {"--set", "KEY=VALUE", "change one key; `traxlab machines --keys` lists them", set,
             machine_key_starts}});
}

void add_options(CommandLine& line, SimulationOptions& options) {
  line.add("Simulation",
           {{"--jobs", "N", "host threads; results never depend on it (0: as many as help)",
             store(options.jobs, 0, toolchain::NativeOptions::kMaxJobs)},
            {"--max-cycles", "N", "stop there, and keep the partial results",
             store(options.max_cycles, 1)},
            {"--warm-up", "CYCLES", "also report the span that follows these",
             store(options.warm_up_cycles, 0)},
            {"--warm-up-frames", "N", "run the program N times first, to fill the caches",
             store(options.warm_up_frames, 0, kMaxWarmUpFrames)}});
}

void add_options(CommandLine& line, OutputOptions& options) {
  line.add(
      "Output",
      {{"--image", "FILE", "the picture: .png, .ppm or .exr (out.png)", store(options.image)},
       {"--no-image", "", "write no picture", set_true(options.no_image)},
       {"--json", "FILE", "the result record; - for standard output", store(options.json)},
       {"--write-memory", "FILE", "global memory as it is at launch", store(options.memory_dump)},
       {"--memory-trace", "FILE", "every request to the DRAM", store(options.memory_trace)},
       {"--memory-trace-format", "F", "dramsim3 or ramulator (dramsim3)",
        store_trace_format(options.trace_format), one_of(sim::kDramTraceFormatNames)},
       {"--quiet", "", "print no summary", set_true(options.quiet)},
       {"--verbose", "", "list every instruction and part", set_true(options.verbose)}});
}

}  // namespace traxlab::app
