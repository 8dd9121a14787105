// Which resource binds a run, and which keys of the machine relieve it.
#pragma once

#include <string>
#include <vector>

#include "sim/config/machine.hpp"
#include "sim/config/machine_key.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::app {

/// One step of one key, which gives a valid machine: usually twice as much, or half as slow.
struct Relief {
  const sim::MachineKey* key = nullptr;
  double value = 0;
  /// A guess at the share of thread-cycles that it saves. It ranks; only simulating tells the gain.
  double promise = 0;

  sim::Machine applied_to(sim::Machine machine) const;
  /// "tm.l1.banks=16"
  std::string assignment() const;
};

/// One reason that threads did not issue.
struct Limit {
  std::string name;  ///< "fpmul units", "L1 banks", "memory latency", ...
  double share = 0;  ///< of all thread-cycles, 0 to 1
  /// What follows "12% of thread-cycles", such as "wait for a free fpmul unit (8 a TM, 91% busy)".
  std::string finding;
  std::vector<Relief> reliefs;  ///< the most promising first; none if only the program can help
};

/// Those that cost anything, largest first. Their shares and the issue rate sum to 1.
std::vector<Limit> find_limits(const sim::Machine& machine, const sim::Statistics& statistics);

/// The reliefs of every limit, the most promising first, each key once. See `MachineKey::pricing`
/// for whether the area model charges for one.
std::vector<Relief> rank_reliefs(const sim::Machine& machine, const sim::Statistics& statistics);

/// The largest limit, in one sentence.
std::string bottleneck_sentence(const sim::Machine& machine, const sim::Statistics& statistics);

}  // namespace traxlab::app
