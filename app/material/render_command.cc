#include "app/material/render_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "app/console/terminal.hpp"
#include "app/material/ball.hpp"
#include "app/material/material_commands.hpp"
#include "app/material/material_source.hpp"
#include "app/run/run_command.hpp"
#include "app/workload/code_options.hpp"
#include "app/workload/material_scene.hpp"
#include "app/workload/missing_textures.hpp"
#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/textures/texture_pack.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/shading/scene_materials.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kRenderIntroduction =
    R"(Usage: traxlab material render FILE.mdl[::NAME]|GRAPH.yaml[::PATH] [OPTIONS]

Path-traces a material on a lit ball on the simulated chip, and reports what it costs: the cycles,
code and stack of init, evaluate, sample and pdf. --profile adds its lines and its layers. The ball
takes 4 samples and a depth of 3 unless told otherwise.

With --path, --param shape=square|floor or the name of a function, it shows one texturing function,
unlit. Light and colours are written as sRGB, except to an .exr file; other values as they are.
)";

constexpr const char* kRenderExamples = R"(  traxlab material render wood.mdl --profile
  traxlab material render wood.mdl --native --size 512 --num-samples 64 --environment sky.hdr
  traxlab material render wood.mdl --class --arg rings=12 --path surface.scattering.tint
)";

/// The likeliest to be wanted: a colour that varies, or else anything that does, or else a colour.
std::string default_path(const material::CompiledMaterial& material) {
  const std::vector<std::string> paths = backend::texturing_paths(material);
  if (paths.empty()) throw InputError(material.name() + " has no value to show");
  return std::ranges::max(paths, {}, [&](const std::string& path) {
    const material::Node& node = *material.at(path);
    const bool is_color = node.type == ir::color_type();
    return std::pair(node.varying && !path.starts_with("geometry."),
                     is_color && path.starts_with("surface.scattering."));
  });
}

/// The macros that tell the preview program what the function returns.
std::vector<std::string> value_defines(const backend::EntryPoint& entry) {
  const ir::Type* const type = entry.type;
  if (type->is_compound() && (type->scalar() == nullptr || type->is(ir::TypeKind::kMatrix))) {
    const std::string part = type->fields.empty() ? "0" : type->fields.front().name;
    throw InputError(fmt::format("a {} has no picture: name a part of it, such as --path {}{}{}",
                                 type->name, entry.path, entry.path.empty() ? "" : ".", part));
  }
  const bool is_real = type->scalar() == ir::float_type() || type->scalar() == ir::double_type();
  return {"VALUE_SCALAR=" + (is_real ? type->scalar()->name : "int"),
          fmt::format("VALUE_COUNT={}", std::max(type->size, 1))};
}

/// The function keeps the name of its material and path, which is what a profile then shows.
std::string preview_code(backend::LinkUnit& unit, const backend::EntryPoint& entry) {
  return unit.generate(backend::Language::kCpp).source +
         fmt::format("extern \"C\" MdlFunction material_value __attribute__((alias(\"{}\")));\n",
                     entry.name);
}

std::shared_ptr<GeneratedInputs> preview_inputs(backend::LinkUnit& unit,
                                                const LoadedMaterial& loaded,
                                                const scene::Vec3& background) {
  auto inputs = std::make_shared<GeneratedInputs>();
  inputs->arrays["arguments"] = bytes_of(loaded.compiled.argument_block(unit.resources()).words());
  const backend::TexturePack pack =
      backend::pack_textures(unit.resources(), unit.options().derivatives);
  inputs->arrays["resources"] = bytes_of(pack.words);
  const auto color = std::bit_cast<std::array<std::uint32_t, 3>>(background);
  inputs->arrays["background"] = bytes_of({color.begin(), color.end()});
  inputs->files = pack.files;
  return inputs;
}

void show_function(const LoadedMaterial& loaded, RenderOptions& options) {
  WorkloadOptions& workload = options.run.workload;
  if (!workload.shading.environment.empty()) {
    throw InputError("a texturing function is shown unlit, so --environment cannot apply");
  }
  const std::string path = options.path.empty() ? default_path(loaded.compiled) : options.path;
  if (path != options.path && !options.run.output.quiet) {
    print(stderr, fmt::format("Showing --path {}\n", path));
  }
  backend::LinkUnit unit(options.code);
  const backend::EntryPoint entry = unit.add(loaded.compiled, path);
  std::ranges::copy(value_defines(entry), std::back_inserter(workload.program.compile.defines));
  workload.program.names = {data_directory() / "workloads/programs/material/preview.cc"};
  workload.program.compile.generated = preview_code(unit, entry);
  workload.no_scene = true;
  const auto inputs = preview_inputs(unit, loaded, workload.layout.background);
  inputs->materials.is_linear = entry.type == ir::color_type();
  inputs->options["path"] = {path};
  workload.generated = inputs;
}

bool is_shape(const std::string& param) { return param.starts_with("shape="); }

bool wants_ball(const LoadedMaterial& loaded, const RenderOptions& options) {
  std::string shape = "shape=ball";
  for (const std::string& param : options.run.workload.params) {
    if (is_shape(param)) shape = lower_case(param);
  }
  return options.path.empty() && shape == "shape=ball" &&
         loaded.compiled.find("surface.scattering") != nullptr;
}

/// --time and --param time set one clock, for a graph's keys and for state::animation_time.
void share_clock(RenderOptions& options) {
  std::vector<std::string>& params = options.run.workload.params;
  const auto given = std::ranges::find_if(
      params, [](const std::string& param) { return param.starts_with("time="); });
  if (given != params.end()) {
    options.material.time = parse_time(given->substr(given->find('=') + 1));
  } else if (options.material.time != 0) {
    params.push_back(fmt::format("time={}", options.material.time));
  }
}

}  // namespace

std::optional<RenderOptions> parse_material_render_command(const Arguments& arguments) {
  RenderOptions options;
  WorkloadOptions& workload = options.run.workload;
  CommandLine line(kRenderIntroduction, kRenderExamples);
  add_material_options(line, options.material);
  line.add("Code",
           {{"--path", "PATH", "show this texturing function", store(options.path)},
            {"--text-results", "N", "the float4s in which init keeps texturing results (128)",
             store(options.code.text_results, 0, backend::CodeOptions::kMaxTextResults)}});
  add_code_options(line, options.code);
  add_run_options(line, options.run);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return std::nullopt;
  if (!workload.scene.model.empty() || !workload.memory_dump.empty() || workload.links_mdl ||
      !bindings_of(workload.shading).empty()) {
    throw InputError(
        "this command brings its own scene, so --model and --load-memory cannot apply, nor can "
        "bindings; for a model, use `traxlab run pathtracer --model FILE --material "
        "NAME=FILE.mdl`");
  }

  share_clock(options);
  options.source = only_material(*names);
  return options;
}

void use_material(const LoadedMaterial& loaded, RenderOptions& options) {
  WorkloadOptions& workload = options.run.workload;
  refuse_missing_textures(loaded.instance);
  if (wants_ball(loaded, options)) {
    std::erase_if(workload.params, is_shape);
    default_to_path_tracing(workload);
    put_on_ball(loaded.compiled, workload, options.code);
  } else {
    show_function(loaded, options);
  }
  GeneratedInputs& inputs = *workload.generated;
  std::ranges::copy(loaded.files, std::back_inserter(inputs.files));
  inputs.parts = loaded.parts;
  inputs.options["program"] = {options.source};
  if (!options.material.show.empty()) inputs.options["show"] = {options.material.show};
  inputs.options["args"] = options.material.arguments;
}

Exit material_render_command(const Arguments& arguments) {
  const Stopwatch stopwatch;
  std::optional<RenderOptions> options = parse_material_render_command(arguments);
  if (!options) return Exit::kDone;
  use_material(load_material(options->source, options->material), *options);
  const WorkloadOptions& workload = options->run.workload;
  const bool is_grainy = workload.generated->materials.costs_first && !workload.has_samples;
  const bool advises = is_grainy && !options->run.output.quiet && is_terminal(stderr);
  const Exit status = run(std::move(options->run), stopwatch);
  if (advises && status == Exit::kDone) {
    print(stderr, "For a smooth picture, sooner but not timed, add --native --num-samples 64.\n");
  }
  return status;
}

}  // namespace traxlab::app
