#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "app/console/text_table.hpp"
#include "app/profile/function_name.hpp"
#include "app/profile/source_files.hpp"
#include "app/record/record_json.hpp"
#include "tests/app/inspect/planted.hpp"

namespace traxlab::app {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Profiles : public test::WithPlantedFaults {
 protected:
  static std::uint64_t sum(const Json& items, const std::string& field) {
    std::uint64_t total = 0;
    for (const Json& item : items) total += item.at(Json::json_pointer(field)).get<std::uint64_t>();
    return total;
  }

  static std::uint64_t thread_cycles(const Json& run) {
    return run["cycles"].get<std::uint64_t>() * run["threads"].get<std::uint64_t>();
  }

  static Json dearest(const Json& run, const char* field = "thread_cycles") {
    const Json& lines = run["profile"]["lines"];
    return *std::max_element(lines.begin(), lines.end(),
                             [&](const Json& a, const Json& b) { return a[field] < b[field]; });
  }

  static void expect_sums(const Json& run) {
    for (const char* list : {"lines", "functions"}) {
      const Json& items = run["profile"][list];
      EXPECT_EQ(sum(items, "/thread_cycles"), thread_cycles(run)) << list;
      EXPECT_EQ(sum(items, "/waited_for"), run["thread_cycles"]["data_dependence"]) << list;
      for (const auto& [activity, count] : run["thread_cycles"].items()) {
        EXPECT_EQ(sum(items, "/activities/" + activity), count) << list << " " << activity;
      }
      for (const Json& item : items) {
        EXPECT_LE(item["thread_cycles"], item["total"]["thread_cycles"]) << item;
        EXPECT_LE(item["total"]["thread_cycles"], thread_cycles(run)) << item;
      }
    }
  }
};

TEST_F(Profiles, SumToTheRunAndChangeNoCount) {
  for (const std::string machine :
       {"", "--config chip-4 --jobs 2",
        "--set tm.threads_per_processor=2 --set tm.register_file.read_ports=1 --warm-up 500"}) {
    const std::string line = "pathtracer --width 16 --height 16 " + machine;
    Json plain = record(line);
    Json observed = record(line + " --report r.html --perfetto p.json --vcd w.vcd");
    expect_sums(observed);
    observed.erase("profile");
    observed["host"] = plain["host"];
    EXPECT_EQ(Json::diff(plain, observed), Json::array()) << machine;
  }
}

TEST_F(Profiles, SumWhenARunIsCutShort) {
  expect_sums(record("hot.cc --profile --max-cycles 777", 1));
  folder_.write("wild.cc", "#include \"trax.hpp\"\nvoid trax_main() { storei(1, -5); }\n");
  expect_sums(record("wild.cc --profile", 1));
}

TEST_F(Profiles, NameAHotLineAndItsCallers) {
  const Json hot = dearest(record("hot.cc --profile"));
  EXPECT_EQ(hot["file"], "hot.cc");
  EXPECT_EQ(hot["line"], 3);
  EXPECT_EQ(hot["function"], "stir");
  EXPECT_EQ(hot["activities"]["issued"], 32 * 100 * 2 * 12);  // six shifts and six xors
  const std::string text = output("run hot.cc --profile --annotate --disassemble");
  EXPECT_THAT(text, ContainsRegex("source\n  hot.cc:3 "));
  EXPECT_THAT(text, ContainsRegex(" twice .* 3,200  hot.cc:8\n +stir .* inlined  hot.cc:5\n"));
  EXPECT_THAT(text, ContainsRegex("%[^\n]* 3    x \\^= x << 13;"));
  EXPECT_THAT(text, ContainsRegex("twice\\(unsigned int\\)\n.*  3,200 [^\n]* slli"));
}

TEST_F(Profiles, NameABankConflict) {
  const Json run = record("banks.cc --profile");
  const Json hot = dearest(run);
  EXPECT_EQ(hot["line"], 6);
  EXPECT_EQ(hot["conflict_unit"], "L1 banks");
  EXPECT_GT(hot["activities"]["resource_conflict"], thread_cycles(run) * 3 / 4);
  const std::string text = output("run banks.cc --profile");
  EXPECT_THAT(text, ContainsRegex("source\n  banks.cc:6 [^\n]* conflict: L1 banks"));
  EXPECT_THAT(text, HasSubstr("Bottleneck: L1 banks;"));
}

TEST_F(Profiles, NameASlowDivideFromEitherEnd) {
  const std::string line = "divide.cc --profile --set tm.threads=4";
  const Json run = record(line);
  EXPECT_EQ(dearest(run)["line"], 6);
  const Json divide = dearest(run, "waited_for");
  EXPECT_EQ(divide["line"], 5);
  EXPECT_EQ(divide["result_unit"], "divide");
  EXPECT_GT(divide["waited_for"], 4 * 200 * 12);
  EXPECT_LE(divide["waited_for"], 4 * 200 * 15);  // its latency, less the cycle that it issues in
  EXPECT_THAT(output("run " + line), ContainsRegex("source\n  divide.cc:6 [^\n]* data dependence"));
  const std::string text = output("run --waited-for " + line);
  EXPECT_THAT(text, ContainsRegex("source\n  divide.cc:5 [^\n]* waited for: divide"));
  EXPECT_THAT(text, HasSubstr("Bottleneck: fpinv latency;"));
}

TEST_F(Profiles, ChargeALibraryToItsCallerAndRecursionOnce) {
  folder_.write("calls.cc", R"(#include <math.h>
#include "trax.hpp"
__attribute__((noinline)) float tree(int depth, float x) {
  if (depth > 0) return tree(depth - 1, x) * tree(depth - 1, x + 1);
  return powf(x, 1.25f);
}
void trax_main() { storef(tree(4, trax_thread_id() + 2), GetFrameBuffer()); }
)");
  const Json run = record("calls.cc --profile");
  expect_sums(run);
  EXPECT_EQ(dearest(run)["source"], "return powf(x, 1.25f);");
  EXPECT_THAT(run["profile"]["functions"][0]["name"].get<std::string>(), HasSubstr("pow"));
}

TEST_F(Profiles, CountEachCalleeOfAPointer) {
  folder_.write("pointers.cc", R"(#include "trax.hpp"
void often(int x) { storei(x, 100); }
void seldom(int x) { storei(x, 101); }
void (*volatile table[])(int) = {seldom, often};
void trax_main() { for (int i = 0; i < loadi(0, TRAX_XRES); ++i) table[i % 4 != 0](i); }
)");
  const std::string text =
      test::run_traxlab(
          folder_, test::words("run pointers.cc --width 40 --set tm.threads=1 --profile --verbose"))
          .output;
  EXPECT_THAT(text, testing::ContainsRegex(" often [ 0-9.%]* 30  pointers.cc:5"));
  EXPECT_THAT(text, testing::ContainsRegex(" seldom [ 0-9.%]* 10  pointers.cc:5"));
}

TEST_F(Profiles, KeepTheCallersOfTailCalls) {
  folder_.write("tails.cc", R"(#include "trax.hpp"
#define CALLED __attribute__((noinline)) void
CALLED last(int x) { storei(x, 100); }
CALLED middle(int x) { last(x + 1); }
CALLED first(int x) { middle(x * 3); }
void trax_main() { while (trax_clock() < 999) first(loadi(100)); }
)");
  record("tails.cc --folded stacks.txt");
  EXPECT_THAT(text_of("stacks.txt"),
              testing::MatchesRegex("_start [0-9]+\n"
                                    "_start;trax_main [0-9]+\n_start;trax_main;first "
                                    "[0-9]+\n_start;trax_main;first;middle [0-9]+\n"
                                    "_start;trax_main;first;middle;last [0-9]+\n"));
}

TEST_F(Profiles, FollowLineDirectivesToOtherFiles) {
  const auto far = folder_.write("far away/shade.mdl", "\xEF\xBB\xBFone\r\n\tfar\x1b line\r\n");
  folder_.write("made/shade.mdl", "near line\n");
  folder_.write("made/code.cc", fmt::format(R"(#include "trax.hpp"
void trax_main() {{
#line 2 "{}"
  storei(loadi(1), 100);
#line 1 "shade.mdl"
  storei(loadi(2), 101);
#line 900 "gone.mdl"
  storei(loadi(3), 102);
}})",
                                            far.string()));
  const Json run = record("made/code.cc --profile --annotate --report r.html");
  expect_sums(run);
  std::vector<std::string> places;
  for (const Json& line : run["profile"]["lines"]) {
    places.push_back(fmt::format("{}:{} {}", line["file"].get<std::string>(),
                                 line["line"].get<int>(), line["source"].get<std::string>()));
  }
  EXPECT_THAT(places, testing::IsSupersetOf({"far away/shade.mdl:2 far? line",
                                             "made/shade.mdl:1 near line", "gone.mdl:900 "}));
}

TEST_F(Profiles, SurviveTheRecordAndDoNotDependOnTheFolder) {
  output("run hot.cc --profile --advise --json a.json");
  EXPECT_EQ(record_text(read_record(folder_ / "a.json")), text_of("a.json"));
  folder_.write("other/hot.cc", test::kHotLine);
  EXPECT_EQ(record("other/hot.cc --profile")["profile"], Json::parse(text_of("a.json"))["profile"]);
}

TEST_F(Profiles, AreReadByCallgrindAnnotate) {
  const Json run = record("hot.cc --callgrind out.callgrind");
  const auto annotated = [&](const char* inclusive) {
    const ProcessResult result =
        run_process({{"callgrind_annotate", "--show=thread_cycles", "--show-percs=no",
                      "--threshold=100", inclusive, folder_ / "out.callgrind"}});
    EXPECT_EQ(result.errors, "");
    return result.output;
  };
  const auto row = [](const Json& cycles, const std::string& name) {
    return ContainsRegex(with_commas(cycles.get<std::uint64_t>()) + " [^\n]*" + name);
  };
  const std::string self = annotated("--inclusive=no");
  const std::string total = annotated("--inclusive=yes");
  EXPECT_THAT(self, row(thread_cycles(run), "PROGRAM TOTALS"));
  EXPECT_THAT(self, row(dearest(run)["thread_cycles"], "x << 13"));
  for (const Json& function : run["profile"]["functions"]) {
    EXPECT_THAT(self, row(function["thread_cycles"], function["name"]));
    EXPECT_THAT(total, row(function["total"]["thread_cycles"], function["name"]));
  }
}

TEST_F(Profiles, FoldIntoStacks) {
  const Json run = record("hot.cc --folded stacks.txt");
  std::istringstream text(text_of("stacks.txt"));
  std::map<std::string, std::uint64_t> stacks;
  std::uint64_t total = 0;
  for (std::string chain; text >> chain >> stacks[chain];) total += stacks[chain];
  EXPECT_EQ(total, thread_cycles(run));
  EXPECT_EQ(stacks["_start;trax_main;twice;stir"], run["profile"]["functions"][0]["thread_cycles"]);
}

TEST_F(Profiles, AreRefusedBeforeTheRunIfTheyCannotBeMade) {
  expect_refusal("run hot.cc --native --profile", "--native has no cycles");
  expect_refusal("run hot.cc --waited-for", "add --profile");
  expect_refusal("run hot.cc --folded hot.cc", "would overwrite");
  expect_refusal("run hot.cc --report x --json x", "both");
  expect_refusal("run hot.cc --report absent/r.html", "absent/r.html");
  EXPECT_EQ(text_of("hot.cc"), test::kHotLine);
  EXPECT_FALSE(exists("out.png"));
}

TEST_F(Profiles, QuoteNoSourceThatHasChanged) {
  std::vector<SourceFile> files = {{folder_ / "hot.cc"}, {folder_ / "banks.cc"}};
  read_sources(files, {{folder_ / "hot.cc", "the hash of other text"}});
  EXPECT_THAT(files[0].lines, testing::IsEmpty());
  EXPECT_THAT(files[1].text(6), HasSubstr("loadi(mine)"));
}

TEST(FunctionNames, LoseTheirTypes) {
  const std::pair<const char*, const char*> cases[] = {
      {"Sphere::hit(Ray const&) const", "Sphere::hit"},
      {"(anonymous namespace)::f(void (*)(int))", "f"},
      {"unsigned int Bvh::walk<8, unsigned int>(Ray) const", "Bvh::walk<8, unsigned int>"},
      {"f(int) const::{lambda(int, float)#1}::operator()(int, float) const", "f::lambda"},
      {"void each<trax_main()::$_0>(trax_main()::$_0)", "each<trax_main::lambda>"},
      {"operator<(A, A)", "operator<"},
      {"A::operator()(int)", "A::operator()"},
      {"A::operator unsigned int() const", "A::operator unsigned int"},
      {"powf", "powf"},
      {"(unknown)", "(unknown)"}};
  for (const auto& [signature, name] : cases) EXPECT_EQ(short_function_name(signature), name);
}

TEST(SourceText, IsShortenedByCharacters) {
  EXPECT_EQ(shortened("größer", 6), "größer");
  EXPECT_EQ(shortened("größere", 6), "grö...");
}

}  // namespace
}  // namespace traxlab::app
