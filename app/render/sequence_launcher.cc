#include "app/render/sequence_launcher.hpp"

#include <fmt/core.h>

#include "app/console/stopwatch.hpp"
#include "app/console/text_table.hpp"
#include "app/render/pass_ledger.hpp"
#include "sim/chip/simulation.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

void check_sequence_fits(const Workload& workload) {
  if (workload.image.free_words == workload.most_free_words) return;
  const std::uint64_t words = workload.image.words.size() + workload.most_free_words;
  throw InputError(
      fmt::format("the targets, models and textures take {} bytes, more than the machine's memory",
                  with_commas(words * sizeof(std::uint32_t))));
}

/// Frames that come before the first that is wanted are rendered, and left out of the figures.
class Playback {
 public:
  Playback(frame::Renderer& renderer, const Watchers& watchers)
      : renderer_(renderer), watchers_(watchers) {}
  virtual ~Playback() = default;

  /// Returns whether it got to the end.
  bool play(std::span<std::uint32_t> memory, std::uint32_t end, bool is_wanted) {
    renderer_.start(memory);
    for (std::uint32_t frame = renderer_.starting_frame(); frame < end; ++frame) {
      PassLedger unused(renderer_);
      is_counted_ = is_wanted && frame >= renderer_.options().first_frame;
      PassLedger& account = is_counted_ ? ledger : unused;
      account.begin_frame(frame);
      const auto each = [&](const frame::Pass& pass, const pass_format::Target& target) {
        return launch(pass, target, account);
      };
      if (!renderer_.render(frame, each)) return false;
      if (is_counted_ && frame + 1 < end && watchers_.on_frame) {
        watchers_.on_frame(frame, renderer_.picture());
      }
    }
    return true;
  }

 protected:
  virtual bool launch(const frame::Pass& pass, const pass_format::Target& target,
                      PassLedger& account) = 0;

  frame::Renderer& renderer_;
  const Watchers& watchers_;
  bool is_counted_ = false;

 public:
  PassLedger ledger{renderer_};
};

class ChipPlayback : public Playback {
 public:
  ChipPlayback(frame::Renderer& renderer, const Workload& workload, const sim::Machine& machine,
               const SimulationOptions& options, const Watchers& watchers)
      : Playback(renderer, watchers),
        program_(workload.program),
        machine_(machine),
        options_(options),
        simulation_(machine, workload.image) {
    plain_.jobs = options.jobs;
    plain_.interrupt = watchers.interrupt;
    watched_ = plain_;
    watched_.warm_up_cycles = options.warm_up_cycles;
    watch_launch(watched_, watchers);
  }

  sim::LaunchResult run() {
    bool goes_on = true;
    for (std::uint32_t i = 0; i < options_.warm_up_frames && goes_on; ++i) {
      goes_on = play(simulation_.memory(), renderer_.starting_frame() + 1, false);
    }
    launches_ = 0;
    if (goes_on) play(simulation_.memory(), renderer_.end_frame(), true);
    return std::move(sum_).sum();
  }

 private:
  bool launch(const frame::Pass& pass, const pass_format::Target& target,
              PassLedger& account) override {
    sim::LaunchOptions launch = is_counted_ ? sum_.for_next(watched_) : plain_;
    if (options_.max_cycles != sim::kNever) {
      launch.max_cycles = std::max<sim::Cycle>(options_.max_cycles - account.frame_cycles(), 1);
    }
    const auto texels = static_cast<std::uint32_t>(pass.target.texels());
    if (std::optional<sim::WorkItems>& items = launch.observe.work_items) {
      items = {static_cast<std::uint32_t>(target.texels), pass.target.texel_words(), texels};
      if (texels == 0) items.reset();
    }
    if (watchers_.on_progress) {
      launch.on_progress = [&](const sim::Progress& progress) {
        const double within =
            share(progress.stores, std::uint64_t{texels} * pass.target.texel_words());
        watchers_.on_progress((static_cast<double>(launches_) + std::min(within, 1.0)) /
                                  static_cast<double>(renderer_.launch_count()),
                              sum_.cycles() + progress.cycle);
      };
    }
    sim::LaunchResult result = simulation_.launch(program_, launch);
    ++launches_;
    account.add(pass, machine_, result);
    if (result.ending == sim::Ending::kFinished && account.frame_cycles() > options_.max_cycles) {
      result.ending = sim::Ending::kCycleLimit;
    }
    const bool has_finished = result.ending == sim::Ending::kFinished;
    if (is_counted_ || !has_finished) sum_.add(result, watched_);
    return has_finished;
  }

  const isa::Program& program_;
  const sim::Machine& machine_;
  const SimulationOptions& options_;
  sim::Simulation simulation_;
  sim::LaunchOptions plain_, watched_;
  LaunchSum sum_;
  std::uint64_t launches_ = 0;
};

class HostPlayback : public Playback {
 public:
  HostPlayback(frame::Renderer& renderer, const Workload& workload,
               const toolchain::NativeOptions& options, const Watchers& watchers)
      : Playback(renderer, watchers),
        executable_(workload.compiled.executable),
        options_(options),
        memory_(workload.image) {}

  toolchain::NativeResult run() {
    play(memory_.words(), renderer_.end_frame(), true);
    last_.counters = counters_;
    return last_;
  }

 private:
  bool launch(const frame::Pass& pass, const pass_format::Target& /*target*/,
              PassLedger& account) override {
    last_ = toolchain::run_native(executable_, memory_, options_);
    account.add(pass, last_);
    for (const auto& [name, count] : last_.counters) counters_[name] += is_counted_ ? count : 0;
    return !last_.fault && !last_.interrupted;
  }

  const std::filesystem::path& executable_;
  const toolchain::NativeOptions& options_;
  toolchain::NativeMemory memory_;
  toolchain::NativeResult last_;
  std::map<std::string, std::uint64_t> counters_;
};

}  // namespace

SequenceLauncher::SequenceLauncher(frame::Renderer& renderer, Workload& workload)
    : renderer_(renderer) {
  renderer.reserve(workload.image);
  workload.most_free_words = workload.image.free_words;
}

Outcome SequenceLauncher::simulate(const Workload& workload, const sim::Machine& machine,
                                   const SimulationOptions& options, const Watchers& watchers) {
  const Stopwatch stopwatch;
  check_sequence_fits(workload);
  ChipPlayback playback(renderer_, workload, machine, options, watchers);
  sim::LaunchResult result = playback.run();
  Outcome outcome = outcome_of(workload, machine, options, std::move(result), stopwatch.seconds());
  std::move(playback.ledger).finish(outcome, workload);
  return outcome;
}

Outcome SequenceLauncher::run_on_host(const Workload& workload,
                                      const toolchain::NativeOptions& options,
                                      const Watchers& watchers) {
  const Stopwatch stopwatch;
  check_sequence_fits(workload);
  HostPlayback playback(renderer_, workload, options, watchers);
  const toolchain::NativeResult result = playback.run();
  Outcome outcome = outcome_of(workload, result, stopwatch.seconds());
  std::move(playback.ledger).finish(outcome, workload);
  return outcome;
}

}  // namespace traxlab::app
