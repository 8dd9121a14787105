#include "app/workload/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/console/terminal.hpp"
#include "app/workload/material_scene.hpp"
#include "app/workload/record_inputs.hpp"
#include "compiler/toolchain/program_inputs.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

std::string_view value_of(std::string_view assignment) {
  return assignment.substr(assignment.find('=') + 1);
}

void refuse_taken_data_names(const WorkloadOptions& options) {
  for (const std::string& assignment : options.data) {
    if (!options.generated->arrays.contains(assignment.substr(0, assignment.find('=')))) continue;
    throw InputError(fmt::format("--data {}: this command makes that array itself", assignment));
  }
}

std::optional<scene::SceneFiles> scene_files(const WorkloadOptions& options) {
  const scene::SceneFiles& given = options.scene;
  if (!options.memory_dump.empty() || options.no_scene) {
    if (!given.model.empty()) print_warning("--no-scene and --load-memory leave --model unread");
    return std::nullopt;
  }
  if (!given.model.empty()) return given;
  if (!given.camera.empty()) throw InputError("--camera needs a --model");
  std::optional<scene::SceneFiles> example;
  if (const Arguments& names = options.program.names;
      !names.empty() && find_program(options.program).is_bundled) {
    example = scene::example_scene(names.front());
  }
  if (given.view.empty() && given.light.empty()) return example;
  if (!example) throw InputError("--view-file and --light-file need a --model");
  if (!given.view.empty()) example->view = given.view;
  if (!given.light.empty()) example->light = given.light;
  return example;
}

/// With no scene, the BVH's address is 0 and a traversal usually never ends.
void warn_if_scene_is_wanted(const toolchain::CompiledProgram& compiled) {
  for (const auto& [file, hash] : compiled.input_hashes) {
    const std::string source = read_file(file);
    for (const char* name : {"GetBVH", "TRAX_START_SCENE", "trax_bvh"}) {
      if (source.find(name) == std::string::npos) continue;
      print_warning(
          fmt::format("{} uses {}, but there is no --model; --no-scene says that is meant",
                      fs::path(file).filename().string(), name));
      return;
    }
  }
}

}  // namespace

std::optional<scene::Scene> load_scene(const WorkloadOptions& options) {
  std::optional<scene::SceneFiles> files = scene_files(options);
  if (!files) return std::nullopt;
  files->map_textures = !shades_with_mdl(options);
  scene::Scene scene = scene::load_scene(*files);
  for (const std::string& warning : scene.report.warnings) print_warning(warning);
  return scene;
}

std::vector<fs::path> input_files(const WorkloadOptions& options,
                                  const std::optional<scene::Scene>& scene) {
  std::vector<fs::path> files;
  if (!options.program.names.empty()) files = find_program(options.program).paths;
  for (const std::string& assignment : options.data) files.emplace_back(value_of(assignment));
  if (!options.memory_dump.empty()) files.push_back(options.memory_dump);
  std::ranges::copy(options.shading.files(), std::back_inserter(files));
  std::ranges::for_each(files, require_file);
  if (options.generated) std::ranges::copy(options.generated->files, std::back_inserter(files));
  if (scene) files.insert(files.end(), scene->report.files.begin(), scene->report.files.end());
  return files;
}

isa::MemoryImage lay_out_memory(const WorkloadOptions& options,
                                const std::optional<scene::Scene>& scene) {
  if (options.memory_dump.empty()) return scene::lay_out(scene ? &*scene : nullptr, options.layout);
  return scene::read_memory_dump(options.memory_dump, options.layout.program);
}

Workload prepare_workload(const WorkloadOptions& options,
                          const std::optional<scene::Scene>& scene) {
  return prepare_workload(options, scene, build_program(options.program));
}

Workload prepare_workload(const WorkloadOptions& options, const std::optional<scene::Scene>& scene,
                          toolchain::CompiledProgram compiled) {
  Workload workload;
  workload.compiled = std::move(compiled);
  if (!scene && !options.no_scene && options.memory_dump.empty()) {
    warn_if_scene_is_wanted(workload.compiled);
  }
  const fs::path& executable = workload.compiled.executable;
  if (options.program.compile.target == toolchain::Target::kChip) {
    workload.program = isa::load_program(executable);
  }
  toolchain::ProgramInputs inputs(executable, options.params, options.data);
  if (options.generated) {
    workload.parts = options.generated->parts;
    refuse_taken_data_names(options);
    for (const auto& [name, bytes] : options.generated->arrays) inputs.add_array(name, bytes);
  }
  WorkloadOptions with_inputs = options;
  with_inputs.layout.program.append_inputs = [&](auto& words) { inputs.append_to(words); };
  with_inputs.layout.program.input_words = inputs.word_count();
  workload.image = lay_out_memory(with_inputs, scene);
  workload.most_free_words = workload.image.free_words;
  workload.frame = scene::find_frame_buffer(workload.image.words);
  workload.inputs = record_inputs(options, scene, workload);
  for (const auto& [file, hash] : inputs.file_hashes())
    workload.inputs.hashes["data:" + file] = hash;
  if (options.generated) {
    workload.materials = options.generated->materials;
    if (options.generated->finish) options.generated->finish(workload);
  }
  return workload;
}

void fit_to_machine(Workload& workload, const sim::Machine& machine) {
  isa::MemoryImage& image = workload.image;
  const std::uint64_t most_words = machine.memory_bytes / sizeof(std::uint32_t);
  const std::uint64_t words_left =
      most_words - std::min<std::uint64_t>(most_words, image.words.size());
  image.free_words = std::min<std::uint64_t>(workload.most_free_words, words_left);
  scene::describe_machine(image, machine.tms_per_l2, machine.tm.threads);
}

}  // namespace traxlab::app
