#include "sim/core/walker.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include "sim/core/tm.hpp"

namespace traxlab::sim {
namespace {

std::uint8_t before(std::uint8_t place) { return place - 1; }

}  // namespace

Walker::Walker(Tm& tm, isa::Unit unit)
    : tm_(tm),
      unit_(unit),
      config_(pipe_config(tm.plan.machine, unit)),
      statistics_(tm.workspace.tally.plug_ins[isa::plug_in_number(unit)]),
      l1_latency_(tm.plan.machine.l1_latency()),
      read_words_(std::min(tm.plan.machine.tm.l1.banks, tm.plan.machine.line_bytes / 4)),
      ports_(config_.count, config_.interval),
      rays_(tm.plan.machine.tm.threads),
      free_places_(config_.count * config_.rays_in_flight) {}

bool Walker::admit() {
  free_places_ +=
      std::erase_if(places_free_at_, [&](Cycle cycle) { return cycle <= tm_.lanes.now; });
  if (free_places_ == 0) return false;
  --free_places_;
  return true;
}

void Walker::start(unsigned thread) {
  rays_[thread].step = rays_[thread].steps.data();
  go_on(thread, tm_.lanes.now);
  tm_.lanes.next_event = std::min(tm_.lanes.next_event, tm_.lanes.now + config_.latency);
}

void Walker::go_on(unsigned thread, Cycle cycle) {
  Ray& ray = rays_[thread];
  cycle += config_.latency;
  if (ray.step == ray.steps.data() + ray.steps.size()) {
    places_free_at_.push_back(cycle);
    return tm_.wake_at(thread, cycle);
  }
  ray.word = ray.step->first_word;
  ray.end = ray.word + ray.step->words;
  const Turn turn = cycle << kThreadBits | thread;
  std::uint8_t place = end_of_turns_++;
  for (; place != first_turn_ && turns_[before(place)] > turn; --place) {
    turns_[place] = turns_[before(place)];
  }
  turns_[place] = turn;
}

Cycle Walker::read() {
  const Cycle now = tm_.lanes.now;
  for (std::uint8_t place = first_turn_; place != end_of_turns_ && ports_.is_free(now); ++place) {
    if (turns_[place] >> kThreadBits > now) break;
    const unsigned thread = turns_[place] % (1U << kThreadBits);
    if (!read_for(thread)) {
      ++statistics_.refused_reads;
      break;
    }
    ports_.take(now);
    ++statistics_.reads;
    const Ray& ray = rays_[thread];
    if (ray.word != ray.end) continue;  // it keeps its turn
    for (std::uint8_t gap = place; gap != first_turn_; --gap) turns_[gap] = turns_[before(gap)];
    ++first_turn_;
    if (ray.missing.empty()) finish_step(thread);
  }
  if (first_turn_ == end_of_turns_) return kNever;
  return std::max(now + 1, turns_[first_turn_] >> kThreadBits);
}

bool Walker::read_for(unsigned thread) {
  Ray& ray = rays_[thread];
  const std::uint32_t words = std::min(ray.end, (ray.word | (read_words_ - 1)) + 1) - ray.word;
  const L1Cache::Shortcuts& shortcuts = tm_.l1.shortcuts();
  const std::uint64_t banks =
      std::rotl(shortcuts.bank_pattern * (~0ULL >> (64 - words)), static_cast<int>(ray.word));
  if ((tm_.lanes.taken_banks & banks) != 0) return false;

  const std::uint32_t address = TRAX_GLOBAL_BASE + 4 * ray.word;
  const std::uint32_t line = tm_.l1.line_of(address);
  if (const auto& shortcut = shortcuts.by_set[line & shortcuts.set_mask]; shortcut.line == line) {
    ++tm_.workspace.tally.loads[shortcut.range];
  } else {
    Request request = tm_.request_from(thread, Request::Kind::kLoad, address);
    const L1Cache::Verdict verdict = tm_.l1.load(request);
    if (verdict == L1Cache::Verdict::kRefused) return false;
    if (verdict != L1Cache::Verdict::kHit) ray.missing.push_back({line, request.cycle});
  }
  tm_.lanes.taken_banks |= banks;
  ray.word += words;
  return true;
}

void Walker::receive(const Request& request, ThreadSet threads) {
  const std::uint32_t line = tm_.l1.line_of(request.address);
  const bool shares_lines = tm_.plan.machine.tm.l1.enabled;
  for (const unsigned thread : Members(threads)) {
    Ray& ray = rays_[thread];
    const std::size_t served = std::erase_if(ray.missing, [&](const Missing& read) {
      return read.line == line && (shares_lines || read.asked == request.cycle);
    });
    if (served != 0 && ray.missing.empty() && ray.word == ray.end) finish_step(thread);
  }
}

void Walker::finish_step(unsigned thread) {
  const WalkStep& step = *rays_[thread].step++;
  const Cycle has_words = tm_.lanes.now + l1_latency_;
  ++statistics_.steps;
  if (step.operations == 0) return go_on(thread, has_words);

  const isa::Unit pipeline = isa::plug_in_unit(step.pipeline);
  assert(tm_.plan.machine.tm.has(pipeline) && "a walker's kPipelines lists all that it uses");
  PlugInStatistics& counts = tm_.workspace.tally.plug_ins[step.pipeline];
  Cycle start = 0;
  for (unsigned i = 0; i < step.operations; ++i) {
    start = tm_.pipes_.book(pipeline, has_words);
    counts.queued_cycles += start - has_words;
  }
  counts.from_walkers += step.operations;
  go_on(thread, start + tm_.plan.code.latencies[index(pipeline)]);
}

}  // namespace traxlab::sim
