// The chip's DRAM traffic as input for other simulators.
#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "sim/config/machine.hpp"
#include "sim/memory/dram/clock_ratio.hpp"
#include "sim/observe/dram_access.hpp"

namespace traxlab::sim {

enum class DramTraceFormat : std::uint8_t {
  kDramsim3,   ///< "0x80001040 READ 212", the time in clocks of `dram.clock_hz`
  kRamulator,  ///< "LD 0x80001040", for Ramulator 2's LoadStoreTrace, which has no times
};
inline constexpr std::array<std::string_view, 2> kDramTraceFormatNames = {"dramsim3", "ramulator"};

/// Writes a line for each access. It fits `LaunchOptions::on_dram_access`.
class DramTraceWriter {
 public:
  DramTraceWriter(std::ostream& out, DramTraceFormat format, const Machine& machine);

  void operator()(const DramAccess& access) const;

 private:
  std::ostream* out_;
  DramTraceFormat format_;
  ClockRatio ratio_;
};

}  // namespace traxlab::sim
