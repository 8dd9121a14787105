#pragma once

#include <cstdint>

#include "sim/cycle.hpp"

namespace traxlab::sim {

/// One request that left the L2s for the DRAM.
struct DramAccess {
  Cycle cycle = 0;
  std::uint32_t address = 0;  ///< of the line, in bytes
  bool write = false;
};

}  // namespace traxlab::sim
