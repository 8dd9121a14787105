// Finding the program that a command line names, and building it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/workload/run_options.hpp"

namespace traxlab::app {

/// A program as the command line names it, found but not yet built.
struct ProgramSource {
  std::vector<std::filesystem::path> paths;
  bool is_elf = false;
  bool is_bundled = false;
};

/// The bundled programs, in alphabetical order.
std::vector<std::string> bundled_names();

/// Throws InputError if a name is no file, folder or bundled program.
ProgramSource find_program(const ProgramOptions& options);

/// How a source that is not an ELF file is compiled.
toolchain::CompileOptions compile_options(const ProgramOptions& options,
                                          const ProgramSource& source);

/// Compiles it, unless it is an ELF file, and prints the compiler's warnings.
toolchain::CompiledProgram build_program(const ProgramOptions& options);

/// Throws an InputError with the system's reason if it is not there.
void require_file(const std::filesystem::path& path);

}  // namespace traxlab::app
