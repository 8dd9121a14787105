#pragma once

#include <span>
#include <string>

#include "compiler/material/instance.hpp"
#include "compiler/mdl/diagnostics.hpp"

namespace traxlab::app {

/// On standard error, in colour if that is a terminal.
void print_diagnostics(std::span<const mdl::Diagnostic> diagnostics);

/// For each argument outside its `hard_range`. `prefix` goes before the parameter's name.
void warn_of_values_out_of_range(const material::Instance& instance, const std::string& prefix);

}  // namespace traxlab::app
