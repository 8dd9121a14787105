#include "app/workload/material_scene.hpp"

#include <numbers>
#include <set>
#include <utility>

#include "app/workload/code_options.hpp"
#include "app/workload/diagnostics.hpp"
#include "app/workload/missing_textures.hpp"
#include "app/workload/program_source.hpp"
#include "compiler/material/source.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/shading/scene_materials.hpp"
#include "workloads/tracer/scene_tables.hpp"
#include "workloads/tracer/studio.hpp"

namespace traxlab::app {
namespace {

bool is_bundled_pathtracer(const ProgramOptions& program) {
  return program.names == Arguments{"pathtracer"} && find_program(program).is_bundled;
}

std::vector<std::uint32_t> sky_words(const WorkloadOptions& options) {
  const ShadingOptions& shading = options.shading;
  if (!shading.environment.empty()) return environment_words(shading);
  return shading::pack_environment(
      is_in_studio(options) ? tracer::studio_environment()
                            : shading::Environment{1, 1, {max(options.layout.background, {})}},
      {shading.environment_scale, shading.environment_rotation,
       is_in_studio(options) ? tracer::kStudioRoomRadiance : 0});
}

/// The memory map's light has only a place. This makes it as bright at the middle of the model,
/// whatever that model's size: a white surface there that faces it shows as 0.6.
scene::Light lamp_of_memory_map(const scene::Scene& scene) {
  const scene::Box& box = scene.bvh.nodes[0].box;
  const float distance = std::max(length(scene.light - box.centre()), length(box.size()) / 8);
  const float intensity = 0.6F * std::numbers::pi_v<float> * distance * distance;
  return {.position = scene.light, .intensity = {intensity, intensity, intensity}};
}

std::vector<scene::Light> lamps_of(const scene::Scene& scene, const WorkloadOptions& options,
                                   bool has_emitters) {
  std::vector<scene::Light> lamps = scene.mesh.lights;
  const bool has_light_file =
      !options.scene.light.empty() || (lamps.empty() && !scene.light_is_automatic);
  if (has_light_file || (lamps.empty() && !has_emitters && is_in_studio(options))) {
    lamps.push_back(lamp_of_memory_map(scene));
  }
  return lamps;
}

void refuse_senseless_params(const std::vector<std::string>& params) {
  static const std::set<std::string> kAmounts = {"epsilon", "exposure", "light", "meters", "steps"};
  for (const std::string& param : params) {
    const std::string name = param.substr(0, param.find('='));
    if (!kAmounts.contains(name)) continue;
    const double value = parse_number<double>(param.substr(name.size() + 1)).value_or(1);
    if (value < 0 || (value == 0 && name == "meters")) {
      throw InputError(fmt::format("--param {}: it must be {}", param,
                                   name == "meters" ? "over 0" : "0 or more"));
    }
  }
}

std::vector<tracer::TableMaterial> table_of(const shading::SceneMaterials& materials,
                                            const scene::Mesh& mesh) {
  const std::vector<double> areas = tracer::material_areas(mesh);
  std::vector<tracer::TableMaterial> table;
  table.reserve(areas.size());
  for (const shading::SceneMaterial& each : materials.materials) {
    if (each.is_used) {
      refuse_missing_textures(each.instance);
      warn_of_values_out_of_range(each.instance, each.name + ":");
    }
    table.push_back({each.name, each.compiled, areas[table.size()], each.is_used, each.is_one_sided,
                     each.is_unlit});
  }
  return table;
}

}  // namespace

bool shades_with_mdl(const WorkloadOptions& options) {
  if (options.links_mdl) return true;
  if (options.generated) return false;  // the command has made its own program
  const bool is_asked_for = !options.shading.given().empty();
  if (is_bundled_pathtracer(options.program)) {
    const std::string extension = lower_case(options.scene.model.extension().native());
    const bool is_read = !options.no_scene && options.memory_dump.empty();
    return is_asked_for || (is_read && (extension == ".gltf" || extension == ".glb"));
  }
  if (!is_asked_for) return false;
  throw InputError(
      "MDL materials and environments are for pathtracer; add --mdl to link them into a program "
      "of your own");
}

void default_to_path_tracing(WorkloadOptions& options) {
  if (!options.has_samples) options.layout.num_samples = 4;
  if (!options.has_depth) options.layout.ray_depth = 3;
}

bool is_in_studio(const WorkloadOptions& options) {
  return options.shading.environment.empty() && !options.has_background;
}

LinkedScene with_lights(tracer::LinkedMaterials materials, const WorkloadOptions& options,
                        const std::vector<scene::Light>& lamps, float lamp_distance) {
  const auto inputs = std::make_shared<GeneratedInputs>();
  inputs->arrays["materials"] = bytes_of(materials.table);
  inputs->arrays["resources"] = bytes_of(std::exchange(materials.resources, {}));
  inputs->arrays["environment"] = bytes_of(sky_words(options));
  inputs->arrays["lamps"] = bytes_of(tracer::pack_lamps(lamps, lamp_distance));
  inputs->files = std::move(materials.files);
  inputs->materials = {.labels = std::move(materials.labels),
                       .resource_bytes = inputs->arrays["resources"].size(),
                       .is_linear = true};
  return {std::move(materials.code), inputs};
}

LinkedScene link_scene(const WorkloadOptions& options, const std::optional<scene::Scene>& scene) {
  if (!scene)
    throw InputError("shading with MDL needs a --model, and no --no-scene or --load-memory");
  const scene::Mesh& mesh = scene->mesh;
  mdl::Loader loader(options.shading.mdl_paths);
  const shading::SceneMaterials materials =
      shading::scene_materials(mesh, bindings_of(options.shading), loader);
  print_diagnostics(materials.warnings);
  print_diagnostics(loader.take_warnings());
  const std::vector<tracer::TableMaterial> table = table_of(materials, mesh);
  backend::CodeOptions code = tracer::tracer_code_options();
  code.texture_spaces = materials.texture_spaces;
  backend::LinkUnit unit(code);

  const std::vector<std::uint32_t> emitters = tracer::pack_emitters(mesh, scene->bvh, table);
  LinkedScene linked = with_lights(tracer::link_materials(unit, table), options,
                                   lamps_of(*scene, options, !emitters.empty()),
                                   length(scene->bvh.nodes[0].box.size()) / 2);
  GeneratedInputs& inputs = *linked.inputs;
  inputs.arrays["corners"] = bytes_of(tracer::pack_corners(mesh, scene->bvh, code.texture_spaces));
  if (!emitters.empty()) inputs.arrays["emitters"] = bytes_of(emitters);
  std::set<std::filesystem::path> sources;
  for (const tracer::TableMaterial& each : table) {
    std::ranges::copy(material::files_of(each.compiled), std::inserter(sources, sources.end()));
  }
  inputs.files.insert(inputs.files.end(), sources.begin(), sources.end());
  return linked;
}

void use_linked_scene(const LinkedScene& linked, WorkloadOptions& options) {
  if (!options.links_mdl || is_bundled_pathtracer(options.program)) {
    refuse_senseless_params(options.params);
  }
  options.generated = linked.inputs;
  options.program.compile.generated = linked.code;
  if (!is_bundled_pathtracer(options.program)) return;
  options.generated->options["program"] = options.program.names;
  options.program.names = {data_directory() / "workloads/programs/material/path_tracer.cc"};
}

}  // namespace traxlab::app
