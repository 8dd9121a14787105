// The mistakes of a first ray tracer that stop nothing, and show only as a wrong or slow picture.
#pragma once

#include <string>

#include "app/workload/simulate.hpp"

namespace traxlab::app {

/// A line for each that this finished run of a user's own program shows; usually none.
std::string remarks_text(const Workload& workload, const Outcome& outcome);

}  // namespace traxlab::app
