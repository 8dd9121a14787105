#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "isa/program.hpp"
#include "sim/chip/tm_array.hpp"
#include "sim/core/launch.hpp"
#include "sim/memory/uncore.hpp"
#include "sim/observe/measured_span.hpp"
#include "sim/observe/timeline_recorder.hpp"

namespace traxlab::sim {

/// One launch: the TMs and the uncore, taking turns. It leaves the DRAM, and time, to its caller.
class Engine {
 public:
  /// `dram_statistics` gives the DRAM's totals since the launch began; it may be empty.
  Engine(const Machine& machine, Storage& storage, const isa::Program& program,
         const DecodedProgram& decoded, const LaunchOptions& options,
         std::function<DramStatistics()> dram_statistics);

  /// Runs the TMs for a window, or lets one pass if they have stopped, and returns what that sends
  /// to the DRAM. Before the next turn, the DRAM must have been run up to `horizon`.
  std::span<const DramRequest> take_turn();
  Cycle horizon() const { return uncore_.horizon(now_); }
  void complete(std::uint32_t id, Cycle cycle) { uncore_.complete(id, cycle); }

  /// Whether the next call will read the DRAM's statistics, which go by the kernel's own time.
  bool needs_kernel_time() const { return !marks_.empty() || is_over(); }
  /// The TMs have stopped, and the DRAM has done all that they asked.
  bool is_over() const { return ending_ && uncore_.is_idle(now_); }
  LaunchResult finish();

 private:
  class Stopped;

  void run_window();
  void commit(const Request& store);
  void end_epoch();
  void take_events();
  void apply_marks();
  bool consult_debugger();
  std::optional<Ending> reason_to_stop();
  void stop(Ending ending);
  std::string deadlock_cause(const Request& waiter, std::uint32_t alive) const;
  void record_fault(ThreadId thread, Cycle cycle, std::string cause);
  void report_progress();

  Statistics statistics(Cycle now) const;
  Timeline::Sample totals(Cycle now) const;

  const Machine& machine_;
  const LaunchOptions options_;
  const Cycle epoch_;
  GlobalMemory& memory_;
  std::function<DramStatistics()> dram_statistics_;
  LaunchResult result_;
  LaunchPlan plan_;
  Uncore uncore_;
  TmArray tms_;

  Cycle now_ = 0;
  Cycle epoch_end_ = 0;
  Answers answers_;
  std::vector<Request> stores_;  ///< of this epoch, if it takes several windows
  std::uint32_t written_ranges_ = 0;

  std::optional<Ending> ending_;
  Cycle cycles_ = 0;  ///< of the launch, once it has ended

  MeasuredSpan measured_;
  std::vector<MeasuredSpan::Mark> marks_;        ///< due now
  std::vector<MeasuredSpan::Mark> epoch_marks_;  ///< due when the epoch ends
  TimelineRecorder timeline_;
  Cycle next_progress_check_ = 0;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace traxlab::sim
