// Advice that is measured: the most promising changes to a machine, each simulated.
#pragma once

#include <string>
#include <vector>

#include "app/console/terminal.hpp"
#include "app/workload/workload.hpp"

namespace traxlab::app {

/// `record` is of a run of `workload` with `options`. The fastest change comes first.
/// Ctrl-C, under an InterruptCatcher, ends it with the changes tried so far.
std::vector<Advice> advise(Workload& workload, const Record& record,
                           const SimulationOptions& options);

/// The table of `record.advice`.
std::string advice_text(const Record& record, const Style& style);

}  // namespace traxlab::app
