#include "app/inspect/inspection.hpp"

#include "app/console/output_files.hpp"
#include "app/console/text_table.hpp"
#include "app/profile/layer_profile.hpp"
#include "app/profile/material_text.hpp"
#include "app/profile/profile_export.hpp"
#include "app/profile/profile_text.hpp"
#include "app/report/report.hpp"
#include "app/trace/perfetto.hpp"
#include "app/trace/vcd.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

// With no --pipeline, the run's length is not known until it is too late to record. So its start is
// recorded, and a stretch of that is shown: past the cold caches, or in the middle of a short run.
constexpr sim::Cycle kUsualFirstCycle = 10'000;
constexpr sim::Cycle kUsualCycles = 1000;

Pipeline observed_pipeline(const InspectOptions& options, const Workload& workload,
                           const Outcome& outcome) {
  const sim::Cycle run_cycles = outcome.record.whole.statistics.cycles;
  std::span<const sim::PipelineCell> cells = outcome.observations.pipeline;
  Pipeline pipeline{.threads = outcome.record.machine.tm.threads};
  if (options.pipeline) {
    pipeline.tm = options.pipeline->tm;
    pipeline.first_cycle = options.pipeline->begin;
    if (cells.empty()) {
      print_warning(fmt::format("--pipeline begins after the run, which took {}",
                                counted(run_cycles, "cycle")));
    }
  } else if (!cells.empty()) {
    const sim::Cycle shown = std::min(kUsualCycles, run_cycles);
    pipeline.first_cycle = std::min(kUsualFirstCycle, (run_cycles - shown) / 2);
    cells = cells.subspan(std::min(pipeline.first_cycle * pipeline.threads, cells.size()));
    cells = cells.first(std::min(shown * pipeline.threads, cells.size()));
  }
  if (!cells.empty()) {
    fill_pipeline(pipeline, cells, workload.program, workload.compiled.executable);
  }
  return pipeline;
}

}  // namespace

void check_inspection(const InspectOptions& options, const sim::Machine& machine, bool native) {
  if (native && options.any()) {
    throw InputError("--native has no cycles, so there can be no profile, report, trace or advice");
  }
  if (options.waited_for && !options.needs_profile()) {
    throw InputError("--waited-for needs a profile: add --profile");
  }
  for (const auto& [option, path] : options.files()) {
    if (is_standard_output(path)) throw InputError(option + " needs a file's name");
  }
  if (!options.pipeline) return;
  if (options.pipeline->tm >= machine.tms()) {
    throw InputError(fmt::format("--pipeline: there is no TM {}; the machine has {}, from 0",
                                 options.pipeline->tm, counted(machine.tms(), "TM")));
  }
  const sim::Cycle most = Pipeline::kMaxCells / machine.tm.threads;
  if (options.pipeline->end - options.pipeline->begin > most) {
    throw InputError(fmt::format("--pipeline: at most {} cycles of {} can be recorded",
                                 with_commas(most), counted(machine.tm.threads, "thread")));
  }
}

sim::ObserveOptions what_to_observe(const InspectOptions& options,
                                    const scene::FrameBuffer& frame) {
  sim::ObserveOptions observe;
  observe.profile = options.needs_profile();
  observe.timeline = !options.report.empty() || !options.perfetto.empty();
  if (!options.report.empty()) {
    observe.work_items = {frame.first_word, 3, frame.width * frame.height};
  }
  observe.pipeline = options.pipeline;
  if (!observe.pipeline && options.writes_pipeline()) {
    observe.pipeline = sim::PipelineSpan{.end = kUsualFirstCycle + kUsualCycles};
  }
  return observe;
}

Inspection::Inspection(const InspectOptions& options, const Workload& workload,
                       const Outcome& outcome)
    : options_(options),
      outcome_(outcome),
      pipeline_(observed_pipeline(options, workload, outcome)) {
  if (!options.needs_profile()) return;
  if (outcome.observations.profile.entries.empty()) {
    print_warning("the run ended before anything was profiled");
  }
  profile_ = attribute_to_source(outcome.observations.profile, outcome.record.whole.statistics,
                                 workload.program, workload.compiled);
  if (!outcome.parts.empty()) profile_->parts = outcome.parts;
  if (!profile_->parts.empty()) profile_->parts = charge_parts(workload.parts, profile_->parts);
  layers_ = attribute_to_layers(outcome.observations.profile, workload.materials.labels,
                                workload.compiled.executable);
}

WaitsGoTo Inspection::waits() const {
  return options_.waited_for ? WaitsGoTo::kAwaited : WaitsGoTo::kWaiting;
}

std::optional<ProfileRecord> Inspection::profile_record() const {
  if (!profile_) return std::nullopt;
  ProfileRecord record = profile_->record();
  record.layers = layers_;
  return record;
}

std::string Inspection::text(const Style& style, bool verbose) const {
  std::string text;
  if (profile_) {
    const ProfileView view{waits(), style, verbose};
    if (options_.profile) {
      text += profile_text(*profile_, view);
      text += layers_text(layers_, profile_->thread_cycles(), style, verbose);
    }
    if (options_.annotate) text += annotated_source(*profile_, view);
    if (options_.disassemble) text += annotated_disassembly(*profile_, view);
  }
  if (!pipeline_.cells.empty() && !options_.writes_pipeline()) {
    text += pipeline_text(pipeline_, style);
  }
  return text;
}

void Inspection::write_files(const Record& record) const {
  const auto write = [](const std::filesystem::path& path, const auto& make) {
    if (!path.empty()) write_file(path, make());
  };
  const sim::Observations& observations = outcome_.observations;
  if (profile_) {
    const SourceProfile& profile = *profile_;
    write(options_.callgrind, [&] { return callgrind_text(profile, waits()); });
    write(options_.folded, [&] { return folded_stacks(profile, waits()); });
    write(options_.report, [&] {
      return report_page({record, outcome_.picture, observations, profile, waits(), pipeline_,
                          outcome_.pass_pictures});
    });
  }
  write(options_.perfetto, [&] { return perfetto_trace(pipeline_, observations.timeline); });
  write(options_.vcd, [&] { return vcd_text(pipeline_, record.machine); });
}

}  // namespace traxlab::app
