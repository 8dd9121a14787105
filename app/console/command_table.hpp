#pragma once

#include <span>
#include <string_view>

#include "app/console/commands.hpp"

namespace traxlab::app {

struct NamedCommand {
  std::string_view name;
  std::string_view summary;
  Exit (*function)(const Arguments&);
};

/// A command whose first argument names another. The texts are for --help.
struct CommandTable {
  std::string_view introduction;
  std::span<const NamedCommand> commands;
  std::string_view examples;

  /// Runs the command that is named, or answers a request for help, completion or manual pages.
  Exit dispatch(const Arguments& arguments) const;
};

}  // namespace traxlab::app
