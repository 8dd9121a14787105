#include "support/choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace traxlab {
namespace {

/// Levenshtein distance, ignoring letter case. Swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 0; i < a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({above[j] + (same(a[i], b[j]) ? 0 : 1), row[j] + 1, above[j + 1] + 1});
      if (i > 0 && j > 0 && same(a[i], b[j - 1]) && same(a[i - 1], b[j])) {
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string nearest_choice(std::string_view given, const std::vector<std::string>& choices) {
  std::string nearest;
  std::size_t least = 2 + given.size() / 4;
  for (const std::string& choice : choices) {
    if (const std::size_t distance = edit_distance(given, choice); distance < least) {
      least = distance;
      nearest = choice;
    }
  }
  return nearest;
}

std::string unknown_choice_message(std::string_view kind, std::string_view given,
                                   const std::vector<std::string>& choices) {
  const std::string nearest = nearest_choice(given, choices);
  return fmt::format("unknown {} '{}'{} Choices: {}", kind, given,
                     nearest.empty() ? "." : fmt::format("; did you mean '{}'?", nearest),
                     fmt::join(choices, ", "));
}

}  // namespace traxlab
