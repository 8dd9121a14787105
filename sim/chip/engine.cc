#include "sim/chip/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/chip/stopped_chip.hpp"

namespace traxlab::sim {

using Mark = MeasuredSpan::Mark;

Engine::Engine(const Machine& machine, Storage& storage, const isa::Program& program,
               const DecodedProgram& decoded, const LaunchOptions& options,
               std::function<DramStatistics()> dram_statistics)
    : machine_(machine),
      options_(options),
      epoch_(machine.epoch()),
      memory_(storage.memory),
      dram_statistics_(std::move(dram_statistics)),
      plan_(machine, program, decoded, memory_, options_),
      uncore_(machine, storage),
      tms_(plan_, storage, result_.observations),
      timeline_(epoch_) {
  if (const auto& items = options.observe.work_items)
    result_.observations.work_item_cycles.resize(items->count);
}

std::span<const DramRequest> Engine::take_turn() {
  if (!marks_.empty()) apply_marks();
  uncore_.take_answers(now_, answers_);
  if (ending_) {
    now_ += epoch_;
  } else {
    run_window();
  }
  const std::span<const DramRequest> sent = uncore_.send(now_);
  if (options_.on_dram_access) {
    for (const DramRequest& request : sent)
      options_.on_dram_access({request.cycle, request.address, request.write});
  }
  return sent;
}

void Engine::run_window() {
  Window window{.replies = answers_.replies,
                .acknowledgements = answers_.acknowledgements,
                .begins_epoch = now_ == epoch_end_,
                .written_ranges = written_ranges_};
  if (window.begins_epoch) epoch_end_ += epoch_;
  window.end = std::min(epoch_end_, options_.max_cycles);
  if (now_ < options_.warm_up_cycles) window.end = std::min(window.end, options_.warm_up_cycles);
  if (options_.debugger != nullptr) {
    // The debugger must find the chip as the cycle will: with the news from outside taken in.
    tms_.run({now_, std::exchange(window.replies, {}), std::exchange(window.acknowledgements, {}),
              std::exchange(window.begins_epoch, false), written_ranges_});
    if (!consult_debugger()) return stop(Ending::kInterrupted);
    window.end = std::min(window.end, now_ + 1);
  }

  const bool is_whole_epoch = window.end - now_ == epoch_;
  tms_.run(window);
  now_ = window.end;
  for (const Request* request : tms_.requests()) uncore_.prefetch(*request);
  for (const Request* request : tms_.requests()) {
    uncore_.accept(*request);
    if (request->kind != Request::Kind::kStore) continue;
    if (is_whole_epoch) {
      commit(*request);
    } else {
      stores_.push_back(*request);
    }
  }
  take_events();
  if (now_ == epoch_end_) end_epoch();

  if (const std::optional<Ending> ending = reason_to_stop()) return stop(*ending);
  if (now_ == options_.warm_up_cycles) marks_.push_back(Mark::kWarmedUp);
  if (options_.observe.timeline && now_ == timeline_.next_sample()) timeline_.add(totals(now_));
  if (options_.on_progress && now_ >= next_progress_check_) report_progress();
}

void Engine::commit(const Request& store) {
  memory_.commit(store);
  written_ranges_ |= 1U << store.range;
}

void Engine::end_epoch() {
  for (const Request& store : stores_) commit(store);
  stores_.clear();
  marks_.swap(epoch_marks_);
}

void Engine::take_events() {
  for (const Event* event : tms_.events()) {
    switch (event->kind) {
      case Event::Kind::kLine:
        if (options_.on_line) options_.on_line(event->thread, event->cycle, event->text);
        break;
      case Event::Kind::kFault:
        if (!result_.fault) record_fault(event->thread, event->cycle, event->text);
        break;
      default:
        epoch_marks_.push_back(event->kind == Event::Kind::kMeasureBegin ? Mark::kBegin
                                                                         : Mark::kEnd);
    }
  }
}

void Engine::apply_marks() {
  std::optional<Statistics> so_far;
  for (const Mark mark : std::exchange(marks_, {})) {
    if (!measured_.is_changed_by(mark)) continue;
    if (!so_far) so_far = statistics(ending_ ? cycles_ : now_);
    measured_.mark(mark, *so_far);
  }
}

bool Engine::consult_debugger() {
  Stopped chip(*this);
  return options_.debugger->before_cycle(chip);
}

std::optional<Ending> Engine::reason_to_stop() {
  const bool at_limit = now_ == options_.max_cycles;
  if (now_ != epoch_end_ && !at_limit) return std::nullopt;

  const std::uint32_t alive = machine_.threads() - tms_.halted_threads();
  if (alive != 0 && alive == uncore_.registers().waiting() && !result_.fault) {
    const Request waiter = *uncore_.registers().longest_waiter();
    record_fault({waiter.tm, waiter.thread}, waiter.cycle, deadlock_cause(waiter, alive));
  }
  if (result_.fault) return Ending::kFault;
  if (alive == 0) return Ending::kFinished;
  if (at_limit) return Ending::kCycleLimit;
  if (options_.interrupt != nullptr && *options_.interrupt) return Ending::kInterrupted;
  return std::nullopt;
}

std::string Engine::deadlock_cause(const Request& waiter, std::uint32_t alive) const {
  return fmt::format(
      "deadlock: waiting at the {} in global register {}, which holds {}; of the chip's {} "
      "threads, {} waiting and {} ended",
      waiter.kind == Request::Kind::kBarrier ? "barrier" : "semaphore", waiter.address,
      static_cast<std::int32_t>(uncore_.registers().value(waiter.address)), machine_.threads(),
      alive, machine_.threads() - alive);
}

void Engine::record_fault(ThreadId thread, Cycle cycle, std::string cause) {
  const Speculation& speculation = tms_[thread.tm].settle(thread.thread);
  Fault& fault = result_.fault.emplace();
  fault.cause = std::move(cause);
  fault.thread = thread;
  fault.cycle = cycle;
  fault.address = tms_[thread.tm].waiting_address(thread.thread);
  std::copy_n(speculation.state.registers.begin(), fault.registers.size(), fault.registers.begin());
  fault.stack.assign(speculation.local, speculation.local + plan_.space.stack_bytes());
}

void Engine::stop(Ending ending) {
  ending_ = ending;
  cycles_ = tms_.halted_threads() == machine_.threads() ? tms_.after_last_halt() : now_;
  if (ending == Ending::kFault && options_.debugger != nullptr) consult_debugger();
  if (now_ != epoch_end_) end_epoch();
  tms_.flush_lines();
  take_events();
  uncore_.flush(now_);
}

void Engine::report_progress() {
  constexpr Cycle kThreadCyclesPerCheck = 1 << 16;
  constexpr std::chrono::milliseconds kInterval(20);
  next_progress_check_ = now_ + kThreadCyclesPerCheck / machine_.threads();
  if (const auto time = std::chrono::steady_clock::now(); time >= next_progress_) {
    next_progress_ = time + kInterval;
    options_.on_progress({now_, tms_.stores()});
  }
}

Statistics Engine::statistics(Cycle now) const {
  Statistics total = tms_.statistics(now);
  total.l2 = uncore_.l2_counts().total;
  const std::vector<std::string>& names = memory_.range_names();
  for (std::size_t range = 0; range < names.size(); ++range) {
    total.ranges[names[range]] += uncore_.l2_counts().ranges[range];
  }
  total.dram = dram_statistics_ ? dram_statistics_() : uncore_.dram_counts();
  return total;
}

Timeline::Sample Engine::totals(Cycle now) const {
  Timeline::Sample totals = tms_.totals(now);
  totals.l2_loads = uncore_.l2_counts().total.loads;
  totals.l2_misses = uncore_.l2_counts().total.misses;
  totals.dram_reads = uncore_.dram_counts().reads;
  totals.dram_writes = uncore_.dram_counts().writes;
  return totals;
}

LaunchResult Engine::finish() {
  apply_marks();
  uncore_.retire();
  result_.ending = *ending_;
  result_.statistics = statistics(cycles_);
  result_.measured = measured_.finish(result_.statistics);
  result_.host_threads = tms_.host_threads();
  result_.serial_share = tms_.serial_share();

  const ObserveOptions& observe = options_.observe;
  Observations& observations = result_.observations;
  if (observe.profile) observations.profile = tms_.profile(cycles_);
  if (observe.timeline) observations.timeline = timeline_.finish(totals(cycles_));
  if (observe.pipeline) {
    const Cycle shown = cycles_ - std::min(cycles_, observe.pipeline->begin);
    observations.pipeline.resize(
        std::min<std::size_t>(observations.pipeline.size(), shown * machine_.tm.threads));
  }
  return std::move(result_);
}

}  // namespace traxlab::sim
