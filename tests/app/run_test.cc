// `traxlab run`, from the command line to the picture and the record.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <regex>

#include "app/record/record_json.hpp"
#include "app/record/summary.hpp"
#include "app/workload/workload.hpp"
#include "support/files.hpp"
#include "tests/app/programs.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::uint64_t sum(const json& counts) {
  std::uint64_t total = 0;
  for (const json& count : counts) total += count.get<std::uint64_t>();
  return total;
}

void expect_consistent(const json& span) {
  const json& cycles = span.at("thread_cycles");
  const std::uint64_t all = span.at("cycles").get<std::uint64_t>() * span.at("threads").get<int>();
  EXPECT_EQ(sum(cycles), all);
  EXPECT_EQ(sum(span.at("resource_conflicts")), cycles.at("resource_conflict"));
  EXPECT_EQ(sum(span.at("data_dependence")), cycles.at("data_dependence"));
  EXPECT_EQ(sum(span.at("instruction_mix")), span.at("instructions"));
  EXPECT_DOUBLE_EQ(span.at("issue_rate"), span.at("instructions").get<double>() / all);
  // JSON has no nan or inf: they would be written as null.
  EXPECT_THAT(span.dump(), Not(HasSubstr("null")));
}

json without_host(json record) {
  record.erase("host");
  return record;
}

class Run : public InAFolder {
 protected:
  json record(const std::string& line, int status = 0) const {
    return run_for_record(folder_, words(line), status);
  }
  scene::Picture picture(const std::string& name) const {
    return scene::read_image(folder_ / name);
  }
};

TEST_F(Run, WritesThePictureAndASummary) {
  const ProcessResult result = traxlab("run gradient.cc --width 16 --height 4");
  ASSERT_TRUE(result.status.ok()) << result.errors;
  EXPECT_EQ(result.errors, "");
  for (const char* part :
       {"gradient.cc, 16x4, on 1 TM x 32 threads at 1GHz", "Issue rate", "Rays/J",
        "icache conflict", "fpinv", "Regions", "leakage", "Wrote out.png"}) {
    EXPECT_THAT(result.output, HasSubstr(part));
  }
  EXPECT_THAT(result.output, Not(HasSubstr("\x1b")));
  const std::vector<std::uint8_t> bytes = scene::to_bytes(picture("out.png"));
  ASSERT_EQ(bytes.size(), 16 * 4 * 3);
  EXPECT_THAT(std::vector(&bytes[8 * 3], &bytes[9 * 3]), testing::ElementsAre(127, 0, 63));
}

TEST_F(Run, TheRecordHasItsFixedNamesAndAddsUp) {
  const json r = record("gradient.cc --width 32 --height 32 --config chip-4 --set clock=500MHz");
  for (const char* name :
       {"/inputs/traxlab", "/inputs/clang", "/inputs/hashes/source:gradient.cc",
        "/l2/bank_conflicts", "/units/bitwise/utilization", "/units/blt/conflicts", "/l1/hits",
        "/dram/reads", "/area_mm2/units/fpmul", "/host/seconds", "/host/simulate_seconds",
        "/host/jobs"}) {
    EXPECT_TRUE(r.contains(json::json_pointer(name))) << name;
  }
  expect_consistent(r);
  EXPECT_EQ(r["format"], 1);
  EXPECT_EQ(r["threads"], 128);
  EXPECT_EQ(r["machine"]["tm"]["l1"]["size"], 32768);
  EXPECT_EQ(r["partial"], false);
  EXPECT_EQ(r["l1"]["stores"], 3 * 1024);
  EXPECT_EQ(sum({r["l1"]["hits"], r["l1"]["misses"]}), r["l1"]["loads"]);
  EXPECT_EQ(r["regions"]["2"]["calls"], 1024);
  const double seconds = r["cycles"].get<double>() / 5e8;
  EXPECT_DOUBLE_EQ(r["frames_per_second"], 1 / seconds);
  EXPECT_DOUBLE_EQ(r["rays_per_second"], 1024 / seconds);
  EXPECT_NEAR(r["power_w"]["total"].get<double>() * seconds / r["energy_j"]["total"].get<double>(),
              1, 1e-12);
}

TEST_F(Run, OnlyTheHostDiffersBetweenRunsFoldersAndJobs) {
  const std::string line =
      "gradient.cc --width 32 --height 32 --config chip-4 --model a.obj --jobs ";
  const ScratchFolder other;
  other.write("gradient.cc", kGradient);
  other.write("a.obj", kTriangle);
  folder_.write("a.obj", kTriangle);
  const json first = without_host(record(line + "1"));
  EXPECT_EQ(first, without_host(run_for_record(other, words(line + "2"))));
  EXPECT_THAT(first.dump(), Not(HasSubstr("/")));
  folder_.write("a.obj", std::string(kTriangle) + "# changed\n");
  EXPECT_NE(first["inputs"]["hashes"], record(line + "1")["inputs"]["hashes"]);
}

TEST_F(Run, ARecordReadsBackAndNamesItsMachine) {
  const ProcessResult run = traxlab(
      "run gradient.cc --width 8 --set tm.threads=4 --set cost.l1.area_mm2=1 --warm-up 500 --json "
      "r.json");
  const app::Record read = app::read_record(folder_ / "r.json");
  EXPECT_EQ(app::record_text(read), read_file(folder_ / "r.json"));
  EXPECT_THAT(run.output, testing::StartsWith(app::summary(read, {}, false)));
  EXPECT_EQ(record("gradient.cc --width 8 --config r.json")["cycles"],
            read.whole.statistics.cycles);
}

TEST_F(Run, TakesAFolderAnElfFileAndParameters) {
  folder_.write("two/main.cc",
                "#include <trax.hpp>\nfloat value();\n"
                "void trax_main() { storef(value(), GetFrameBuffer()); }");
  folder_.write("two/value.cc", "#include <half.hpp>\nfloat value() { return kHalf * SCALE; }");
  folder_.write("headers/half.hpp", "constexpr float kHalf = 0.5f;");
  record("two -DSCALE=3 -I headers -O1 --image a.exr");
  EXPECT_EQ(picture("a.exr").rgb[0], 1.5F);

  const auto elf =
      app::build_program({.names = {folder_ / "gradient.cc"}, .compile = {}}).executable;
  std::filesystem::copy_file(elf, folder_ / "gradient");
  record("gradient --width 4 --height 4 --param blue=2 --image b.exr");
  EXPECT_EQ(picture("b.exr").rgb[2], 2.0F);
}

TEST_F(Run, PrintedLinesNameTheirThread) {
  folder_.write("hello.cc", R"(#include "trax.hpp"
    void trax_main() { if (trax_thread_id() == 37) printf("%s %d\n", "hello", 7); })");
  EXPECT_EQ(traxlab("run hello.cc --config chip-4 --quiet").output, "[TM 1 thread 5] hello 7\n");
  EXPECT_EQ(traxlab("run hello.cc --config chip-4 --quiet --json -").errors,
            "[TM 1 thread 5] hello 7\n");
}

TEST_F(Run, AFaultNamesThreadCycleAndSource) {
  folder_.write("wild.cc", R"(#include "trax.hpp"
    __attribute__((noinline)) void poke(int at) { storei(1, at); }
    void trax_main() {
      if (trax_thread_id() == 3) poke(-5);
      storef(1, GetFrameBuffer());
    })");
  const ProcessResult result = traxlab("run wild.cc --json r.json");
  EXPECT_EQ(result.status.code, 1);
  EXPECT_THAT(
      result.errors,
      AllOf(ContainsRegex(R"(TM 0 thread 3 faulted at cycle [0-9]+ in poke\(int\) at wild.cc:2)"),
            HasSubstr(" at trax_chip.hpp:"), testing::EndsWith("trax_main() at wild.cc:4\n")));
  const app::Record read = app::read_record(folder_ / "r.json");
  EXPECT_EQ(read.ending, sim::Ending::kFault);
  EXPECT_THAT(app::ending_message(read), HasSubstr("wild.cc:2"));
  const ProcessResult native = traxlab("run wild.cc --native --jobs 4");
  EXPECT_EQ(native.status.code, 1);
  EXPECT_THAT(native.errors, HasSubstr("wild.cc:2"));
}

TEST_F(Run, EachKindOfFaultNamesItsLine) {
  folder_.write("bad.cc", R"(#include <cassert>
    #include "trax.hpp"
    int deep(int n) { volatile int own = n; return n < 0 ? 0 : deep(n + 1) + own; }
    void trax_main() {
      const int kind = trax_param_int("kind", 0);
      if (kind == 0) storei(deep(0), 50);
      if (kind == 1 && GetThreadID() != 0) barrier(0);
      if (kind == 2) __builtin_trap();
      assert(kind != 3);
    })");
  const std::string expected[] = {"bad.cc:3 .*: stack overflow.* times\\)\n  ... and perhaps more",
                                  "bad.cc:7 .*: deadlock", "bad.cc:8 .*: illegal instruction",
                                  "bad.cc:9 .*failed assert"};
  for (int kind = 0; const std::string& message : expected) {
    const ProcessResult result = traxlab("run bad.cc --param kind=" + std::to_string(kind++));
    EXPECT_EQ(result.status.code, 1);
    EXPECT_THAT(result.errors,
                ContainsRegex("thread [0-9]+ faulted at cycle [0-9]+ in .*" + message));
  }
}

TEST_F(Run, TheProgramMarksTheMeasuredSpan) {
  folder_.write("marks.cc", R"(#include "trax.hpp"
    void trax_main() {
      for (int i = 0; i < 30; ++i) {
        if (i == 10) trax_measure_begin();
        if (i == 25) trax_measure_end();
        barrier(0);
        storei(i, 50);
        barrier(0);
      }
    })");
  const json r = record("marks.cc --config tiny");
  expect_consistent(r["measured"]);
  EXPECT_EQ(r["l1"]["stores"], 30);
  EXPECT_EQ(r["measured"]["l1"]["stores"], 15);
  EXPECT_THAT(traxlab("run marks.cc --config tiny").output, HasSubstr("cover the measured span"));
}

TEST_F(Run, TrafficIsSplitByWhatIsRead) {
  const json r = record("pathtracer --width 16 --height 16");
  for (const char* name : {"bvh_nodes", "triangles", "materials", "textures"}) {
    EXPECT_GT(r["ranges"][name]["loads"], 0) << name;
  }
  EXPECT_EQ(r["ranges"]["framebuffer"]["stores"], 3 * 16 * 16);
  json loads, dram_reads;
  for (const json& range : r["ranges"]) {
    loads.push_back(range["loads"]);
    dram_reads.push_back(range["dram_reads"]);
  }
  EXPECT_EQ(sum(loads), r["l1"]["loads"]);
  EXPECT_EQ(sum(dram_reads), r["dram"]["reads"]);
}

TEST_F(Run, ALimitLeavesPartialResults) {
  const json r = record("gradient.cc --max-cycles 5000 --image part.exr", 1);
  expect_consistent(r);
  EXPECT_EQ(r["cycles"], 5000);
  EXPECT_EQ(r["ending"], "max_cycles");
  EXPECT_EQ(r["partial"], true);
  EXPECT_FALSE(r.contains("frames_per_second"));
  EXPECT_EQ(picture("part.exr").rgb[2], 0.25F);
  EXPECT_EQ(picture("part.exr").rgb.back(), 0);

  const ProcessResult at_once = traxlab("run gradient.cc --stop-cycle 1 --verbose");
  EXPECT_EQ(at_once.status.code, 1);
  EXPECT_THAT(at_once.output, AllOf(HasSubstr("PARTIAL"), Not(ContainsRegex("nan|inf"))));
}

/// A pseudo-terminal, for the command to write to.
class Terminal {
 public:
  Terminal() {
    unlockpt(ours_.number());
    theirs_.emplace(open(ptsname(ours_.number()), O_WRONLY | O_NOCTTY | O_CLOEXEC), "open");
  }

  Process start(const Command& command) {
    const int end = theirs_ ? theirs_->number() : -1;
    Process process(command, {STDIN_FILENO, end, end});
    theirs_.reset();
    return process;
  }

  /// All that it has shown, once that holds `wanted` or the command has ended.
  const std::string& read_until(const std::string& wanted) {
    for (char byte = 0; !shown_.ends_with(wanted) && read(ours_.number(), &byte, 1) == 1;) {
      shown_ += byte;
    }
    return shown_;
  }

 private:
  FileDescriptor ours_{posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "posix_openpt"};
  std::optional<FileDescriptor> theirs_;
  std::string shown_;
};

TEST_F(Run, ATerminalShowsProgressAndCtrlCKeepsTheResults) {
  folder_.write("stuck.cc", R"(#include "trax.hpp"
    void trax_main() {
      for (int word = GetThreadID(); word < 3 * 128 * 64; word += 32) storef(1, GetFrameBuffer() + word);
      for (;;) atomicinc(1);
    })");
  Command command = traxlab_command(folder_, words("run stuck.cc --json r.json"));
  command.environment = {{"TERM", "xterm"}, {"NO_COLOR", std::nullopt}};
  Terminal terminal;
  Process process = terminal.start(command);
  EXPECT_THAT(terminal.read_until(" left"), ContainsRegex(R"(\[=+ +\] +[0-9]+%  [0-9:]+ left)"));
  kill(process.id(), SIGINT);
  EXPECT_THAT(terminal.read_until("are partial"), HasSubstr("\x1b[1;31mPARTIAL"));
  EXPECT_EQ(process.wait().code, 1);
  const json r = json::parse(read_file(folder_ / "r.json"));
  EXPECT_EQ(r["ending"], "interrupted");
  expect_consistent(r);
  EXPECT_EQ(picture("out.png").rgb[0], 1);
}

TEST_F(Run, NoColorIsHonouredOnATerminal) {
  Command command = traxlab_command(folder_, words("run gradient.cc --width 4 --height 4"));
  command.environment = {{"TERM", "xterm"}, {"NO_COLOR", "1"}};
  Terminal terminal;
  const Process process = terminal.start(command);
  EXPECT_THAT(terminal.read_until("out.png"),
              AllOf(HasSubstr("Issue rate"), Not(HasSubstr("[0m"))));
}

TEST_F(Run, WarmingUpChangesWhatIsMeasured) {
  const json cold = record("gradient.cc --width 16");
  const json span = record("gradient.cc --width 16 --warm-up 1000");
  EXPECT_EQ(span["thread_cycles"], cold["thread_cycles"]);
  EXPECT_EQ(span["measured"]["cycles"], cold["cycles"].get<int>() - 1000);
  expect_consistent(span["measured"]);

  const json warm = record("gradient.cc --width 16 --warm-up-frames 1");
  EXPECT_GT(cold["l1"]["misses"], 0);
  EXPECT_EQ(warm["l1"]["misses"], 0);
  EXPECT_EQ(warm["instructions"], cold["instructions"]);
  expect_consistent(warm);
  EXPECT_THAT(traxlab("run gradient.cc --width 1 --warm-up 1e9").errors,
              HasSubstr("ended within --warm-up"));
}

TEST_F(Run, TracesEveryDramRequest) {
  const std::pair<std::string, std::string> formats[] = {
      {"dramsim3", "0x[0-9a-fA-F]+ (READ|WRITE) [0-9]+\n"},
      {"ramulator", "(LD|ST) 0x[0-9a-fA-F]+\n"}};
  for (const auto& [format, line] : formats) {
    const json r =
        record("gradient.cc --width 16 --memory-trace t --memory-trace-format " + format);
    const std::string trace = read_file(folder_ / "t");
    const std::regex pattern(line);
    const auto lines = std::distance(std::sregex_iterator(trace.begin(), trace.end(), pattern), {});
    EXPECT_EQ(lines, sum({r["dram"]["reads"], r["dram"]["writes"]}));
    EXPECT_GT(lines, 100);
  }
}

TEST_F(Run, AMemoryDumpStandsInForTheScene) {
  folder_.write("a.obj", kTriangle);
  const std::string scene = " --model a.obj --width 8 --height 4 --epsilon 0.5";
  const json direct = record("gradient.cc --image a.exr" + scene);
  EXPECT_TRUE(traxlab("run --mem-file m.bin --write-mem-file" + scene).status.ok());
  EXPECT_EQ(record("gradient.cc --load-mem-file --mem-file m.bin --image b.exr")["cycles"],
            direct["cycles"]);
  EXPECT_EQ(picture("b.exr"), picture("a.exr"));
}

TEST_F(Run, ASmallMemoryIsOnlyACeiling) {
  EXPECT_EQ(record("gradient.cc --width 8 --set memory=1MiB")["cycles"],
            record("gradient.cc --width 8")["cycles"]);
}

TEST_F(Run, WarnsOfAForgottenModel) {
  folder_.write("mesh.cc", "#include <trax.hpp>\nvoid trax_main() { storei(GetBVH(), 42); }");
  EXPECT_THAT(traxlab("run mesh.cc").errors,
              HasSubstr("mesh.cc uses GetBVH, but there is no --model"));
  EXPECT_EQ(traxlab("run mesh.cc --no-scene").errors, "");
}

TEST_F(Run, BundledProgramsGoByName) {
  for (const std::string name : {"spheres", "pathtracer"}) {
    EXPECT_GE(record(name + " --width 8 --height 8")["counters"]["rays"], 64) << name;
  }
}

TEST_F(Run, SizeAndSceneStandForSeveralOptions) {
  folder_.write("a.obj", kTriangle);
  folder_.write("a.light", "1 2 3\n");
  EXPECT_EQ(
      record("gradient.cc --size 6x4 --scene a.obj")["inputs"],
      record("gradient.cc --width 6 --height 4 --model a.obj --light-file a.light")["inputs"]);
  EXPECT_EQ(record("gradient.cc --size 5")["counters"]["rays"], 25);
}

TEST_F(Run, OnlyAProgramHidesABundledName) {
  std::filesystem::create_directory(folder_ / "spheres");
  folder_.write("spheres/results.csv", "");
  const auto sources = [&] { return record("spheres --width 4 --height 4")["inputs"]["hashes"]; };
  EXPECT_TRUE(sources().contains("source:spheres.cc"));
  folder_.write("spheres/mine.cc", kGradient);
  EXPECT_TRUE(sources().contains("source:mine.cc"));
}

/// The common benchmark programs, unchanged.
class Benchmark : public Run {
 protected:
  void expect_native_and_peer_picture(const std::string& program, const std::string& peer_picture,
                                      std::vector<std::string> arguments) const {
    arguments.push_back(shared_file("programs") / program);
    expect_consistent(run_for_record(folder_, words("--image chip.exr", arguments)));
    run_for_record(folder_, words("--native --image host.exr", arguments));
    EXPECT_TRUE(read_file(folder_ / "chip.exr") == read_file(folder_ / "host.exr"));

    const auto ours = scene::to_bytes(picture("chip.exr"));
    const auto theirs = scene::to_bytes(scene::read_image(shared_file("peer") / peer_picture));
    ASSERT_EQ(ours.size(), theirs.size());
    std::size_t close = 0;
    for (std::size_t i = 0; i < ours.size(); ++i)
      close += std::abs(ours[i] - theirs[i]) <= 2 ? 1 : 0;
    EXPECT_GE(close, 0.998 * ours.size());
  }

  static std::vector<std::string> scene_flags(const std::string& model, const std::string& stem) {
    return {"--model",      shared_file(model),          "--view-file", shared_file(stem + ".view"),
            "--light-file", shared_file(stem + ".light")};
  }
};

TEST_F(Benchmark, Spheres) {
  SKIP_WITHOUT_SHARED("peer/spheres.png");
  expect_native_and_peer_picture("spheres.cc", "spheres.png", {});
}

TEST_F(Benchmark, CornellBox) {
  SKIP_WITHOUT_SHARED("peer/mesh.png");
  expect_native_and_peer_picture(
      "mesh.cc", "mesh.png", scene_flags("data/simtrax/CornellBox.obj", "data/simtrax/cornell"));
}

TEST_F(Benchmark, Sponza) {
  SKIP_WITHOUT_SHARED("peer/sponza.png");
  expect_native_and_peer_picture(
      "mesh.cc", "sponza.png",
      words("--config chip-20",
            scene_flags("data/scenes/sponza/sponza.obj", "data/scenes/sponza/sponza")));
}

}  // namespace
}  // namespace traxlab::test
