// The options that `sweep` and `optimize` share.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/sweep/study.hpp"

namespace traxlab::app {

struct SlurmOptions {
  bool enabled = false;
  bool detach = false;
  std::uint32_t most_tasks = 100;
  std::vector<std::string> sbatch_options;  ///< without their dashes
  /// The command that each task repeats, from its name on.
  Arguments command;
  /// If this process is one of those tasks, the file that lists its points.
  std::filesystem::path task_file;
};

struct StudyOptions {
  Study study;
  std::filesystem::path out;
  std::filesystem::path json;    ///< every point with its record, if it is not empty
  std::filesystem::path report;  ///< a copy of the page, likewise
  bool pictures = false;
  bool quiet = false;
  bool verbose = false;
  SlurmOptions slurm;

  /// What is meant for people moves aside when the JSON goes to standard output.
  std::FILE* text_stream() const;
};

/// What differs between the two commands.
struct StudyCommand {
  std::string name;
  std::string introduction;
  std::string examples;
  /// Adds its own options. Their actions may be called more than once.
  std::function<void(CommandLine&)> add_options;
};

/// Reads the study file, if an argument is one, and then the options, which take precedence.
/// Returns nothing if it has answered --help.
std::optional<StudyOptions> parse_study(const StudyCommand& command, const Arguments& arguments);

}  // namespace traxlab::app
