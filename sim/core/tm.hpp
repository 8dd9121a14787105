#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <vector>

#include "sim/core/icaches.hpp"
#include "sim/core/l1_cache.hpp"
#include "sim/core/lanes.hpp"
#include "sim/core/pipes.hpp"
#include "sim/core/scoreboard.hpp"
#include "sim/core/thread_set.hpp"
#include "sim/core/walker.hpp"
#include "sim/core/workspace.hpp"
#include "sim/memory/link.hpp"
#include "sim/memory/time_queue.hpp"

namespace traxlab::sim {

/// A thread multiprocessor, for one launch.
///
/// Each thread runs ahead (run_ahead.hpp) and leaves a trace of tokens. The issue loop
/// (issue_loop.cc) takes all the threads through their traces a cycle at a time, with vectors. This
/// class is everything that happens to one thread now and then. A thread that must wait for longer
/// than a token's gap is parked, and costs nothing until it is woken and charged for the time.
class Tm {
 public:
  Tm(const LaunchPlan& plan, std::uint32_t number, CacheTags& l1_tags, Workspace& workspace,
     std::uint8_t* local_stores, std::pmr::memory_resource& arena);

  /// The distance between two threads' own copies of the local store, and what one TM takes from
  /// the arena.
  static std::size_t local_stride(const LaunchPlan& plan);
  static std::size_t arena_bytes(const Machine& machine);

  // ---- For the chip, between cycles ----

  void receive(const Reply& reply);
  void receive(const Acknowledgement& store) { l1.acknowledge_store(store.arrival); }
  /// Makes the next trace of a thread that will soon need it, and says whether there was one. This
  /// changes nothing that the `const` functions below read, and memory may be stored to meanwhile.
  bool run_one_early();

  /// Adds the time that parked threads have waited, up to `now`.
  void add_open_waits(ThreadCycles& thread_cycles, Cycle now) const;
  /// Makes a copy of this TM's tally exact as of `now`.
  void close(Tally& tally, Cycle now) const;
  /// Gives the unfinished lines that threads have printed to the workspace.
  void flush_lines();

  /// The thread as it is before its next instruction, which may be changed. This forgets its trace.
  Speculation& settle(unsigned thread);
  /// StoppedChip::arrivals. It needs a debugger, under which a trace is one instruction long.
  ThreadSet take_arrivals();
  bool is_halted(unsigned thread) const { return (halted_ & only(thread)) != 0; }
  /// The instruction that a parked thread is charged to.
  std::uint32_t waiting_address(unsigned thread) const {
    return address_of_instruction(threads_[thread].wait.index);
  }

  // ---- For the issue loop, in the order of a cycle ----

  /// Asks the host for the memory that running the thread ahead will need.
  void prefetch_state(unsigned thread) const;
  /// Takes the replies that are due, and wakes the threads that are.
  void handle_events();
  /// Runs a dry thread ahead. The loop then copies the tokens of the runs, and calls `end_trace`.
  RunAhead::Trace begin_trace(unsigned thread);
  /// Where the end of the thread's trace is in the tree of calls, when profiling.
  CallPosition& call_position(unsigned thread) { return threads_[thread].call_position; }
  void end_trace(unsigned thread, std::uint32_t length, RunAhead::Stop stop, bool is_held);
  /// Parks the threads, which have won a bank, until their line has come.
  void miss_icache(ThreadSet threads);

  /// Parks those of the threads, which would be ready, that cannot issue after all.
  void check(ThreadSet threads);
  /// Who has a unit, if some that are `ready` and not `granted` one may yet get it from the Pipes.
  ThreadSet take_pipes(ThreadSet ready, ThreadSet granted, unsigned first);
  /// A load or store that has its bank, and no shortcut. Returns whether it issues.
  bool access(unsigned thread);
  void record_pipeline(const Decisions& decisions);
  /// When profiling, a refusal is charged either by a note, before its trace is replaced, or as
  /// part of a spell.
  void charge_stalls(std::span<const StallNote> notes);
  void change_spells(const Refusals& now);
  void after_issue(ThreadSet threads);

  Lanes lanes;
  const LaunchPlan& plan;
  Workspace& workspace;
  L1Cache l1;
  Icaches icaches;
  bool shows_pipeline;

 private:
  friend Walker;

  /// Why a thread is parked.
  struct Wait {
    Cycle since = 0;
    Cycle until = kNever;
    std::uint32_t index = 0;
    std::uint32_t slot = 0;
    Activity activity = Activity::kHalted;
    /// For data dependence: what is waited for. Without a unit, it is a register-file port.
    isa::Unit producer = isa::Unit::kNone;
    std::uint32_t producer_slot = 0;
    const Scoreboard::Result* awaited = nullptr;
  };

  struct alignas(64) Thread {
    std::uint32_t trace_budget = Speculation::kInstructions;
    RunAhead::Stop stop = RunAhead::Stop::kFull;
    EarlyTrace* early = nullptr;
    Wait wait;
    Scoreboard scoreboard;
    RegisterPorts ports;

    // When profiling.
    CallPosition call_position;
    CallPosition call_checkpoint;

    std::uint32_t refused_slot = 0;

    Cycle work_item_since = 0;
    std::uint32_t open_regions = 0;
    std::array<Cycle, kRegionCount> region_since{};
    std::string line;
  };

  struct Earlier {
    bool operator()(const Reply& a, const Reply& b) const {
      return a.arrival != b.arrival ? a.arrival < b.arrival
                                    : a.request.origin() < b.request.origin();
    }
  };

  static std::uint32_t trace_begin(unsigned thread) { return thread * Lanes::kTraceStride; }
  Token token_of(unsigned thread) const { return lanes.tokens[0][thread]; }
  const isa::Instruction& instruction_of(unsigned thread) const {
    return plan.code.instructions[token::index(token_of(thread))];
  }
  std::uint32_t slot_at(std::uint32_t position) const {
    return slots_.empty() ? token::index(lanes.traces[position]) : lanes.slots[position];
  }
  std::uint32_t slot_of(unsigned thread) const { return slot_at(lanes.positions[thread]); }
  std::uint32_t previous_slot_of(unsigned thread) const;
  Request request_from(unsigned thread, Request::Kind kind, std::uint32_t address) const;

  void prefetch_waits(unsigned thread) const;
  Wait& park(unsigned thread, Activity activity, Cycle since);
  void wake_at(unsigned thread, Cycle cycle);
  void wake(unsigned thread);
  static void charge(Tally& tally, const Wait& wait, Cycle now);
  void deliver(const Request& request);

  void check_one(unsigned thread);
  /// Has the thread checked no more, if all its results are there `by` then and nothing else needs
  /// it.
  void end_checks(unsigned thread, Cycle by);
  bool waits_for_port(unsigned thread);
  /// When the instruction would need a write port if it issued now; kNever if it needs none.
  Cycle write_cycle(unsigned thread) const;
  bool load(unsigned thread);
  bool store(unsigned thread);
  void take_back_early_trace(unsigned thread);
  /// Ends the thread's trace before `position`, and takes the thread back there.
  void truncate(unsigned thread, std::uint32_t position);
  void retract(Tally& tally, unsigned thread, std::uint32_t position) const;
  void note_result(unsigned thread);
  /// Notes that the result of the instruction that issues now is not there until `ready`.
  void expect_result(unsigned thread, Cycle ready, std::uint32_t line = 0);
  /// Has the thread checked from the first instruction that could touch those results.
  void check_at_next_use(unsigned thread);
  void operate_chip(unsigned thread);
  void halt(unsigned thread, Cycle since);
  void print(unsigned thread, char byte);
  void toggle_region(unsigned thread, std::uint32_t region);
  void report(unsigned thread, Event::Kind kind, Cycle cycle, std::string text = {});

  Walker& walker(isa::Unit unit);
  /// Which of the threads get the plug-in units that they want.
  ThreadSet take_plug_ins(ThreadSet asking, unsigned first);
  void note_plug_in_results(unsigned thread);
  void start_walk(unsigned thread);
  /// Returns the next cycle in which they have anything to do.
  Cycle run_walkers();

  std::uint32_t number_;
  ThreadSet all_;
  ThreadSet timed_ = 0;  ///< parked until a known cycle
  ThreadSet halted_ = 0;
  ThreadSet moved_ = all_;  ///< has finished a trace since `take_arrivals` last gave it
  ThreadSet may_run_early_ = 0;
  const std::uint8_t* local_stores_;
  std::pmr::vector<Token> traces_;
  std::pmr::vector<Speculation> speculations_;
  std::pmr::vector<Thread> threads_;
  TimeQueue<Reply, Earlier> inbox_;
  Link link_;
  std::vector<Walker> walkers_;  ///< empty until one is wanted
  Pipes pipes_;

  std::vector<std::uint32_t> slots_;
};

}  // namespace traxlab::sim
