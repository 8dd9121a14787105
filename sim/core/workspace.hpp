#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/address_space.hpp"
#include "sim/core/decoded_program.hpp"
#include "sim/core/early_traces.hpp"
#include "sim/core/launch.hpp"
#include "sim/core/priorities.hpp"
#include "sim/core/run_ahead.hpp"
#include "sim/core/tally.hpp"
#include "sim/memory/messages.hpp"

namespace traxlab::sim {

/// What every TM of a launch reads. It shares no cache line with what a host thread writes.
struct alignas(128) LaunchPlan {
  LaunchPlan(const Machine& chip, const isa::Program& program, const DecodedProgram& decoded,
             GlobalMemory& memory, const LaunchOptions& launch_options)
      : machine(chip),
        options(launch_options),
        entry(program.entry),
        space(chip, program, memory),
        code(decoded.code),
        steps(decoded.steps),
        priorities(chip) {}

  const Machine& machine;
  const LaunchOptions& options;
  std::uint32_t entry;
  AddressSpace space;
  const Code& code;
  const Steps& steps;
  Priorities priorities;
};

/// Something that a thread did, which the chip must take in order.
struct Event {
  enum class Kind : std::uint8_t { kLine, kMeasureBegin, kMeasureEnd, kFault };

  Cycle cycle = 0;
  ThreadId thread;
  Kind kind = Kind::kLine;
  std::string text;
};

/// What the TMs that one host thread runs in turn write, other than their own state.
struct Workspace {
  Workspace(const LaunchPlan& plan, Observations& shared_observations)
      : tally(plan.code, plan.options.observe.profile),
        run_ahead(plan.machine, plan.code, plan.steps, plan.space),
        observations(shared_observations) {}

  std::vector<Request> requests;
  std::vector<Event> events;
  std::uint32_t halted_threads = 0;
  Cycle after_last_halt = 0;

  alignas(64) Tally tally;
  RunAhead run_ahead;
  EarlyTraces early_traces;
  /// The length of a trace that cannot be made early, since it waited for the chip.
  std::uint32_t budget_after_chip = Speculation::kInstructions;
  Observations& observations;
};

}  // namespace traxlab::sim
