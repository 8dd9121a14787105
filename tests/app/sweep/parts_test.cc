#include "app/console/text_table.hpp"
#include "app/sweep/results.hpp"
#include "app/sweep/slurm.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::app {
namespace {

using test::RefusesWith;
using testing::ElementsAre;

std::vector<std::string> values_of(const std::string& text) { return parse_axis(text, "").values; }

TEST(Axis, ListsAndRanges) {
  EXPECT_THAT(values_of("tm.threads=4, 1..3 ,2"), ElementsAre("4", "1", "2", "3"));
  EXPECT_THAT(values_of("tm.threads=8..30:8"), ElementsAre("8", "16", "24"));
  EXPECT_THAT(values_of("TM.Threads=3..27:x3"), ElementsAre("3", "9", "27"));
  EXPECT_THAT(values_of("clock=500MHz..1GHz:250MHz"), ElementsAre("500MHz", "750MHz", "1GHz"));
  EXPECT_THAT(values_of("param.x=-0.1..0.3:0.1"), ElementsAre("-0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(values_of("param.x=1e-15..1e-13:x10"), ElementsAre("1e-15", "1e-14", "1e-13"));
  EXPECT_THAT(values_of("param.n=100000..1000000:x10"), ElementsAre("100000", "1000000"));
}

TEST(Axis, ARangeHasOnlyWhatItsKeyAllows) {
  EXPECT_THAT(values_of("tm.l1.banks=3..20"), ElementsAre("4", "8", "16"));
  EXPECT_THAT(values_of("tm.l1.size=512KiB..2MiB"), ElementsAre("512KiB", "1MiB", "2MiB"));
  EXPECT_THAT(values_of("l2.write_buffer_lines=0..2"), ElementsAre("0", "1", "2"));
}

TEST(Axis, PathsAndCommasStayText) {
  EXPECT_THAT(values_of("model=../a.obj,b..c.obj"), ElementsAre("../a.obj", "b..c.obj"));
  EXPECT_THAT(values_of(R"(D.Call=f(1\,2),a=b)"), ElementsAre("f(1,2)", "a=b"));
  EXPECT_EQ(parse_axis("D.Call=1", "").name(), "define.Call");
  EXPECT_EQ(parse_axis("Ray_Depth=1", "").name(), "ray-depth");
}

TEST(Axis, RefusesWhatMakesNoSense) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"tm.threads", "expected KEY=A,B,C"},
                                          {"tm.threads=1,,2", "is empty"},
                                          {"tm.thraeds=1", "did you mean"},
                                          {"widht=1", "did you mean 'width'"},
                                          {"tm.threads=8..1", "must rise"},
                                          {"tm.threads=1..8:0", "never gets to its end"},
                                          {"param.x=0..8:x2", "never gets to its end"},
                                          {"param.x=1..1e18", "at most 200,000 values"},
                                          {"tm.l1.banks=5..7", "a power of two"},
                                          {"tm.threads+width=1", "cannot vary together"}}) {
    EXPECT_THAT([&given = text] { values_of(given); }, RefusesWith(cause)) << text;
  }
}

TEST(CsvText, NoTextBecomesAFormula) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text("@SUM(A1)"), "'@SUM(A1)");
  EXPECT_EQ(csv_text("-2+3"), "'-2+3");
  EXPECT_EQ(csv_text("\t=A1"), "\"'\t=A1\"");
  EXPECT_EQ(csv_text("a;=A1"), "\"a;=A1\"");
  EXPECT_EQ(csv_text("say \"a\", b"), "\"say \"\"a\"\", b\"");
  EXPECT_EQ(csv_text("-2.5e3"), "-2.5e3");
}

TEST(Pareto, AgreesWithComparingEveryPair) {
  const test::ScratchFolder scratch;
  const SweepFolder folder(scratch.path());
  Study study;
  study.axes = {parse_axis("tm.threads=1..100", ""), parse_axis("width=1,2", "")};
  StudyResults all{study, folder, study.all_points(), {}};
  test::Dice dice(1);
  while (all.results.size() < all.points.size()) {
    const double area = dice.below(12);
    all.results.push_back({dice.one_in(9) ? PointStatus::kFault : PointStatus::kOk});
    all.results.back().figures.area_mm2 = area;
    all.results.back().figures.seconds = 12 - area + dice.below(12);
  }
  const std::vector<bool> front = pareto_front(all, &Figures::area_mm2);
  for (std::size_t i = 0; i < front.size(); ++i) {
    bool beaten = !all.results[i].ok();
    for (std::size_t j = i % 2; j < front.size(); j += 2) {
      const Figures& own = all.results[i].figures;
      const Figures& other = all.results[j].figures;
      beaten |= all.results[j].ok() && other.area_mm2 <= own.area_mm2 &&
                other.seconds <= own.seconds &&
                other.area_mm2 + other.seconds < own.area_mm2 + own.seconds;
    }
    EXPECT_EQ(front[i], !beaten) << i;
  }
}

TEST(SlurmLimit, IsTheLesserOfTheTwoSettings) {
  EXPECT_EQ(slurm_array_limit("MailProg = x\nMaxArraySize            = 1001\n"), 1001U);
  EXPECT_EQ(slurm_array_limit("MaxArraySize = 1001\nSchedulerParameters = a,max_array_tasks=50,b"),
            50U);
  EXPECT_EQ(slurm_array_limit("MaxArraySize = 0\n"), 0U);
  EXPECT_THAT([] { slurm_array_limit(""); }, RefusesWith("MaxArraySize"));
}

}  // namespace
}  // namespace traxlab::app
