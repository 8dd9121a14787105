// Gets the results of a study's points: from its folder if they are there, or else by simulating.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/sweep/folder.hpp"
#include "app/sweep/job_cache.hpp"
#include "app/sweep/study_options.hpp"
#include "app/workload/progress.hpp"

namespace traxlab::app {

class Runner {
 public:
  explicit Runner(const StudyOptions& options);

  /// In the order of `points`. After Ctrl-C, those that are left stay pending.
  std::vector<PointResult> run(const std::vector<Point>& points);

  /// As a task of a job array, runs its share of the points.
  Exit run_slurm_task();

  /// Shown with the progress from now on.
  void set_activity(std::string text) { activity_ = std::move(text); }
  /// Before anything else is printed.
  void erase_progress() { bar_.erase(); }

  const SweepFolder& folder() const { return folder_; }
  static bool interrupted() { return InterruptCatcher::flag(); }
  /// Over all runs: the points that were simulated, and those whose results were there already.
  std::size_t simulated() const { return simulated_; }
  std::size_t reused() const { return reused_; }

 private:
  struct Missing {
    std::string key;
    std::vector<std::size_t> numbers;  ///< in `points_`; several, if they come to the same thing
  };

  void look_up(std::size_t number);
  void simulate_here();
  std::string simulate_one(const Missing& missing, unsigned threads);
  void simulate_on_cluster();
  void settle(const Missing& missing, const PointResult& result);
  void show_progress(std::size_t unsettled_but_done = 0);

  const StudyOptions& options_;
  InterruptCatcher catcher_;
  SweepFolder folder_;
  JobCache jobs_;
  unsigned workers_;
  bool use_cluster_;
  std::size_t simulated_ = 0;
  std::size_t reused_ = 0;

  ProgressBar bar_;
  Stopwatch stopwatch_;
  double next_log_seconds_;
  std::string activity_;

  // Of the run that is under way.
  std::vector<Point> points_;
  std::vector<PointResult> results_;
  std::vector<Missing> missing_;
  std::map<std::string, std::size_t> missing_by_key_;
  std::size_t settled_ = 0;
  std::size_t skipped_ = 0;  ///< settled with no simulation
};

/// Tells the user that a study was interrupted, and how to go on.
Exit report_interruption();

}  // namespace traxlab::app
