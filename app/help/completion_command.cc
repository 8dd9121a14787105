#include <algorithm>

#include "app/console/command_line.hpp"
#include "app/console/terminal.hpp"
#include "support/choices.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kCompletionIntroduction = R"(Usage: traxlab completion bash|zsh|fish

Prints a script with which that shell completes commands, options, machines and their keys, bundled
programs and files. An installed traxlab needs none: the shells find their own.
)";

constexpr const char* kCompletionExamples = R"(  source <(traxlab completion bash)
  source <(traxlab completion zsh)
  traxlab completion fish | source
)";

}  // namespace

Exit completion_command(const Arguments& arguments) {
  const std::vector<std::string> shells = {"bash", "zsh", "fish"};
  CommandLine line(kCompletionIntroduction, kCompletionExamples);
  line.suggest("SHELL", one_of(shells));
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  if (names->size() != 1) throw InputError("name one shell: bash, zsh or fish");
  const std::string& shell = names->front();
  if (std::ranges::count(shells, shell) == 0) {
    throw InputError(unknown_choice_message("shell", shell, shells));
  }
  print(stdout, read_file(data_directory() / "app/help" / ("traxlab." + shell)));
  return Exit::kDone;
}

}  // namespace traxlab::app
