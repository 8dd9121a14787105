// Runs a renderer's frames, a launch for each pass, where `traxlab run` has one launch.
#pragma once

#include "app/workload/simulate.hpp"
#include "workloads/frame/renderer.hpp"

namespace traxlab::app {

class SequenceLauncher : public Launcher {
 public:
  /// Reserves the frames' memory in the workload's image. `renderer` must outlive it.
  SequenceLauncher(frame::Renderer& renderer, Workload& workload);

  Outcome simulate(const Workload& workload, const sim::Machine& machine,
                   const SimulationOptions& options, const Watchers& watchers) override;
  Outcome run_on_host(const Workload& workload, const toolchain::NativeOptions& options,
                      const Watchers& watchers) override;

 private:
  frame::Renderer& renderer_;
};

}  // namespace traxlab::app
