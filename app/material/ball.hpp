// A material on a lit ball: its picture and its cost. `traxlab material render` is made of these.
#pragma once

#include <array>

#include "app/workload/simulate.hpp"
#include "compiler/backend/options.hpp"
#include "compiler/material/compiled_material.hpp"
#include "workloads/tracer/material_table.hpp"

namespace traxlab::app {

/// The ball's own defaults for the picture, the samples and the depth. Change them at will, or add
/// params, an environment, or `program.compile.target`.
WorkloadOptions ball_options();

/// Makes `options` those of the ball's program, with the material linked in. `run` takes them, and
/// so does `prepare_workload` with no scene. Throws InputError.
void put_on_ball(const material::CompiledMaterial& material, WorkloadOptions& options,
                 const backend::CodeOptions& code = tracer::tracer_code_options());

/// Builds and runs it, on the host if `options` say so. The picture is linear light: see
/// `encode_as_srgb`. A simulated run's record has `material_cost`. The same options trace the same
/// camera rays for any material. Throws InputError.
Outcome render_ball(const material::CompiledMaterial& material, WorkloadOptions options,
                    const sim::Machine& machine, const SimulationOptions& simulation = {},
                    const backend::CodeOptions& code = tracer::tracer_code_options());

/// Of the picture on which `cost_on_ball` measures, with one path for each pixel.
inline constexpr std::uint32_t kCostPictureSide = 24;

/// Throws InputError if the run does not reach its end.
MaterialCost cost_on_ball(const material::CompiledMaterial& material, const sim::Machine& machine);

/// Those that tables of many materials have a column for.
inline constexpr std::array kMainFunctions = {"init", "evaluate", "sample", "pdf", "emission"};

/// Rounded; 0 if the function was never called.
std::uint64_t cycles_per_call(const MaterialCost& cost, std::string_view function);

}  // namespace traxlab::app
