// A prepared workload, run on one machine.
#pragma once

#include <atomic>
#include <functional>

#include "app/record/record.hpp"
#include "app/workload/workload.hpp"
#include "compiler/toolchain/native.hpp"

namespace traxlab::app {

/// Ways to watch a run. None changes its result. All but the interrupt and the progress cover only
/// the frame that follows any warm-up frames.
struct Watchers {
  const std::atomic<bool>* interrupt = nullptr;
  /// With an estimate of the fraction done, 0 to 1.
  std::function<void(double fraction, sim::Cycle)> on_progress = {};
  std::function<void(sim::ThreadId, std::string_view)> on_line = {};
  std::function<void(const sim::DramAccess&)> on_dram_access = {};
  sim::ObserveOptions observe = {};
  sim::Debugger* debugger = nullptr;
  /// Each frame of a sequence but the last.
  std::function<void(std::uint32_t frame, scene::Picture)> on_frame = {};
};

struct Outcome {
  Record record;  ///< its `host.seconds` is only the simulation's
  scene::Picture picture;
  sim::Observations observations;
  /// Of a run with passes: what its profile's parts cost, and a small picture for each of
  /// `record.passes`. Each is empty unless it was observed.
  std::vector<ProfilePart> parts;
  std::vector<scene::Picture> pass_pictures;
};

/// Takes the place of the single launch, in `simulate` and `run_on_host`.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// The workload has been fitted to the machine.
  virtual Outcome simulate(const Workload& workload, const sim::Machine& machine,
                           const SimulationOptions& options, const Watchers& watchers) = 0;
  virtual Outcome run_on_host(const Workload& workload, const toolchain::NativeOptions& options,
                              const Watchers& watchers) = 0;
};

/// For a Launcher: what `watchers` ask of a launch, but for its progress.
void watch_launch(sim::LaunchOptions& launch, const Watchers& watchers);

/// For a Launcher: all of an outcome but its pictures.
Outcome outcome_of(const Workload& workload, const sim::Machine& machine,
                   const SimulationOptions& options, sim::LaunchResult result, double seconds);
Outcome outcome_of(const Workload& workload, const toolchain::NativeResult& result, double seconds);

/// A fault or a limit ends up in the record. The workload can then run on another machine.
Outcome simulate(Workload& workload, const sim::Machine& machine, const SimulationOptions& options,
                 const Watchers& watchers = {});

/// The same for a workload that was built for the host, which this uses up. Of the machine, only
/// its memory and the number of its global registers count.
Outcome run_on_host(Workload workload, const sim::Machine& machine, unsigned jobs,
                    const Watchers& watchers = {});

/// Turns linear light into what an 8-bit file should hold.
void encode_as_srgb(scene::Picture& picture);

}  // namespace traxlab::app
