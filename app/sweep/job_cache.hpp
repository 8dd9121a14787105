// Compiles each of a study's programs once and loads each scene once, and names its results.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/sweep/study.hpp"
#include "app/workload/material_scene.hpp"
#include "app/workload/workload.hpp"

namespace traxlab::app {

struct PreparedJob {
  Workload workload;
  SimulationOptions simulation;
  std::string hash;  ///< of the simulator's own build, the program, its memory and its options

  /// Equal keys mean equal results.
  std::string key_on(const sim::Machine& machine) const;
};

class JobCache {
 public:
  JobCache(const Study& study, const std::atomic<bool>* interrupt)
      : study_(study), interrupt_(interrupt) {}

  /// Builds the programs of these jobs side by side, so that `prepare` will find them built.
  void compile_ahead(const std::vector<Point>& jobs, unsigned workers);

  /// For a point from `Study::job_of`. It stays valid until `clear`. Throws InputError.
  PreparedJob& prepare(const Point& job);

  bool has(const Point& job) const { return jobs_.contains(job); }

  /// Whether it holds so much memory that `clear` is due.
  bool is_full() const;
  void clear();

 private:
  /// What was made, or why it could not be.
  template <class Value>
  struct Made {
    std::optional<Value> value;
    std::string error;
  };
  template <class Key, class Value, class Make>
  static Value& once(std::map<Key, Made<Value>>& made, const Key& key, const Make& make);

  const Study& study_;
  const std::atomic<bool>* interrupt_;
  std::map<std::string, Made<toolchain::CompiledProgram>> programs_;
  std::map<std::string, Made<std::optional<scene::Scene>>> scenes_;
  std::map<std::string, Made<LinkedScene>> linked_;  ///< only the latest
  std::map<Point, Made<PreparedJob>> jobs_;
  std::string last_scene_;  ///< the one that outlives `clear`
  std::size_t bytes_ = 0;
};

}  // namespace traxlab::app
