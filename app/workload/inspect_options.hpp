// The options that look inside a run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/console/command_line.hpp"
#include "sim/observe/observations.hpp"

namespace traxlab::app {

/// A path that is empty is not written.
struct InspectOptions {
  bool profile = false;
  bool annotate = false;
  bool disassemble = false;
  bool waited_for = false;
  bool advise = false;
  std::optional<sim::PipelineSpan> pipeline;
  std::filesystem::path report;
  std::filesystem::path callgrind;
  std::filesystem::path folded;
  std::filesystem::path perfetto;
  std::filesystem::path vcd;

  /// Each file with its option's name.
  std::vector<std::pair<std::string, std::filesystem::path>> files() const;

  bool needs_profile() const {
    return profile || annotate || disassemble || !report.empty() || !callgrind.empty() ||
           !folded.empty();
  }
  bool writes_pipeline() const { return !report.empty() || !perfetto.empty() || !vcd.empty(); }
  bool any() const { return needs_profile() || writes_pipeline() || advise || pipeline; }
};

/// `options` must outlive the parsing.
void add_options(CommandLine& line, InspectOptions& options);

}  // namespace traxlab::app
