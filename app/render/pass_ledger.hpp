// Keeps each launch's cost under its pass and its frame.
#pragma once

#include "app/render/launch_sum.hpp"
#include "app/workload/simulate.hpp"
#include "workloads/frame/renderer.hpp"

namespace traxlab::app {

class PassLedger {
 public:
  /// `renderer` must outlive it.
  explicit PassLedger(const frame::Renderer& renderer) : renderer_(renderer) {}

  void begin_frame(std::uint32_t number);
  /// Of the frame so far.
  sim::Cycle frame_cycles() const { return frames_.back().cost.cycles; }
  void add(const frame::Pass& pass, const toolchain::NativeResult& result);
  /// Just after the launch, while its target is as it left it.
  void add(const frame::Pass& pass, const sim::Machine& machine, const sim::LaunchResult& result);

  /// Gives the outcome the passes, the frames, the picture and what its pixels cost.
  void finish(Outcome& outcome, const Workload& workload) &&;

 private:
  using Names = std::map<std::string, std::string>;

  struct Profiled {
    ProfileSum profile;
    sim::Statistics statistics;
  };
  struct Account {
    PassRecord record;
    /// By how the names in the code become those of the pass's own nodes.
    std::map<Names, Profiled> profiles = {};
    scene::Picture thumbnail = {};
  };

  Account& charge(const frame::Pass& pass, const PassCost& cost);

  const frame::Renderer& renderer_;
  std::vector<Account> accounts_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;  // by name and type
  std::vector<FrameRecord> frames_;
  /// Of the last frame, summed over the targets of each size.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint64_t>> pixel_cycles_;
};

}  // namespace traxlab::app
