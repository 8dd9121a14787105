// Studies, their options and goals, and the records and sweep folders that are read back.
#include <cstdlib>

#include "app/compare/comparison.hpp"
#include "app/optimize/goal.hpp"
#include "app/record/record_json.hpp"
#include "app/run/run_command.hpp"
#include "app/sweep/results.hpp"
#include "app/sweep/slurm.hpp"
#include "support/files.hpp"
#include "tests/fuzz/target.hpp"

namespace traxlab::fuzz {
namespace {

std::optional<app::StudyOptions> study_of(const app::Arguments& arguments) {
  const auto add_goal = [](app::CommandLine& line) {
    line.add("Search", {{"--objective", "NAME", "", app::parse_objective}});
  };
  return app::parse_study({"optimize", "", "", add_goal}, arguments);
}

void read_study(const app::Arguments& arguments) {
  const std::optional<app::StudyOptions> options = study_of(arguments);
  if (!options) return;
  const app::Study& study = options->study;
  app::Point last;
  for (const app::Axis& axis : study.axes) last.levels.push_back(axis.values.size() - 1);
  study.describe(last);
  study.job_at(last);
  study.machine_at(last);
}

constexpr const char* kStudyOptions = R"(spheres
--vary=tm.threads=8..32:8
--vary=param.tile=1,2
--vary=width+height=4..16:x2
--workload=deep=pathtracer --ray-depth 3 -D 'A=1 + 2'
--objective=energy
--set=l2s=2
--background
0.5
0.25
1
--max-cycles=1000
--num-TMs=2
)";

constexpr const char* kStudy = R"(format: 1
title: A study
objective: time
size: 16
config: tiny
define: {A: 1}
set: {tm: {l1: {banks: 2}}}
workloads:
  first: {program: spheres, param: {order: rows}}
  second: {program: pathtracer, background: [0, 0.5, 1], wide-bvh: true}
vary:
  tm.l1.size: 1KiB..8KiB
  clock: [500MHz, 1GHz]
  ray-depth: 1..3
)";

/// Of a real run, with one of each list that other commands fill.
const app::Record& full_record() {
  static const app::Record record = [] {
    const std::string file = scratch_folder() / "seed.json";
    const std::string source =
        as_file("seed.cc", "#include \"trax.hpp\"\nvoid trax_main() { trax_count(\"rays\"); }");
    app::run_command({source, "--size=2", "--no-image", "--quiet", "--json", file});
    app::Record made = app::read_record(file);
    made.fault.emplace().backtrace.emplace_back();
    made.ending = sim::Ending::kFault;
    made.materials.emplace_back();
    made.material_cost.emplace().functions.resize(4);
    made.profile = {{{}}, {{}}, {{"part"}}, {{}}};
    made.advice.emplace_back();
    made.passes.emplace_back();
    made.frames.emplace_back().passes.emplace_back();
    return made;
  }();
  return record;
}

Seeds record_seeds() {
  app::Record finished = full_record();
  finished.fault.reset();
  finished.ending = sim::Ending::kFinished;
  finished.measured = finished.whole;
  return {app::record_text(full_record()), app::record_text(finished)};
}

void read_record_file(std::string_view input) {
  const app::Record record = app::read_record(as_file("a.json", input));
  if (record.native) return;
  const app::Comparison comparison =
      app::compare_records({"a", "b"}, {record, full_record()}, app::WaitsGoTo::kWaiting);
  app::comparison_text(comparison, {}, true);
}

/// The input is the record of one point of two.
void read_sweep_folder(std::string_view input) {
  static const app::Study study = study_of({"spheres", "--vary=l2s=1,2"}).value().study;
  const app::SweepFolder folder(scratch_folder() / "sweep");
  folder.create();
  write_file(folder.path() / folder.record_name("a"), input);
  const app::PointResult result = folder.find("a").value_or(app::PointResult());
  const app::StudyResults all{study, folder, study.all_points(), {result, result}};
  app::results_csv(all);
  app::results_table(all, {}, true, {});
  app::failures_text(all);
}

void read_task_file(std::string_view input) {
  static app::StudyOptions options = study_of({"spheres", "--vary=l2s=1,2"}).value();
  options.slurm.task_file = as_file("points.txt", input);
  setenv("SLURM_ARRAY_TASK_ID", "1", 1);
  for (const app::KeyedPoint& each : app::points_of_this_task(options))
    options.study.job_at(each.point);
}

}  // namespace

std::vector<Target> study_targets() {
  return {{"vary", [](std::string_view input) { app::parse_axis(input, "--vary"); },
           [] {
             return Seeds{"tm.threads=1..64:x2,48", "tm.l1.size+l2.size=4KiB..64KiB",
                          "param.a=0..0.3:0.1,b\\,c", "clock=1GHz..2GHz:250MHz"};
           }},
          {"options", [](std::string_view input) { read_study(lines_of(input)); },
           [] { return Seeds{kStudyOptions}; }},
          {"study", [](std::string_view input) { read_study({as_file("a.yaml", input)}); },
           [] { return Seeds{kStudy}; }},
          {"record", read_record_file, record_seeds},
          {"sweep", read_sweep_folder, record_seeds},
          {"slurm", read_task_file,
           [] { return Seeds{"traxlab-slurm-points 1\n2\nab 1 0\ncd 2 1\n"}; }}};
}

}  // namespace traxlab::fuzz
