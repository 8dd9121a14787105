#include "app/render/launch_sum.hpp"

#include <algorithm>
#include <utility>

namespace traxlab::app {
namespace {

using Samples = std::vector<sim::Timeline::Sample>;

void append_sample(Samples& samples, const sim::Timeline::Sample& next, sim::Cycle least_cycles) {
  if (samples.empty() || samples.back().cycles >= least_cycles) return samples.push_back(next);
  sim::Timeline::Sample& last = samples.back();
  last.thread_cycles += next.thread_cycles;
  using Sample = sim::Timeline::Sample;
  for (const auto member :
       {&Sample::cycles, &Sample::l1_loads, &Sample::l1_misses, &Sample::l2_loads,
        &Sample::l2_misses, &Sample::dram_reads, &Sample::dram_writes}) {
    last.*member += next.*member;
  }
}

}  // namespace

void ProfileSum::add(const sim::Profile& profile) {
  std::vector<std::uint32_t> numbers(profile.contexts.size());
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    const Key call = {numbers[profile.contexts[i].parent], profile.contexts[i].call_address};
    const auto [known, is_new] = callees_.emplace(call, contexts_.size());
    if (is_new) contexts_.push_back({call.first, call.second});
    numbers[i] = known->second;
  }
  for (const sim::Profile::Entry& entry : profile.entries) {
    sim::Profile::Entry& total = entries_[{numbers[entry.context], entry.address}];
    total.context = numbers[entry.context];
    total.address = entry.address;
    total.thread_cycles += entry.thread_cycles;
    total.waited_for += entry.waited_for;
  }
}

sim::Profile ProfileSum::sum() const {
  if (entries_.empty()) return {};
  sim::Profile profile{contexts_, {}};
  for (const auto& [key, entry] : entries_) profile.entries.push_back(entry);
  return profile;
}

sim::LaunchOptions LaunchSum::for_next(const sim::LaunchOptions& whole) const {
  const auto left = [start = cycles()](sim::Cycle cycle) { return cycle - std::min(cycle, start); };
  sim::LaunchOptions next = whole;
  next.warm_up_cycles = left(whole.warm_up_cycles);
  if (std::optional<sim::PipelineSpan>& span = next.observe.pipeline) {
    span = {span->tm, left(span->begin), left(span->end)};
    if (span->end == 0) span.reset();
  }
  if (whole.on_dram_access) {
    next.on_dram_access = [&whole, start = cycles()](sim::DramAccess access) {
      access.cycle += start;
      whole.on_dram_access(access);
    };
  }
  return next;
}

void LaunchSum::add(const sim::LaunchResult& result, const sim::LaunchOptions& whole) {
  const bool is_warm = whole.warm_up_cycles > 0 && cycles() >= whole.warm_up_cycles;
  if (is_warm || result.measured) {
    if (!sum_.measured) sum_.measured.emplace();
    *sum_.measured += is_warm ? result.statistics : *result.measured;
  }
  sum_.ending = result.ending;
  sum_.fault = result.fault;
  if (sum_.fault) sum_.fault->cycle += cycles();
  sum_.statistics += result.statistics;
  sum_.host_threads = std::max(sum_.host_threads, result.host_threads);
  serial_cycles_ += result.serial_share * static_cast<double>(result.statistics.cycles);
  profile_.add(result.observations.profile);
  add_timeline(result.observations.timeline);
  std::ranges::copy(result.observations.pipeline, std::back_inserter(sum_.observations.pipeline));
}

void LaunchSum::add_timeline(const sim::Timeline& timeline) {
  Samples& samples = sum_.observations.timeline.samples;
  for (const auto& sample : timeline.samples) append_sample(samples, sample, sample_cycles_);
  while (samples.size() > sim::Timeline::kMaxSamples) {
    sample_cycles_ *= 2;
    for (const auto& sample : std::exchange(samples, {})) {
      append_sample(samples, sample, sample_cycles_);
    }
  }
}

sim::LaunchResult LaunchSum::sum() && {
  sum_.observations.profile = profile_.sum();
  sum_.serial_share = cycles() == 0 ? 0 : serial_cycles_ / static_cast<double>(cycles());
  return std::move(sum_);
}

}  // namespace traxlab::app
