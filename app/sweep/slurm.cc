#include "app/sweep/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <set>
#include <sstream>
#include <thread>

#include "app/console/text_table.hpp"
#include "app/workload/progress.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTaskFileHeading = "traxlab-slurm-points 1";
constexpr const char* kLogName = "tasks.log";
constexpr auto kTimeBetweenLooks = std::chrono::milliseconds(100);
/// A busy controller should not be asked often, nor a shared disk searched.
constexpr double kMostSecondsBetweenChecks = 30;

/// Whatever the user typed reaches it as arguments, so no shell ever reads that.
constexpr std::string_view kTaskScript = R"(#!/bin/sh
# One task of a traxlab job array. Its arguments are the folder to start in, and the command.
cd "$1" && shift && exec "$@"
)";

std::string slurm_output(Arguments arguments) {
  const std::string program = arguments.front();
  const ProcessResult result = run_process({std::move(arguments)});
  if (result.status.ok()) return result.output;
  throw InputError(fmt::format("{} failed with {}: {}", program, result.status.describe(),
                               trim(result.errors + result.output)));
}

/// Slurm replaces each % in the name of a log, unless the name has a backslash; then it drops each
/// backslash that is not doubled.
std::string literal_pattern(const fs::path& file) {
  return boost::replace_all_copy(file.parent_path().string(), "\\", "\\\\") + "/\\" +
         file.filename().string();
}

/// The number after "NAME = " or "NAME=".
std::optional<std::size_t> slurm_setting(const std::string& configuration, std::string_view name) {
  const std::size_t at = lower_case(configuration).find(name);
  if (at == std::string::npos) return std::nullopt;
  std::istringstream rest(configuration.substr(at + name.size()));
  char equals = 0;
  std::size_t number = 0;
  return rest >> equals >> number ? std::optional(number) : std::nullopt;
}

std::string task_file_text(const std::vector<KeyedPoint>& points, std::size_t tasks) {
  std::string text = fmt::format("{}\n{}\n", kTaskFileHeading, tasks);
  for (const auto& [point, key] : points) {
    text += fmt::format("{} {} {}\n", key, point.shrink, fmt::join(point.levels, " "));
  }
  return text;
}

std::optional<KeyedPoint> read_task_line(const std::string& line, const Study& study) {
  std::istringstream words(line);
  KeyedPoint wanted;
  words >> wanted.key >> wanted.point.shrink;
  for (const Axis& axis : study.axes) {
    std::uint32_t level = 0;
    if (!(words >> level) || level >= axis.values.size()) return std::nullopt;
    wanted.point.levels.push_back(level);
  }
  return wanted.point.shrink > 0 ? std::optional(wanted) : std::nullopt;
}

}  // namespace

std::size_t slurm_array_limit(const std::string& configuration) {
  const std::optional<std::size_t> size = slurm_setting(configuration, "maxarraysize");
  if (!size) throw InputError("`scontrol show config` does not give MaxArraySize");
  return std::min(*size, slurm_setting(configuration, "max_array_tasks").value_or(*size));
}

std::vector<KeyedPoint> points_of_this_task(const StudyOptions& options) {
  const fs::path& file = options.slurm.task_file;
  std::istringstream lines(read_text_file(file));
  std::string heading;
  std::size_t tasks = 0;
  std::getline(lines, heading);
  const char* const id = std::getenv("SLURM_ARRAY_TASK_ID");
  if (heading != kTaskFileHeading || !(lines >> tasks >> std::ws) || tasks == 0) {
    throw InputError(file, "not a list of points in this release's format");
  }
  const std::size_t task = tasks == 1 ? 0 : parse_whole(id != nullptr ? id : "", 0, tasks - 1);
  std::vector<KeyedPoint> points;
  for (std::string line; std::getline(lines, line);) {
    const std::optional<KeyedPoint> wanted = read_task_line(line, options.study);
    if (!wanted) throw InputError(file, "the study has changed since this job was submitted");
    points.push_back(*wanted);
  }
  // Neighbours in the list share a workload, so a task has few to prepare.
  const auto start_of = [&](std::size_t t) { return points.begin() + points.size() * t / tasks; };
  return {start_of(task), start_of(task + 1)};
}

Cluster::Cluster(const StudyOptions& options, const SweepFolder& folder, Watchers watchers)
    : options_(options),
      folder_(folder),
      watchers_(std::move(watchers)),
      files_(fs::canonical(folder.path()) / "slurm"),
      job_name_("traxlab-" + content_hash(files_.string()).substr(0, 12)) {}

std::optional<std::string> Cluster::run(std::vector<KeyedPoint> points) {
  missing_ = std::move(points);
  total_ = missing_.size();
  if (const std::vector<std::string> jobs = queued_jobs(); !jobs.empty()) {
    watchers_.on_news(
        fmt::format("Slurm job {} is at work on this folder.", fmt::join(jobs, ", ")));
    if (options_.slurm.detach) return std::nullopt;
    wait();
  }
  while (!missing_.empty() && !InterruptCatcher::flag()) {
    const std::size_t before = missing_.size();
    const std::string job = submit();
    if (options_.slurm.detach) return std::nullopt;
    wait();
    if (missing_.size() == before && !InterruptCatcher::flag()) {
      return fmt::format("Slurm job {} ended without this result; see {}", job,
                         (files_ / kLogName).string());
    }
  }
  if (InterruptCatcher::flag()) {
    slurm_output({"scancel", fmt::format("--user={}", getuid()), "--name=" + job_name_});
    watchers_.on_news("Cancelled the Slurm job.");
  }
  return std::nullopt;
}

std::vector<std::string> Cluster::queued_jobs() const {
  std::istringstream lines(slurm_output(
      {"squeue", "--noheader", "--all", "--me", "--name=" + job_name_, "--format=%F"}));
  std::set<std::string> jobs;
  for (std::string job; lines >> job;) jobs.insert(job);
  return {jobs.begin(), jobs.end()};
}

std::string Cluster::submit() {
  const SlurmOptions& slurm = options_.slurm;
  const unsigned cores = std::max(options_.study.job.simulation.jobs, 1U);
  const std::size_t limit = slurm_array_limit(slurm_output({"scontrol", "show", "config"}));
  const std::size_t tasks = std::min<std::size_t>(
      {(missing_.size() + cores - 1) / cores, slurm.most_tasks, std::max<std::size_t>(limit, 1)});
  const std::string list = task_file_text(missing_, tasks);
  const fs::path list_file = files_ / (content_hash(list) + ".points");
  fs::create_directories(files_);
  write_file(list_file, list);
  write_file(files_ / "task.sh", kTaskScript);

  Arguments command = {"sbatch", "--output=" + literal_pattern(files_ / kLogName),
                       "--open-mode=append", fmt::format("--cpus-per-task={}", cores)};
  for (const std::string& option : slurm.sbatch_options) command.push_back("--" + option);
  if (limit > 0) command.push_back(fmt::format("--array=0-{}", tasks - 1));
  command.insert(command.end(),
                 {"--parsable", "--job-name=" + job_name_, "--chdir=" + files_.string(),
                  files_ / "task.sh", fs::current_path(), fs::read_symlink("/proc/self/exe")});
  command.insert(command.end(), slurm.command.begin(), slurm.command.end());
  command.insert(command.end(), {"--slurm-task-file", list_file});
  const std::string answer = slurm_output(std::move(command));  // "JOB" or "JOB;CLUSTER"
  std::string job = answer.substr(0, answer.find_first_of(";\n"));
  watchers_.on_news(fmt::format("Submitted Slurm job {}: {} in {}.", job,
                                counted(missing_.size(), "point"), counted(tasks, "task")));
  return job;
}

void Cluster::wait() {
  const Stopwatch stopwatch;
  double next_check = 0;
  for (bool queued = true; queued && !missing_.empty() && !InterruptCatcher::flag();) {
    std::this_thread::sleep_for(kTimeBetweenLooks);
    if (const double now = stopwatch.seconds(); now >= next_check) {
      next_check = now + std::clamp(now / 5, 0.5, kMostSecondsBetweenChecks);
      try {
        queued = !queued_jobs().empty();
      } catch (const InputError& error) {
        watchers_.on_news(fmt::format("{}\nStill waiting.", error.what()));
      }
      std::erase_if(missing_,
                    [&](const KeyedPoint& point) { return folder_.find(point.key).has_value(); });
    }
    watchers_.on_progress(total_ - missing_.size());
  }
}

}  // namespace traxlab::app
