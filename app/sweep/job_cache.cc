#include "app/sweep/job_cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "app/console/terminal.hpp"
#include "sim/config/machine_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::app {
namespace {

constexpr std::size_t kMostBytesHeld = std::size_t{256} << 20;

const std::string& simulator_hash() {
  static const std::string hash = content_hash(read_file("/proc/self/exe"));
  return hash;
}

/// Whether the option only says where an input lies. Its content is hashed instead, so that a study
/// can be resumed from another folder.
bool is_location(const std::string& option) {
  static const std::set<std::string> names = {
      "program",    "include_directories", "data",     "model",       "view_file",
      "light_file", "load_memory",         "bindings", "environment", "mdl_paths"};
  return names.contains(option);
}

std::string job_hash(const Workload& workload, const SimulationOptions& simulation) {
  const std::vector<std::uint32_t>& words = workload.image.words;
  std::string text = fmt::format(
      "{} {} {} {} {} {} {}\n", simulator_hash(), workload.inputs.clang_version,
      content_hash({reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]}),
      workload.most_free_words, simulation.max_cycles, simulation.warm_up_cycles,
      simulation.warm_up_frames);
  const isa::Program& program = workload.program;  // its content is among the hashes
  text +=
      fmt::format("{} {} {}\n", program.entry, program.instruction_count, program.writable_bytes);
  if (program.words.empty()) text += workload.compiled.executable.filename();  // built for the host
  for (const auto& [name, value] : workload.inputs.options) {
    if (is_location(name)) continue;
    text += name + std::visit([](const auto& held) { return fmt::format(" {}\n", held); }, value);
  }
  for (const auto& [name, hash] : workload.inputs.hashes) {
    // Data files are named by their paths, and their content is in the memory.
    if (!name.starts_with("data:")) text += fmt::format("{} {}\n", name, hash);
  }
  return content_hash(text);
}

std::string program_identity(const ProgramOptions& program) {
  const auto& includes = program.compile.include_directories;
  return fmt::format("{} {} {} {} {}", program.names, program.compile.defines,
                     std::vector<std::string>(includes.begin(), includes.end()),
                     program.compile.optimization, content_hash(program.compile.generated));
}

std::string scene_identity(const WorkloadOptions& options) {
  const scene::SceneFiles& files = options.scene;
  const std::vector<std::string> paths = {files.model, files.view, files.light, files.camera,
                                          options.memory_dump};
  // A bundled program may bring its own.
  return fmt::format("{} {} {} {}", paths, options.no_scene, shades_with_mdl(options),
                     files.model.empty() ? options.program.names : Arguments{});
}

std::string linked_identity(const WorkloadOptions& options) {
  const scene::Vec3 sky = options.layout.background;
  return fmt::format("{} {} {} {} {} {}", scene_identity(options), options.shading.given(),
                     options.has_background, sky.x, sky.y, sky.z);
}

}  // namespace

std::string PreparedJob::key_on(const sim::Machine& machine) const {
  return content_hash(hash + sim::machine_to_yaml(machine));
}

template <class Key, class Value, class Make>
Value& JobCache::once(std::map<Key, Made<Value>>& made, const Key& key, const Make& make) {
  const auto [place, is_new] = made.try_emplace(key);
  Made<Value>& entry = place->second;
  try {
    if (is_new) entry.value.emplace(make());
  } catch (const InputError& error) {
    entry.error = error.what();
  }
  if (!entry.value) throw InputError(entry.error);
  return *entry.value;
}

void JobCache::compile_ahead(const std::vector<Point>& jobs, unsigned workers) {
  std::set<std::string> seen;
  std::vector<toolchain::CompileOptions> builds;
  for (const Point& job : jobs) {
    try {
      const WorkloadOptions options = study_.job_at(job).workload;
      if (shades_with_mdl(options)) continue;  // its program depends on its scene
      const ProgramOptions& program = options.program;
      const std::string identity = program_identity(program);
      if (programs_.contains(identity) || !seen.insert(identity).second) continue;
      if (const ProgramSource source = find_program(program); !source.is_elf) {
        builds.push_back(compile_options(program, source));
      }
    } catch (const InputError&) {
      // `prepare` will say what is wrong.
    }
  }
  if (builds.size() < 2) return;
  WorkerPool{workers, interrupt_}.run(
      builds.size(), [&](std::size_t i) { return toolchain::compile(builds[i]).executable; },
      [](std::size_t, const JobResult&) {});
}

PreparedJob& JobCache::prepare(const Point& job) {
  return once(jobs_, job, [&] {
    const Job given = study_.job_at(job);
    WorkloadOptions options = given.workload;
    const std::string scene_key = scene_identity(options);
    const auto& scene = once(scenes_, scene_key, [&] { return load_scene(options); });
    if (shades_with_mdl(options)) {
      const std::string key = linked_identity(options);
      if (!linked_.contains(key)) linked_.clear();
      default_to_path_tracing(options);
      use_linked_scene(once(linked_, key, [&] { return link_scene(options, scene); }), options);
    }
    const auto& compiled = once(programs_, program_identity(options.program),
                                [&] { return build_program(options.program); });
    PreparedJob prepared{prepare_workload(options, scene, compiled), given.simulation, {}};
    prepared.hash =
        job_hash(prepared.workload, given.simulation) + (study_.profile ? "+profile" : "");
    bytes_ += (prepared.workload.image.words.size() + prepared.workload.program.words.size()) *
              sizeof(std::uint32_t);
    last_scene_ = scene_key;
    return prepared;
  });
}

bool JobCache::is_full() const { return bytes_ > kMostBytesHeld; }

void JobCache::clear() {
  jobs_.clear();
  std::erase_if(scenes_, [&](const auto& entry) { return entry.first != last_scene_; });
  bytes_ = 0;
}

}  // namespace traxlab::app
