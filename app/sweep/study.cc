#include "app/sweep/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/console/text_table.hpp"
#include "app/workload/workload.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

bool has_kind(const std::vector<Axis>& axes, Axis::Kind kind) {
  return std::ranges::find(axes, kind, &Axis::kind) != axes.end();
}

void check_workload_names(const Axis& axis, const std::vector<std::string>& names) {
  if (names.empty()) {
    throw InputError(axis.origin, "name the workloads first, with --workload or in a study file");
  }
  for (const std::string& value : axis.values) {
    if (std::ranges::count(names, value) == 0) {
      throw InputError(axis.origin, unknown_choice_message("workload", value, names));
    }
  }
}

}  // namespace

void Study::add_axis(Axis axis) {
  for (Axis& earlier : axes) {
    if (earlier.keys == axis.keys && axis.origin == "--vary" && earlier.origin != "--vary") {
      earlier = std::move(axis);
      return;
    }
  }
  axes.push_back(std::move(axis));
  std::set<std::string> seen;
  for (const Axis& each : axes) {
    for (const std::string& key : each.keys) {
      if (!seen.insert(key).second) throw InputError(key + " is varied twice");
    }
  }
}

void Study::complete() {
  std::vector<std::string> names;
  for (const NamedWorkload& workload : workloads) {
    if (std::ranges::count(names, workload.name) > 0) {
      throw InputError(fmt::format("two workloads are named '{}'", workload.name));
    }
    names.push_back(workload.name);
  }
  if (!names.empty() && !has_kind(axes, Axis::Kind::kWorkload)) {
    axes.insert(axes.begin(), {Axis::Kind::kWorkload, {"workload"}, names, "--workload"});
  }
  bool program_varies = false;
  for (const Axis& axis : axes) {
    if (axis.kind == Axis::Kind::kWorkload) check_workload_names(axis, names);
    program_varies |= axis.kind == Axis::Kind::kWorkload || axis.name() == "program";
  }
  if (!program_varies) find_program(job.workload.program);
  if (!has_kind(axes, Axis::Kind::kConfig)) draft_for(machine.config);
}

double Study::size() const {
  double size = 1;
  for (const Axis& axis : axes) size *= static_cast<double>(axis.values.size());
  return size;
}

std::vector<Point> Study::all_points() const {
  if (size() > kMaxSweepPoints) {
    throw InputError(fmt::format(
        "that is {:.0f} points, and a sweep may have {}; `traxlab optimize` searches larger spaces",
        size(), with_commas(kMaxSweepPoints)));
  }
  std::vector<Point> points(static_cast<std::size_t>(size()), {Levels(axes.size())});
  for (std::size_t number = 0; number < points.size(); ++number) {
    std::size_t rest = number;
    for (std::size_t i = axes.size(); i-- > 0; rest /= axes[i].values.size()) {
      points[number].levels[i] = rest % axes[i].values.size();
    }
  }
  return points;
}

const sim::MachineDraft& Study::draft_for(const std::string& config) const {
  auto found = drafts_.find(config);
  if (found == drafts_.end()) {
    found = drafts_.emplace(config, MachineOptions{config, machine.changes}.draft()).first;
  }
  return found->second;
}

sim::Machine Study::machine_at(const Point& point) const {
  const auto value = [&](std::size_t i) { return axes[i].values[point.levels[i]]; };
  const std::size_t config =
      std::ranges::find(axes, Axis::Kind::kConfig, &Axis::kind) - axes.begin();
  sim::MachineDraft draft = draft_for(config < axes.size() ? value(config) : machine.config);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].kind != Axis::Kind::kMachineKey) continue;
    for (const std::string& key : axes[i].keys) draft.set(key, value(i), axes[i].origin);
  }
  return draft.finish();
}

Job Study::job_at(const Point& point) const {
  Job result = job;
  // The named workload comes first, so that the other axes can change it.
  for (const Axis::Kind kind : {Axis::Kind::kWorkload, Axis::Kind::kSetting}) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (axes[i].kind != kind) continue;
      const std::string& value = axes[i].values[point.levels[i]];
      if (kind == Axis::Kind::kWorkload) {
        std::ranges::find(workloads, value, &NamedWorkload::name)->change(result);
        continue;
      }
      try {
        for (const std::string& key : axes[i].keys) change_job(result, key, value);
      } catch (const InputError& error) {
        throw InputError(axes[i].name(), error.what());
      }
    }
  }
  if (result.simulation.warm_up_cycles >= result.simulation.max_cycles) {
    throw InputError("--warm-up must be less than --max-cycles");
  }
  scene::LayoutOptions& layout = result.workload.layout;
  layout.width = std::max(layout.width / point.shrink, 1U);
  layout.height = std::max(layout.height / point.shrink, 1U);
  return result;
}

Point Study::job_of(Point point) const {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].changes_machine()) point.levels[i] = 0;
  }
  return point;
}

std::string Study::describe(const Point& point) const {
  std::vector<std::string> settings;
  settings.reserve(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    settings.push_back(axes[i].name() + "=" + axes[i].values[point.levels[i]]);
  }
  return fmt::to_string(fmt::join(settings, " "));
}

}  // namespace traxlab::app
