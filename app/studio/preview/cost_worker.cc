// Simulates a subject, with a profile.
#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "app/inspect/inspection.hpp"
#include "app/record/summary.hpp"
#include "app/studio/preview/jobs.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::studio {
namespace {

using nlohmann::json;

/// The simulator is this many times as patient as the preview, between two pixels.
constexpr double kMorePatience = 2;

Quality cost_quality(const Quality& full, std::uint32_t pixels) {
  if (pixels == 0) return full;
  const Quality one_sample = {full.width, full.height, 1};
  return one_sample.scaled(std::min(std::sqrt(pixels / one_sample.work()), 1.0));
}

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Passes the progress on, and stops a run that makes none. It goes by processor time, since this
/// process gives way to all others.
class ProgressWatch {
 public:
  explicit ProgressWatch(Inbox& inbox) : inbox_(inbox) {}

  double limit() const { return kMorePatience * inbox_.current().settings.patience_seconds; }

  void note(double fraction) {
    constexpr double kLeastShown = 0.02;
    if (fraction > fraction_) {
      fraction_ = fraction;
      moved_at_ = processor_seconds();
    }
    if (processor_seconds() - moved_at_ > limit()) inbox_.stop();
    if (fraction < shown_ + kLeastShown) return;
    inbox_.send(status_message(WorkerRole::kCost, "running", {}, shown_ = fraction));
  }

 private:
  Inbox& inbox_;
  double fraction_ = 0, shown_ = 0;
  double moved_at_ = processor_seconds();
};

json node_costs(std::vector<app::ProfilePart> parts) {
  std::ranges::stable_sort(parts, std::greater(),
                           [](const app::ProfilePart& part) { return part.self.cycles(); });
  json nodes = json::array();
  for (const app::ProfilePart& part : parts) {
    nodes.push_back({{"name", part.name},
                     {"kind", part.kind},
                     {"within", part.within},
                     {"self", part.self.cycles()},
                     {"total", part.total.cycles()}});
  }
  return nodes;
}

json cost_message(const app::Record& record, const app::ProfileRecord& profile) {
  const sim::Statistics& counts = record.whole.statistics;
  json message = {{"type", "preview.cost"},
                  {"cycles", counts.cycles},
                  {"threads", record.machine.threads()},
                  {"issueRate", app::rates(record, record.whole).issue_rate},
                  {"nodes", node_costs(profile.parts)},
                  {"passes", json::array()}};
  for (std::size_t i = 0; i < sim::kActivityCount; ++i) {
    message["stalls"].push_back(
        {{"name", sim::kActivityNames[i]}, {"threadCycles", counts.thread_cycles[i]}});
  }
  for (const app::PassRecord& pass : record.passes) {
    message["passes"].push_back(
        {{"name", pass.name}, {"type", pass.type}, {"cycles", pass.cost.cycles}});
  }
  return message;
}

}  // namespace

void simulate_cost(const Subject& subject, WorkerState& state) {
  Inbox& inbox = state.inbox;
  const PreviewView& view = inbox.current().view;
  const Take take = {cost_quality(subject.full(), view.cost_pixels), Take::Code::kChip};
  Shot shot = subject.prepare(take);
  if (state.programs.find(shot.program()) == nullptr) {
    inbox.send(status_message(WorkerRole::kCost, "compiling"));
  }
  const toolchain::CompiledProgram* const program = state.programs.wait(shot.program(), inbox);
  if (program == nullptr || inbox.has_newer()) return;

  app::Workload workload = app::prepare_workload(shot.run.workload, std::nullopt, *program);
  ProgressWatch watch(inbox);
  const app::Watchers watchers = {
      .interrupt = &inbox.interrupt(),
      .on_progress = [&watch](double fraction, sim::Cycle) { watch.note(fraction); },
      .observe = app::what_to_observe(shot.run.inspect, workload.frame)};
  shot.run.simulation.jobs = std::max(available_cores() / 2, 1U);
  inbox.allow(0, HUGE_VAL);
  const app::Outcome outcome =
      app::simulate(workload, shot.run.machine.draft().finish(), shot.run.simulation, watchers);
  if (inbox.has_newer()) return;
  if (outcome.record.fault) throw InputError(app::ending_message(outcome.record));
  if (outcome.record.partial()) {
    throw InputError(
        fmt::format("The simulation was stopped after {:.0f} s without a pixel. Is there a loop "
                    "that never ends?",
                    watch.limit()));
  }
  const app::Inspection inspection(shot.run.inspect, workload, outcome);
  json message =
      cost_message(outcome.record, inspection.profile_record().value_or(app::ProfileRecord()));
  message.update({{"machine", view.machine},
                  {"width", take.quality.width},
                  {"height", take.quality.height},
                  {"samples", take.quality.samples},
                  {"command", subject.command(take)}});
  inbox.send(std::move(message));
  inbox.send(status_message(WorkerRole::kCost, "done", {}, 1));
}

}  // namespace traxlab::studio
