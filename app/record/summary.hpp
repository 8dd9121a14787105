// A record as text.
#pragma once

#include <string>

#include "app/console/terminal.hpp"
#include "app/record/record.hpp"

namespace traxlab::app {

/// In the order of sim::Activity.
inline constexpr std::array<std::string_view, sim::kActivityCount> kActivityLabels = {
    "issued",          "icache conflict", "icache miss", "resource conflict",
    "data dependence", "branch penalty",  "sync",        "halted"};

/// "spheres, 128x128, on 1 TM x 32 threads at 1GHz"
std::string run_title(const Record& record);

/// Its tables cover the measured span if there is one. `verbose` leaves no instruction or part out.
std::string summary(const Record& record, const Style& style, bool verbose);

/// Why a partial run ended. For a fault: the thread, the cycle, the source line and a backtrace.
std::string ending_message(const Record& record);

/// "TM 0 thread 5"
std::string thread_name(sim::ThreadId thread);

/// "4 TMs x 32 threads at 1GHz"
std::string machine_shape(const sim::Machine& machine);

}  // namespace traxlab::app
