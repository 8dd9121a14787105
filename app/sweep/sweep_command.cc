#include <fmt/core.h>

#include "app/console/commands.hpp"
#include "app/console/text_table.hpp"
#include "app/sweep/runner.hpp"
#include "app/sweep/sweep_page.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kSweepIntroduction =
    R"(Usage: traxlab sweep PROGRAM... --vary KEY=A,B,C [--vary ...] --out DIR [OPTIONS]
       traxlab sweep STUDY.yaml [OPTIONS]

Runs every combination of the values, one on each core, and writes DIR/results.csv and
DIR/index.html. Points that DIR holds already are not run again, so a sweep can be stopped,
resumed and widened. KEY is a machine's key, config, param.NAME, define.NAME, data.NAME, program,
or an option for the scene, such as scene, size or ray-depth. KEY+KEY varies two together.
)";

constexpr const char* kSweepExamples =
    R"(  traxlab sweep spheres --size 64 --vary tm.icache.count=1..32:x2 --vary tm.icache.banks=1..32
  traxlab sweep my_tracer.cc --vary define.TILE=4,8,16 --vary scene=a.obj,b.obj --out tiles
  traxlab sweep study.yaml --slurm --slurm-option partition=short
)";

std::string sweep_tally(const StudyResults& all, const Runner& runner) {
  std::string text = fmt::format(
      "{}: {} {}, {} reused", counted(all.points.size(), "point"), with_commas(runner.simulated()),
      all.study.is_native() ? "run" : "simulated", with_commas(runner.reused()));
  for (std::size_t status = 1; status < kPointStatusNames.size(); ++status) {
    if (const std::size_t count = all.count(static_cast<PointStatus>(status)); count > 0) {
      text += fmt::format("; {} {}", with_commas(count), kPointStatusNames[status]);
    }
  }
  return text;
}

Exit sweep(const StudyOptions& options, const std::vector<std::string>& columns) {
  const Stopwatch stopwatch;
  const Study& study = options.study;
  Runner runner(options);
  if (!options.slurm.task_file.empty()) return runner.run_slurm_task();
  if (study.axes.empty()) throw InputError("nothing is varied; add --vary KEY=A,B,C");
  const SweepFolder& folder = runner.folder();
  StudyResults all{study, folder, study.all_points(), {}};
  all.results = runner.run(all.points);
  runner.erase_progress();
  if (all.count(PointStatus::kInvalid) == all.points.size()) {
    throw InputError(all.results.front().reason);
  }

  write_results(all, options);  // first, since the table may refuse a column's name
  if (!options.quiet) {
    print(options.text_stream(),
          results_table(all, Style::of(options.text_stream()), options.verbose, columns) + "\n");
  }
  std::fflush(stdout);
  print(stderr, failures_text(all));
  if (!options.quiet) {
    print(options.text_stream(),
          fmt::format("{}. Took {}.\nWrote {} and {}\n", sweep_tally(all, runner),
                      with_prefix(stopwatch.seconds(), "s"),
                      (folder.path() / SweepFolder::kTable).string(),
                      (folder.path() / SweepFolder::kPage).string()));
  }
  if (Runner::interrupted()) return report_interruption();
  const std::size_t failed = all.count(PointStatus::kFault) + all.count(PointStatus::kLimit) +
                             all.count(PointStatus::kCrashed);
  return failed > 0 ? Exit::kProgramStopped : Exit::kDone;
}

}  // namespace

Exit sweep_command(const Arguments& arguments) {
  std::vector<std::string> columns;
  const auto add_columns = [&](CommandLine& line) {
    columns.clear();  // the arguments are read afresh for each line
    line.add("Study",
             {{"--columns", "A,B,C", "more of results.csv in the table, such as l1.hit_rate",
               [&](const std::string& text) {
                 for (const std::string& name : split_values(text))
                   columns.emplace_back(trim(name));
               }}});
  };
  const std::optional<StudyOptions> options =
      parse_study({"sweep", kSweepIntroduction, kSweepExamples, add_columns}, arguments);
  return options ? sweep(*options, columns) : Exit::kDone;
}

}  // namespace traxlab::app
