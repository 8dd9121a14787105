// A TM's making, and its threads' waits: parking, replies and waking.
#include "sim/core/tm.hpp"

#include <algorithm>

namespace traxlab::sim {

Tm::Tm(const LaunchPlan& launch_plan, std::uint32_t number, CacheTags& l1_tags, Workspace& space,
       std::uint8_t* local_stores, std::pmr::memory_resource& arena)
    : plan(launch_plan),
      workspace(space),
      l1(plan, l1_tags, workspace),
      icaches(plan.machine, plan.code.instructions.size()),
      number_(number),
      all_(~ThreadSet{0} >> (TmConfig::kMaxThreads - plan.machine.tm.threads)),
      traces_(trace_begin(plan.machine.tm.threads), &arena),
      speculations_(plan.machine.tm.threads, &arena),
      threads_(plan.machine.tm.threads, &arena),
      link_(plan.machine.link_bytes_per_cycle),
      pipes_(plan.machine) {
  const ObserveOptions& observe = plan.options.observe;
  shows_pipeline = observe.pipeline && observe.pipeline->tm == number;

  if (observe.profile) {
    slots_.resize(traces_.size() + 1);
    lanes.slots = slots_.data() + 1;
  }

  lanes.traces = traces_.data();
  local_stores_ = local_stores;
  lanes.awake = lanes.dry = all_;

  for (const unsigned thread : Members(all_)) {
    lanes.positions[thread] = lanes.trace_ends[thread] = trace_begin(thread);
    Speculation& speculation = speculations_[thread];
    speculation.state.pc = plan.entry;
    speculation.state.registers[isa::kStackPointer] = TRAX_LOCAL_DATA_BASE;
    speculation.state.random.seed(number * threads_.size() + thread);
    speculation.local = local_stores + thread * local_stride(plan);
    plan.space.initialise(speculation.local);
  }
}

std::size_t Tm::local_stride(const LaunchPlan& plan) {
  // An odd number of the host's cache lines, so that the threads' stacks fall in different sets.
  return (plan.space.private_bytes() + 63) / 64 * 64 | 64;
}

std::size_t Tm::arena_bytes(const Machine& machine) {
  return machine.tm.threads *
         (Lanes::kTraceStride * sizeof(Token) + sizeof(Speculation) + sizeof(Thread));
}

Request Tm::request_from(unsigned thread, Request::Kind kind, std::uint32_t address) const {
  return {.cycle = lanes.now,
          .address = address,
          .tm = static_cast<std::uint16_t>(number_),
          .thread = static_cast<std::uint8_t>(thread),
          .kind = kind};
}

void Tm::report(unsigned thread, Event::Kind kind, Cycle cycle, std::string text) {
  workspace.events.push_back({cycle, {number_, thread}, kind, std::move(text)});
}

void Tm::prefetch_waits(unsigned thread) const {
  const auto* const own = reinterpret_cast<const char*>(&threads_[thread]);
  for (const std::size_t at : {0, 64, 128}) __builtin_prefetch(own + at);
}

Tm::Wait& Tm::park(unsigned thread, Activity activity, Cycle since) {
  lanes.awake &= ~only(thread);
  return threads_[thread].wait = {.since = since,
                                  .index = token::index(token_of(thread)),
                                  .slot = slot_of(thread),
                                  .activity = activity};
}

void Tm::wake_at(unsigned thread, Cycle cycle) {
  if (cycle == kNever) return;
  threads_[thread].wait.until = cycle;
  timed_ |= only(thread);
  lanes.next_event = std::min(lanes.next_event, cycle);
}

void Tm::wake(unsigned thread) {
  lanes.awake |= only(thread);
  timed_ &= ~only(thread);
  Thread& own = threads_[thread];
  charge(workspace.tally, own.wait, lanes.now);
  if (own.wait.awaited == nullptr) return;
  l1.prefetch_load(lanes.accesses[thread]->word);
  // Mostly that was the last thing that it lacked, and the issue loop need not come back to check.
  if (own.scoreboard.blocker(instruction_of(thread).sources(), lanes.now) == nullptr)
    end_checks(thread, lanes.now + 1);
}

void Tm::charge(Tally& tally, const Wait& wait, Cycle now) {
  const Cycle cycles = now - wait.since;
  const bool has_producer = wait.producer != isa::Unit::kNone;
  tally.thread_cycles[wait.activity] += cycles;
  if (wait.activity == Activity::kDataDependence) {
    (has_producer ? tally.waited_for[wait.producer] : tally.register_port_stalls) += cycles;
  }
  if (!tally.profiler) return;
  (*tally.profiler)[wait.slot].thread_cycles[wait.activity] += cycles;
  if (wait.activity == Activity::kDataDependence) {
    (*tally.profiler)[has_producer ? wait.producer_slot : wait.slot].waited_for += cycles;
  }
}

[[gnu::flatten]] void Tm::receive(const Reply& reply) {
  const Request& request = reply.request;
  if (request.is_for_register()) {
    // The thread is parked until then, so it cannot see the result early.
    const isa::Instruction& in = plan.code.instructions[threads_[request.thread].wait.index];
    speculations_[request.thread].state.write(in.rd, request.value);
    return wake_at(request.thread, reply.arrival);
  }
  prefetch_waits(request.thread);
  __builtin_prefetch(lanes.accesses[request.thread]);
  l1.prefetch_fill(request);
  inbox_.push(reply);
  lanes.next_event = std::min(lanes.next_event, reply.arrival);
}

[[gnu::flatten]] void Tm::handle_events() {
  Cycle next = kNever;
  while (!inbox_.empty()) {
    const Reply& reply = inbox_.top();
    if (!link_.finishes_by(reply.arrival, plan.machine.line_bytes, lanes.now)) {
      next = link_.finish(reply.arrival, plan.machine.line_bytes);
      break;
    }
    link_.pass(reply.arrival, plan.machine.line_bytes);
    deliver(reply.request);
    inbox_.pop();
  }
  if (!walkers_.empty()) next = std::min(next, run_walkers());
  for (const unsigned thread : Members(timed_)) {
    if (const Cycle until = threads_[thread].wait.until; until > lanes.now) {
      next = std::min(next, until);
    } else {
      wake(thread);
    }
  }
  lanes.next_event = next;
}

void Tm::deliver(const Request& request) {
  if (request.kind == Request::Kind::kFetch) {
    const Icaches::Fill fill = icaches.fill(request);
    lanes.unsure |= fill.deprived;
    if (fill.deprived != 0) lanes.forget_line(fill.lost_line, plan.priorities.lanes);
    for (const unsigned thread : Members(fill.served)) wake(thread);
    return;
  }
  const Cycle read = lanes.now + plan.machine.l1_latency();
  const ThreadSet waiting = l1.fill(request);
  for (Walker& each : walkers_) each.receive(request, waiting);
  for (const unsigned thread : Members(waiting)) {
    Thread& own = threads_[thread];
    const Cycle asked = thread == request.thread ? request.cycle : kNever;
    own.scoreboard.receive(l1.line_of(request.address), asked, lanes.now, read);
    if ((lanes.awake & only(thread)) == 0 && own.wait.awaited != nullptr) {
      wake_at(thread, own.wait.awaited->ready);
    }
  }
}

}  // namespace traxlab::sim
