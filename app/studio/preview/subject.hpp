// What a request shows, as the command line that would draw it. A worker runs that command's own
// code, so its pictures and costs are the command's.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/console/commands.hpp"
#include "app/studio/preview/refinement.hpp"
#include "app/studio/preview/wire.hpp"
#include "app/workload/run_options.hpp"
#include "workloads/frame/renderer.hpp"

namespace traxlab::studio {

/// A command, ready to be built and run.
struct Shot {
  std::unique_ptr<frame::Renderer> renderer;  ///< null for the ball
  app::RunOptions run;

  const app::ProgramOptions& program() const { return run.workload.program; }
};

/// How a subject is run.
struct Take {
  enum class Code : std::uint8_t {
    kDraft,  ///< for the host; quick to build, and the same whichever attributes are given
    kHost,
    kChip,
  };

  Quality quality;
  Code code = Code::kHost;
  std::uint32_t frames = 1;  ///< from the view's on, unless it is the ball
};

class Subject {
 public:
  enum class Kind : std::uint8_t { kFrame, kValue, kBall, kStandIn };

  /// `loader` must outlive it and its shots. Throws InputError.
  Subject(WorkRequest request, mdl::Loader& loader);

  /// If so, nothing else may be asked.
  bool is_empty() const { return graph_.nodes().empty() || !graph_.has_output(); }
  Kind kind() const { return kind_; }
  const Quality& full() const { return full_; }
  /// The screen's.
  std::uint32_t frames() const { return frames_; }
  float fps() const { return fps_; }
  std::uint32_t frame_at(double time) const;
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// As it would be typed in a shell.
  std::string command(const Take& take) const;
  Shot prepare(const Take& take) const;

 private:
  graph::Graph load() const;
  std::string shown_path();
  void choose(std::string path);
  void measure();
  /// What follows the command's name.
  app::Arguments arguments(const Take& take) const;

  WorkRequest request_;
  mdl::Loader& loader_;
  std::vector<std::string> settings_;
  graph::Graph graph_;
  Kind kind_ = Kind::kFrame;
  std::string show_;
  Quality own_, full_;  // with no options; and as the view wants it
  std::uint32_t frames_ = 1;
  float fps_ = 1;
  std::vector<std::string> warnings_;
};

}  // namespace traxlab::studio
