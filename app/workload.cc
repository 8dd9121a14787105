#include "app/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "app/material_scene.hpp"
#include "app/terminal.hpp"
#include "compiler/toolchain/program_inputs.hpp"
#include "support/choices.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

fs::path bundled_folder() { return data_directory() / "workloads/programs"; }

/// Throws an InputError with the system's reason if it is not there.
void require(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(fs::status(path, error))) {
    throw InputError(path, "cannot read: " + error.message());
  }
}

bool starts_as_elf(const fs::path& path) {
  std::string magic(4, '\0');
  if (fs::is_regular_file(path)) std::ifstream(path, std::ios::binary).read(magic.data(), 4);
  return magic == "\177ELF";
}

/// A folder of results may well be named after the bundled program that made it.
bool is_a_program(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::exists(path, unreadable)) return false;
  if (!fs::is_directory(path)) return starts_as_elf(path);
  return std::ranges::any_of(fs::directory_iterator(path, unreadable), toolchain::is_source);
}

/// What else a newcomer may take for something to run.
void refuse_other_kinds(const fs::path& path) {
  if (fs::is_directory(path) || starts_as_elf(path)) return;
  const std::string ending = lower_case(path.extension().string());
  if (ending == ".obj" || ending == ".gltf" || ending == ".glb") {
    throw InputError(path, "this is a model, not a program; try `pathtracer --model FILE`");
  }
  if (ending == ".mdl") throw InputError(path, "this is a material; try `traxlab material render`");
  if (ending == ".yaml") {
    throw InputError(path,
                     "this is no program; a machine follows --config, a graph goes to `traxlab "
                     "render`, and a study to `traxlab sweep`");
  }
}

void check_options_for_elf(const ProgramOptions& options) {
  const toolchain::CompileOptions& compile = options.compile;
  if (options.names.size() > 1) throw InputError("an ELF file is a whole program; give it alone");
  if (compile.target == toolchain::Target::kNative || !compile.defines.empty() ||
      !compile.include_directories.empty()) {
    throw InputError(options.names[0], "already compiled, so --native, -D and -I cannot apply");
  }
}

std::string_view value_of(std::string_view assignment) {
  return assignment.substr(assignment.find('=') + 1);
}

template <class Item>
std::string hash_of(const std::vector<Item>& items) {
  return content_hash({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

std::map<std::string, std::string> input_hashes(const WorkloadOptions& options,
                                                const std::optional<scene::Scene>& scene,
                                                const Workload& workload) {
  std::map<std::string, std::string> hashes;
  // Of what the chip loads: the ELF file also holds the paths of its sources.
  if (const isa::Program& program = workload.program; !program.words.empty()) {
    hashes["program"] = content_hash(hash_of(program.words) + hash_of(program.local_data));
  }
  const fs::path first_source = find_program(options.program).paths.front();
  for (const auto& [file, hash] : workload.compiled.input_hashes) {
    hashes["source:" + name_among(file, first_source)] = hash;
  }
  if (scene) {
    for (const fs::path& file : scene->report.files) {
      hashes["scene:" + name_among(file, scene->report.files[0])] = content_hash(read_file(file));
    }
  }
  if (!options.memory_dump.empty()) hashes["memory"] = hash_of(workload.image.words);
  return hashes;
}

/// 1e-4, and not the 9.999999747e-5 that the float is.
double as_typed(float number) {
  return parse_number<double>(fmt::format("{}", number)).value_or(0);
}

std::map<std::string, OptionValue> option_values(const WorkloadOptions& options,
                                                 const scene::FrameBuffer& frame) {
  const toolchain::CompileOptions& compile = options.program.compile;
  const scene::LayoutOptions& layout = options.layout;
  const auto& includes = compile.include_directories;
  const scene::Vec3 background = layout.background;
  std::map<std::string, OptionValue> values = {
      {"program", options.program.names},
      {"defines", compile.defines},
      {"include_directories", std::vector<std::string>(includes.begin(), includes.end())},
      {"optimization", compile.optimization},
      {"params", options.params},
      {"data", options.data},
      {"model", options.scene.model.string()},
      {"view_file", options.scene.view.string()},
      {"light_file", options.scene.light.string()},
      {"no_scene", options.no_scene},
      {"load_memory", options.memory_dump.string()},
      {"width", std::uint64_t{frame.width}},
      {"height", std::uint64_t{frame.height}},
      {"num_samples", std::uint64_t{layout.num_samples}},
      {"ray_depth", std::uint64_t{layout.ray_depth}},
      {"epsilon", as_typed(layout.epsilon)},
      {"background", fmt::format("{} {} {}", background.x, background.y, background.z)},
      {"far_value", as_typed(layout.far_value)},
      {"store_parent_pointers", layout.store_parent_pointers},
      {"triangles_store_edges", layout.triangles_store_edges},
      {"pack_split_axis", layout.pack_split_axis},
      {"subtree_size", std::uint64_t{layout.subtree_size}},
  };
  if (layout.wide_bvh) values["wide_bvh"] = true;
  if (!options.scene.camera.empty()) values["camera"] = options.scene.camera;
  for (const auto& [name, value] : options.shading.given()) values[name] = value;
  return values;
}

void add_generated_inputs(const WorkloadOptions& options, RecordInputs& inputs) {
  inputs.hashes["generated:code"] = content_hash(options.program.compile.generated);
  for (const auto& [name, bytes] : options.generated->arrays) {
    inputs.hashes["generated:" + name] = content_hash(bytes);
  }
  for (const auto& [name, value] : options.generated->options) inputs.options[name] = value;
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

std::string name_among(const fs::path& file, const fs::path& first) {
  const fs::path start = fs::weakly_canonical(fs::absolute(first));
  return fs::weakly_canonical(fs::absolute(file))
      .lexically_relative(fs::is_directory(start) ? start : start.parent_path());
}

std::vector<std::string> bundled_names() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(bundled_folder())) {
    if (entry.path().extension() == ".cc") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

ProgramSource find_program(const ProgramOptions& options) {
  if (options.names.empty()) {
    throw InputError(
        fmt::format("name a program: .cc files, a folder of them, an ELF file, or one of these: {}",
                    fmt::join(bundled_names(), ", ")));
  }
  const fs::path first = options.names.front();
  const bool bare = !first.has_parent_path() && !first.has_extension();
  if (options.names.size() == 1 && bare && !is_a_program(first)) {
    const std::vector<std::string> names = bundled_names();
    if (std::ranges::count(names, first.string()) > 0) {
      return {.paths = {bundled_folder() / (first.string() + ".cc")}, .is_bundled = true};
    }
    if (std::error_code ignored; !fs::exists(first, ignored)) {
      throw InputError(unknown_choice_message("program", first.string(), names));
    }
  }
  ProgramSource source{.paths = {options.names.begin(), options.names.end()}};
  std::ranges::for_each(source.paths, require);
  std::ranges::for_each(source.paths, refuse_other_kinds);
  source.is_elf = std::ranges::any_of(source.paths, starts_as_elf);
  if (source.is_elf) check_options_for_elf(options);
  return source;
}

toolchain::CompileOptions compile_options(const ProgramOptions& options,
                                          const ProgramSource& source) {
  toolchain::CompileOptions compile = options.compile;
  compile.sources = source.paths;
  compile.color_diagnostics = Style::of(stderr).color;
  return compile;
}

toolchain::CompiledProgram build_program(const ProgramOptions& options) {
  const ProgramSource source = find_program(options);
  toolchain::CompiledProgram compiled;
  if (source.is_elf) {
    compiled.executable = source.paths.front();
    return compiled;
  }
  try {
    compiled = toolchain::compile(compile_options(options, source));
  } catch (const InputError& error) {
    // Editors look for clang's FILE:LINE at the start of a line.
    throw InputError(fmt::format("the program did not build:\n{}", error.what()));
  }
  print(stderr, compiled.diagnostics);
  return compiled;
}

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
  std::ranges::for_each(files, require);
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
  workload.inputs = {std::string(traxlab_version()),
                     workload.compiled.clang_version,
                     option_values(options, workload.frame),
                     {}};
  if (options.hashes_inputs) workload.inputs.hashes = input_hashes(options, scene, workload);
  for (const auto& [file, hash] : inputs.file_hashes())
    workload.inputs.hashes["data:" + file] = hash;
  if (options.generated) {
    if (options.hashes_inputs) add_generated_inputs(options, workload.inputs);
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
