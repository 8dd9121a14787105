#include "app/console/command_table.hpp"

#include <fmt/core.h>

#include "app/console/completion.hpp"
#include "app/console/help.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

const NamedCommand& find_command(const CommandTable& table, const std::string& name) {
  std::vector<std::string> names;
  for (const NamedCommand& command : table.commands) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  throw InputError(unknown_choice_message("command", name, names));
}

Help help_of(const CommandTable& table) {
  Help::Section list = {"Commands", {}};
  for (const NamedCommand& command : table.commands) {
    list.rows.push_back({std::string(command.name), std::string(command.summary)});
  }
  return {std::string(table.introduction), {list}, std::string(table.examples)};
}

/// For a request that a command's name follows: that command gets it, without the name.
Exit pass_on(const CommandTable& table, Arguments request) {
  const NamedCommand& command = find_command(table, request[1]);
  request.erase(request.begin() + 1);
  return command.function(request);
}

Exit complete_command(const CommandTable& table, Arguments request) {
  if (request.size() > 2 && request[1] == "help") request.erase(request.begin() + 1);
  if (request.size() > 2) return pass_on(table, request);
  const std::string typed = request.size() == 2 ? request[1] : "";
  for (const NamedCommand& command : table.commands) offer(typed, command.name, command.summary);
  if (typed.starts_with('-')) offer(typed, "--help", "list the commands");
  return Exit::kDone;
}

void write_manual_pages(const CommandTable& table, const Arguments& request) {
  write_manual_page(help_of(table), request);
  for (const NamedCommand& command : table.commands) {
    command.function({request[0], request[1], fmt::format("{}-{}", request[2], command.name),
                      std::string(command.summary)});
  }
}

}  // namespace

Exit CommandTable::dispatch(const Arguments& arguments) const {
  if (arguments.empty()) {
    print_help(stderr, help_of(*this));
    return Exit::kBadInput;
  }
  const std::string& first = arguments.front();
  if (first == kCompletionRequest) return complete_command(*this, arguments);
  if (first == kManualRequest) {
    write_manual_pages(*this, arguments);
  } else if (first == "help" || first == "--help" || first == "-h") {
    if (arguments.size() > 1 && !arguments[1].starts_with('-')) {
      Arguments request = arguments;
      request.front() = "--help";
      return pass_on(*this, request);
    }
    print_help(stdout, help_of(*this));
  } else if (first.starts_with('-')) {
    throw InputError(fmt::format("a command comes first, before '{}'. --help lists them.", first));
  } else {
    return find_command(*this, first).function({arguments.begin() + 1, arguments.end()});
  }
  return Exit::kDone;
}

}  // namespace traxlab::app
