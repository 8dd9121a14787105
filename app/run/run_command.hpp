// `traxlab run`, for commands that make a program and then run it in the same way.
#pragma once

#include "app/console/stopwatch.hpp"
#include "app/workload/run_options.hpp"

namespace traxlab::app {

/// Every option of `traxlab run`. `options` must outlive the parsing.
void add_run_options(CommandLine& line, RunOptions& options);

/// Builds, runs and reports. The record's time counts from the start of `stopwatch`.
Exit run(RunOptions options, const Stopwatch& stopwatch);

}  // namespace traxlab::app
