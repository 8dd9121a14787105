// --help, the manual pages and completion, for every command that the tables list.
#include <sstream>

#include "support/files.hpp"
#include "tests/app/programs.hpp"

namespace traxlab::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAreArray;

class Help : public InAFolder {
 protected:
  /// The first word of each row under the headings that `is_wanted` accepts.
  template <class Test>
  std::vector<std::string> terms(const std::string& command, const Test& is_wanted) const {
    std::vector<std::string> found;
    std::string heading;
    std::istringstream help(traxlab(command + " --help").output);
    for (std::string line; std::getline(help, line);) {
      if (!line.starts_with(' ')) {
        heading = line;
      } else if (line[2] != ' ' && is_wanted(heading, line)) {
        found.push_back(words(line).front());
      }
    }
    return found;
  }

  /// "", " run", " material", " material check", ...
  std::vector<std::string> commands() const {
    const auto is_command = [](auto& heading, auto&) { return heading == "Commands"; };
    std::vector<std::string> all = {""};
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const std::string& name : terms(all[i], is_command)) all.push_back(all[i] + " " + name);
    }
    EXPECT_THAT(all, IsSupersetOf({" run", " material bake"}));
    return all;
  }

  std::vector<std::string> options(const std::string& command) const {
    return terms(command, [](auto&, auto& line) { return line.starts_with("  -"); });
  }

  std::vector<std::string> offered(const std::string& before, const std::string& typed) const {
    std::istringstream answer(run_traxlab(folder_, words("--complete " + before, {typed})).output);
    std::vector<std::string> found;
    for (std::string line; std::getline(answer, line);) {
      found.push_back(line.substr(0, line.find('\t')));
    }
    return found;
  }

  /// What the shell prints, with the built traxlab in its PATH.
  std::string shell_output(std::vector<std::string> arguments, const std::string& input) const {
    const fs::path built = traxlab_command(folder_, {}).arguments.front();
    const Command command = {std::move(arguments),
                             {{"PATH", built.parent_path().string() + ":/usr/bin:/bin"},
                              {"HOME", folder_.path()},
                              {"SHELL", "/bin/sh"},
                              {"TERM", "xterm"}},
                             folder_.path()};
    return run_process(command, input).output;
  }

  /// Types lines with a tab in each at an interactive shell, and checks what they become.
  void expect_tab_completes(const std::string& shell, const std::string& set_up) const {
    folder_.write("my scene.obj", "");
    folder_.write("my folder/a.mdl", "");
    const std::pair<std::string, std::string> lines[] = {
        {"mater\tbak\t--gutt\t", "material|bake|--gutter|"},
        {"run pathtr\t--config chip-8\t", "run|pathtracer|--config|chip-80|"},
        {"run gradient.\t--config=chip-8\t", "run|gradient.cc|--config=chip-80|"},
        {"run --set tm.icache.ban\t4", "run|--set|tm.icache.banks=4|"},
        {"run --model my\\ s\t", "run|--model|my scene.obj|"},
        {"run --data points=my\\ s\t", "run|--data|points=my scene.obj|"},
        {"nodes --mdl-path my\tx", "nodes|--mdl-path|my folder/x|"}};
    std::string keys = set_up + "; source <(traxlab completion " + words(shell).front() + ")\n";
    std::string expected;
    for (const auto& [typed, completed] : lines) {
      keys += "traxlab " + typed + "\001printf '%s|' >>completed \n";  // Ctrl-A
      expected += "traxlab|" + completed;
    }
    shell_output({"script", "--quiet", "--command", shell, "/dev/null"}, keys + "exit\n");
    EXPECT_EQ(read_file(folder_ / "completed"), expected);
  }
};

TEST_F(Help, EveryCommandHasAUsageAndExamplesOfItself) {
  for (const std::string& command : commands()) {
    const ProcessResult help = traxlab(command + " --help");
    EXPECT_TRUE(help.status.ok()) << command;
    EXPECT_THAT(help.output, testing::StartsWith("Usage: traxlab" + command + " "));
    const std::size_t examples = help.output.find("\n\nExamples\n");
    ASSERT_NE(examples, std::string::npos) << command;
    EXPECT_THAT(help.output.substr(examples), HasSubstr("traxlab" + command + " "));
    EXPECT_EQ(traxlab("help" + command).output, help.output);
  }
}

TEST_F(Help, EveryCommandHasAManualPageWithItsOptions) {
  ASSERT_TRUE(traxlab("--manual-pages .").status.ok());
  for (const std::string& command : commands()) {
    std::string name = "traxlab" + command + ".1";
    std::ranges::replace(name, ' ', '-');
    const ProcessResult page =
        run_process({{"groff", "-man", "-Tascii", "-ww", "-P-cbu", folder_ / name}});
    EXPECT_EQ(page.errors, "") << name;
    EXPECT_THAT(page.output, HasSubstr("SYNOPSIS\n       traxlab" + command + " "));
    for (const std::string& option : options(command)) {
      EXPECT_THAT(page.output, HasSubstr("\n       " + option)) << name;
    }
  }
}

TEST_F(Help, CompletionOffersEveryOptionAndRunsNothing) {
  for (const std::string& command : commands()) {
    std::vector<std::string> expected = options(command);
    expected.emplace_back("--help");
    if (command.empty()) expected.emplace_back("--version");
    EXPECT_THAT(offered(command, "-"), UnorderedElementsAreArray(expected)) << command;
  }
  offered("run gradient.cc --json made.json", "");
  offered("new made", "");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1);
}

TEST_F(Help, CompletionKnowsWhatEachOptionTakes) {
  EXPECT_THAT(offered("run --background 1 1", ""), IsEmpty());
  EXPECT_THAT(offered("run --background 1 1 1", ""), IsSupersetOf({"spheres", ":files"}));
  EXPECT_THAT(offered("run --gdb", "--wid"), ElementsAre("--width", "--wide-bvh"));
  EXPECT_THAT(offered("run --data", "points"), IsEmpty());
  EXPECT_THAT(offered("sweep --vary", "l2.si"), ElementsAre("l2.size="));
  EXPECT_THAT(offered("material compile --target", "gl"), ElementsAre("glsl"));
  EXPECT_THAT(offered("material distill --to", "u"), ElementsAre("ue4"));
  EXPECT_THAT(offered("material bake --format", "png"), ElementsAre("png8", "png16"));
  EXPECT_THAT(offered("material bake -o", ""), ElementsAre(":files"));
  EXPECT_THAT(offered("material bake --path", ""), IsEmpty());
  EXPECT_THAT(offered("nodes", "bri"), AllOf(Contains("bricks"), Not(Contains(":files"))));
  EXPECT_THAT(offered("help material", "ch"), ElementsAre("check"));
}

TEST_F(Help, BashCompletes) { expect_tab_completes("bash --norc", "set -o emacs"); }

TEST_F(Help, ZshCompletes) {
  expect_tab_completes("zsh -f", "bindkey -e; autoload compinit; compinit -u -D");
}

TEST_F(Help, FishCompletes) {
  const auto completed = [&](const std::string& line) {
    return shell_output({"fish", "--no-config", "--command",
                         "traxlab completion fish | source; complete -C 'traxlab " + line + "'"},
                        "");
  };
  EXPECT_THAT(completed("material bake --gutt"), testing::StartsWith("--gutter\ttexels"));
  EXPECT_EQ(completed("run --config chip-8"), "chip-80\n");
  EXPECT_EQ(completed("run --model gradient."), "gradient.cc\n");
  EXPECT_EQ(completed("run --width gradient."), "");
}

}  // namespace
}  // namespace traxlab::test
