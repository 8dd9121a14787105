#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "isa/unit.hpp"
#include "sim/config/machine.hpp"

namespace traxlab::sim {

/// The count, latency and interval of what an instruction of each isa::Unit passes through.
UnitConfig pipe_config(const Machine& machine, isa::Unit unit);

/// Units of one kind, as a ring in the order in which they come free.
class Pool {
 public:
  Pool() = default;
  Pool(std::size_t count, Cycle interval) : free_at_(count), interval_(interval) {}

  bool is_free(Cycle now) const { return free_at_[next_] <= now; }
  /// Takes one for the first cycle, from `earliest` on, in which one is free. Returns that cycle.
  Cycle take(Cycle earliest) {
    const Cycle start = std::max(earliest, free_at_[next_]);
    std::size_t place = next_;
    if (++next_ == free_at_.size()) next_ = 0;
    // Only a unit that is booked for later can be free later than this one.
    while (place != next_) {
      const std::size_t before = (place == 0 ? free_at_.size() : place) - 1;
      if (free_at_[before] <= start + interval_) break;
      free_at_[place] = free_at_[before];
      place = before;
    }
    free_at_[place] = start + interval_;
    return start;
  }

 private:
  std::vector<Cycle> free_at_;
  std::size_t next_ = 0;
  Cycle interval_ = 1;
};

/// A TM's functional units, handed out one instruction at a time. The issue loop asks only in a
/// cycle that wants a unit whose limit is more than a count: a fused one, a plug-in, or one with an
/// interval.
class Pipes {
 public:
  explicit Pipes(const Machine& machine);

  /// For each unit, how many instructions a cycle can have it with no need to ask.
  static std::array<std::uint8_t, 16> sure_counts(const Machine& machine);

  /// Takes the unit if one is free. Calls come in order of time, and then of priority.
  bool take(isa::Unit unit, Cycle now);
  /// For a walker: as Pool::take. No thread can have that unit until the operation has begun.
  Cycle book(isa::Unit unit, Cycle earliest) { return pools_[index(unit)].take(earliest); }

 private:
  std::array<Pool, isa::kUnitCount> pools_;
};

}  // namespace traxlab::sim
