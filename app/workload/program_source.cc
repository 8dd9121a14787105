#include "app/workload/program_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "app/console/terminal.hpp"
#include "support/choices.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

fs::path bundled_folder() { return data_directory() / "workloads/programs"; }

bool starts_as_elf(const fs::path& path) {
  std::string magic(4, '\0');
  if (fs::is_regular_file(path)) std::ifstream(path, std::ios::binary).read(magic.data(), 4);
  return magic == "\177ELF";
}

/// A folder of results may well be named after the bundled program that made it.
bool is_a_program(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::exists(path, unreadable)) return false;
  if (!fs::is_directory(path)) return starts_as_elf(path);
  return std::ranges::any_of(fs::directory_iterator(path, unreadable), toolchain::is_source);
}

/// What else a newcomer may take for something to run.
void refuse_other_kinds(const fs::path& path) {
  if (fs::is_directory(path) || starts_as_elf(path)) return;
  const std::string ending = lower_case(path.extension().string());
  if (ending == ".obj" || ending == ".gltf" || ending == ".glb") {
    throw InputError(path, "this is a model, not a program; try `pathtracer --model FILE`");
  }
  if (ending == ".mdl") throw InputError(path, "this is a material; try `traxlab material render`");
  if (ending == ".yaml") {
    throw InputError(path,
                     "this is no program; a machine follows --config, a graph goes to `traxlab "
                     "render`, and a study to `traxlab sweep`");
  }
}

void check_options_for_elf(const ProgramOptions& options) {
  const toolchain::CompileOptions& compile = options.compile;
  if (options.names.size() > 1) throw InputError("an ELF file is a whole program; give it alone");
  if (compile.target == toolchain::Target::kNative || !compile.defines.empty() ||
      !compile.include_directories.empty()) {
    throw InputError(options.names[0], "already compiled, so --native, -D and -I cannot apply");
  }
}

}  // namespace

void require_file(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(fs::status(path, error))) {
    throw InputError(path, "cannot read: " + error.message());
  }
}

std::vector<std::string> bundled_names() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(bundled_folder())) {
    if (entry.path().extension() == ".cc") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

ProgramSource find_program(const ProgramOptions& options) {
  if (options.names.empty()) {
    throw InputError(
        fmt::format("name a program: .cc files, a folder of them, an ELF file, or one of these: {}",
                    fmt::join(bundled_names(), ", ")));
  }
  const fs::path first = options.names.front();
  const bool bare = !first.has_parent_path() && !first.has_extension();
  if (options.names.size() == 1 && bare && !is_a_program(first)) {
    const std::vector<std::string> names = bundled_names();
    if (std::ranges::count(names, first.string()) > 0) {
      return {.paths = {bundled_folder() / (first.string() + ".cc")}, .is_bundled = true};
    }
    if (std::error_code ignored; !fs::exists(first, ignored)) {
      throw InputError(unknown_choice_message("program", first.string(), names));
    }
  }
  ProgramSource source{.paths = {options.names.begin(), options.names.end()}};
  std::ranges::for_each(source.paths, require_file);
  std::ranges::for_each(source.paths, refuse_other_kinds);
  source.is_elf = std::ranges::any_of(source.paths, starts_as_elf);
  if (source.is_elf) check_options_for_elf(options);
  return source;
}

toolchain::CompileOptions compile_options(const ProgramOptions& options,
                                          const ProgramSource& source) {
  toolchain::CompileOptions compile = options.compile;
  compile.sources = source.paths;
  compile.color_diagnostics = Style::of(stderr).color;
  return compile;
}

toolchain::CompiledProgram build_program(const ProgramOptions& options) {
  const ProgramSource source = find_program(options);
  toolchain::CompiledProgram compiled;
  if (source.is_elf) {
    compiled.executable = source.paths.front();
    return compiled;
  }
  try {
    compiled = toolchain::compile(compile_options(options, source));
  } catch (const InputError& error) {
    // Editors look for clang's FILE:LINE at the start of a line.
    throw InputError(fmt::format("the program did not build:\n{}", error.what()));
  }
  print(stderr, compiled.diagnostics);
  return compiled;
}

}  // namespace traxlab::app
