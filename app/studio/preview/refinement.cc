#include "app/studio/preview/refinement.hpp"

#include <algorithm>
#include <cmath>

namespace traxlab::studio {

Quality Quality::scaled(double factor) const {
  const auto side = [factor](std::uint32_t pixels) {
    return static_cast<std::uint32_t>(std::max(std::round(pixels * factor), 1.0));
  };
  return {side(width), side(height), samples};
}

std::vector<Quality> steps_towards(const Quality& full) {
  constexpr double kLeastPixels = 900;
  std::vector<Quality> steps = {full};
  while (steps.back().samples > 1) {
    steps.push_back({full.width, full.height, std::max(steps.back().samples / 4, 1U)});
  }
  while (steps.back().work() >= 4 * kLeastPixels) steps.push_back(steps.back().scaled(0.5));
  std::ranges::reverse(steps);
  return steps;
}

std::size_t Pace::furthest(const std::vector<Quality>& steps, std::size_t first,
                           double seconds) const {
  std::size_t step = first;
  while (measured_work_ > 0 && step + 1 < steps.size() && seconds_for(steps[step + 1]) <= seconds) {
    ++step;
  }
  return step;
}

void Pace::note(const Quality& quality, double seconds) {
  least_seconds_ = measured_work_ == 0 ? seconds : std::min(least_seconds_, seconds);
  // A small picture's time is mostly that of starting, so it counts only if it was a long one.
  constexpr double kLongSeconds = 0.045;
  if (quality.work() < measured_work_ && seconds < kLongSeconds) return;
  measured_work_ = quality.work();
  seconds_for_unit_ = seconds / quality.work();
}

}  // namespace traxlab::studio
