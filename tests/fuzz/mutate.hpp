// Changing single bytes seldom gets past a parser. These change whole words.
#pragma once

#include <string>

namespace traxlab::fuzz {

/// Swaps a name, number, type or operator for another, wraps it in an expression, or copies a
/// statement. The first line, which imports, is kept.
std::string mutate_mdl(std::string text, unsigned seed);

/// Makes a number extreme, swaps a word for another or for a value of the wrong shape, or copies or
/// drops a line.
std::string mutate_text(std::string text, unsigned seed);

/// Makes a 16-bit or 32-bit field extreme, and moves nothing.
std::string mutate_fields(std::string bytes, unsigned seed);

}  // namespace traxlab::fuzz
