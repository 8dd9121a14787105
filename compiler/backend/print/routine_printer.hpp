#pragma once

#include <string>
#include <vector>

#include "compiler/backend/print/lines.hpp"
#include "compiler/backend/print/unit_printer.hpp"

namespace traxlab::backend {

/// Stands for the routine's name in its text, where it occurs nowhere else.
inline constexpr char kRoutineName = '@';

/// A function that returns the routine's first result, and has an output parameter for each other.
std::string print_routine(UnitPrinter& unit, const Routine& routine);

/// The call of such a function. `results` names a variable for each result; this declares all but
/// the first in `lines`, and returns the expression whose value is the first.
std::string print_call(UnitPrinter& unit, Lines& lines, const Routine& routine,
                       std::vector<std::string> arguments, const std::vector<std::string>& results);

/// Declares a variable for each result, named `stem` and its number, and calls the routine.
std::vector<std::string> print_results(UnitPrinter& unit, Lines& lines, const Routine& routine,
                                       const std::vector<std::string>& arguments,
                                       std::string_view stem);

/// Declares each name as the words behind a C++ entry point's parameter mdl_NAME.
void print_word_pointers(Lines& lines, std::initializer_list<const char*> names);

}  // namespace traxlab::backend
