#pragma once

#include <string>
#include <vector>

#include "sim/config/machine.hpp"
#include "sim/core/launch.hpp"
#include "tests/support/assembly.hpp"

namespace traxlab::test {

/// A few instructions on the default machine, but for one thread, one icache, a DRAM of 100 cycles,
/// and lines that hold a whole small program and cross every link in a cycle.
struct SmallLaunch {
  static constexpr std::uint32_t kLineWords = 64;

  SmallLaunch();

  /// Ends the code with a halt, and runs it.
  SmallLaunch& run();

  /// What a thread of the first TM did, a letter a cycle, from the end of its first icache miss to
  /// its last instruction: `I` issued, `c` icache conflict, `m` icache miss, `r` resource conflict,
  /// `d` data dependence, `b` branch, `s` sync. A letter that stands over 3 times is counted:
  /// `d15`.
  std::string row(unsigned thread = 0) const;

  sim::Machine machine;
  Assembly code;
  sim::LaunchOptions options;

  sim::LaunchResult result;
  std::vector<std::uint32_t> memory;  ///< word n starts as 1000 + n
  std::vector<std::string> lines;
};

}  // namespace traxlab::test
