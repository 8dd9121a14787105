#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/cycle.hpp"
#include "sim/divisor.hpp"

namespace traxlab::sim {

/// Something that passes so many units a cycle, first come first served: the bytes of a link, or
/// the operations of a port. Time is kept in units, so that no fraction of a cycle is lost.
class Link {
 public:
  explicit Link(std::uint32_t units_per_cycle) : rate_(units_per_cycle) {}

  /// The cycle in which the last of `units` would pass, if they came at `arrival`.
  Cycle finish(Cycle arrival, std::uint32_t units) const {
    return finishes_by(arrival, units, arrival) ? arrival : (end(arrival, units) - 1) / rate_;
  }
  /// Whether that is no later than `cycle`, which needs no division.
  bool finishes_by(Cycle arrival, std::uint32_t units, Cycle cycle) const {
    return end(arrival, units) <= (cycle + 1) * rate_.value();
  }

  /// As `finish`, and they do.
  Cycle pass(Cycle arrival, std::uint32_t units) {
    const Cycle cycle = finish(arrival, units);
    free_ = end(arrival, units);
    return cycle;
  }

 private:
  std::uint64_t end(Cycle arrival, std::uint32_t units) const {
    return std::max(free_, arrival * rate_.value()) + units;
  }

  Divisor rate_;
  std::uint64_t free_ = 0;
};

}  // namespace traxlab::sim
