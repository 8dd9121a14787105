// From the pipes that instructions wait for to the kinds of unit that a machine buys.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/config/machine.hpp"

namespace traxlab::sim {

struct Statistics;

/// An fpinv covers both its pipes. A fused multiply-add counts as an operation of an fpmul and of
/// an fpadd; its stalls, which must be counted once, go to the fpmul. A plug-in pipeline's
/// operations include those of walkers, and a walker's slots are its reads.
struct UnitUsage {
  std::uint64_t issued = 0;
  std::uint64_t conflicts = 0;   ///< thread-cycles refused a unit
  std::uint64_t waited_for = 0;  ///< thread-cycles waiting for a unit's result
  double utilization = 0;        ///< of the issue slots, 0 to 1; for an fpinv, of its busier pipe
  std::uint64_t slots = 0;       ///< what that is made from
  std::uint64_t uses = 0;        ///< that cost energy: `issued`, or a walker's steps
  std::uint64_t extra_uses = 0;
};

/// All but the plug-in units that the machine lacks, as indices.
std::vector<std::size_t> kinds_in(const Machine& machine);

UnitUsage unit_usage(const Machine& machine, const Statistics& statistics, UnitKind kind);

}  // namespace traxlab::sim
