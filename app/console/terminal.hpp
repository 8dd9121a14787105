#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace traxlab::app {

/// Whether a person is watching the stream, on a terminal that takes escape codes.
bool is_terminal(std::FILE* stream);

/// Emphasis, or plain text where there is no colour.
struct Style {
  bool color = false;

  /// Colour for a terminal, unless NO_COLOR is set.
  static Style of(std::FILE* stream);

  std::string bold(std::string_view text) const { return wrap("1", text); }
  std::string red(std::string_view text) const { return wrap("1;31", text); }
  std::string green(std::string_view text) const { return wrap("32", text); }
  std::string yellow(std::string_view text) const { return wrap("33", text); }

 private:
  std::string wrap(std::string_view code, std::string_view text) const;
};

/// A failure shows in the stream's error flag, which main checks.
void print(std::FILE* stream, std::string_view text);

// To standard error, after whatever standard output still holds.
void print_error(std::string_view message);
void print_warning(std::string_view message);

}  // namespace traxlab::app
