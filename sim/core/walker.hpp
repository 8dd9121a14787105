#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/unit.hpp"
#include "sim/core/pipes.hpp"
#include "sim/core/thread_set.hpp"
#include "sim/memory/messages.hpp"
#include "sim/observe/statistics.hpp"
#include "sim/units/walk_recorder.hpp"

namespace traxlab::sim {

class Tm;

/// The timing of a TM's walkers of one kind, such as its traversal units. Each ray belongs to a
/// parked thread, and goes through steps that are already known. docs/timing.md has the rules.
class Walker {
 public:
  Walker(Tm& tm, isa::Unit unit);

  isa::Unit unit() const { return unit_; }

  /// Takes a place among the rays in flight, if one is free.
  bool admit();
  /// Where the thread's walk is to be recorded, before `start`.
  std::vector<WalkStep>& steps_of(unsigned thread) { return rays_[thread].steps; }
  void start(unsigned thread);

  /// The line that `request` asked for has come, and these threads' rays may be waiting for it.
  void receive(const Request& request, ThreadSet threads);
  /// Does this cycle's reads, and returns the next cycle in which there may be any.
  Cycle read();

 private:
  struct Missing {
    std::uint32_t line;
    Cycle asked;
  };
  struct Ray {
    const WalkStep* step = nullptr;
    std::uint32_t word = 0;  ///< the next to read
    std::uint32_t end = 0;
    std::vector<Missing> missing;
    std::vector<WalkStep> steps;
  };
  /// When a step may begin to read, above its thread's number. So the least goes first.
  using Turn = std::uint64_t;
  static constexpr unsigned kThreadBits = 8;

  /// Sets the ray to the step it points at, or ends its walk, `latency` after `cycle`.
  void go_on(unsigned thread, Cycle cycle);
  /// Whether the L1 takes the ray's next read.
  bool read_for(unsigned thread);
  /// Books the step's operations, now that none of its words is left to come.
  void finish_step(unsigned thread);

  Tm& tm_;
  const isa::Unit unit_;
  const UnitConfig config_;
  PlugInStatistics& statistics_;
  const Cycle l1_latency_;
  const std::uint32_t read_words_;
  Pool ports_;
  std::vector<Ray> rays_;
  /// A ring in ascending order, whose ends wrap around by themselves.
  std::array<Turn, 1U << kThreadBits> turns_{};
  std::uint8_t first_turn_ = 0;
  std::uint8_t end_of_turns_ = 0;
  std::uint32_t free_places_;
  std::vector<Cycle> places_free_at_;  ///< of those whose rays have only to be handed back
};

}  // namespace traxlab::sim
