// The process that draws the studio's preview, or simulates its cost.
#pragma once

#include "app/console/commands.hpp"

namespace traxlab::studio {

/// `traxlab studio-worker picture|cost`. Only a Previewer starts it, so --help does not list it.
inline constexpr const char* kWorkerCommand = "studio-worker";

/// It returns only by throwing, if it was not started by a Previewer.
app::Exit worker_command(const app::Arguments& arguments);

}  // namespace traxlab::studio
