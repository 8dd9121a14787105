#pragma once

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "support/error.hpp"

namespace traxlab {

/// Refuses JSON or YAML whose brackets nest deeper than `most`, before a parser builds it. It is no
/// parser itself: it passes over whatever stands between double quotes on one line.
inline void check_bracket_nesting(const std::filesystem::path& file, std::string_view text,
                                  int most) {
  std::size_t line = 1;
  int depth = 0;
  bool is_quoted = false, is_escaped = false;
  for (const char c : text) {
    if (c == '\n') ++line;
    is_quoted = c != '\n' && is_quoted != (c == '"' && !is_escaped);
    is_escaped = c == '\\' && !is_escaped;
    if (is_quoted) continue;
    if (c == ']' || c == '}') depth = std::max(depth - 1, 0);
    if ((c == '[' || c == '{') && ++depth > most) {
      throw InputError(file, line, fmt::format("nested too deeply: the limit is {} levels", most));
    }
  }
}

}  // namespace traxlab
