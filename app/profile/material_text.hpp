// What a record says of MDL materials, for the terminal.
#pragma once

#include <string>

#include "app/console/terminal.hpp"
#include "app/record/record.hpp"

namespace traxlab::app {

/// Each material's share of the frame, and the cost of the one on the ball. Empty if it has none.
std::string materials_text(const Record& record, const Style& style, bool verbose);

/// Empty if there are none. Shares are of `thread_cycles`.
std::string layers_text(const std::vector<ProfileLayer>& layers, std::uint64_t thread_cycles,
                        const Style& style, bool verbose);

/// An 8-bit picture would show a NaN as black, and so hide it.
void warn_of_broken_pixels(const Record& record);

}  // namespace traxlab::app
