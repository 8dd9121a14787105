// What goes into one run of a program on the chip, and what comes out.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cycle.hpp"
#include "sim/observe/dram_access.hpp"
#include "sim/observe/observations.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::sim {

struct ThreadId {
  std::uint32_t tm = 0;      ///< on the whole chip
  std::uint32_t thread = 0;  ///< within the TM

  auto operator<=>(const ThreadId&) const = default;
};

/// Why a program could not go on: a wild address, a stack overflow, a deadlock and so on.
struct Fault {
  std::string cause;  ///< one clause, such as "stack overflow: ..."
  ThreadId thread;
  Cycle cycle = 0;
  std::uint32_t address = 0;  ///< of the instruction
  /// The thread's registers (x0-x31, then f0-f31) and its stack, which ends at
  /// TRAX_LOCAL_DATA_BASE, before that instruction: enough for a backtrace.
  std::array<std::uint32_t, 64> registers{};
  std::vector<std::uint8_t> stack;

  bool operator==(const Fault&) const = default;
};

struct Progress {
  Cycle cycle = 0;
  std::uint64_t stores = 0;  ///< to global memory, so far
};

class Debugger;

struct LaunchOptions {
  Cycle max_cycles = kNever;
  /// The measured span starts here, unless the program starts it with `trax_measure_begin`.
  Cycle warm_up_cycles = 0;
  /// Host threads; 0 takes as many as help. Results never depend on it.
  unsigned jobs = 1;
  ObserveOptions observe;

  /// Set it, from a signal handler or another thread, to end the launch early.
  const std::atomic<bool>* interrupt = nullptr;
  /// Each printed line, without its newline, in order of (cycle, TM, thread).
  std::function<void(ThreadId, Cycle, std::string_view)> on_line;
  /// Called every few milliseconds of host time.
  std::function<void(const Progress&)> on_progress;
  std::function<void(const DramAccess&)> on_dram_access;
  /// Makes the launch go a cycle at a time, and slowly; its results stay the same.
  Debugger* debugger = nullptr;
};

enum class Ending : std::uint8_t { kFinished, kFault, kCycleLimit, kInterrupted };

struct LaunchResult {
  Ending ending = Ending::kFinished;
  std::optional<Fault> fault;
  Statistics statistics;  ///< of the whole launch
  /// Of the span that the warm-up or the program marked, if either did.
  std::optional<Statistics> measured;
  Observations observations;
  unsigned host_threads = 1;
  /// Of the host's time, what one thread spent on merging, the L2s and the DRAM: 0 to 1.
  double serial_share = 0;
};

}  // namespace traxlab::sim
