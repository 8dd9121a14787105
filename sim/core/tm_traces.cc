// The beginning and the end of a thread's trace.
#include <algorithm>
#include <utility>

#include "sim/core/tm.hpp"

namespace traxlab::sim {

std::uint32_t Tm::previous_slot_of(unsigned thread) const {
  if (slots_.empty()) return token::index(lanes.previous[thread]);
  return (lanes.slots + lanes.positions[thread])[-1];
}

void Tm::prefetch_state(unsigned thread) const {
  prefetch_waits(thread);
  __builtin_prefetch(local_stores_ + lanes.last_stored[thread]);
  __builtin_prefetch(local_stores_ + lanes.last_stored[thread] - 32);
  const auto* const speculation = reinterpret_cast<const char*>(&speculations_[thread]);
  for (std::size_t at = 0; at < offsetof(Speculation, accesses) + 64; at += 64) {
    __builtin_prefetch(speculation + at);
  }
}

RunAhead::Trace Tm::begin_trace(unsigned thread) {
  Thread& own = threads_[thread];
  if (!slots_.empty()) {
    (lanes.slots + trace_begin(thread))[-1] = previous_slot_of(thread);
    own.call_checkpoint = own.call_position;
  }
  Speculation& speculation = speculations_[thread];
  lanes.positions[thread] = trace_begin(thread);
  lanes.accesses[thread] = speculation.accesses.data();
  if (EarlyTrace* const early = std::exchange(own.early, nullptr)) {
    workspace.early_traces.give_back(*early);
    return {early->runs, early->stop};
  }
  std::uint32_t budget = plan.options.debugger != nullptr ? 1 : own.trace_budget;
  if (own.stop == RunAhead::Stop::kForChip) budget = std::min(budget, workspace.budget_after_chip);
  own.trace_budget = std::min(own.trace_budget + own.trace_budget / 2, Speculation::kInstructions);
  return workspace.run_ahead.run(speculation, budget);
}

bool Tm::run_one_early() {
  const ThreadSet threads = may_run_early_ & lanes.near_end & lanes.awake & ~lanes.dry;
  if (threads == 0) return false;
  const unsigned thread = first_of(threads);
  may_run_early_ &= ~only(thread);
  Speculation& speculation = speculations_[thread];
  EarlyTrace& early = workspace.early_traces.take();
  threads_[thread].early = &early;
  early.last.copy_history(speculation);
  lanes.accesses[thread] = &early.last.accesses[lanes.accesses[thread] - &speculation.accesses[0]];
  const RunAhead::Trace trace = workspace.run_ahead.run(speculation, Speculation::kInstructions);
  early.runs.assign(trace.runs.begin(), trace.runs.end());
  early.stop = trace.stop;
  return true;
}

void Tm::take_back_early_trace(unsigned thread) {
  EarlyTrace& early = *std::exchange(threads_[thread].early, nullptr);
  speculations_[thread].undo();
  speculations_[thread].copy_history(early.last);
  workspace.early_traces.give_back(early);
}

void Tm::end_trace(unsigned thread, std::uint32_t length, RunAhead::Stop stop, bool is_held) {
  Thread& own = threads_[thread];
  own.stop = stop;
  const Speculation& speculation = speculations_[thread];
  if (speculation.end_of_overwrites != speculation.overwrites.data()) {
    lanes.last_stored[thread] =
        speculation.local + speculation.end_of_overwrites[-1].offset - local_stores_;
  }
  lanes.trace_ends[thread] = trace_begin(thread) + length;
  lanes.dry &= ~only(thread);
  const bool may_run_early =
      stop == RunAhead::Stop::kFull && own.trace_budget == Speculation::kInstructions;
  may_run_early_ = may_run_early ? may_run_early_ | only(thread) : may_run_early_ & ~only(thread);
  lanes.check_from[thread] = 0;
  end_checks(thread, lanes.now);
  lanes.unsure = is_held ? lanes.unsure & ~only(thread) : lanes.unsure | only(thread);
  if (stop != RunAhead::Stop::kFault) {
    traces_[lanes.trace_ends[thread] - 1] |= token::kAttention;
    return;
  }
  // The instruction is fetched and waits for its operands like any other; then `check` stops it.
  const std::uint32_t index = index_of_instruction(speculations_[thread].state.pc);
  traces_[lanes.trace_ends[thread]] = index;
  if (!slots_.empty())
    lanes.slots[lanes.trace_ends[thread]] = workspace.tally.slot(own.call_position, index);

  lanes.unsure |= only(thread);
}

void Tm::retract(Tally& tally, unsigned thread, std::uint32_t position) const {
  for (; position < lanes.trace_ends[thread]; ++position) {
    tally.retract(slot_at(position), traces_[position], plan.code);
  }
}

void Tm::truncate(unsigned thread, std::uint32_t position) {
  Thread& own = threads_[thread];
  retract(workspace.tally, thread, position);
  if (own.early != nullptr) take_back_early_trace(thread);
  workspace.run_ahead.rewind(speculations_[thread], position - trace_begin(thread));
  lanes.trace_ends[thread] = position;
  own.stop = RunAhead::Stop::kFull;
  lanes.dry |= only(thread);
  lanes.storing &= ~only(thread);
  if (slots_.empty()) return;
  own.call_position = own.call_checkpoint;
  for (std::uint32_t done = trace_begin(thread); done < position; ++done) {
    workspace.tally.profiler->follow(own.call_position, token::index(traces_[done]));
  }
}

ThreadSet Tm::take_arrivals() {
  ThreadSet running = lanes.awake;
  for (const unsigned thread : Members(timed_)) {
    if (threads_[thread].wait.until <= lanes.now) running |= only(thread);
  }
  return std::exchange(moved_, moved_ & ~running) & running;
}

Speculation& Tm::settle(unsigned thread) {
  if ((lanes.dry & only(thread)) == 0) truncate(thread, lanes.positions[thread]);
  return speculations_[thread];
}

}  // namespace traxlab::sim
