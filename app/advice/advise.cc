#include "app/advice/advise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/console/text_table.hpp"
#include "app/record/bottleneck.hpp"
#include "app/record/record_json.hpp"
#include "app/record/summary.hpp"
#include "app/workload/progress.hpp"
#include "app/workload/simulate.hpp"
#include "sim/config/validate.hpp"
#include "support/error.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::app {
namespace {

constexpr std::size_t kPricedTrials = 4;
constexpr std::size_t kUnpricedTrials = 2;
constexpr double kLeastPromise = 0.001;
/// A program may never end on a machine that it was not written for.
constexpr sim::Cycle kMaxSlowdown = 4;
/// The limit also holds for warm-up frames, whose caches are cold.
constexpr sim::Cycle kMaxColdSlowdown = 100;

/// Changes that cost no area would crowd out those that a designer can really trade. More TMs come
/// last, as the yardstick: a change is worth its area only if it beats them.
std::vector<Relief> choose_trials(const Record& record) {
  const sim::Machine& machine = record.machine;
  std::vector<Relief> trials;
  std::size_t priced = kPricedTrials;
  std::size_t unpriced = kUnpricedTrials;
  for (const Relief& relief : rank_reliefs(machine, record.reported().statistics)) {
    std::size_t& left = relief.key->pricing == sim::Pricing::kPriced ? priced : unpriced;
    if (left == 0 || relief.promise < kLeastPromise) continue;
    --left;
    trials.push_back(relief);
  }
  const Relief more_tms{&sim::machine_key("tms_per_l2"), 2.0 * machine.tms_per_l2};
  if (!sim::find_problem(more_tms.applied_to(machine))) trials.push_back(more_tms);
  return trials;
}

std::string purpose_of(const Relief& relief, const Record& record) {
  for (const Limit& limit : find_limits(record.machine, record.reported().statistics)) {
    if (std::ranges::count(limit.reliefs, relief.key, &Relief::key) > 0) return limit.name;
  }
  return "more of everything";
}

Advice advice_from(const Relief& relief, const Record& before, const Record& after) {
  return {.change = relief.assignment(),
          .was = relief.key->format(relief.key->get(before.machine)),
          .relieves = purpose_of(relief, before),
          .is_priced = relief.key->pricing == sim::Pricing::kPriced,
          .cycles = after.whole.statistics.cycles,
          .area_mm2 = after.area_mm2.total(),
          .energy_j = after.whole.energy.total_j()};
}

}  // namespace

std::vector<Advice> advise(Workload& workload, const Record& record,
                           const SimulationOptions& options) {
  if (record.partial()) {
    print_warning("--advise needs a run that finishes");
    return {};
  }
  const std::vector<Relief> trials = choose_trials(record);
  SimulationOptions each = options;
  each.jobs = 1;
  each.max_cycles = (options.warm_up_frames == 0 ? kMaxSlowdown : kMaxColdSlowdown) *
                    record.whole.statistics.cycles;
  const auto try_change = [&](std::size_t i) {
    const Record changed = simulate(workload, trials[i].applied_to(record.machine), each).record;
    if (changed.ending == sim::Ending::kCycleLimit) throw InputError("the run was far longer");
    if (changed.partial()) throw InputError(ending_message(changed));
    return record_text(changed);
  };

  std::vector<Advice> advice;
  ProgressBar bar;
  const auto keep = [&](std::size_t i, const JobResult& result) {
    if (!result.ok()) {
      bar.erase();
      print_warning(fmt::format("no advice on {}: {}", trials[i].assignment(), result.text));
      return;
    }
    const Record changed = record_from_json(nlohmann::ordered_json::parse(result.text), "--advise");
    advice.push_back(advice_from(trials[i], record, changed));
    if (is_terminal(stderr)) bar.update(share(advice.size(), trials.size()), "trying changes");
  };
  std::fflush(stdout);
  WorkerPool{options.jobs, &InterruptCatcher::flag()}.run(trials.size(), try_change, keep);
  std::ranges::sort(advice, {}, [](const Advice& a) { return std::tie(a.cycles, a.change); });
  return advice;
}

std::string advice_text(const Record& record, const Style& style) {
  if (record.advice.empty()) return "";
  const auto change = [](double factor) { return fmt::format("{:+.1f}%", 100 * (factor - 1)); };
  const double area = record.area_mm2.total();
  TextTable table("lrlrrrrrr", {"Advice, each simulated", "was", "relieves", "cycles", "speed",
                                "mm2", "area", "speed/area", "energy"});
  for (const Advice& advice : record.advice) {
    const double speed = share(record.whole.statistics.cycles, advice.cycles);
    const double growth = sim::ratio(advice.area_mm2, area);
    table.add({"--set " + advice.change, advice.was, advice.relieves, with_commas(advice.cycles),
               change(speed),
               advice.is_priced ? fmt::format("{:+.3f}", advice.area_mm2 - area) : "unpriced",
               advice.is_priced ? change(growth) : "",
               advice.is_priced ? change(sim::ratio(speed, growth)) : "",
               change(sim::ratio(advice.energy_j, record.whole.energy.total_j()))});
  }
  return "\n" + table.text(style);
}

}  // namespace traxlab::app
