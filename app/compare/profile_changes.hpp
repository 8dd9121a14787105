// Two profiles of what is more or less one program, line by line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/record/profile_record.hpp"

namespace traxlab::app {

/// What one line or function cost by itself in each run.
struct CostChange {
  std::string name;  ///< "tracer.cc:12", "tracer.cc:12 -> 14" or "Sphere::hit"
  std::string source_before = {};
  std::string source_after = {};
  sim::ThreadCycles before = {};
  sim::ThreadCycles after = {};

  std::int64_t growth() const { return static_cast<std::int64_t>(after.total() - before.total()); }
};

// Each gives those that changed, the largest change first. Their growths sum to the run's.

/// A line is followed by its text as it moves, even to another file; one that was edited is known
/// by its place among its neighbours.
std::vector<CostChange> line_changes(const ProfileRecord& before, const ProfileRecord& after,
                                     WaitsGoTo waits);

/// By name, so that a function whose parameters changed is still the same function.
std::vector<CostChange> function_changes(const ProfileRecord& before, const ProfileRecord& after,
                                         WaitsGoTo waits);

}  // namespace traxlab::app
