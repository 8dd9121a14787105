#include "app/workload/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "app/console/terminal.hpp"
#include "app/record/record.hpp"

namespace traxlab::app {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::atomic<bool> interrupted = false;

/// How far into the frame buffer anything has been written, from a sample of its words.
double fraction_reached(std::span<const std::uint32_t> words) {
  constexpr std::size_t kSamples = 1024;
  const std::size_t stride = 3 * (words.size() / (3 * kSamples)) + 1;  // visits every channel
  std::size_t end = words.size();
  while (end > 0 && words[end - 1] == 0) end -= std::min(end, stride);
  return share(end, words.size());
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

// Each of the two estimates can only be too high: the first if the program stores other things too,
// and the second if it takes the pixels out of order.
double fraction_done(const sim::Progress& progress, std::span<const std::uint32_t> frame_buffer,
                     sim::Cycle max_cycles) {
  const double drawn =
      std::min(share(progress.stores, frame_buffer.size()), fraction_reached(frame_buffer));
  return std::min(std::max(drawn, share(progress.cycle, max_cycles)), 1.0);
}

std::string progress_line(double fraction, double seconds_so_far, std::string_view detail) {
  constexpr int kWidth = 24;
  constexpr double kLeastToJudgeBy = 0.001;
  const std::string time = fraction < kLeastToJudgeBy || fraction >= 1
                               ? clock_time(seconds_so_far) + " so far"
                               : clock_time(seconds_so_far * (1 - fraction) / fraction) + " left";
  return fmt::format("[{:<{}}] {:3}%  {}  {}",
                     std::string(static_cast<int>(fraction * kWidth), '='), kWidth,
                     static_cast<int>(100 * fraction), time, detail);
}

void ProgressBar::update(double fraction, std::string_view detail) {
  const double seconds = stopwatch_.seconds();
  if (seconds < next_drawing_seconds_) return;
  next_drawing_seconds_ = seconds + 0.1;
  shown_ = true;
  print(stderr, fmt::format("{}{}", kEraseLine, progress_line(fraction, seconds, detail)));
}

void ProgressBar::erase() {
  if (shown_) print(stderr, kEraseLine);
  shown_ = false;
}

InterruptCatcher::InterruptCatcher() {
  interrupted = false;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { interrupted = true; });
}

InterruptCatcher::~InterruptCatcher() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
}

const std::atomic<bool>& InterruptCatcher::flag() { return interrupted; }

}  // namespace traxlab::app
