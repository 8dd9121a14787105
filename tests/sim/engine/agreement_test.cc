// The engine against the plain loop, and against itself, on random programs and machines.
#include <gtest/gtest.h>

#include <cstdlib>

#include "sim/chip/debugger.hpp"
#include "sim/chip/simulation.hpp"
#include "tests/sim/engine/plain_chip.hpp"
#include "tests/sim/engine/random_launch.hpp"
#include "tests/support/assembly.hpp"

namespace traxlab::test {
namespace {

using namespace sim;

struct Outcome {
  LaunchResult result;
  std::vector<std::uint32_t> memory;
  std::vector<Line> lines;
};

Outcome run(const RandomLaunch& launch, LaunchOptions options) {
  Outcome outcome;
  options.max_cycles = launch.max_cycles;
  options.on_line = [&](ThreadId thread, Cycle cycle, std::string_view text) {
    outcome.lines.emplace_back(cycle, thread, text);
  };
  Simulation simulation(launch.machine, launch.image);
  outcome.result = simulation.launch(launch.program, options);
  outcome.memory.assign(simulation.memory().begin(), simulation.memory().end());
  return outcome;
}

LaunchOptions observing_everything() {
  LaunchOptions options;
  options.observe = {true, true, WorkItems{1021, 3, 300}, PipelineSpan{0, 0, kNever}};
  return options;
}

void expect_same(const Statistics& actual, const Statistics& expected) {
  // The likeliest differences first, so that a failure says where to look.
  ASSERT_EQ(actual.cycles, expected.cycles);
  ASSERT_EQ(actual.thread_cycles, expected.thread_cycles);
  ASSERT_EQ(actual.issued, expected.issued);
  ASSERT_EQ(actual.conflicts, expected.conflicts);
  ASSERT_EQ(actual.waited_for, expected.waited_for);
  ASSERT_EQ(actual.plug_ins, expected.plug_ins);
  ASSERT_EQ(actual.l1, expected.l1);
  ASSERT_EQ(actual.l2, expected.l2);
  ASSERT_EQ(actual.dram, expected.dram);
  ASSERT_TRUE(actual == expected);
}

void expect_same(const Outcome& actual, const Outcome& expected) {
  expect_same(actual.result.statistics, expected.result.statistics);
  EXPECT_TRUE(actual.result.fault == expected.result.fault);
  EXPECT_TRUE(actual.memory == expected.memory);
  EXPECT_TRUE(actual.lines == expected.lines);
}

void expect_plain(const RandomLaunch& launch) {
  Storage storage(launch.machine, launch.image);
  PlainRecord plain = run_plainly(launch.machine, launch.program, storage, launch.max_cycles);
  const Outcome fast = run(launch, observing_everything());
  const Observations& seen = fast.result.observations;

  const auto [cell, plain_cell] = std::ranges::mismatch(seen.pipeline, plain.pipeline);
  const auto threads = launch.machine.tm.threads;
  ASSERT_TRUE(cell == seen.pipeline.end() && plain_cell == plain.pipeline.end())
      << "at cycle " << (cell - seen.pipeline.begin()) / threads << ", thread "
      << (cell - seen.pipeline.begin()) % threads;

  Outcome expected{{}, {storage.memory.words().begin(), storage.memory.words().end()}, plain.lines};
  expected.result.statistics = plain.statistics;
  expected.result.fault = plain.fault;
  expect_same(fast, expected);
  expect_same(run(launch, {}), expected);
  EXPECT_EQ(plain.statistics.thread_cycles.total(),
            plain.statistics.cycles * launch.machine.threads());

  std::map<std::uint32_t, Profile::Entry> profile;
  for (const Profile::Entry& entry : seen.profile.entries) {
    profile[entry.address].thread_cycles += entry.thread_cycles;
    profile[entry.address].waited_for += entry.waited_for;
  }
  EXPECT_TRUE(profile == plain.profile);

  ThreadCycles over_time;
  for (const Timeline::Sample& sample : seen.timeline.samples) {
    EXPECT_EQ(sample.thread_cycles.total(), sample.cycles * launch.machine.threads());
    over_time += sample.thread_cycles;
  }
  EXPECT_EQ(over_time, plain.statistics.thread_cycles);
}

/// Set TRAXLAB_TEST_SEEDS to try more.
template <class Check>
void for_seeds(std::uint32_t first, std::uint32_t count, Check check) {
  if (const char* more = std::getenv("TRAXLAB_TEST_SEEDS")) count = std::stoul(more);
  for (std::uint32_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    check(RandomLaunch(seed));
  }
}

TEST(Agreement, TheEngineEqualsThePlainLoop) { for_seeds(0, 200, expect_plain); }

TEST(Agreement, SoDoesEveryKindOfVector) {
  for (const char* bits : {"256", "128", "0"}) {
    SCOPED_TRACE(bits);
    setenv("TRAXLAB_VECTOR_BITS", bits, 1);
    for_seeds(10'000, 25, expect_plain);
  }
  unsetenv("TRAXLAB_VECTOR_BITS");
}

TEST(Agreement, ThoseLaunchesKeepEveryPlugInBusy) {
  Statistics sum;
  for_seeds(0, 200, [&](const RandomLaunch& launch) { sum += run(launch, {}).result.statistics; });
  using enum isa::Unit;
  for (const isa::Unit unit : {kRayBox, kRayTri, kTraversal, kRaySphere}) {
    EXPECT_GT(std::min({sum.issued[unit], sum.conflicts[unit], sum.waited_for[unit]}), 1000);
  }
  const auto own = [&](isa::Unit unit) { return sum.plug_ins[plug_in_number(unit)]; };
  EXPECT_GT(own(kTraversal).refused_reads, 1000);
  EXPECT_GT(own(kTraversal).extra_uses, 1000);
  EXPECT_GT(own(kRayTri).queued_cycles, 100);
}

TEST(Agreement, HostThreadsChangeNothing) {
  for_seeds(20'000, 60, [](const RandomLaunch& launch) {
    LaunchOptions options = observing_everything();
    const Outcome alone = run(launch, options);
    for (const unsigned jobs : {2, 5}) {
      options.jobs = jobs;
      const Outcome shared = run(launch, options);
      expect_same(shared, alone);
      EXPECT_TRUE(shared.result.observations.profile == alone.result.observations.profile);
      EXPECT_EQ(shared.result.observations.work_item_cycles,
                alone.result.observations.work_item_cycles);
    }
  });
}

// A host thread that waits makes the threads' next traces. Random programs guess wrong too often
// for that; here a guess fails now and then, when a later trace has already written to the stack.
TEST(Agreement, TracesMadeEarlyAreTakenBack) {
  using enum isa::Op;
  constexpr Register kId = x(10), kLeft = x(11), kSum = x(12), kShared = x(13), kAt = x(14);
  Assembly code;
  code.op(kTraxId, kId).imm(kSlli, kLeft, kId, 5).imm(kAddi, kLeft, kLeft, 50);
  const Assembly::Label loop = code.here();
  code.imm(kAndi, kAt, kLeft, 63).imm(kSlli, kAt, kAt, 2).op(kSub, kAt, isa::kStackPointer, kAt);
  code.imm(kTraxLw, kShared, kZero, 100).op(kAdd, kSum, kSum, kShared).imm(kLw, kShared, kAt, -4);
  code.op(kAdd, kSum, kSum, kShared).store(kSw, kSum, kAt, -4).nops(20);
  code.imm(kAddi, kLeft, kLeft, -1).jump(kBne, loop, kLeft);
  code.store(kTraxSw, kSum, kZero, 100).store(kTraxSw, kSum, kId, 200).halt();

  RandomLaunch launch(1);
  launch.program = code.program();
  launch.machine = {};
  launch.machine.tms_per_l2 = 8;
  launch.machine.tm.threads = 8;
  launch.max_cycles = kNever;
  LaunchOptions options;
  options.jobs = 1;
  const Outcome alone = run(launch, options);
  ASSERT_EQ(alone.result.ending, Ending::kFinished);
  options.jobs = 2;
  expect_same(run(launch, options), alone);
}

TEST(Agreement, AWarmUpSplitsTheCountsWhereALimitWould) {
  for_seeds(30'000, 30, [](RandomLaunch launch) {
    LaunchOptions options;
    options.warm_up_cycles = 301;
    const Outcome whole = run(launch, options);
    expect_same(whole, run(launch, {}));
    if (whole.result.statistics.cycles <= 400) return;

    launch.max_cycles = options.warm_up_cycles;
    Statistics sum = run(launch, {}).result.statistics;
    sum += whole.result.measured.value();
    // A launch that is cut short goes on to empty its queues to the DRAM.
    sum.dram = whole.result.statistics.dram;
    sum.l2.limit_stalls = whole.result.statistics.l2.limit_stalls;
    expect_same(sum, whole.result.statistics);
  });
}

/// Looks at every thread that moves, and counts them.
struct Onlooker : Debugger {
  bool before_cycle(StoppedChip& chip) override {
    for (const ThreadId thread : chip.arrivals()) chip.state(thread);
    arrivals += chip.arrivals().size();
    chip.state({0, 0});
    return true;
  }
  std::uint64_t arrivals = 0;
};

TEST(Agreement, ADebuggerChangesNothing) {
  for_seeds(40'000, 30, [](const RandomLaunch& launch) {
    LaunchOptions options = observing_everything();
    const Outcome free = run(launch, options);
    Onlooker onlooker;
    options.debugger = &onlooker;
    const Outcome watched = run(launch, options);
    expect_same(watched, free);
    EXPECT_TRUE(watched.result.observations.profile == free.result.observations.profile);
    if (free.result.ending == Ending::kFinished) {
      EXPECT_EQ(onlooker.arrivals, free.result.statistics.thread_cycles[Activity::kIssued]);
    }
  });
}

}  // namespace
}  // namespace traxlab::test
