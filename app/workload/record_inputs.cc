#include "app/workload/record_inputs.hpp"

#include <fmt/format.h>

#include "app/console/version.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

RecordInputs record_inputs(const WorkloadOptions& options, const std::optional<scene::Scene>& scene,
                           const Workload& workload) {
  RecordInputs inputs = {std::string(traxlab_version()),
                         workload.compiled.clang_version,
                         option_values(options, workload.frame),
                         {}};
  if (!options.hashes_inputs) return inputs;
  inputs.hashes = input_hashes(options, scene, workload);
  if (options.generated) add_generated_inputs(options, inputs);
  return inputs;
}

std::string name_among(const fs::path& file, const fs::path& first) {
  const fs::path start = fs::weakly_canonical(fs::absolute(first));
  return fs::weakly_canonical(fs::absolute(file))
      .lexically_relative(fs::is_directory(start) ? start : start.parent_path());
}

}  // namespace traxlab::app
