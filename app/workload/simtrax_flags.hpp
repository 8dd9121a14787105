// SimTRaX's flags that are not also ours: each is a spelling of one of our options, or is refused
// with what to use instead.
#pragma once

#include <string>

#include "app/workload/run_options.hpp"

namespace traxlab::app {

/// After the command's own options. A flag whose name one of those has taken is left out, and so is
/// one that spells an option which the command lacks.
void add_simtrax_flags(CommandLine& line, MachineOptions& machine);

/// The table of them in docs/simtrax.md.
std::string simtrax_flags_markdown();

}  // namespace traxlab::app
