#pragma once

#include <algorithm>
#include <cmath>
#include <systemc>

#include "sim/config/machine.hpp"

namespace traxlab::sim {

/// One cycle of the chip, in whole picoseconds: SystemC's default resolution. Cycle n begins at
/// n times this.
inline sc_core::sc_time cycle_time(const Machine& machine) {
  return {std::max(1.0, std::round(1e12 / machine.clock_hz)), sc_core::SC_PS};
}

}  // namespace traxlab::sim
