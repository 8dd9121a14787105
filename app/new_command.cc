#include <fmt/format.h>

#include <algorithm>

#include "app/command_line.hpp"
#include "app/terminal.hpp"
#include "app/text_table.hpp"
#include "compiler/toolchain/compile.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNewIntroduction = R"(Usage: traxlab new DIR

Starts a project in DIR: a first ray tracer, a machine to change, and the flags that give an editor
completion. It never overwrites a file, and adds no tracer to a folder that has sources already.
)";

constexpr const char* kNewExamples = R"(  traxlab new my-tracer
  traxlab new .
)";

struct StarterFile {
  std::string name;
  std::string purpose;
  std::string text;
};

std::vector<StarterFile> starter_files(bool with_program) {
  const auto from_template = [](const std::string& name, const std::string& purpose) {
    return StarterFile{name, purpose, read_file(data_directory() / "workloads/starter" / name)};
  };
  std::vector<StarterFile> files;
  if (with_program) {
    files = {from_template("tracer.cc", "the program that every thread runs"),
             from_template("README.md", "commands to try"),
             from_template(".gitignore", "keeps results out of git")};
  }
  files.push_back(from_template("machine.yaml", "the chip"));
  files.push_back({"compile_flags.txt", "completion in any editor that uses clangd",
                   fmt::format("{}\n", fmt::join(toolchain::editor_flags(), "\n"))});
  return files;
}

/// Returns false if anything has that name already, even a broken link.
bool create_file(const fs::path& path, std::string_view text) {
  std::error_code reported_on_writing;
  if (fs::exists(fs::symlink_status(path, reported_on_writing))) return false;
  write_file(path, text);
  return true;
}

void start_project(const fs::path& folder) {
  std::error_code error;
  const auto is_source = [](const fs::path& file) { return toolchain::is_source(file); };
  const bool has_program = std::ranges::any_of(fs::directory_iterator(folder, error), is_source);
  const std::vector<StarterFile> files = starter_files(!has_program);
  fs::create_directories(folder, error);
  if (error) throw InputError(folder, "cannot make this folder: " + error.message());

  TextTable table("lll", {folder.string()});
  for (const auto& [name, purpose, text] : files) {
    const bool is_new = create_file(folder / name, text);
    table.add({is_new ? "wrote" : "kept", name, is_new ? purpose : "it was there already"});
  }
  print(stdout, table.text(Style::of(stdout)));
  print(stdout, "\nIn that folder, run it with: traxlab run . --config machine.yaml\n");
}

}  // namespace

Exit new_command(const Arguments& arguments) {
  const std::optional<Arguments> names =
      CommandLine(kNewIntroduction, kNewExamples).parse(arguments);
  if (!names) return Exit::kDone;
  if (names->size() != 1 || names->front().empty()) {
    throw InputError("name one folder, as in 'traxlab new my-tracer'");
  }
  start_project(names->front());
  return Exit::kDone;
}

}  // namespace traxlab::app
