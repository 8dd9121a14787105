#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/console/commands.hpp"
#include "app/console/text_table.hpp"
#include "app/optimize/search_report.hpp"
#include "app/sweep/sweep_page.hpp"
#include "sim/config/machine_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kOptimizeIntroduction =
    R"(Usage: traxlab optimize PROGRAM... [--objective NAME] [--max-area MM2] [--max-power W] [OPTIONS]
       traxlab optimize STUDY.yaml [OPTIONS]

Searches for the best machine, and writes it to DIR/best.yaml. It varies the machine keys that
--vary names; or else the threads, icaches, units and caches, and under a limit the numbers of TMs
and L2s too. Any other --vary or --workload gives several workloads, which count alike.
)";

constexpr const char* kOptimizeExamples =
    R"(  traxlab optimize spheres --set tm.threads=32
  traxlab optimize pathtracer --vary scene=a.obj,b.obj --size 256 --max-area 200
  traxlab optimize spheres --objective energy --vary tm.threads=8..64:8 --vary tm.l1.size=1KiB..64KiB
)";

constexpr std::uint32_t kMaxBatch = 256;

struct GivenSearch {
  SearchOptions options;
  std::optional<Objective> objective;
};

OptionAction store_limit(double& limit) {
  return [&limit](const std::string& text) {
    limit = parse_number<double>(trim(text)).value_or(0);
    if (limit <= 0) throw InputError(fmt::format("expected a number above 0, not '{}'", text));
  };
}

void add_search_options(CommandLine& line, GivenSearch& given) {
  SearchOptions& options = given.options;
  line.add("Search",
           {{"--objective", "NAME",
             "time, rays-per-area, energy or energy-delay (time under a limit, else rays-per-area)",
             [&given](const std::string& name) { given.objective = parse_objective(name); },
             one_of(kObjectiveNames)},
            {"--max-area", "MM2", "of the chip", store_limit(options.goal.max_area_mm2)},
            {"--max-power", "W", "of the chip and its DRAM, on any workload",
             store_limit(options.goal.max_power_w)},
            {"--budget", "N", "simulate this many machines (else until no more promise a gain)",
             store(options.budget, 1, kMaxSweepPoints)},
            {"--batch", "N", "machines to simulate side by side (4)",
             store(options.batch, 1, kMaxBatch)},
            {"--seed", "N", "the same seed gives the same search (1)", store(options.seed, 0)}});
}

void warn_of_unpriced_keys(const Study& study) {
  for (const Axis& axis : study.axes) {
    for (const std::string& name : axis.keys) {
      const sim::MachineKey* const key = sim::find_machine_key(name);
      if (key == nullptr || key->pricing == sim::Pricing::kPriced) continue;
      print_warning(name + " costs no area, so the search gets whatever it gives for nothing");
    }
  }
}

void warn_if_picture_is_small(const Trial& best, std::uint64_t pixels) {
  const std::uint32_t threads = best.results.front().figures.threads;
  if (pixels >= kLeastPixelsPerThread * threads) return;
  print_warning(
      fmt::format("{} pixels hardly keep {} threads busy; a larger --size may have another winner",
                  with_commas(pixels), with_commas(threads)));
}

void write_search_files(const SearchReport& report, const DesignSpace& space,
                        const StudyOptions& options) {
  const SweepFolder& folder = report.points().folder;
  const nlohmann::ordered_json json = report.json();
  const std::string search =
      json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
  const Trial* const best = report.best();
  const std::string machine = best ? sim::machine_to_yaml(space.machine(best->design)) : "";
  const std::filesystem::path machine_file = folder.path() / SweepFolder::kBestMachine;
  std::vector<FileContents> files = {{folder.path() / SweepFolder::kSearch, search}};
  if (best != nullptr) files.emplace_back(machine_file, machine);
  write_results(report.points(), options, &json, std::move(files));
  if (best == nullptr) std::filesystem::remove(machine_file);  // an earlier search's
}

Exit report_no_winner(const SearchResult& result, const Goal& goal) {
  double least_w = HUGE_VAL;
  for (const Trial& trial : result.trials) {
    if (trial.shrink == 1 && trial.score) least_w = std::min(least_w, std::exp(trial.score->power));
  }
  if (std::isfinite(least_w)) {
    throw InputError(fmt::format("no machine that was tried keeps within {} W; the least was {}",
                                 goal.max_power_w, with_prefix(least_w, "W")));
  }
  print_error("no machine that was tried ran to the end");
  return Exit::kProgramStopped;
}

Exit optimize(const StudyOptions& options, const SearchOptions& search_options) {
  const Stopwatch stopwatch;
  const Study& study = options.study;
  Runner runner(options);
  if (!options.slurm.task_file.empty()) return runner.run_slurm_task();
  if (options.slurm.detach)
    throw InputError("a search needs each round's results, so it cannot --slurm-detach");
  const DesignSpace space(study, search_options.goal.max_area_mm2);
  if (space.dimensions() == 0)
    throw InputError("--set leaves no key to vary; name some with --vary");
  warn_of_unpriced_keys(study);
  const SearchResult result = search(study, space, search_options, runner);
  runner.erase_progress();

  const SearchReport report(study, space, search_options, result, runner.folder());
  if (report.best() == nullptr) {
    // A workload that cannot be prepared spoils every machine.
    for (const PointResult& first : result.trials.front().results) {
      if (first.status == PointStatus::kInvalid) throw InputError(first.reason);
    }
  }
  std::FILE* const text = options.text_stream();
  if (!options.quiet) print(text, report.text(Style::of(text), options.verbose));
  std::fflush(stdout);
  print(stderr, failures_text(report.points()));
  write_search_files(report, space, options);
  if (Runner::interrupted()) return report_interruption();
  if (report.best() == nullptr) return report_no_winner(result, search_options.goal);
  warn_if_picture_is_small(*report.best(), fewest_pixels(study, space));
  if (!options.quiet) {
    print(text, fmt::format("Took {}. Wrote {}, {} and {} in {}\n",
                            with_prefix(stopwatch.seconds(), "s"), SweepFolder::kBestMachine,
                            SweepFolder::kTable, SweepFolder::kPage, options.out.string()));
  }
  return Exit::kDone;
}

}  // namespace

Exit optimize_command(const Arguments& arguments) {
  GivenSearch given;
  std::optional<StudyOptions> options =
      parse_study({"optimize", kOptimizeIntroduction, kOptimizeExamples,
                   [&given](CommandLine& line) { add_search_options(line, given); }},
                  arguments);
  if (!options) return Exit::kDone;
  Goal& goal = given.options.goal;
  goal.objective =
      given.objective.value_or(goal.has_limit() ? Objective::kTime : Objective::kRaysPerArea);
  prepare_for_search(options->study, goal.has_limit());
  return optimize(*options, given.options);
}

}  // namespace traxlab::app
