// `traxlab render`, as a user runs it.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/run_traxlab.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::frame {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Render : public testing::Test {
 protected:
  /// At a size that takes no time beside clang's.
  ProcessResult run(const std::string& example, const std::string& options) const {
    const std::filesystem::path graph =
        data_directory() / "workloads/examples/frames" / (example + ".yaml");
    return test::run_traxlab(folder_, test::words("render --size 32x18 " + options, {graph}));
  }

  json record(const std::string& example, const std::string& options, int status = 0) {
    last_ = run(example, options + " --json r.json");
    EXPECT_EQ(last_.status.code, status) << last_.errors;
    return json::parse(read_file(folder_ / "r.json"));
  }

  test::ScratchFolder folder_;
  ProcessResult last_;
};

std::uint64_t sum_of(const json& list, const std::string& pointer) {
  std::uint64_t sum = 0;
  for (const json& item : list) sum += item.at(json::json_pointer(pointer)).get<std::uint64_t>();
  return sum;
}

class Example : public Render, public testing::WithParamInterface<const char*> {};

TEST_P(Example, IsTheSameOnTheChipAndOnTheHostAndItsCostsAddUp) {
  std::map<std::string, std::string> smaller = {
      {"environment",
       " --arg floor.detail=6 --arg ball.detail=8 --arg ring.detail=8 --arg column.detail=6"},
      {"lights", " --arg depths.size=48"},
      {"reflections", " --arg surroundings.size=12"}};
  const std::string less = " --frames 2 --num-samples 2" + smaller[GetParam()];
  const json chip = record(GetParam(), "--profile --image chip.exr" + less);
  const json host = record(GetParam(), "--native --jobs 3 --image host.exr" + less);
  EXPECT_EQ(last_.errors, "");
  const scene::Picture picture = scene::read_image(folder_ / "chip.exr");
  EXPECT_EQ(read_file(folder_ / "chip.exr"), read_file(folder_ / "host.exr"));
  EXPECT_GT(std::set(picture.rgb.begin(), picture.rgb.end()).size(), 100) << "it shows something";
  EXPECT_EQ(chip["counters"], host["counters"]);

  for (const char* field :
       {"/cycles", "/instructions", "/thread_cycles/icache_miss", "/dram/reads"}) {
    const std::uint64_t whole = chip.at(json::json_pointer(field));
    EXPECT_EQ(sum_of(chip["passes"], field), whole) << field;
    EXPECT_EQ(sum_of(chip["frames"], field), whole) << field;
    for (const json& frame : chip["frames"]) {
      EXPECT_EQ(sum_of(frame["passes"], field), frame.at(json::json_pointer(field))) << field;
    }
  }
  const std::uint64_t threads = chip["threads"];
  for (const json& pass : chip["passes"]) {
    EXPECT_EQ(sum_of(pass["parts"], "/thread_cycles"),
              threads * pass["cycles"].get<std::uint64_t>());
  }
  for (const char* list : {"parts", "lines"}) {
    EXPECT_EQ(sum_of(chip["profile"][list], "/thread_cycles"),
              threads * chip["cycles"].get<std::uint64_t>());
  }
  EXPECT_DOUBLE_EQ(chip["frames_per_second"], 2 / chip["seconds"].get<double>());
}

INSTANTIATE_TEST_SUITE_P(Frames, Example,
                         testing::Values("environment", "integration", "lights", "mirrors", "post",
                                         "reflections"),
                         [](const auto& example) { return example.param; });

TEST_F(Render, ChargesASharedKernelToTheNodeThatUsesIt) {
  const json run = record("post", "--profile");
  EXPECT_THAT(last_.output, testing::ContainsRegex(R"(post\[20\] +film_grain +32x18 rgba32f)"));
  ASSERT_EQ(run["passes"].size(), 22);
  for (const auto& [pass, node] : {std::pair{4, "across"}, {5, "down"}}) {
    ASSERT_EQ(run["passes"][pass]["parts"].size(), 1);
    EXPECT_EQ(run["passes"][pass]["parts"][0]["name"], node);
  }
}

TEST_F(Render, WritesEachFrameAndGivesTheSameOnAnyMachine) {
  const json first = record("mirrors", "--frames 3 --image f##.exr");
  EXPECT_THAT(last_.output, testing::ContainsRegex("Frames +time +passes"));
  const json second = record("mirrors",
                             "--first-frame 1 --frames 1 --image one.exr --config chip-4 --jobs 2 "
                             "--warm-up-frames 1 --param order=tiled --wide-bvh");
  EXPECT_EQ(read_file(folder_ / "one.exr"), read_file(folder_ / "f01.exr"));
  EXPECT_NE(read_file(folder_ / "f00.exr"), read_file(folder_ / "f02.exr"));
  EXPECT_EQ(second["frames"].size(), 1);
  EXPECT_EQ(second["counters"]["rays"], first["frames"][1]["rays"]);
  EXPECT_EQ(second["inputs"]["hashes"]["program"], first["inputs"]["hashes"]["program"]);
  EXPECT_EQ(test::run_traxlab(folder_, {"compare", "r.json", "r.json"}).status.code, 0);
}

TEST_F(Render, CountsLimitsAndSpansAcrossPasses) {
  const json whole = record("post", "");
  const std::uint64_t cycles = whole["cycles"],
                      into_third = whole["passes"][0]["cycles"].get<int>() +
                                   whole["passes"][1]["cycles"].get<int>() + 50;
  EXPECT_EQ(record("post", fmt::format("--warm-up {}", into_third))["measured"]["cycles"],
            cycles - into_third);
  const json stopped = record("post", fmt::format("--max-cycles {}", into_third), 1);
  EXPECT_EQ(stopped["cycles"], into_third);
  EXPECT_EQ(stopped["passes"].size(), 3);
}

TEST_F(Render, ReportsItsPassesAndFrames) {
  const json run = record("post", "--frames 2 --report r.html");
  test::BrowserPage page(folder_ / "r.html");
  EXPECT_EQ(page.evaluate("[...document.querySelectorAll('img.thumbnail')].map(i => i.naturalWidth)"
                          ".slice(0, 7)"),
            "[32,32,32,16,16,16,8]");
  EXPECT_EQ(page.evaluate("document.querySelector('#passes .chart').chart.data.datasets"
                          ".reduce((sum, pass) => sum + pass.data[1], 0)"),
            run["frames"][1]["cycles"].dump());
  EXPECT_THAT(page.text(), testing::Not(testing::ContainsRegex("NaN|undefined|Infinity")));
  EXPECT_THAT(page.errors(), testing::IsEmpty());
}

TEST_F(Render, RefusesWhatCannotApply) {
  for (const auto& [options, cause] :
       {std::pair{"--model a.obj", "give an object a `model`"},
        {"--show psot", "did you mean 'post'"},
        {"--fps 0", "must be above 0"},
        {"--arg eye.scale=40 --set memory=8MiB", "more than the machine's memory"}}) {
    const ProcessResult result = run("post", options);
    EXPECT_EQ(result.status.code, 2) << options;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace traxlab::frame
