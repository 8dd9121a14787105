#include "app/console/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "support/text.hpp"

namespace traxlab::app {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void print_labelled(const std::string& label, std::string_view message) {
  std::fflush(stdout);
  print(stderr, fmt::format("{} {}\n", label, trim(message)));
}

}  // namespace

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
}

Style Style::of(std::FILE* stream) {
  return {is_terminal(stream) && environment("NO_COLOR").empty()};
}

std::string Style::wrap(std::string_view code, std::string_view text) const {
  return color && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

void print(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

void print_error(std::string_view message) {
  print_labelled(Style::of(stderr).red("traxlab:"), message);
}

void print_warning(std::string_view message) {
  print_labelled(Style::of(stderr).yellow("traxlab: warning:"), message);
}

}  // namespace traxlab::app
