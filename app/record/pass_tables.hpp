#pragma once

#include <string>

#include "app/console/terminal.hpp"
#include "app/record/record.hpp"

namespace traxlab::app {

/// The end of a summary: the record's passes, and its frames if it has several. Empty for a record
/// of `traxlab run`. `verbose` leaves no frame out.
std::string pass_tables(const Record& record, const Style& style, bool verbose);

}  // namespace traxlab::app
