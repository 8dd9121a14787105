// What `material compile` and `material render` share.
#pragma once

#include <string>
#include <vector>

#include "app/console/command_line.hpp"
#include "compiler/backend/options.hpp"

namespace traxlab::app {

/// --derivatives, --no-derivatives and --max-inline-words. `options` must outlive the parsing.
void add_code_options(CommandLine& line, backend::CodeOptions& options);

/// Throws InputError unless there is exactly one.
const std::string& only_material(const Arguments& names);

/// As the chip and the host hold them: little-endian.
std::string bytes_of(const std::vector<std::uint32_t>& words);

}  // namespace traxlab::app
