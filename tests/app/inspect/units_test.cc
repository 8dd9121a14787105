// Plug-in units, as the command shows them, and the example of docs/adding-a-unit.md.
#include "app/record/bottleneck.hpp"
#include "app/record/record_json.hpp"
#include "support/data_directory.hpp"
#include "tests/app/inspect/planted.hpp"

namespace traxlab::app {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct WithUnits : test::WithPlantedFaults {
  const std::string tracer = "pathtracer --size 16 --ray-depth 2 ";
  const std::string traversal = tracer + "--config rt --param intersect=traversal ";
};

TEST_F(WithUnits, AMachineWithoutThemHasNoTraceOfThem) {
  EXPECT_THAT(output("run --verbose --json plain.json " + tracer), Not(HasSubstr("raybox")));
  EXPECT_THAT(text_of("plain.json"), Not(HasSubstr("raybox")));
  EXPECT_THAT(output("machines default"), Not(HasSubstr("raybox")));
  // Units that a program leaves alone cost area, and no time.
  const Json idle = record(tracer + "--config rt"), plain = Json::parse(text_of("plain.json"));
  EXPECT_EQ(idle["thread_cycles"], plain["thread_cycles"]);
  EXPECT_GT(idle["area_mm2"]["total"], plain["area_mm2"]["total"]);
}

TEST_F(WithUnits, TheKeysThatAFaultNamesAreEnough) {
  const std::string line = "run " + tracer + "--param intersect=traversal";
  const ProcessResult refused = traxlab(line);
  EXPECT_EQ(refused.status.code, 1);
  const std::size_t keys = refused.errors.find(" --set tm.units.traversal.count=1");
  ASSERT_NE(keys, std::string::npos) << refused.errors;
  EXPECT_THAT(output(line + refused.errors.substr(keys, refused.errors.find('\n', keys) - keys)),
              ContainsRegex("Walks +in flight.*\n  traversal +[0-9]"));
}

TEST_F(WithUnits, TheRecordAddsUpAndReadsBack) {
  output("run --profile --json run.json " + traversal);
  const Json run = Json::parse(text_of("run.json"));
  EXPECT_EQ(run["units"]["traversal"]["issued"], run["counters"]["rays"]);
  EXPECT_EQ(run["units"]["raybox"]["issued"], run["units"]["raybox"]["from_walkers"]);
  const Record read = read_record(folder_ / "run.json");
  EXPECT_EQ(record_text(read), text_of("run.json"));
  double shares = rates(read, read.whole).issue_rate;
  for (const Limit& limit : find_limits(read.machine, read.whole.statistics)) shares += limit.share;
  EXPECT_NEAR(shares, 1, 1e-12);

  const Json& lines = run["profile"]["lines"];
  const Json& hottest = *std::max_element(lines.begin(), lines.end(), [](auto& a, auto& b) {
    return a["thread_cycles"] < b["thread_cycles"];
  });
  EXPECT_THAT(hottest["source"].get<std::string>(), HasSubstr("trax_traversal("));
  EXPECT_EQ(hottest["result_unit"], "traversal");
  EXPECT_GE(hottest["waited_for"], run["units"]["traversal"]["waited_for"]);
}

TEST_F(WithUnits, HostThreadsChangeNothing) {
  for (const std::string way : {"pipelines", "traversal"}) {
    const std::string line = tracer + "--config rt --set tms_per_l2=4 --param intersect=" + way;
    Json alone = record(line + " --jobs 1"), shared = record(line + " --jobs 3");
    alone.erase("host");
    shared.erase("host");
    EXPECT_EQ(alone, shared) << way;
  }
}

TEST_F(WithUnits, AutoTakesWhatTheMachineHas) {
  const auto mix = [&](const std::string& config) {
    return record(tracer + "--param intersect=auto --config " + config)["instruction_mix"];
  };
  EXPECT_FALSE(mix("default").contains("trax.raybox"));
  EXPECT_TRUE(mix("rt-pipelines").contains("trax.raybox"));
  EXPECT_TRUE(mix("rt").contains("trax.traversal"));
}

TEST_F(WithUnits, ASearchFindsThatTheTraversalUnitPays) {
  output("optimize " + tracer + "--param intersect=auto --config rt --objective rays-per-area " +
         "--vary tm.units.traversal.count=0,1 --vary tm.units.raybox.count=0,1,2 --out best");
  EXPECT_THAT(text_of("best/best.yaml"), ContainsRegex("traversal: .count: 1"));
}

TEST_F(WithUnits, TheStudyRunsAsShipped) {
  const std::filesystem::path study = data_directory() / "examples/studies/units.yaml";
  const std::filesystem::path model = data_directory() / "workloads/examples/pavilion/pavilion.obj";
  const ProcessResult result = test::run_traxlab(
      folder_, test::words("sweep --size 12 --set tms_per_l2=1", {study, "--scene", model}));
  EXPECT_TRUE(result.status.ok()) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("12 points: 12 simulated"));
}

/// The text of the page's first code block in that language which contains `word`.
std::string block_of(const std::string& page, const std::string& language,
                     const std::string& word) {
  const std::string opening = "```" + language + "\n";
  for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    std::string block = page.substr(at, page.find("```", at) - at);
    if (block.find(word) != std::string::npos) return block;
  }
  return "no block with " + word;
}

TEST_F(WithUnits, TheWalkThroughIsWhatIsBuiltAndRuns) {
  const std::string page = read_file(data_directory() / "docs/adding-a-unit.md");
  EXPECT_THAT(read_file(data_directory() / "isa/target/trax_units.def"),
              HasSubstr(block_of(page, "cpp", "TRAX_UNIT(")));
  EXPECT_EQ(read_file(data_directory() / "sim/units/raysphere.hpp"),
            block_of(page, "cpp", "struct RaySphere"));

  folder_.write("ball.cc", block_of(page, "cpp", "trax_main"));
  const std::string answers = "4000 3000 -1000";
  EXPECT_THAT(output("run ball.cc --native --no-image"), HasSubstr(answers));
  EXPECT_THAT(output("run ball.cc --no-image --set tm.units.raysphere.count=1"),
              testing::AllOf(HasSubstr(answers), ContainsRegex("raysphere +1 +3 "),
                             ContainsRegex("raysphere +0.281 ")));
  EXPECT_THAT(traxlab("run ball.cc").errors, HasSubstr("--set tm.units.raysphere.count=1"));
  EXPECT_THAT(output("disassemble ball.cc"), HasSubstr("trax.raysphere f"));
}

}  // namespace
}  // namespace traxlab::app
