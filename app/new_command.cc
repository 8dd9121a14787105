// traxlab new and traxlab examples, which write files to start from.
#include <fmt/format.h>

#include <algorithm>

#include "app/console/command_line.hpp"
#include "app/console/terminal.hpp"
#include "app/console/text_table.hpp"
#include "compiler/toolchain/compile.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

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

constexpr const char* kExamplesIntroduction = R"(Usage: traxlab examples DIR

Copies the bundled examples to DIR, where the manual's commands work as they are printed. It never
overwrites a file.
)";

constexpr const char* kExamplesExamples = "  traxlab examples tour\n";

struct ExampleFolder {
  const char* source;  ///< in the data directory; the copy has its last name
  const char* purpose;
};

constexpr ExampleFolder kExampleFolders[] = {
    {"workloads/programs", "the bundled ray tracers, to read or change"},
    {"workloads/examples/pavilion", "a small OBJ scene"},
    {"docs/labs", "eight exercises, with their programs"},
    {"examples/studies", "design studies, for sweep and optimize"},
    {"workloads/examples/materials", "MDL materials"},
    {"workloads/examples/graphs", "materials as graphs"},
    {"workloads/examples/frames", "graphs with objects, lights and passes"},
    {"workloads/examples/fields", "graphs with distance fields"},
};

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

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError(folder, "cannot make this folder: " + error.message());
}

void start_project(const fs::path& folder) {
  std::error_code error;
  const auto is_source = [](const fs::path& file) { return toolchain::is_source(file); };
  const bool has_program = std::ranges::any_of(fs::directory_iterator(folder, error), is_source);
  const std::vector<StarterFile> files = starter_files(!has_program);
  make_folder(folder);

  TextTable table("lll", {folder.string()});
  for (const auto& [name, purpose, text] : files) {
    const bool is_new = create_file(folder / name, text);
    table.add({is_new ? "wrote" : "kept", name, is_new ? purpose : "it was there already"});
  }
  print(stdout, table.text(Style::of(stdout)));
  print(stdout, "\nIn that folder, run it with: traxlab run . --config machine.yaml\n");
}

/// Returns how many files were there already.
std::size_t copy_missing_files(const fs::path& from, const fs::path& to) {
  const std::vector<fs::path> entries(fs::directory_iterator(from), {});
  make_folder(to);
  std::size_t kept = 0;
  for (const fs::path& entry : entries) {
    if (fs::is_directory(entry)) {
      kept += copy_missing_files(entry, to / entry.filename());
    } else if (!create_file(to / entry.filename(), read_file(entry))) {
      ++kept;
    }
  }
  return kept;
}

void copy_examples(const fs::path& folder) {
  for (const ExampleFolder& example : kExampleFolders) {
    const fs::path source = fs::weakly_canonical(data_directory() / example.source) / "";
    if ((fs::weakly_canonical(fs::absolute(folder)) / "").native().starts_with(source.native())) {
      throw InputError(folder, "this is among the examples themselves; name another folder");
    }
  }
  TextTable table("lll", {folder.string()});
  for (const auto& [source, purpose] : kExampleFolders) {
    const fs::path name = fs::path(source).filename();
    const std::size_t kept = copy_missing_files(data_directory() / source, folder / name);
    table.add({name / "", purpose, kept == 0 ? "" : "kept " + counted(kept, "file")});
  }
  print(stdout, table.text(Style::of(stdout)));
  print(stdout, "\nIn that folder, try: traxlab material render materials/marble.mdl --size 96\n");
}

Exit fill_folder(CommandLine line, const Arguments& arguments, std::string_view example,
                 void (*fill)(const fs::path&)) {
  line.suggest("DIR");
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  if (names->size() != 1 || names->front().empty()) {
    throw InputError(fmt::format("name one folder, as in 'traxlab {}'", example));
  }
  fill(names->front());
  return Exit::kDone;
}

}  // namespace

Exit new_command(const Arguments& arguments) {
  return fill_folder({kNewIntroduction, kNewExamples}, arguments, "new my-tracer", start_project);
}

Exit examples_command(const Arguments& arguments) {
  return fill_folder({kExamplesIntroduction, kExamplesExamples}, arguments, "examples tour",
                     copy_examples);
}

}  // namespace traxlab::app
