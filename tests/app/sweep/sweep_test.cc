#include <fcntl.h>
#include <fmt/core.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/app/sweep/sweep_fixture.hpp"
#include "tests/support/dice.hpp"

namespace traxlab::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

class Sweep : public SweepFixture {
 protected:
  /// With its output thrown away.
  Process start(const std::string& line) const {
    const FileDescriptor null(open("/dev/null", O_RDWR | O_CLOEXEC), "open");
    return Process(traxlab_command(folder_, words(line)),
                   {null.number(), null.number(), null.number()});
  }
};

TEST_F(Sweep, EachRowIsWhatRunGives) {
  EXPECT_THAT(succeed("sweep gradient.cc --size 12x8 --vary tm.threads=2,8 --vary param.blue=0,1 "
                      "--vary config=tiny,chip-4 --set tm.l1.banks=2 --images"),
              HasSubstr("8 points: 8 simulated"));
  const std::vector<CsvRow> all = rows();
  EXPECT_THAT(column(all, "threads"), ElementsAre("2", "8", "2", "8", "8", "32", "8", "32"));
  for (const CsvRow& row : all) {
    nlohmann::json expected = run_for_record(
        folder_,
        words(fmt::format("gradient.cc --width 12 --height 8 --config {} --set tm.l1.banks=2 "
                          "--set tm.threads={} --param blue={}",
                          row.at("config"), row.at("tm.threads"), row.at("param.blue"))));
    fs::path file = folder_ / "sweep" / row.at("record");
    nlohmann::json stored = nlohmann::json::parse(read_file(file));
    stored["host"] = expected["host"];
    EXPECT_EQ(stored, expected);
    EXPECT_EQ(std::stod(row.at("cycles")), expected["cycles"]);
    EXPECT_EQ(std::stod(row.at("energy_j.total")), expected["energy_j"]["total"]);
    EXPECT_EQ(std::stod(row.at("units.fpinv.issued")), expected["units"]["fpinv"]["issued"]);
    EXPECT_TRUE(read_file(file.replace_extension(".png")) == read_file(folder_ / "out.png"));
  }
}

TEST_F(Sweep, TheTableShowsTheColumnsAskedFor) {
  const std::string sweep = "sweep gradient.cc --vary tm.threads=2 --vary size=40,0 ";
  const std::string text =
      succeed(sweep + "--columns counters.rays,l1.hit_rate --columns thread_cycles");
  EXPECT_THAT(text, ContainsRegex("counters.rays +l1.hit_rate +thread_cycles.issued .*halted\n"));
  const double hit_rate = std::stod(rows().front().at("l1.hit_rate"));
  EXPECT_THAT(text, ContainsRegex(fmt::format(" 1,600 +{:.1f}% ", 100 * hit_rate)));
  EXPECT_THAT(text, ContainsRegex("( +-){17} +invalid"));

  EXPECT_THAT(refusal(sweep + "--columns l1.hitrate --out typo"),
              HasSubstr("did you mean 'l1.hit_rate'?"));
  EXPECT_EQ(table("typo"), table("sweep"));
}

TEST_F(Sweep, AddedColumnsCoverTheMeasuredSpanAsTheUsualOnesDo) {
  folder_.write(
      "study.yaml",
      "program: gradient.cc\nsize: 4\nwarm-up: 100\ncolumns: l1.loads, cycles\nvary: {l2s: 1}\n");
  const std::string text = succeed("sweep study.yaml");
  const std::string cycles = rows().front().at("measured.cycles");
  ASSERT_LT(std::stoi(cycles), 1000);  // so it has no comma
  EXPECT_THAT(text, ContainsRegex(fmt::format(" {0} .* {0} ", cycles)));
  succeed("optimize study.yaml --vary tm.threads=2,4 --out search");
}

TEST_F(Sweep, KeepsProfilesOnRequest) {
  const std::string sweep = "sweep gradient.cc --size 8 --vary tm.threads=2,8";
  succeed(sweep);
  EXPECT_THAT(succeed(sweep + " --profile"), HasSubstr("2 simulated"));
  const auto stored =
      nlohmann::json::parse(read_file(folder_ / "sweep" / rows().back().at("record")));
  EXPECT_EQ(stored.at("profile"),
            run_for_record(folder_, words("gradient.cc --size 8 --set tm.threads=8 --profile"))
                .at("profile"));
  for (const std::string option : {" --image a.png", " --advise", " --gdb"}) {
    EXPECT_THAT(refusal(sweep + option), HasSubstr("this is for one run"));
  }
}

TEST_F(Sweep, JsonHoldsEveryPointWithItsRecord) {
  const std::string sweep = "sweep gradient.cc --size 4 --vary tm.l1.banks=2,3 --json ";
  const auto points = nlohmann::json::parse(traxlab(sweep + "-").output).at("points");
  ASSERT_EQ(points.size(), 2);
  EXPECT_EQ(points[0]["values"], nlohmann::json({{"tm.l1.banks", "2"}}));
  EXPECT_EQ(points[0]["record"]["cycles"],
            run_for_record(folder_, words("gradient.cc --size 4 --set tm.l1.banks=2"))["cycles"]);
  EXPECT_EQ(points[1]["status"], "invalid");
  EXPECT_THAT(points[1]["reason"].get<std::string>(), HasSubstr("power of two"));

  succeed(sweep + "all.json");
  EXPECT_TRUE(exists("all.json"));
  succeed(sweep + "new/all.json --out new");
  EXPECT_EQ(nlohmann::json::parse(read_file(folder_ / "new/all.json"))["points"].size(), 2);
  EXPECT_THAT(refusal(sweep + "gradient.cc"), HasSubstr("would overwrite"));
  EXPECT_THAT(refusal(sweep + "sweep/results.csv"), HasSubstr("a file of its own"));
}

TEST_F(Sweep, NativePointsHaveTheSimulatedPicturesAndCounters) {
  const std::string sweep = "sweep gradient.cc --vary size=4,6 --vary param.blue=0,1";
  EXPECT_THAT(succeed(sweep + " --native"), ContainsRegex("counters.rays\n +4 +0 +16\n"));
  const std::vector<CsvRow> native = rows();
  EXPECT_THAT(succeed(sweep + " --images"), HasSubstr("4 simulated, 0 reused"));
  const auto picture = [&](const CsvRow& row) {
    return read_file((folder_ / "sweep" / row.at("record")).replace_extension(".png"));
  };
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(picture(native.at(i)), picture(rows().at(i)));
  EXPECT_THAT(refusal(sweep + " --native --vary l2s=1,2"), HasSubstr("l2s cannot vary"));
  EXPECT_THAT(refusal("optimize gradient.cc --native"), HasSubstr("--native"));
}

TEST_F(Sweep, CompareKnowsPointsByTheirValues) {
  succeed("sweep gradient.cc --size 8 --vary tm.threads=1,8,999 --vary l2s=1 --out l");
  EXPECT_THAT(succeed("compare l"), ContainsRegex("^l/8,1 is [0-9.]+ times as fast as l/1,1,"));
  EXPECT_THAT(refusal("sweep gradient.cc --vary threads=1"),
              HasSubstr("did you mean 'tm.threads'"));
}

TEST_F(Sweep, ResumesInAFolderNamedAfterItsProgram) {
  const std::string sweep = "sweep spheres --size 4 --vary l2s=1,2 --out spheres";
  succeed(sweep);
  EXPECT_THAT(succeed(sweep), HasSubstr("2 reused"));
}

TEST_F(Sweep, VariesMacrosScenesSwitchesAndWorkloads) {
  folder_.write("count.cc", "#include \"trax.hpp\"\nvoid trax_main() { trax_count(\"n\", N); }\n");
  succeed("sweep count.cc --config tiny --size 1 -D N=9 --vary define.N=3,5");
  EXPECT_THAT(column(rows(), "counters.n"), ElementsAre("3", "5"));

  folder_.write("a.obj", kTriangle);
  folder_.write("b.obj", kTriangle);
  folder_.write("b.light", "1 2 3\n");
  succeed(
      "sweep gradient.cc --size 4 --pack-split-axis --vary scene=a.obj,b.obj "
      "--vary pack-split-axis=no,yes");
  std::vector<std::string> seen;
  for (const std::string& name : column(rows(), "record")) {
    const auto options =
        nlohmann::json::parse(read_file(folder_ / "sweep" / name))["inputs"]["options"];
    seen.push_back(options["light_file"].dump() + options["pack_split_axis"].dump());
  }
  EXPECT_THAT(seen, ElementsAre("\"\"false", "\"\"true", "\"b.light\"false", "\"b.light\"true"));

  succeed("sweep --size 2 --workload gradient.cc --vary tm.threads+tm.icache.count=1,2 --workload",
          {"big=gradient.cc --size '3'"});
  EXPECT_THAT(column(rows(), "workload"), ElementsAre("gradient.cc", "gradient.cc", "big", "big"));
  EXPECT_THAT(column(rows(), "counters.rays"), ElementsAre("4", "4", "9", "9"));
  EXPECT_EQ(column(rows(), "tm.threads"), column(rows(), "machine.tm.icache.count"));
}

TEST_F(Sweep, AWiderOneRunsOnlyWhatIsNew) {
  succeed("sweep gradient.cc --size 4 --vary tm.threads=1,2");
  EXPECT_THAT(
      succeed("sweep ./gradient.cc --size 4 --vary tm.l1.banks=4,8 --vary tm.threads=2,1,3"),
      HasSubstr("4 simulated, 2 reused"));
  EXPECT_EQ(stored_points("sweep"), 6U);
}

TEST_F(Sweep, NoChangeOfInputIsServedAStaleResult) {
  folder_.write("main.cc",
                "#include \"trax.hpp\"\n#include \"n.hpp\"\nvoid trax_main() {\n"
                "trax_count(\"n\", kN + trax_data(\"d\").bytes + trax_param_int(\"p\", 0)); }\n");
  folder_.write("n.hpp", "constexpr int kN = 10;\n");
  folder_.write("d.bin", "1234");
  folder_.write("a.obj", kTriangle);
  folder_.write("m.yaml", "clock: 1GHz\n");
  std::string line =
      "sweep main.cc --size 2 --data d=d.bin --model a.obj --config m.yaml --vary tm.threads=1";
  const auto expect_rerun = [&](const std::string& count) {
    EXPECT_THAT(succeed(line), HasSubstr("1 simulated")) << line;
    EXPECT_THAT(column(rows(), "counters.n"), ElementsAre(count));
    EXPECT_THAT(succeed(line), HasSubstr("0 simulated")) << line;
  };
  expect_rerun("14");
  for (const auto& [file, text] : {std::pair{"d.bin", "4321"},
                                   {"m.yaml", "clock: 2GHz\n"},
                                   {"a.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n"}}) {
    folder_.write(file, text);
    expect_rerun("14");
  }
  folder_.write("n.hpp", "constexpr int kN = 20;\n");
  expect_rerun("24");
  for (const char* option :
       {" --max-cycles 1e6", " --warm-up 1", " --warm-up-frames 1", " --ray-depth 2"}) {
    line += option;
    expect_rerun("24");
  }
  line += " --param p=1";
  expect_rerun("25");

  // Another build of the simulator, which a byte more stands for.
  Command other = traxlab_command(folder_, words(line));
  other.arguments[0] = folder_.write("other", read_file(other.arguments[0]) + "x");
  fs::permissions(other.arguments[0], fs::perms::owner_all);
  EXPECT_THAT(run_process(other).output, HasSubstr("1 simulated"));
}

TEST_F(Sweep, ADamagedResultIsRunAgain) {
  const std::string line = "sweep gradient.cc --size 4 --vary tm.threads=1..3";
  succeed(line);
  const std::string before = table("sweep");
  folder_.write("sweep" / fs::path(rows()[1].at("record")), "");
  EXPECT_THAT(succeed(line), HasSubstr("1 simulated, 2 reused"));
  EXPECT_EQ(table("sweep"), before);
}

TEST_F(Sweep, InvalidPointsHaveTheirReasonsAndTheRestGoOn) {
  succeed(
      "sweep gradient.cc --size 4 --vary tm.l1.banks=3,4 --vary memory=1KiB,1GiB "
      "--vary define.trax_main=(,trax_main");
  const std::vector<CsvRow> all = rows();
  EXPECT_THAT(all[0].at("reason"), HasSubstr("must be a power of two"));
  EXPECT_THAT(all[4].at("reason"), HasSubstr("error: "));
  EXPECT_THAT(all[5].at("reason"), HasSubstr("memory"));
  EXPECT_EQ(std::ranges::count(column(all, "status"), "invalid"), 7);
  EXPECT_EQ(all[7].at("counters.rays"), "16");
}

TEST_F(Sweep, FaultsAndLimitsGiveNoFiguresAndStatusOne) {
  succeed("sweep spinner.cc --size 1 --config tiny --max-cycles 9999 --vary param.spin=2,1,0", {},
          1);
  EXPECT_THAT(column(rows(), "status"), ElementsAre("fault", "limit", "ok"));
  EXPECT_THAT(column(rows(), "cycles"), ElementsAre("", "", testing::Ne("")));
}

TEST_F(Sweep, AKilledWorkerCostsOnlyItsOwnPoint) {
  Process sweep = start("sweep spinner.cc --size 1 --jobs 1 --vary param.spin=1,0");
  // The folder is made after compiling, so a child from then on is the worker.
  const std::string children = fmt::format("/proc/{0}/task/{0}/children", sweep.id());
  ASSERT_TRUE(eventually([&] { return exists("sweep") && !read_file(children).empty(); }));
  kill(std::stoi(read_file(children)), SIGKILL);
  EXPECT_EQ(sweep.wait().code, 1);
  EXPECT_THAT(column(rows(), "status"), ElementsAre("crashed", "ok"));
  EXPECT_THAT(rows()[0].at("reason"), HasSubstr("signal 9"));
}

TEST_F(Sweep, CtrlCKeepsWhatIsDone) {
  Process sweep = start("sweep spinner.cc --size 1 --jobs 1 --vary param.spin=0,3,1,4");
  ASSERT_TRUE(eventually([&] { return stored_points("sweep") == 2; }));
  kill(sweep.id(), SIGINT);
  EXPECT_EQ(sweep.wait().code, 1);
  EXPECT_THAT(column(rows(), "status"), ElementsAre("ok", testing::_, "pending", "pending"));
}

TEST_F(Sweep, KilledAtRandomMomentsItEndsTheSame) {
  const std::string line =
      "sweep gradient.cc --size 24 --vary tm.threads=1..20 --vary tm.l1.banks=1..8 ";
  succeed(line + "--jobs 1 --out whole");
  Dice dice(6);
  for (std::size_t target = 0; target < 70; target += dice.between(1, 12)) {
    const Process sweep = start(line + "--jobs 3 --out killed");
    ASSERT_TRUE(eventually([&] { return stored_points("killed") >= target; }));
    std::this_thread::sleep_for(std::chrono::microseconds(dice.below(3000)));
  }
  EXPECT_THAT(succeed(line + "--out killed"), testing::Not(HasSubstr(" 0 reused")));
  EXPECT_TRUE(table("killed") == table("whole"));
  EXPECT_TRUE(read_file(folder_ / "killed/index.html") == read_file(folder_ / "whole/index.html"));
}

TEST_F(Sweep, RefusesBadInputAndLosesNothing) {
  EXPECT_THAT(refusal("sweep gradient.cc"), HasSubstr("nothing is varied"));
  EXPECT_THAT(refusal("sweep absent.cc --vary l2s=1"), HasSubstr("absent.cc"));
  EXPECT_THAT(refusal("sweep gradient.cc --vary l2s=1 --vary L2S=2"), HasSubstr("varied twice"));
  EXPECT_THAT(refusal("sweep gradient.cc --vary param.red=1,2"), HasSubstr("red"));
  EXPECT_THAT(refusal("sweep gradient.cc --vary l2s=1..999 --vary tms_per_l2=1..999"),
              HasSubstr("998001 points"));
  EXPECT_FALSE(exists("sweep"));

  folder_.write("mine/results.csv", "precious");
  EXPECT_THAT(refusal("sweep gradient.cc --vary l2s=1 --out mine"), HasSubstr("no sweep wrote"));
  EXPECT_EQ(table("mine"), "precious");
  folder_.write("later/sweep-format", "2\n");
  EXPECT_THAT(refusal("sweep gradient.cc --vary l2s=1 --out later"), HasSubstr("of format 1"));
  EXPECT_THAT(refusal("sweep gradient.cc --vary l2s=1 --out gradient.cc"),
              HasSubstr("cannot make"));
}

using StudyFile = SweepFixture;

TEST_F(StudyFile, GivesWhatTheCommandLineGivesHoweverItIsSaved) {
  folder_.write("my study/g.cc", kGradient);
  folder_.write("my study/a.obj", kTriangle);
  folder_.write("my study/m.yaml", "clock: 2GHz\n");
  const std::string study = R"(format: 1
program: g.cc
config: m.yaml
Ray_Depth: 2
background: [0, 0.5, 1]
objective: energy
set: {tm: {l1.banks: 2}}
workloads:
  small: {size: 2, param: {blue: 1}}
  large: {size: 4, scene: a.obj}

vary:
  tm:
    threads: 1..2
  l2.size: [4KiB, 8KiB]
)";
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : study) windows += c == '\n' ? " \r\n" : std::string(1, c);
  succeed("sweep --out a", {folder_.write("my study/a.yaml", study)});
  succeed("sweep --out b", {folder_.write("my study/b.YML", windows)});
  succeed(
      "sweep --out c --ray-depth 2 --background 0 0.5 1 --set clock=2GHz --set tm.l1.banks=2 "
      "--vary tm.threads=1,2 --vary l2.size=4KiB,8KiB",
      {"my study/g.cc", "--workload", "small=--size 2 --param blue=1", "--workload",
       "large=--size 4 --model 'my study/a.obj'"});
  EXPECT_EQ(rows("a").size(), 8U);
  EXPECT_TRUE(table("a") == table("b"));
  EXPECT_TRUE(table("a") == table("c"));

  succeed("sweep --out a --vary tm.threads=5 --vary workload=large --ray-depth 3",
          {"my study/a.yaml"});
  EXPECT_THAT(column(rows("a"), "threads"), ElementsAre("5", "5"));
  EXPECT_THAT(column(rows("a"), "inputs.options.ray_depth"), ElementsAre("3", "3"));
}

TEST_F(StudyFile, AMistakeNamesItsLine) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"widht: 3", "s.yaml:2: unknown key 'widht'; did you mean 'width'?"},
           {"width: wide", "s.yaml:2: expected a whole number"},
           {"width:", "s.yaml:2: width needs a plain value"},
           {"format: 2", "s.yaml:2: this release reads studies of format 1"},
           {"program: b.cc", "s.yaml:2: program is repeated from line 1"},
           {"vary: [1]", "s.yaml:2: vary needs 'key: value' lines"},
           {"vary:\n  tm.thraeds: 1", "s.yaml:3: unknown key"},
           {"vary:\n\tl2s: 1", "s.yaml:3: indented with a tab"},
           {"vary: &a\n  tm: *a", "s.yaml:3: "},
           {"set:\n  l2s: 0", "s.yaml:3: l2s must be"},
           {"workloads:\n  a: {out: x}", "s.yaml:3: unknown key 'out'"}}) {
    folder_.write("s.yaml", "program: gradient.cc\n" + text + "\n");
    EXPECT_THAT(refusal("sweep s.yaml"), HasSubstr(message));
  }
}

}  // namespace
}  // namespace traxlab::test
