#include "sim/chip/tm_array.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sim/chip/prefetch.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::sim {
namespace {

unsigned group_count(const LaunchPlan& plan) {
  const Machine& machine = plan.machine;
  if (plan.options.jobs != 0) return std::min(plan.options.jobs, machine.tms());
  // With fewer thread-cycles in its window, a host thread spends more time meeting the others than
  // it saves them.
  constexpr Cycle kWorthAThread = 768;
  const Cycle helpful = machine.threads() * machine.epoch() / kWorthAThread;
  return std::clamp<Cycle>(helpful, 1, std::min(available_cores(), machine.tms()));
}

/// The first group gets fewer: the others' host threads work ahead while its own runs the uncore.
std::uint32_t tms_up_to(unsigned group, unsigned groups, std::uint32_t tms) {
  constexpr double kLighter = 0.05;
  const auto rounded = std::lround(tms * (group - kLighter) / (groups - kLighter));
  return std::clamp<std::uint32_t>(rounded, group, tms - (groups - group));
}

std::uint64_t sum(const Tally::ByRange& counts) {
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace

TmArray::TmArray(const LaunchPlan& plan, Storage& storage, Observations& observations)
    : plan_(plan),
      crew_(
          group_count(plan), [this](unsigned group) { run_group(group); },
          [this](unsigned group) {
            return plan_.options.debugger == nullptr && groups_[group].work_ahead();
          }) {
  const unsigned count = group_count(plan);
  last_requests_.resize(count - 1);
  for (unsigned group = 1; group <= count; ++group) {
    const std::uint32_t first = tms_.size();
    const std::uint32_t end = tms_up_to(group, count, plan.machine.tms());
    for (Tm& tm : groups_.emplace_back(plan, storage, observations, first, end - first).tms()) {
      tms_.push_back(&tm);
    }
  }
}

void TmArray::run_group(unsigned group) {
  if (group == 0 && crew_.threads() > 1) {
    // The other host threads have read these, and this one is going to fill them again.
    prefetch<Intent::kWrite>(last_window_.replies);
    prefetch<Intent::kWrite>(last_window_.acknowledgements);
  }
  groups_[group].run(window_);
}

void TmArray::run(const Window& window) {
  last_window_ = std::exchange(window_, window);
  serial_share_.begin_window();
  crew_.run_round();
  serial_share_.end_window();
  if (groups_.size() > 1) {
    for (const std::span<const Request> requests : last_requests_)
      prefetch<Intent::kRead>(requests);
    __builtin_prefetch(&window_, 1);
    for (std::size_t i = 0; i < last_requests_.size(); ++i)
      last_requests_[i] = groups_[i + 1].workspace().requests;
  }
  merge_requests(last_window_.end);
  merge_events();
}

// A counting sort, which keeps the order of the TMs within each cycle.
void TmArray::merge_requests(Cycle begin) {
  requests_.clear();
  std::size_t count = 0;
  for (const TmGroup& group : groups_) count += group.workspace().requests.size();
  if (count == 0) return;
  if (tms_.size() == 1) {
    for (const Request& request : groups_[0].workspace().requests) requests_.push_back(&request);
    return;
  }
  places_.assign(window_.end - begin + 1, 0);
  for (const TmGroup& group : groups_) {
    for (const Request& request : group.workspace().requests) ++places_[request.cycle - begin + 1];
  }
  std::partial_sum(places_.begin(), places_.end(), places_.begin());
  requests_.resize(count);
  for (const TmGroup& group : groups_) {
    for (const Request& request : group.workspace().requests)
      requests_[places_[request.cycle - begin]++] = &request;
  }
}

void TmArray::merge_events() {
  events_.clear();
  for (const TmGroup& group : groups_) {
    for (const Event& event : group.workspace().events) events_.push_back(&event);
  }
  if (events_.empty()) return;
  std::ranges::stable_sort(
      events_, {}, [](const Event* event) { return std::pair(event->cycle, event->thread); });
}

void TmArray::flush_lines() {
  for (TmGroup& group : groups_) group.workspace().events.clear();
  for (Tm* tm : tms_) tm->flush_lines();
  merge_events();
}

std::uint32_t TmArray::halted_threads() const {
  std::uint32_t halted = 0;
  for (const TmGroup& group : groups_) halted += group.workspace().halted_threads;
  return halted;
}

Cycle TmArray::after_last_halt() const {
  Cycle last = 0;
  for (const TmGroup& group : groups_) last = std::max(last, group.workspace().after_last_halt);
  return last;
}

Statistics TmArray::statistics(Cycle now) const {
  Statistics total;
  for (const TmGroup& group : groups_)
    total += group.tally_at(now).statistics(plan_.code, plan_.space);
  total.cycles = now;
  return total;
}

Profile TmArray::profile(Cycle now) const {
  Profiler::Merged merged;
  for (const TmGroup& group : groups_) {
    const Tally tally = group.tally_at(now);
    tally.profiler->merge_into(merged, tally.issue_counts());
  }
  return Profiler::flatten(merged);
}

Timeline::Sample TmArray::totals(Cycle now) const {
  Timeline::Sample totals;
  totals.cycles = now;
  for (const TmGroup& group : groups_) {
    const Tally& tally = group.workspace().tally;
    totals.thread_cycles += tally.thread_cycles;
    totals.l1_loads += sum(tally.loads);
    totals.l1_misses += sum(tally.misses);
  }
  for (const Tm* tm : tms_) tm->add_open_waits(totals.thread_cycles, now);
  return totals;
}

std::uint64_t TmArray::stores() const {
  std::uint64_t stores = 0;
  for (const TmGroup& group : groups_) stores += sum(group.workspace().tally.stores);
  return stores;
}

}  // namespace traxlab::sim
