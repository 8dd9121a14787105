// The pictures on the way to the final one, and how long they will take.
#pragma once

#include <cstdint>
#include <vector>

namespace traxlab::studio {

struct Quality {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t samples = 0;

  double work() const { return static_cast<double>(width) * height * samples; }
  /// With sides that many times as long, and at least 1.
  Quality scaled(double factor) const;
  bool operator==(const Quality&) const = default;
};

/// From a tiny picture of one sample to `full`. Each is about four times the work of the last.
std::vector<Quality> steps_towards(const Quality& full);

/// Learns how fast the current code draws.
class Pace {
 public:
  /// The last of the steps from `first` on that should take no longer than `seconds`; or `first`.
  std::size_t furthest(const std::vector<Quality>& steps, std::size_t first, double seconds) const;
  /// 0 if nothing is known.
  double seconds_for(const Quality& quality) const {
    return least_seconds_ + seconds_for_unit_ * quality.work();
  }
  void note(const Quality& quality, double seconds);

 private:
  double least_seconds_ = 0;  // of any picture: mostly that of starting its passes
  double seconds_for_unit_ = 0;
  double measured_work_ = 0;
};

}  // namespace traxlab::studio
