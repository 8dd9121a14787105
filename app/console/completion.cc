#include "app/console/completion.hpp"

#include <fmt/core.h>

#include <cctype>
#include <sstream>

#include "app/console/terminal.hpp"

namespace traxlab::app {

void offer(std::string_view typed, std::string_view word, std::string_view meaning) {
  if (word.starts_with(typed)) print(stdout, fmt::format("{}\t{}\n", word, meaning));
}

void offer_values(std::string_view typed, const std::string& lead, const std::string& form,
                  const std::vector<std::string>& words) {
  for (const std::string& word : words) offer(typed, lead + word);
  // In NAME=FILE, only what follows the sign is a file.
  const bool is_past_name = typed.find('=', lead.size()) != std::string_view::npos;
  std::istringstream alternatives(is_past_name ? form.substr(form.find('=') + 1) : form);
  for (std::string each; std::getline(alternatives, each, '|');) {
    if (std::islower(static_cast<unsigned char>(each[0])) != 0) {
      offer(typed, lead + each);
    } else if (each.starts_with("FILE") || each == "SOURCE") {
      print(stdout, ":files\n");
    } else if (each == "DIR") {
      print(stdout, ":folders\n");
    }
  }
}

}  // namespace traxlab::app
