#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "app/console/stopwatch.hpp"
#include "sim/core/launch.hpp"

namespace traxlab::app {

/// How much of a launch is done, 0 to 1, going by its frame buffer and its limit on cycles.
double fraction_done(const sim::Progress& progress, std::span<const std::uint32_t> frame_buffer,
                     sim::Cycle max_cycles);

/// "[=======             ]  35%  1:20 left  cycle 1,200,000"
std::string progress_line(double fraction, double seconds_so_far, std::string_view detail);

/// One line on standard error, which must be a terminal. A short job never shows it.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// Cheap to call often: it draws ten times a second.
  void update(double fraction, std::string_view detail);
  /// Before anything else is printed.
  void erase();

 private:
  Stopwatch stopwatch_;
  double next_drawing_seconds_ = 0.3;
  bool shown_ = false;
};

/// While this lives, Ctrl-C and SIGTERM set a flag in place of ending the process.
class InterruptCatcher {
 public:
  InterruptCatcher();
  InterruptCatcher(const InterruptCatcher&) = delete;
  InterruptCatcher& operator=(const InterruptCatcher&) = delete;
  ~InterruptCatcher();

  static const std::atomic<bool>& flag();
};

}  // namespace traxlab::app
