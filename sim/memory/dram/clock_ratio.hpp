#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>

#include "sim/cycle.hpp"
#include "sim/divisor.hpp"

namespace traxlab::sim {

/// A time or a duration, in clocks of the DRAM.
using DramClock = std::uint64_t;

/// Converts between the chip's cycles and the DRAM's clocks, exactly. Both start at time 0.
class ClockRatio {
 public:
  ClockRatio(double chip_hz, double dram_hz)
      : cycles_(reduced(chip_hz, dram_hz)), clocks_(reduced(dram_hz, chip_hz)) {}

  /// The first clock that begins no earlier than `cycle`.
  DramClock clock_at(Cycle cycle) const {
    return scale(cycle, clocks_, cycles_, cycles_.value() - 1);
  }
  /// The first cycle that begins no earlier than `clock`.
  Cycle cycle_at(DramClock clock) const {
    return scale(clock, cycles_, clocks_, clocks_.value() - 1);
  }
  /// The first cycle that begins later than `clock`.
  Cycle cycle_after(DramClock clock) const {
    return scale(clock, cycles_, clocks_, clocks_.value());
  }

 private:
  static std::uint64_t reduced(double hz, double other_hz) {
    return std::llround(hz) / std::gcd(std::llround(hz), std::llround(other_hz));
  }
  static std::uint64_t scale(std::uint64_t time, const Divisor& times, const Divisor& over,
                             std::uint64_t bias) {
    const __uint128_t product = __uint128_t{time} * times.value() + bias;
    // A 128-bit division is a library call.
    if (product >> 64 == 0) return static_cast<std::uint64_t>(product) / over;
    return static_cast<std::uint64_t>(product / over.value());
  }

  Divisor cycles_;  // these two last equally long
  Divisor clocks_;
};

}  // namespace traxlab::sim
