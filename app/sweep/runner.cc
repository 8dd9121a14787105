#include "app/sweep/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/console/text_table.hpp"
#include "app/inspect/inspection.hpp"
#include "app/sweep/slurm.hpp"
#include "support/error.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::app {
namespace {

/// Where there is no terminal for a bar.
constexpr double kSecondsBetweenLogLines = 60;

unsigned worker_count(const StudyOptions& options) {
  if (const unsigned jobs = options.study.job.simulation.jobs; jobs > 0) return jobs;
  return options.slurm.task_file.empty() ? available_cores() : 1;
}

/// Stores the point's record, or the machine's refusal to start it. Any other trouble is the
/// host's, and must not be remembered.
void simulate_and_store(PreparedJob& job, const sim::Machine& machine, bool profile,
                        const SweepFolder& folder, const std::string& key) {
  InspectOptions inspect;
  inspect.profile = profile;
  Outcome outcome;
  try {
    // On the host, one thread for each point, so that no result depends on --jobs.
    outcome = job.workload.program.words.empty()
                  ? run_on_host(job.workload, machine, 1)
                  : simulate(job.workload, machine, job.simulation,
                             {.observe = what_to_observe(inspect, job.workload.frame)});
  } catch (const InputError& error) {
    return folder.store_refusal(key, error.what());
  }
  outcome.record.profile = Inspection(inspect, job.workload, outcome).profile_record();
  if (job.workload.materials.is_linear) encode_as_srgb(outcome.picture);
  folder.store(key, outcome);
}

}  // namespace

Runner::Runner(const StudyOptions& options)
    : options_(options),
      folder_(options.out, options.pictures),
      jobs_(options.study, &InterruptCatcher::flag()),
      workers_(worker_count(options)),
      use_cluster_(options.slurm.enabled && options.slurm.task_file.empty()),
      next_log_seconds_(kSecondsBetweenLogLines) {}

std::vector<PointResult> Runner::run(const std::vector<Point>& points) {
  points_ = points;
  results_.assign(points.size(), {});
  settled_ = skipped_ = 0;
  std::map<Point, std::vector<std::size_t>> numbers_by_job;
  for (std::size_t i = 0; i < points.size(); ++i) {
    numbers_by_job[options_.study.job_of(points[i])].push_back(i);
  }
  std::vector<Point> jobs;
  jobs.reserve(numbers_by_job.size());
  for (const auto& [job, numbers] : numbers_by_job) jobs.push_back(job);
  jobs_.compile_ahead(jobs, workers_);

  for (const auto& [job, numbers] : numbers_by_job) {
    const bool has_idle_workers = !use_cluster_ && !missing_.empty() && missing_.size() < workers_;
    if (jobs_.is_full() && !jobs_.has(job) && !has_idle_workers) {
      if (!use_cluster_) simulate_here();
      jobs_.clear();
    }
    for (const std::size_t number : numbers) {
      if (!interrupted()) look_up(number);
    }
  }
  use_cluster_ ? simulate_on_cluster() : simulate_here();
  return std::move(results_);
}

void Runner::look_up(std::size_t number) {
  const Study& study = options_.study;
  std::optional<PointResult> result;
  std::string key;
  try {
    const sim::Machine machine = study.machine_at(points_[number]);
    const Point job = study.job_of(points_[number]);
    if (!jobs_.has(job)) bar_.erase();  // there may be warnings
    key = jobs_.prepare(job).key_on(machine);
    result = folder_.find(key);
    if (result) ++reused_;
  } catch (const InputError& error) {
    if (interrupted()) return;  // which may be why the compiler failed
    result = {PointStatus::kInvalid, error.what()};
  }
  if (result) {
    ++skipped_;
    return settle({key, {number}}, *result);
  }
  const auto [place, is_new] = missing_by_key_.try_emplace(key, missing_.size());
  if (is_new) missing_.push_back({key, {}});
  missing_[place->second].numbers.push_back(number);
}

/// In a worker. An exception from here is the host's trouble, such as a full disk, and no result.
std::string Runner::simulate_one(const Missing& missing, unsigned threads) {
  const Point& point = points_[missing.numbers.front()];
  PreparedJob& job = jobs_.prepare(options_.study.job_of(point));
  job.simulation.jobs = threads;
  simulate_and_store(job, options_.study.machine_at(point), options_.study.profile, folder_,
                     missing.key);
  return {};
}

void Runner::simulate_here() {
  const std::vector<Missing> missing = std::exchange(missing_, {});
  missing_by_key_.clear();
  if (missing.empty()) return;
  folder_.create();
  const unsigned threads = std::max<std::size_t>(workers_ / missing.size(), 1);
  WorkerPool{workers_, &InterruptCatcher::flag()}.run(
      missing.size(), [&](std::size_t i) { return simulate_one(missing[i], threads); },
      [&](std::size_t i, const JobResult& ending) {
        if (ending.ending == JobResult::Ending::kThrew) throw InputError(ending.text);
        ++simulated_;
        settle(missing[i], folder_.find(missing[i].key)
                               .value_or(PointResult{PointStatus::kCrashed,
                                                     "the simulator died: " + ending.text}));
      });
}

void Runner::simulate_on_cluster() {
  const std::vector<Missing> missing = std::exchange(missing_, {});
  missing_by_key_.clear();
  if (missing.empty() || interrupted()) return;
  folder_.create();
  std::vector<KeyedPoint> wanted;
  wanted.reserve(missing.size());
  for (const Missing& each : missing) wanted.push_back({points_[each.numbers.front()], each.key});
  const Cluster::Watchers watchers{.on_progress = [&](std::size_t done) { show_progress(done); },
                                   .on_news =
                                       [&](const std::string& text) {
                                         bar_.erase();
                                         if (!options_.quiet) print(stderr, text + "\n");
                                       }};
  const std::optional<std::string> why_lost = Cluster(options_, folder_, watchers).run(wanted);
  for (const Missing& each : missing) {
    if (const std::optional<PointResult> result = folder_.find(each.key)) {
      ++simulated_;
      settle(each, *result);
    } else if (why_lost) {
      settle(each, {PointStatus::kCrashed, *why_lost});
    }
  }
}

Exit Runner::run_slurm_task() {
  std::vector<Point> points;
  for (const KeyedPoint& wanted : points_of_this_task(options_)) {
    const Study& study = options_.study;
    if (points.empty() || study.job_of(points.back()) != study.job_of(wanted.point)) {
      if (jobs_.is_full()) jobs_.clear();
    }
    if (jobs_.prepare(study.job_of(wanted.point)).key_on(study.machine_at(wanted.point)) !=
        wanted.key) {
      throw InputError(
          "traxlab, clang, the study or one of its inputs is not what it was when this job was "
          "submitted, or differs on this node");
    }
    points.push_back(wanted.point);
  }
  bool complete = true;
  const std::vector<PointResult> results = run(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const PointStatus status = results[i].status;
    complete &= status != PointStatus::kCrashed && status != PointStatus::kPending;
    if (status == PointStatus::kCrashed) {
      print_error(options_.study.describe(points[i]) + ": " + results[i].reason);
    }
  }
  return complete ? Exit::kDone : Exit::kProgramStopped;
}

void Runner::settle(const Missing& missing, const PointResult& result) {
  for (const std::size_t number : missing.numbers) results_[number] = result;
  settled_ += missing.numbers.size();
  show_progress();
}

void Runner::show_progress(std::size_t unsettled_but_done) {
  if (options_.quiet) return;
  const std::size_t done = settled_ + unsettled_but_done;
  const double fraction = share(done - skipped_, points_.size() - skipped_);
  const std::string detail =
      fmt::format("{} of {}", with_commas(done), counted(points_.size(), "point"));
  if (is_terminal(stderr)) {
    if (activity_.empty()) return bar_.update(fraction, detail);
    return bar_.update(0, activity_);
  }
  if (stopwatch_.seconds() < next_log_seconds_) return;
  next_log_seconds_ = stopwatch_.seconds() + kSecondsBetweenLogLines;
  print(stderr, (activity_.empty() ? detail : activity_) + "\n");
}

Exit report_interruption() {
  print_error("interrupted; the same command goes on from here");
  return Exit::kProgramStopped;
}

}  // namespace traxlab::app
