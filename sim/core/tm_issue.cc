// What the issue loop leaves to be done a thread at a time, in the order of a cycle.
#include <atomic>
#include <utility>

#include "sim/core/chip_operations.hpp"
#include "sim/core/tm.hpp"

namespace traxlab::sim {

using isa::Op;
using isa::Unit;

[[gnu::flatten]] void Tm::miss_icache(ThreadSet threads) {
  for (const unsigned thread : Members(threads)) {
    const std::uint32_t index = token::index(token_of(thread));

    park(thread, Activity::kIcacheMiss, lanes.now);
    if (!icaches.miss(thread, index)) continue;
    ++workspace.tally.icache_fills;
    append(workspace.requests,
           request_from(thread, Request::Kind::kFetch, address_of_instruction(index)));
  }
}

[[gnu::flatten]] void Tm::check(ThreadSet threads) {
  for (const unsigned thread : Members(threads)) check_one(thread);
}

void Tm::check_one(unsigned thread) {
  Thread& own = threads_[thread];
  const isa::Instruction& in = instruction_of(thread);
  if (const Scoreboard::Result* const result = own.scoreboard.blocker(in.sources(), lanes.now)) {
    Wait& wait = park(thread, Activity::kDataDependence, lanes.now);
    wait.producer = result->unit;
    wait.producer_slot = result->slot;
    wait.awaited = result;
    return wake_at(thread, result->ready);
  }
  const bool will_fault = own.stop == RunAhead::Stop::kFault;
  if (will_fault && lanes.positions[thread] == lanes.trace_ends[thread]) {
    halt(thread, lanes.now);
    const isa::ThreadState& state = speculations_[thread].state;
    return report(thread, Event::Kind::kFault, lanes.now,
                  fault_cause(in, state, plan.machine, plan.space));
  }
  if (plan.code.ports_are_limited && waits_for_port(thread)) return;
  // Nothing else in this thread can look at the register before the instruction issues.
  own.scoreboard.overwrite(in.rd);
  // What comes by the next cycle can hold up no later instruction.
  end_checks(thread, lanes.now + 1);
}

void Tm::end_checks(unsigned thread, Cycle by) {
  Thread& own = threads_[thread];
  if (own.scoreboard.settle(by) && own.stop != RunAhead::Stop::kFault &&
      !plan.code.ports_are_limited)
    lanes.check_from[thread] = Lanes::kNowhere;
}

bool Tm::waits_for_port(unsigned thread) {
  const RegisterFileConfig& config = plan.machine.tm.register_file;
  const isa::Instruction& in = instruction_of(thread);
  RegisterPorts& ports = threads_[thread].ports;
  Cycle stall = ports.read(size_of(in.named_sources()), config.read_ports);
  if (const Cycle written = write_cycle(thread); stall == 0 && written != kNever) {
    stall = ports.can_write(written, config.write_ports) ? 0 : 1;
  }
  if (stall == 0) return false;
  park(thread, Activity::kDataDependence, lanes.now);
  wake_at(thread, lanes.now + stall);
  return true;
}

Cycle Tm::write_cycle(unsigned thread) const {
  const Unit unit = token::unit(token_of(thread));
  const bool takes_port = plan.machine.tm.register_file.write_ports != 0 &&
                          instruction_of(thread).rd != 0 && unit != Unit::kMemory &&
                          unit != Unit::kGlobalRegister && unit != token::kPlugIn;
  return takes_port ? lanes.now + plan.code.latencies[index(unit)] : kNever;
}

ThreadSet Tm::take_pipes(ThreadSet ready, ThreadSet granted, unsigned first) {
  const auto unit_of = [&](unsigned thread) { return token::unit(token_of(thread)); };
  bool is_sure = true;
  ThreadSet for_plug_ins = 0;
  for (const unsigned thread : Members(ready & ~granted)) {
    if (unit_of(thread) == token::kPlugIn) {
      for_plug_ins |= only(thread);
    } else {
      is_sure = is_sure && plan.priorities.sure_counts[index(unit_of(thread))] != 0;
    }
  }
  if (!is_sure) {
    granted = 0;
    for (const unsigned thread : Members(ready & ~for_plug_ins, first)) {
      if (pipes_.take(unit_of(thread), lanes.now)) granted |= only(thread);
    }
  }
  return for_plug_ins == 0 ? granted : granted | take_plug_ins(for_plug_ins, first);
}

[[gnu::flatten]] bool Tm::access(unsigned thread) {
  return (lanes.accesses[thread]->word & Access::kStore) != 0 ? store(thread) : load(thread);
}

bool Tm::load(unsigned thread) {
  Access& access = *lanes.accesses[thread];
  if (l1.load_unchanged(access)) {
    ++lanes.accesses[thread];
    return true;
  }
  Request request = request_from(thread, Request::Kind::kLoad, access.word * 4);
  const L1Cache::Verdict verdict = l1.load(request);
  if (verdict == L1Cache::Verdict::kRefused) return false;
  ++lanes.accesses[thread];

  if (verdict != L1Cache::Verdict::kHit) {
    expect_result(thread, kNever,
                  verdict == L1Cache::Verdict::kMerged ? l1.line_of(request.address) : 0);
  }
  if (!l1.may_have_changed(request.range)) return true;
  if (const std::uint32_t word = l1.visible_word(request.address); word != access.value) {
    access.value = word;
    truncate(thread, lanes.positions[thread] + 1);
    // A thread that guesses wrong once is likely to again, so it runs less far ahead for a while.
    constexpr std::uint32_t kCautiousBudget = 8;
    threads_[thread].trace_budget = kCautiousBudget;
  }
  return true;
}

bool Tm::store(unsigned thread) {
  const Access* const access = lanes.accesses[thread];
  Request request = request_from(thread, Request::Kind::kStore, access[1].word);
  request.value = access[0].value;
  request.bytes = access[1].value;
  if (!l1.store(request)) return false;
  lanes.accesses[thread] += 2;
  lanes.storing &= ~only(thread);

  if (const auto& items = plan.options.observe.work_items) {
    const std::uint32_t word = (request.address - TRAX_GLOBAL_BASE) / 4 - items->first_word;
    if (const std::uint32_t item = word / items->words_per_item; item < items->count) {
      const Cycle since = std::exchange(threads_[thread].work_item_since, lanes.now + 1);
      std::atomic_ref(workspace.observations.work_item_cycles[item])
          .fetch_add(lanes.now + 1 - since, std::memory_order_relaxed);
    }
  }
  return true;
}

void Tm::after_issue(ThreadSet threads) {
  for (const unsigned thread : Members(threads)) {
    note_result(thread);
    const Thread& own = threads_[thread];
    if (lanes.positions[thread] + 1 != lanes.trace_ends[thread] ||
        own.stop == RunAhead::Stop::kFault)
      continue;
    lanes.dry |= only(thread);
    moved_ |= only(thread);
    if (own.stop == RunAhead::Stop::kForChip) operate_chip(thread);
  }
}

void Tm::note_result(unsigned thread) {
  Thread& own = threads_[thread];
  if (plan.code.ports_are_limited) own.ports.issue(write_cycle(thread), lanes.now);

  const Token token = token_of(thread);
  if (token::unit(token) == token::kPlugIn) return note_plug_in_results(thread);
  const std::uint32_t latency = plan.code.latencies[index(token::unit(token))];
  if (latency == 1 || token::gap(token) != 0) return;
  // A miss has said when already.
  if (!own.scoreboard.is_pending(instruction_of(thread).rd))
    expect_result(thread, lanes.now + latency);
}

void Tm::expect_result(unsigned thread, Cycle ready, std::uint32_t line) {
  const std::uint8_t rd = instruction_of(thread).rd;
  if (rd == 0) return;
  const Token token = token_of(thread);
  threads_[thread].scoreboard.expect(
      {lanes.now, ready, slot_of(thread), line, token::unit(token), rd});
  check_at_next_use(thread);
}

void Tm::check_at_next_use(unsigned thread) {
  const std::uint32_t use =
      lanes.positions[thread] + plan.code.use_distances[token::index(token_of(thread))];
  lanes.check_from[thread] = std::min(lanes.check_from[thread], use);
}

void Tm::operate_chip(unsigned thread) {
  const isa::Instruction& in = instruction_of(thread);
  isa::ThreadState& state = speculations_[thread].state;
  const std::uint32_t a = state.registers[in.rs1];
  const std::uint32_t b = state.registers[in.rs2];
  if (in.op == Op::kTraxHalt) return halt(thread, lanes.now + 1);
  if (is_plug_in(info(in.op).unit)) return start_walk(thread);
  state.pc += 4;

  switch (in.op) {
    case Op::kTraxProbe:
      return state.write(in.rd, l1.holds(access_address(in, state)) ? 1 : 0);
    case Op::kTraxId:
      return state.write(in.rd, identity(a, {number_, thread}, plan.machine));
    case Op::kTraxClock:
      return state.write(in.rd, lanes.now);
    case Op::kTraxPutc:
      return print(thread, static_cast<char>(a));
    case Op::kTraxRegion:
      return toggle_region(thread, a);
    case Op::kTraxCount:
      workspace.tally.counters[a] += b;
      return;
    case Op::kTraxMeasure:
      return report(thread, a != 0 ? Event::Kind::kMeasureBegin : Event::Kind::kMeasureEnd,
                    lanes.now);
    default:
      break;
  }
  Request& request =
      workspace.requests.emplace_back(request_from(thread, register_request_kind(in.op), a));
  request.value = b;
  const bool is_sync = in.op == Op::kTraxBarrier || in.op == Op::kTraxAcquire;
  Wait& wait = park(thread, is_sync ? Activity::kSync : Activity::kDataDependence, lanes.now + 1);
  wait.producer = is_sync ? Unit::kNone : Unit::kGlobalRegister;
  wait.producer_slot = wait.slot;
}

void Tm::halt(unsigned thread, Cycle since) {
  park(thread, Activity::kHalted, since);
  halted_ |= only(thread);
  ++workspace.halted_threads;
  workspace.after_last_halt = std::max(workspace.after_last_halt, lanes.now + 1);
  if (!threads_[thread].line.empty()) print(thread, '\n');
}

void Tm::print(unsigned thread, char byte) {
  constexpr std::size_t kLongestLine = 1 << 16;
  std::string& line = threads_[thread].line;
  if (byte != '\n') line += byte;
  if (byte == '\n' || line.size() == kLongestLine) {
    report(thread, Event::Kind::kLine, lanes.now, std::exchange(line, {}));
  }
}

void Tm::flush_lines() {
  for (const unsigned thread : Members(all_)) {
    if (!threads_[thread].line.empty()) print(thread, '\n');
  }
}

void Tm::toggle_region(unsigned thread, std::uint32_t region) {
  Thread& own = threads_[thread];
  own.open_regions ^= 1U << region;
  const Cycle since = std::exchange(own.region_since[region], lanes.now);
  if ((own.open_regions >> region & 1) != 0) return;
  RegionStatistics& statistics = workspace.tally.regions[region];
  ++statistics.calls;
  statistics.thread_cycles += lanes.now - since;
}

}  // namespace traxlab::sim
