#include "app/workload/simulate.hpp"

#include <algorithm>

#include "app/console/stopwatch.hpp"
#include "app/console/terminal.hpp"
#include "app/workload/material_costs.hpp"
#include "app/workload/progress.hpp"
#include "sim/chip/simulation.hpp"
#include "support/srgb.hpp"

namespace traxlab::app {
namespace {

/// Returns the last launch: the frame that is asked for, or a warm-up frame that did not finish.
sim::LaunchResult launch_frames(sim::Simulation& simulation, const Workload& workload,
                                const SimulationOptions& options, const Watchers& watchers) {
  sim::LaunchOptions launch;
  launch.max_cycles = options.max_cycles;
  launch.jobs = options.jobs;
  launch.interrupt = watchers.interrupt;
  std::uint32_t frame = 0;
  if (watchers.on_progress) {
    launch.on_progress = [&](const sim::Progress& progress) {
      const auto pixels =
          simulation.memory().subspan(workload.frame.first_word, workload.frame.word_count());
      const double done = frame + fraction_done(progress, pixels, options.max_cycles);
      watchers.on_progress(done / (options.warm_up_frames + 1), progress.cycle);
    };
  }
  for (; frame < options.warm_up_frames; ++frame) {
    sim::LaunchResult result = simulation.launch(workload.program, launch);
    if (result.ending != sim::Ending::kFinished) return result;
  }
  launch.warm_up_cycles = options.warm_up_cycles;
  watch_launch(launch, watchers);
  launch.observe.profile |= workload.materials.costs_first;
  return simulation.launch(workload.program, launch);
}

FaultReport report_of(const sim::Fault& fault, const std::filesystem::path& executable) {
  return {fault.cause, fault.thread, fault.cycle, fault.address,
          isa::DebugInfo(executable).backtrace(fault.address, fault.registers, fault.stack)};
}

Span span_of(const sim::Machine& machine, const sim::Statistics& statistics) {
  return {statistics, sim::energy(machine, statistics)};
}

RecordInputs with_options(RecordInputs inputs, const SimulationOptions& options) {
  if (options.max_cycles != sim::kNever) inputs.options["max_cycles"] = options.max_cycles;
  inputs.options["warm_up"] = options.warm_up_cycles;
  inputs.options["warm_up_frames"] = std::uint64_t{options.warm_up_frames};
  return inputs;
}

}  // namespace

void watch_launch(sim::LaunchOptions& launch, const Watchers& watchers) {
  launch.observe = watchers.observe;
  launch.debugger = watchers.debugger;
  launch.on_dram_access = watchers.on_dram_access;
  if (watchers.on_line) {
    launch.on_line = [&](sim::ThreadId thread, sim::Cycle, std::string_view line) {
      watchers.on_line(thread, line);
    };
  }
}

Outcome outcome_of(const Workload& workload, const sim::Machine& machine,
                   const SimulationOptions& options, sim::LaunchResult result, double seconds) {
  Outcome outcome;
  Record& record = outcome.record;
  record.host = {.seconds = seconds,
                 .simulate_seconds = seconds,
                 .jobs = result.host_threads,
                 .serial_share = result.serial_share};
  record.machine = machine;
  record.inputs = with_options(workload.inputs, options);
  record.ending = result.ending;
  if (result.fault) record.fault = report_of(*result.fault, workload.compiled.executable);
  record.area_mm2 = sim::area_mm2(machine);
  record.whole = span_of(machine, result.statistics);
  if (result.measured) record.measured = span_of(machine, *result.measured);
  outcome.observations = std::move(result.observations);
  record_materials(workload, outcome.observations.profile, record);
  return outcome;
}

Outcome outcome_of(const Workload& workload, const toolchain::NativeResult& result,
                   double seconds) {
  Outcome outcome;
  Record& record = outcome.record;
  record.host = {.seconds = seconds, .simulate_seconds = seconds, .jobs = result.threads};
  record.native = true;
  record.inputs = workload.inputs;
  record.whole.statistics.counters = result.counters;
  if (result.interrupted) record.ending = sim::Ending::kInterrupted;
  if (const auto& fault = result.fault) {
    print(stderr, fault->report);
    record.ending = sim::Ending::kFault;
    record.fault = {
        .cause = fault->cause, .thread = {0, fault->thread}, .backtrace = fault->backtrace};
  }
  return outcome;
}

Outcome simulate(Workload& workload, const sim::Machine& machine, const SimulationOptions& options,
                 const Watchers& watchers) {
  const Stopwatch stopwatch;
  fit_to_machine(workload, machine);
  if (workload.launcher) return workload.launcher->simulate(workload, machine, options, watchers);
  sim::Simulation simulation(machine, workload.image);
  sim::LaunchResult result = launch_frames(simulation, workload, options, watchers);
  Outcome outcome = outcome_of(workload, machine, options, std::move(result), stopwatch.seconds());
  outcome.picture = scene::read_frame_buffer(workload.frame, simulation.memory());
  return outcome;
}

Outcome run_on_host(Workload workload, const sim::Machine& machine, unsigned jobs,
                    const Watchers& watchers) {
  const Stopwatch stopwatch;
  fit_to_machine(workload, machine);
  toolchain::NativeOptions options{.jobs = jobs,
                                   .global_registers = machine.global_registers.count,
                                   .interrupt = watchers.interrupt};
  if (watchers.on_line) {
    options.on_line = [&](unsigned thread, std::string_view line) {
      watchers.on_line({0, thread}, line);
    };
  }
  if (workload.launcher) return workload.launcher->run_on_host(workload, options, watchers);
  const toolchain::NativeResult result =
      toolchain::run_native(workload.compiled.executable, workload.image, options);
  Outcome outcome = outcome_of(workload, result, stopwatch.seconds());
  outcome.picture = scene::read_frame_buffer(workload.frame, workload.image.words);
  return outcome;
}

void encode_as_srgb(scene::Picture& picture) {
  // Image files truncate, so half a step makes them round.
  for (float& value : picture.rgb) value = linear_to_srgb(value) + 0.5F / 255;
}

}  // namespace traxlab::app
