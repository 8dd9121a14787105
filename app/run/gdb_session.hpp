// `traxlab run --gdb`
#pragma once

#include <cstdint>
#include <optional>

#include "app/workload/simulate.hpp"

namespace traxlab::app {

/// `port` must outlive the parsing.
void add_gdb_option(CommandLine& line, std::optional<std::uint16_t>& port);

/// `simulate`, once GDB has connected to that port and for as long as it lets the chip run.
Outcome simulate_under_gdb(std::uint16_t port, Workload& workload, const sim::Machine& machine,
                           const SimulationOptions& options, Watchers watchers);

}  // namespace traxlab::app
