// A grid of machines and jobs: what `sweep` runs whole and `optimize` searches.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "app/sweep/axis.hpp"
#include "app/sweep/job.hpp"

namespace traxlab::app {

struct NamedWorkload {
  std::string name;
  std::function<void(Job&)> change;
};

/// For each axis, which of its values.
using Levels = std::vector<std::uint32_t>;

struct Point {
  Levels levels;
  std::uint32_t shrink = 1;  ///< divides the picture's width and height

  bool operator==(const Point&) const = default;
  bool operator<(const Point& other) const {
    return levels != other.levels ? levels < other.levels : shrink < other.shrink;
  }
};

class Study {
 public:
  std::string title;
  Job job;
  MachineOptions machine;
  std::vector<NamedWorkload> workloads;
  std::vector<Axis> axes;
  bool profile = false;  ///< whether each record holds one

  /// Takes the place of an axis of the same name from a study file; refuses any other overlap.
  void add_axis(Axis axis);
  /// Once every option is read. Throws InputError for what would spoil every point.
  void complete();

  bool is_native() const {
    return job.workload.program.compile.target == toolchain::Target::kNative;
  }

  /// A double, since it can be vast.
  double size() const;
  /// The last axis changes fastest. Throws InputError past kMaxSweepPoints.
  std::vector<Point> all_points() const;

  // Each of these throws an InputError that says why the point is invalid.
  sim::Machine machine_at(const Point& point) const;
  Job job_at(const Point& point) const;

  /// The point with its machine's levels at 0: equal for points that have the same job.
  Point job_of(Point point) const;
  /// "tm.threads=16 param.tile=8"
  std::string describe(const Point& point) const;

 private:
  const sim::MachineDraft& draft_for(const std::string& config) const;

  mutable std::map<std::string, sim::MachineDraft> drafts_;
};

}  // namespace traxlab::app
