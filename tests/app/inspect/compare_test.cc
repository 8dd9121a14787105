#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "app/compare/picture_error.hpp"
#include "app/compare/profile_changes.hpp"
#include "app/console/text_table.hpp"
#include "tests/app/inspect/planted.hpp"

namespace traxlab::app {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Comparing : public test::WithPlantedFaults {
 protected:
  /// 2x2 and grey, but for the red of its bottom left pixel.
  PictureFile picture(const std::string& name, float red) const {
    scene::Picture grey{2, 2, std::vector(12, 0.5F)};
    grey.rgb[0] = red;
    scene::write_image(folder_ / name, grey);
    return PictureFile(folder_ / name);
  }

  int status(const std::string& line) const { return traxlab("compare " + line).status.code; }
};

TEST_F(Comparing, ShowsWhatDiffersAndWhatItDid) {
  output("run divide.cc --json slow.json");
  output("run divide.cc --json fast.json --set tm.units.fpinv.count=4 --width 64");
  const Json slow = Json::parse(text_of("slow.json"));
  const Json fast = Json::parse(text_of("fast.json"));
  const std::string text = output("compare slow.json fast.json");
  const double gain = slow["cycles"].get<double>() / fast["cycles"].get<double>();
  EXPECT_THAT(text, HasSubstr(fmt::format("fast is {:.3f} times as fast as slow", gain)));
  EXPECT_THAT(text, ContainsRegex("Machine +slow +fast\n  tm.units.fpinv.count +1 +4\n\n"));
  EXPECT_THAT(text, ContainsRegex("width +128 +64\n"));
  EXPECT_THAT(text,
              ContainsRegex(fmt::format("cycles +{} +{} +{:.1f}%", with_commas(slow["cycles"]),
                                        with_commas(fast["cycles"]), 100 / gain - 100)));
  EXPECT_THAT(output("compare slow.json slow.json"), HasSubstr("Machine: no difference"));
  traxlab("run divide.cc --json cut.json --max-cycles 10");
  EXPECT_THAT(output("compare slow.json cut.json"), HasSubstr("cut did not finish"));
}

TEST_F(Comparing, FollowsAnEditedLineThatMoved) {
  folder_.write("multiply.cc",
                "// Faster.\n\n" +
                    boost::replace_all_copy(std::string(test::kSlowDivide), "3 / x", "0.3f * x"));
  output("run divide.cc --profile --json a.json");
  output("run multiply.cc --profile --json b.json");
  EXPECT_THAT(output("compare a.json b.json --waited-for"),
              ContainsRegex("change\n  divide.cc:5 -> multiply.cc:7 [^\n]*- const float quotient = "
                            "3 / x;\n +\\+ const float quotient = 0.3f \\* x;"));
}

TEST(LineChanges, AccountForEveryCycle) {
  const auto line = [](std::uint32_t number, const char* source, std::uint64_t cycles) {
    ProfileLine made;
    std::tie(made.file, made.line, made.source) = std::tuple("a.cc", number, source);
    made.self.activities[sim::Activity::kIssued] = cycles;
    return made;
  };
  const ProfileRecord before{
      {line(1, "same", 5), line(2, "twin", 10), line(3, "twin", 20), line(9, "gone", 300)},
      {},
      {},
      {}};
  const ProfileRecord after{
      {line(1, "new", 40), line(2, "same", 5), line(3, "twin", 11), line(4, "twin", 18)},
      {},
      {},
      {}};
  std::vector<std::string> changes;
  for (const CostChange& change : line_changes(before, after, WaitsGoTo::kWaiting)) {
    changes.push_back(fmt::format("{} {}", change.name, change.growth()));
  }
  EXPECT_THAT(changes,
              testing::ElementsAre("a.cc:9 -300", "a.cc:1 40", "a.cc:3 -> 4 -2", "a.cc:2 -> 3 1"));
}

TEST_F(Comparing, MeasuresAPicturesError) {
  const PictureFile grey = picture("grey.exr", 0.5F);
  const PictureError error = picture_error(picture_difference(grey, picture("red.exr", 3.5F)));
  EXPECT_DOUBLE_EQ(error.rms, 3 / std::sqrt(12));
  EXPECT_EQ(error.largest, 3);
  EXPECT_EQ(error.differing_pixels, 1);
  EXPECT_EQ(picture_error(picture_difference(grey, picture("grey.png", 0.5F))).rms, 0);
  EXPECT_NEAR(picture_error(picture_difference(grey, picture("red.ppm", 3.5F))).largest,
              (255 - 127) / 255.0, 1e-7);
  const PictureFile broken = picture("nan.exr", std::nanf(""));
  EXPECT_EQ(picture_error(picture_difference(broken, broken)).rms, 0);
  EXPECT_EQ(status("grey.exr nan.exr --tolerance 1e9"), 1);
}

TEST_F(Comparing, ExitsByTheTolerance) {
  picture("a.png", 0);
  picture("a.ppm", 0);
  picture("b.png", 1);  // an RMS error of 0.2887
  EXPECT_EQ(status("a.png a.ppm"), 0);
  EXPECT_EQ(status("a.png b.png"), 1);
  EXPECT_EQ(status("a.png b.png --tolerance 0.288"), 1);
  EXPECT_THAT(output("compare a.png b.png --tolerance 0.289 --diff d.png"),
              ContainsRegex("0.288675 +10.8 dB +1.0000 +1  pass"));
  EXPECT_THAT(scene::to_bytes(scene::read_image(folder_ / "d.png")),
              testing::ElementsAre(0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0));
}

TEST_F(Comparing, GradesAFolder) {
  folder_.write("results/=broken.log", "it did not compile");
  const auto submit = [&](const std::string& name, const std::string& options) {
    traxlab(
        fmt::format("run gradient.cc --width 16 --height 16 --image {0}.png --json {0}.json {1}",
                    name, options));
  };
  submit("reference", "");
  submit("results/good", "--param blue=0.255");
  submit("results/blue", "--param blue=0.9");
  submit("results/large", "--set l2s=2");
  submit("results/native", "--native");
  submit("results/slow", "--set tm.threads=1");
  submit("results/small", "--width 8");
  const ProcessResult result = traxlab(
      "compare reference.png results --tolerance 0.01 --max-cycles 5000 --max-area 10 --csv -");
  EXPECT_EQ(result.status.code, 1);
  EXPECT_THAT(result.errors, HasSubstr("1 of 7 pass"));
  EXPECT_THAT(result.output,
              testing::MatchesRegex("name,pass,rms_error,cycles,area_mm2,faults\n"
                                    "results/=broken,0,,,,\"no picture; no record\"\n"
                                    "results/blue,0,.*,error over 0.01\n"
                                    "results/good,1,0.00.*,\n"
                                    "results/large,0,0,.*,area over 10 mm2\n"
                                    "results/native,0,0,,,ran with --native\n"
                                    "results/slow,0,0,.*,\"cycles over 5,000\"\n"
                                    "results/small,0,,.*is 8x16, not 16x16\"\n"));
  EXPECT_EQ(status("results/good.json --max-cycles 5000"), 0);

  std::filesystem::create_directory(folder_ / "=x");
  output("run gradient.cc --width 16 --height 16 --image =x/out.png --json =x/result.json");
  EXPECT_THAT(output("compare reference.png =x --max-area 10 --csv -"), HasSubstr("\n'=x,1,0,"));
}

TEST_F(Comparing, AnUnreadableFileFailsOnlyItsOwnRow) {
  picture("a.png", 0);
  folder_.write("bad.png", "not a picture");
  expect_refusal("compare a.png bad.png a.png --csv grades.csv", "bad.png");
  EXPECT_THAT(text_of("grades.csv"), ContainsRegex("\nbad,0,.*\na,1,"));
}

TEST_F(Comparing, RefusesWhatItCannotCompare) {
  picture("a.png", 0);
  output("run hot.cc --json a.json");
  folder_.write("b.json", "{\"format\": ");
  expect_refusal("compare", "needs two records");
  expect_refusal("compare a.json", "needs two records");
  expect_refusal("compare a.png", "needs two records");
  expect_refusal("compare a.json b.json", "b.json: not valid JSON");
  expect_refusal("compare a.json absent.json", "absent.json");
  expect_refusal("compare a.json a.json --tolerance 1", "needs pictures");
  expect_refusal("compare a.png a.png --tolerance -1", "0 or more");
  expect_refusal("compare a.png out.png --diff a.png", "would overwrite");
  expect_refusal("compare . --tolerance 1", "name the reference picture");
}

}  // namespace
}  // namespace traxlab::app
