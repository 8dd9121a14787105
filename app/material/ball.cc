#include "app/material/ball.hpp"

#include <algorithm>
#include <cmath>

#include <numbers>

#include "app/record/summary.hpp"
#include "app/workload/material_scene.hpp"
#include "compiler/material/compile.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "workloads/tracer/studio.hpp"

namespace traxlab::app {

WorkloadOptions ball_options() {
  WorkloadOptions options;
  default_to_path_tracing(options);
  return options;
}

void put_on_ball(const material::CompiledMaterial& material, WorkloadOptions& options,
                 const backend::CodeOptions& code) {
  if (material.find("surface.scattering") == nullptr) {
    throw InputError(material.name() + " has no surface to put on the ball");
  }
  const std::string name = material.name().substr(material.name().rfind(':') + 1);
  const material::Instance floor(tracer::tracer_definition("studio_floor"));
  backend::LinkUnit unit(code);
  std::vector<scene::Light> lamps;
  if (is_in_studio(options)) lamps.push_back(tracer::studio_key_light());
  const LinkedScene linked = with_lights(
      tracer::link_materials(
          unit, {{name, material, 4 * std::numbers::pi}, {"the floor", material::compile(floor)}}),
      options, lamps, 1);
  linked.inputs->materials.costs_first = true;
  linked.inputs->options["program"] = {name};
  options.program.names = {data_directory() / "workloads/programs/material/ball.cc"};
  options.no_scene = true;
  use_linked_scene(linked, options);
}

Outcome render_ball(const material::CompiledMaterial& material, WorkloadOptions options,
                    const sim::Machine& machine, const SimulationOptions& simulation,
                    const backend::CodeOptions& code) {
  put_on_ball(material, options, code);
  Workload workload = prepare_workload(options, std::nullopt);
  if (options.program.compile.target == toolchain::Target::kNative) {
    return run_on_host(std::move(workload), machine, simulation.jobs);
  }
  return simulate(workload, machine, simulation);
}

MaterialCost cost_on_ball(const material::CompiledMaterial& material, const sim::Machine& machine) {
  WorkloadOptions options = ball_options();
  options.layout.width = options.layout.height = kCostPictureSide;
  options.layout.num_samples = 1;
  const Record record = render_ball(material, options, machine).record;
  if (record.partial() || !record.material_cost) throw InputError(ending_message(record));
  return *record.material_cost;
}

std::uint64_t cycles_per_call(const MaterialCost& cost, std::string_view function) {
  const auto found = std::ranges::find(cost.functions, function, &FunctionCost::name);
  return found == cost.functions.end() ? 0 : std::llround(found->cycles_per_call());
}

}  // namespace traxlab::app
