// The plain TM's plug-in units.
#include <algorithm>

#include "sim/core/chip_operations.hpp"
#include "sim/units/catalogue.hpp"
#include "tests/sim/engine/plain_tm.hpp"

namespace traxlab::test {

using namespace sim;

bool PlainTm::admit_walk(Thread& thread) {
  const UnitConfig& config = config_.plug_in(thread.unit);
  const auto walking = std::ranges::count_if(
      threads_, [&](const Thread& other) { return other.walk && other.unit == thread.unit; });
  if (walking == config.count * config.rays_in_flight) return false;
  thread.walk = Walk{.ready = now_ + config.latency};
  return true;
}

void PlainTm::operate_plug_in(Thread& thread) {
  if (is_pipeline(thread.unit)) {
    run_pipeline(thread.instruction, thread.state);
  } else if (Walk* const walk = thread.walk ? &*thread.walk : nullptr) {
    WalkRecorder recorder(space_.memory().words(), own_stores_, walk->steps);
    run_walk(thread.instruction, thread.state, recorder);
    if (!recorder.failure().empty()) {
      walk->ready = kNever;  // it keeps its place
      return fault(thread, walk_fault(thread.unit, recorder.failure()));
    }
    counts_.plug_ins[plug_in_number(thread.unit)].extra_uses += recorder.extra_uses();
    thread.blocked = Activity::kDataDependence;
  }
  thread.state.pc += 4;
}

void PlainTm::take_line_for_walks(const Request& request) {
  const std::uint32_t line = request.address / machine_.line_bytes;
  for (Thread& thread : threads_) {
    if (!thread.walk) continue;
    Walk& walk = *thread.walk;
    const auto served = std::erase_if(walk.missing, [&](const Request& read) {
      return config_.l1.enabled ? read.address / machine_.line_bytes == line
                                : read.origin() == request.origin();
    });
    if (served != 0) finish_step_if_whole(thread, walk);
  }
}

void PlainTm::run_walker(isa::Unit unit, Banks& banks) {
  std::multimap<Cycle, std::pair<Thread*, Walk*>> in_turn;
  for (Thread& thread : threads_) {
    if (!thread.walk || thread.unit != unit || thread.walk->ready > now_) continue;
    Walk& walk = *thread.walk;
    if (walk.step == walk.steps.size()) {
      thread.walk.reset();
      thread.blocked.reset();
    } else if (walk.words_read < walk.steps[walk.step].words) {
      in_turn.insert({walk.ready, {&thread, &walk}});
    }
  }
  PlugInStatistics& counts = counts_.plug_ins[plug_in_number(unit)];
  for (const auto& [ready, reader] : in_turn) {
    Cycle& port = first_free(unit);
    if (port > now_) return;
    if (!read_for_walk(*reader.first, *reader.second, banks)) {
      ++counts.refused_reads;
      return;
    }
    port = now_ + config_.plug_in(unit).interval;
    ++counts.reads;
    finish_step_if_whole(*reader.first, *reader.second);
  }
}

bool PlainTm::read_for_walk(const Thread& thread, Walk& walk, Banks& banks) {
  const WalkStep& step = walk.steps[walk.step];
  const std::uint32_t first = step.first_word + walk.words_read;
  std::uint32_t end = first;
  do {
    if (banks.contains(end++ % config_.l1.banks)) return false;
  } while (end < step.first_word + step.words && end % config_.l1.banks != 0 &&
           4 * end % machine_.line_bytes != 0);

  const Request request = request_from(thread, Request::Kind::kLoad, TRAX_GLOBAL_BASE + 4 * first);
  const std::optional<Result> result = load(request);
  if (!result) return false;
  if (result->ready == kNever) walk.missing.push_back(request);
  for (std::uint32_t word = first; word < end; ++word) banks[word % config_.l1.banks];
  walk.words_read += end - first;
  return true;
}

void PlainTm::finish_step_if_whole(const Thread& thread, Walk& walk) {
  const WalkStep& step = walk.steps[walk.step];
  if (!walk.missing.empty() || walk.words_read < step.words) return;
  const Cycle has_words = now_ + machine_.l1_latency();
  Cycle over = has_words;
  for (unsigned i = 0; i < step.operations; ++i) {
    const isa::Unit pipeline = isa::plug_in_unit(step.pipeline);
    Cycle& free_at = first_free(pipeline);
    const Cycle start = std::max(has_words, free_at);
    free_at = start + config_.plug_in(pipeline).interval;
    over = start + config_.plug_in(pipeline).latency;
    ++counts_.plug_ins[step.pipeline].from_walkers;
    counts_.plug_ins[step.pipeline].queued_cycles += start - has_words;
  }
  ++counts_.plug_ins[plug_in_number(thread.unit)].steps;
  ++walk.step;
  walk.words_read = 0;
  walk.ready = over + config_.plug_in(thread.unit).latency;
}

}  // namespace traxlab::test
