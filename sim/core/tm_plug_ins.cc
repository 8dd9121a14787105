// How a TM issues the instructions of plug-in units.
#include <algorithm>

#include "sim/core/chip_operations.hpp"
#include "sim/core/tm.hpp"
#include "sim/units/catalogue.hpp"

namespace traxlab::sim {

Walker& Tm::walker(isa::Unit unit) {
  if (walkers_.empty()) {
    for (std::size_t number = 0; number < isa::kPlugInCount; ++number) {
      const isa::Unit each = isa::plug_in_unit(number);
      if (is_walker(each) && plan.machine.tm.has(each)) walkers_.emplace_back(*this, each);
    }
  }
  return *std::ranges::find(walkers_, unit, &Walker::unit);
}

ThreadSet Tm::take_plug_ins(ThreadSet asking, unsigned first) {
  ThreadSet granted = 0;
  for (const unsigned thread : Members(asking, first)) {
    const isa::Unit unit = info(instruction_of(thread).op).unit;
    if (is_walker(unit) ? walker(unit).admit() : pipes_.take(unit, lanes.now)) {
      granted |= only(thread);
    } else {
      ++workspace.tally.conflicts[unit];
    }
  }
  return granted;
}

void Tm::note_plug_in_results(unsigned thread) {
  const isa::Instruction& in = instruction_of(thread);
  const isa::Unit unit = info(in.op).unit;
  // A walker's thread is parked until its results are there.
  const Cycle ready = lanes.now + (is_walker(unit) ? 0 : plan.code.latencies[index(unit)]);
  for (unsigned i = 0; i < in.results(); ++i) {
    const std::uint8_t rd = in.rd + i;
    threads_[thread].scoreboard.expect({lanes.now, ready, slot_of(thread), 0, unit, rd});
  }
  check_at_next_use(thread);
}

void Tm::start_walk(unsigned thread) {
  const isa::Instruction& in = instruction_of(thread);
  const isa::Unit unit = info(in.op).unit;
  isa::ThreadState& state = speculations_[thread].state;
  WalkRecorder recorder(plan.space.memory().words(), l1.own_stores(),
                        walker(unit).steps_of(thread));
  run_walk(in, state, recorder);
  if (!recorder.failure().empty()) {
    walker(unit).steps_of(thread) = std::vector<WalkStep>();
    halt(thread, lanes.now + 1);
    return report(thread, Event::Kind::kFault, lanes.now, walk_fault(unit, recorder.failure()));
  }
  state.pc += 4;
  workspace.tally.plug_ins[isa::plug_in_number(unit)].extra_uses += recorder.extra_uses();
  Wait& wait = park(thread, Activity::kDataDependence, lanes.now + 1);
  wait.producer = unit;
  wait.producer_slot = wait.slot;
  walker(unit).start(thread);
}

Cycle Tm::run_walkers() {
  lanes.taken_banks = 0;
  Cycle next = kNever;
  for (Walker& each : walkers_) next = std::min(next, each.read());
  // The banks must be given back.
  return lanes.taken_banks != 0 ? lanes.now + 1 : next;
}

}  // namespace traxlab::sim
