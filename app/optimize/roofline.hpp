#pragma once

#include "app/record/record.hpp"
#include "app/sweep/point_result.hpp"

namespace traxlab::app {

/// A guess at what the job in `reference` would take on another machine. The counts of its
/// instructions and accesses say how long each shared resource there would be busy, and the busiest
/// sets the pace. It knows nothing of cache misses. Only time, area, energy and rays are filled in.
Figures estimate_on(const sim::Machine& machine, const Record& reference);

}  // namespace traxlab::app
