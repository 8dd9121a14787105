// The part of a profile that a result record keeps.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/record/material_record.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::app {

/// Who pays for data dependence. The sum is the same either way.
enum class WaitsGoTo : std::uint8_t { kWaiting, kAwaited };

struct Charge {
  sim::ThreadCycles activities;  ///< its data dependence is its own waiting
  std::uint64_t waited_for = 0;  ///< thread-cycles that others spent waiting for its results

  Charge& operator+=(const Charge& other) {
    activities += other.activities;
    waited_for += other.waited_for;
    return *this;
  }

  sim::ThreadCycles by_activity(WaitsGoTo waits) const {
    sim::ThreadCycles cycles = activities;
    if (waits == WaitsGoTo::kAwaited) cycles[sim::Activity::kDataDependence] = waited_for;
    return cycles;
  }
  std::uint64_t cycles(WaitsGoTo waits = WaitsGoTo::kWaiting) const {
    return by_activity(waits).total();
  }
};

/// Time in trax.hpp and the C and C++ libraries belongs to the user's line that called them.
struct ProfileLine {
  std::string file;  ///< the shortest ending of its path that no other file has
  std::uint32_t line = 0;
  std::string function;
  std::string source;  ///< the line's text, trimmed; empty if the file could not be read
  Charge self;
  Charge total;  ///< with all that it calls
  /// What its resource conflicts were mostly for, and where the results that were waited for
  /// mostly came from. Empty if there were none.
  std::string conflict_unit;
  std::string result_unit;
};

/// Inlined or not.
struct ProfileFunction {
  std::string name;  ///< without its parameters
  std::string signature;
  std::string file;
  Charge self;
  Charge total;
};

/// What generated code is marked as belonging to: a graph's node, or a material's layer.
struct ProfilePart {
  /// Has the cycles of the code that is in no part.
  static constexpr const char* kRest = "(program)";

  std::string name;
  std::string kind = {};                 ///< such as a node's type; may be empty, like all below
  std::string place = {};                ///< "wood.yaml:12"
  std::string within = {};               ///< an earlier part, whose `total` includes this one's
  std::vector<std::string> inputs = {};  ///< the parts that it reads
  bool is_call =
      false;  ///< of parts that several share; their cycles in its calls are in its total
  Charge self = {};
  Charge total = {};  ///< with the parts that it holds or calls
};

/// The `self` of the lines, that of the functions, and that of the parts if there are any, each sum
/// to the run's thread-cycles.
struct ProfileRecord {
  std::vector<ProfileLine> lines;  ///< by file, then line
  std::vector<ProfileFunction> functions;
  std::vector<ProfilePart> parts;
  std::vector<ProfileLayer> layers;  ///< of linked MDL materials
};

}  // namespace traxlab::app
