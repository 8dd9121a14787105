// What the record of `traxlab render` has beyond that of `traxlab run`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/record/profile_record.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::app {

/// Of one launch, or the sum of several. --native counts only the rays.
struct PassCost {
  sim::Cycle cycles = 0;
  sim::ThreadCycles thread_cycles;
  std::uint64_t rays = 0;
  std::uint64_t l1_loads = 0;
  std::uint64_t l1_hits = 0;
  std::uint64_t dram_reads = 0;
  std::uint64_t dram_writes = 0;
  double energy_j = 0;

  PassCost& operator+=(const PassCost& other) {
    cycles += other.cycles;
    thread_cycles += other.thread_cycles;
    rays += other.rays;
    l1_loads += other.l1_loads;
    l1_hits += other.l1_hits;
    dram_reads += other.dram_reads;
    dram_writes += other.dram_writes;
    energy_j += other.energy_j;
    return *this;
  }
};

/// A pass, over all the frames. Its target is as it last was.
struct PassRecord {
  std::string name;
  std::string type;
  std::uint32_t width = 0;
  std::uint32_t height = 0;  ///< of a cube, all six faces
  std::string format = {};   ///< empty if it has no target
  std::uint32_t launches = 0;
  PassCost cost = {};
  /// With a profile. Their `self` sums to the pass's thread-cycles.
  std::vector<ProfilePart> parts = {};
};

struct FrameRecord {
  struct Launch {
    std::string pass;
    PassCost cost;
  };

  std::uint32_t number = 0;
  double time = 0;  ///< of the animation, in seconds
  PassCost cost = {};
  std::vector<Launch> passes = {};
};

}  // namespace traxlab::app
