#include "app/record/bottleneck.hpp"
#include "app/record/record_json.hpp"
#include "sim/config/validate.hpp"
#include "tests/app/inspect/planted.hpp"

namespace traxlab::app {
namespace {

using testing::HasSubstr;
using Advising = test::WithPlantedFaults;

TEST_F(Advising, AStarvedPartIsNamedAndRelieved) {
  const std::array<std::array<std::string, 3>, 6> cases = {{
      {"--set tm.units.fpmul.count=1", "fpmul units", "tm.units.fpmul.count=2"},
      {"--set tm.icache.count=1 --set tm.icache.banks=1", "icache banks", "tm.icache.banks=2"},
      {"--set tm.icache.size=256 --set l2.latency=30", "icache misses", "tm.icache.size=512"},
      {"--set tm.l1.banks=1", "L1 banks", "tm.l1.banks=2"},
      {"--set tm.l1.latency=40", "memory latency", "tm.l1.latency=20"},
      {"--set tm.threads_per_processor=8", "shared processors", "tm.threads_per_processor=4"},
  }};
  for (const auto& [settings, name, change] : cases) {
    SCOPED_TRACE(settings);
    EXPECT_THAT(output("run pathtracer --width 24 --height 24 --json a.json " + settings),
                HasSubstr("\nBottleneck: " + name + "; "));
    const Record run = read_record(folder_ / "a.json");
    double total = rates(run, run.whole).issue_rate;
    for (const Limit& limit : find_limits(run.machine, run.whole.statistics)) total += limit.share;
    EXPECT_NEAR(total, 1, 1e-12);
    const std::vector<Relief> reliefs = rank_reliefs(run.machine, run.whole.statistics);
    EXPECT_EQ(reliefs.front().assignment(), change);
    for (const Relief& relief : reliefs) {
      EXPECT_FALSE(sim::find_problem(relief.applied_to(run.machine))) << relief.assignment();
    }
  }
}

TEST_F(Advising, EachRowIsWhatThatRunGives) {
  const std::string line = "hot.cc --set tm.units.bitwise.count=2";
  const Json run = record(line + " --advise");
  ASSERT_GE(run["advice"].size(), 3);
  EXPECT_EQ(run["advice"][0]["change"], "tm.units.bitwise.count=4");
  EXPECT_LT(run["advice"][0]["cycles"].get<double>(), 0.6 * run["cycles"].get<double>());
  for (const Json& advice : run["advice"]) {
    const Json changed = record(line + " --set " + advice["change"].get<std::string>());
    EXPECT_EQ(advice["cycles"], changed["cycles"]) << advice;
    EXPECT_EQ(advice["area_mm2"], changed["area_mm2"]["total"]) << advice;
    EXPECT_EQ(advice["energy_j"], changed["energy_j"]["total"]) << advice;
  }
  EXPECT_EQ(record(line + " --advise --jobs 1")["advice"], run["advice"]);
  EXPECT_THAT(output("run --advise " + line),
              testing::ContainsRegex("--set tm.units.bitwise.count=4 +2 +bitwise units"));
}

TEST_F(Advising, AChangeThatBreaksTheProgramIsLeftOut) {
  folder_.write("fixed.cc", R"(#include "trax.hpp"
void trax_main() { while (trax_thread_count() != 32) loadi(0); })");
  for (const std::string more : {"", " --warm-up-frames 1"}) {
    const ProcessResult result = traxlab("run fixed.cc --advise" + more);
    EXPECT_TRUE(result.status.ok());
    EXPECT_THAT(result.errors, HasSubstr("no advice on tms_per_l2=2"));
  }
  EXPECT_THAT(traxlab("run hot.cc --advise --max-cycles 50").errors,
              HasSubstr("--advise needs a run that finishes"));
}

}  // namespace
}  // namespace traxlab::app
