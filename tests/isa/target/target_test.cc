// trax.hpp and the run-time support, as programs see them. Nearly every program here runs both on
// the simulator and natively, and the two must print the same.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/toolchain/compile.hpp"
#include "compiler/toolchain/native.hpp"
#include "compiler/toolchain/program_inputs.hpp"
#include "isa/elf/debug_info.hpp"
#include "sim/chip/simulation.hpp"
#include "tests/support/test_files.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using toolchain::Target;

class TargetTest : public testing::Test {
 protected:
  /// What each thread printed, by its number on the chip.
  using Printed = std::map<unsigned, std::string>;

  TargetTest() {
    machine_.tm.threads = 1;
    layout_.width = layout_.height = 4;
    layout_.program.free_words = 4096;
  }

  void write(std::string_view text) { options_.sources = {folder_.write("main.cc", text)}; }

  /// Compiles for the target, and lays out `image_`.
  void prepare(Target target) {
    options_.target = target;
    const toolchain::CompiledProgram program = toolchain::compile(options_);
    EXPECT_EQ(program.diagnostics, "");
    executable_ = program.executable;
    const toolchain::ProgramInputs inputs(executable_, params_, data_);
    scene::LayoutOptions layout = layout_;
    layout.program.append_inputs = [&](auto& words) { inputs.append_to(words); };
    image_ = scene::lay_out(scene_ ? &*scene_ : nullptr, layout);
  }

  Printed run_on_chip() {
    prepare(Target::kChip);
    Printed printed;
    sim::LaunchOptions options;
    options.max_cycles = 100'000'000;
    options.on_line = [&](sim::ThreadId id, sim::Cycle, std::string_view line) {
      printed[id.tm * machine_.tm.threads + id.thread] += std::string(line) + "\n";
    };
    sim::Simulation simulation(machine_, image_);
    launch_ = simulation.launch(isa::load_program(executable_), options);
    std::ranges::copy(simulation.memory().first(image_.words.size()), image_.words.begin());
    return printed;
  }

  /// Expects both to finish, and to leave the same text, counters and image.
  Printed run_both() {
    Printed on_chip = run_on_chip();
    EXPECT_EQ(launch_.ending, sim::Ending::kFinished)
        << (launch_.fault ? launch_.fault->cause : "");
    const std::vector<std::uint32_t> chip_words = image_.words;

    prepare(Target::kNative);
    Printed on_host;
    const auto add_line = [&](unsigned thread, std::string_view line) {
      on_host[thread] += std::string(line) + "\n";
    };
    const toolchain::NativeResult result = toolchain::run_native(
        executable_, image_, {.jobs = std::min(machine_.threads(), 6U), .on_line = add_line});
    EXPECT_EQ(result.fault ? result.fault->cause : "", "");
    EXPECT_EQ(on_chip, on_host);
    EXPECT_EQ(launch_.statistics.counters, result.counters);
    EXPECT_TRUE(chip_words == image_.words);
    return on_chip;
  }

  std::string output_of(std::string_view text) {
    write(text);
    return run_both()[0];
  }

  /// "function:line" for each frame of the fault that is in the program's own source.
  std::vector<std::string> backtrace() const {
    std::vector<std::string> places;
    const sim::Fault fault = launch_.fault.value_or(sim::Fault{});
    for (const isa::SourceFrame& frame :
         isa::DebugInfo(executable_).backtrace(fault.address, fault.registers, fault.stack)) {
      if (frame.in_user_code) places.push_back(fmt::format("{}:{}", frame.function, frame.line));
    }
    return places;
  }

  test::ScratchFolder folder_;
  toolchain::CompileOptions options_;
  std::vector<std::string> params_;
  std::vector<std::string> data_;
  std::optional<scene::Scene> scene_;
  scene::LayoutOptions layout_;
  sim::Machine machine_;

  fs::path executable_;
  isa::MemoryImage image_;
  sim::LaunchResult launch_;
};

TEST_F(TargetTest, AnEmptyProgramTakesSevenInstructions) {
  write("void trax_main() {}");
  run_on_chip();
  EXPECT_EQ(launch_.statistics.thread_cycles[sim::Activity::kIssued], 7);
  EXPECT_LE(isa::load_program(executable_).local_data.size(), 16);
}

TEST_F(TargetTest, ReachesGlobalMemoryInEveryWay) {
  constexpr std::string_view kProgram = R"(#include "trax.hpp"
    const float PI = 3, EPSILON = 0, near = 0, far = 0, CAMERA = 0, LIGHT = 0;
    TRAX_TABLE const short kTable[40000] = {4, 5, 6};
    void trax_main() {
      const int free = loadi(0, TRAX_END_MEMORY) + 2, four = GetXRes();
      storei(1, free); storef(2.5f, free, four); storei(0, free, 3000); storei(-7, free + 3001, -1);
      printf("%d %g %d %d\n", loadi(free), loadf(free + 4), loadi(free, 3000), loadi(1, free - 1));
      int* const words = trax_pointer<int>(free);
      words[0] = 0x0403;
      const int loaded = loadi(free);
      storei(9, free);
      printf("%x %d %d %d\n", loaded, words[0], trax_pointer(free + 4)[3], kTable[four - 2]);
      printf("%d %g %d\n", GetFrameBuffer(), GetInvYRes(), loadi(TRAX_NUM_SAMPLES));
    })";
  for (const char* level : {"3", "0"}) {
    options_.optimization = level;
    EXPECT_EQ(output_of(kProgram), "1 2.5 -7 1\n403 9 64 6\n42 0.25 1\n");
  }
}

TEST_F(TargetTest, ArithmeticKeepsTraxMeaningsBesideTheLibrarys) {
  const std::string body = R"(
    #include <limits>
    using namespace std;
    volatile float nan_value = NAN, huge = 1e20f, zero = 0, x = 2.4f;
    void trax_main() {
      const float nan = nan_value, one = 1, value = x;
      printf("%g %g %d %d\n", min(nan, one), max(nan, one), isnan(min(one, nan)), min(3, 4));
      printf("%g %g %g\n", min(0.f, -zero), invsqrt(zero), invsqrt(4));
      printf("%d %d %u %d %d\n", int(huge), int(-huge), unsigned(-huge), int(nan), char(200));
      printf("%.17g %.17g %g\n", sqrt(2), sqrt(2.0 + zero), powf(2, 3 + zero));
      int unlike_trax = 0, unlike_ieee = 0, differing = 0;
      for (float y = value; y < 40; y += 1) {
        unlike_trax += sqrt(y) != 1 / invsqrt(y);
        unlike_ieee += std::sqrt(y) != sqrtf(y);
        differing += sqrt(y) != sqrtf(y);
      }
      printf("%d %d %d\n", unlike_trax, unlike_ieee, differing > 0);
    })";
  const std::string library = "#include <math.h>\n#include <cmath>\n#include <algorithm>\n";
  const std::string trax = "#include \"trax.hpp\"\n";
  for (const std::string& includes : {library + trax, trax + library}) {
    EXPECT_EQ(output_of(includes + body),
              "1 1 1 3\n-0 inf 0.5\n2147483647 -2147483648 0 0 200\n"
              "1.4142135623730951 1.4142135623730951 8\n0 0 1\n");
  }
}

TEST_F(TargetTest, RunsOrdinaryCxx) {
  options_.defines = {"TRAX_HEAP_BYTES=12000"};
  EXPECT_EQ(output_of(R"(#include "trax.hpp"
    #include <algorithm>
    #include <cstdio>
    #include <cstring>
    #include <functional>
    #include <map>
    #include <memory>
    #include <random>
    #include <string>
    #include <unordered_map>
    #include <vector>
    struct Shape { virtual ~Shape() = default; virtual double area() const = 0; };
    struct Square : Shape { double area() const override { return side * side; } double side = 1.5; };
    struct Noisy {
      explicit Noisy(const char* text) : name(text) { printf("+%s %d\n", name, GetXRes()); }
      ~Noisy() { printf("-%s\n", name); }
      const char* name;
    } global("global");
    thread_local int counted = 40, zeroed;
    struct alignas(64) Line { char bytes[70]; };
    void trax_main() {
      static Noisy local("local");
      std::shared_ptr<Shape> shape = std::make_shared<Square>();
      std::weak_ptr<Shape> weak = shape;
      printf("%.2f ", weak.lock()->area());
      shape.reset();
      const unsigned long long big = 1000000000000000007ull * GetXRes();
      printf("%d %llu %d\n", weak.expired(), big / (GetXRes() + 6), ++counted + ++zeroed);

      std::vector<int> numbers(2500);
      std::generate(numbers.begin(), numbers.end(), std::minstd_rand());
      std::stable_sort(numbers.begin(), numbers.begin() + 1000);  // its buffer does not fit
      printf("%d\n", std::is_sorted(numbers.begin(), numbers.begin() + 1000));
      numbers = std::vector<int>();

      std::unordered_map<int, std::string> names;
      for (int i = 0; i < 30; ++i) names[i] = "a name too long to be short " + std::to_string(i);
      std::map<std::string, std::function<int(int)>> calls = {{"twice", [](int n) { return 2 * n; }}};
      const auto line = std::make_unique<Line>();
      memset(line->bytes, 'x', 65 + GetXRes());
      memcpy(line->bytes + 64, "abcd", GetXRes() - 1);
      printf("%s %d %s %d\n", names[17].c_str(), calls["twice"](4), line->bytes + 62,
             int(reinterpret_cast<size_t>(line.get()) % 64));
      printf("[%5s|%-4d|%08.3f|%#x|%c|%%|%e]", "ab", 7, -2.5, 255, 'z', 1e300);
      fputs(" and", stderr);
      puts(" on");
      trax_printf(1.f);
    })"),
            "+global 4\n+local 4\n2.25 1 400000000000000002 42\n1\n"
            "a name too long to be short 17 8 xxabcxx 0\n"
            "[   ab|7   |-002.500|0xff|z|%|1.000000e+300] and on\n"
            "int 1065353216, unsigned 1065353216, float 1\n-local\n-global\n");
}

TEST_F(TargetTest, ThreadsShareRegistersAndMemoryButNotVariables) {
  machine_.tms_per_l2 = 2;
  machine_.tm.threads = 3;
  write(R"(#include "trax.hpp"
    int mine = 0;
    void trax_main() {
      const int sum = GetFrameBuffer(), threads = trax_thread_count();
      int wrong = GetCoreID() * trax_threads_per_tm() + GetThreadID() != trax_thread_id();
      for (int round = 1; round <= 50; ++round) {
        ++mine;
        trax_semacq(1);
        storei(loadi(sum) + 1, sum);
        trax_semrel(1);
        trax_atomic_add(4, barrier(3));
        wrong += loadi(sum) != round * threads;
        barrier(3);
      }
      atomicinc(5); atomicinc(5); atomicdec(5);
      if (barrier(3) == 0) global_reg_set(6, -9);
      barrier(3);
      trax_count("rays", 10);
      trax_count("threads that ended");
      printf("%d %d %d %d %d\n", wrong, mine, global_reg_read(4), global_reg_read(5), global_reg_read(6));
      printf("%.8f\n", trax_rand());
      trax_srand(7);
      printf("%.8f", trax_rand());
    })");
  Printed printed = run_both();
  EXPECT_THAT(printed[5], testing::StartsWith("0 50 750 6 -9\n"));
  EXPECT_NE(printed[0], printed[1]);
  EXPECT_THAT(printed[0], testing::EndsWith(printed[1].substr(printed[1].size() - 11)));
  EXPECT_EQ(launch_.statistics.counters["rays"], 60);
}

TEST_F(TargetTest, ObservesTheChip) {
  write(R"(#include "trax.hpp"
    void trax_main() {
      const int before = loadl1(500);
      const unsigned start = trax_clock();
      trax_measure_begin();
      profile(3);
      storei(loadi(500) + 1, 600);
      profile(3);
      trax_measure_end();
      const unsigned cycles = trax_clock() - start;
      printf("%d %d %d\n", before, loadl1(490, 10), cycles > 10 && cycles < 1000);
    })");
  EXPECT_EQ(run_on_chip()[0], "0 1 1\n");
  EXPECT_EQ(launch_.statistics.regions[3].calls, 1);
  EXPECT_GT(launch_.measured.value_or(sim::Statistics{}).cycles, 10);
}

TEST_F(TargetTest, FindsItsInputsByName) {
  std::string many;
  for (int i = 0; i < 100; ++i) {
    many += fmt::format("+ (trax_param_int(\"n{0}\", 0) == {0} * ({0} % 5 != 0))", i);
    if (i % 5 != 0) params_.push_back(fmt::format("n{0}={0}", i));
  }
  params_.insert(params_.end(), {"depth=1", "depth = -3", "fov=+1e-2", "order=Row_Major"});
  data_ = {"points=" + folder_.write("a=b.bin", std::string("\1\0\0\0\2", 5)).string(),
           "empty=" + folder_.write("empty", "").string()};
  EXPECT_EQ(output_of(R"(#include "trax.hpp"
    enum class Order { kTiled, kRows };
    void trax_main() {
      const Order order = trax_param_choice("order", Order::kTiled, "tiled", "row-major");
      printf("%d %g %g %d\n", trax_param_int("depth", 5), trax_param_float("fov", 1),
             trax_param_float("unset", .5f), order == Order::kRows);
      const TraxData points = trax_data("points"), empty = trax_data("empty");
      printf("%d %d %d %d\n", points.bytes, points.words, loadi(points.address), loadi(points.address, 1));
      printf("%d %d %d %d\n", bool(empty), empty.words, bool(trax_data("unset")), 0)" +
                      many + ");}"),
            "-3 0.01 0.5 1\n5 2 1 2\n1 0 0 100\n");
}

TEST_F(TargetTest, LargeDoublesRoundToTheirNeighbours) {
  EXPECT_EQ(output_of(R"(#include "trax.hpp"
    #include <math.h>
    volatile double x = 5038467.25, small = -0.5;
    void trax_main() {
      printf("%.0f %.0f %.0f %.0f %.0f\n", floor(x), ceil(x), floor(-x), ceil(-x), ceil(small));
    })"),
            "5038467 5038468 -5038468 -5038467 -0\n");
}

TEST_F(TargetTest, NoiseHasTheValueOfPerlinsReference) {
  // His Java program gives 0.136919958784 at (3.14, 42, 7).
  EXPECT_EQ(output_of(R"(#include "trax.hpp"
    void trax_main() {
      printf("%.5f %d\n", trax_noise(3.14f, 42, 7), trax_noise(-3, 0, 500) == 0);
      printf("%d\n", trax_noise(-.25f, 1.5f, -7.125f) == trax_noise(255.75f, 257.5f, 248.875f));
    })"),
            "0.13692 1\n1\n");
}

TEST_F(TargetTest, OptionalHeadersWork) {
  machine_.tm.threads = 4;
  EXPECT_EQ(output_of(R"(#include "GlobalMemory.h"
    #include "vec.hpp"
    void trax_main() {
      const vec v = (2 * vec(1, 0, 0).cross(vec(0, 2, -1.5f)) + vec(1) - 1).min(9).max(vec()) / 1;
      printf("%g %g %g %g %g\n", v.x, v.y, v.z, v.length(), v.unit().dot(vec(0, 0, 1)));

      const int room = getFreeHeapSize();
      barrier(0);
      int blocks[8] = {}, damaged = 0;
      for (int step = 0; step < 108; ++step) {
        int& block = blocks[step < 100 ? int(trax_rand() * 8) : step - 100];
        for (int i = 1; block != 0 && i < loadi(block); ++i) damaged += loadi(block, i) != block;
        traxFree(block);
        const int words = 1 + int(trax_rand() * 20);
        block = step < 100 ? traxMalloc(words) : 0;
        for (int i = 0; block != 0 && i < words; ++i) storei(i == 0 ? words : block, block, i);
      }
      barrier(0);
      if (trax_thread_id() != 0) return;
      printf("%d %d %d", damaged, room > 4000, traxMalloc(room + 1) == 0);
      printf(" %d\n", traxMalloc(room) != 0);  // only if every block has merged again
    })"),
            "0 3 4 5 0.8\n0 1 1 1\n");
}

TEST_F(TargetTest, AFaultHasAMessageAndABacktrace) {
  write(R"(#include "trax.hpp"
    #include <assert.h>
    #include <stdlib.h>
    __attribute__((noinline)) int recurse(volatile int* up) { volatile int n = *up; return recurse(&n) + n; }
    void fail(int how) {
      assert(how != 1);
      if (how == 2) storei((long)new char[9000], 50);
      if (how == 3) storei(0, -1);
      if (how == 4) recurse(&how);
      if (how == 5) exit(3);
      if (how == 6) storei((long)malloc(9000), 50);
    }
    __attribute__((noinline)) void middle(int how, int bytes) {
      asm volatile("" : : "r"(__builtin_alloca(bytes)));
      fail(how);
      storei(0, 51);
    }
    void trax_main() { middle(trax_param_int("how", 0), GetXRes()); storei(0, 52); })");
  const auto expect_fault = [&](int how, const std::string& message, int line) {
    params_ = {fmt::format("how={}", how)};
    EXPECT_THAT(run_on_chip()[0], HasSubstr(message));
    EXPECT_THAT(backtrace(), ElementsAre(fmt::format("fail(int):{}", line), "middle(int, int):15",
                                         "trax_main():18"));
  };
  for (const char* level : {"3", "0"}) {
    options_.optimization = level;
    expect_fault(1, "assertion failed: how != 1", 6);
    expect_fault(2, "out of heap: each thread has 8192 bytes", 7);
    expect_fault(3, "", 8);
    expect_fault(5, "", 10);
    expect_fault(6, "-D TRAX_HEAP_BYTES=N", 11);
    params_ = {"how=4"};
    run_on_chip();
    EXPECT_EQ(backtrace(),
              std::vector<std::string>(isa::DebugInfo::kMaxCalls + 1, "recurse(int volatile*):4"));
  }
}

TEST_F(TargetTest, TheBenchmarkProgramsDrawTheSameNatively) {
  SKIP_WITHOUT_SHARED("programs/mesh.cc");
  const fs::path data = test::shared_file("data/simtrax");
  scene_ =
      scene::load_scene({data / "CornellBox.obj", data / "cornell.view", data / "cornell.light"});
  layout_.width = layout_.height = 32;
  layout_.ray_depth = 3;
  machine_.tm.threads = 32;
  for (const char* name : {"programs/spheres.cc", "programs/mesh.cc"}) {
    options_.sources = {test::shared_file(name)};
    run_both();
    EXPECT_GT(std::bit_cast<float>(image_.words[42 + 3 * (16 * 32 + 16)]), 0);
  }
}

}  // namespace
}  // namespace traxlab
