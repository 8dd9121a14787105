// How a launch ends, and what it leaves: faults, limits, printed lines, marks and profiles.
#include <gmock/gmock.h>

#include "sim/chip/simulation.hpp"
#include "tests/sim/engine/small_launch.hpp"

namespace traxlab::test {
namespace {

using enum isa::Op;
using sim::Activity;
using sim::Ending;
using testing::ElementsAre;
using testing::HasSubstr;

struct Launch : testing::Test, SmallLaunch {
  void own_number(Register rd) { code.op(kTraxId, rd, kZero); }
  void barrier() { code.op(kTraxIncReset, x(30), kZero).op(kTraxBarrier, kZero, kZero); }

  /// Runs the code, whose last instruction is to fault.
  std::string cause() {
    const sim::Fault fault = run().result.fault.value_or(sim::Fault{});
    EXPECT_EQ(result.ending, Ending::kFault);
    EXPECT_EQ(fault.address, Assembly::address(code.here() - 1));
    code = {};
    return fault.cause;
  }
};

TEST_F(Launch, EachFaultHasItsCause) {
  code.imm(kLw, x(5), kZero, 8);
  EXPECT_THAT(cause(), HasSubstr("null pointer: load from 0x00000008"));
  code.store(kTraxSw, kZero, kZero, -1);
  EXPECT_THAT(cause(), HasSubstr("wild address: store to word -1"));
  code.constant(x(5), memory.size()).imm(kTraxLw, x(5), x(5), 0);
  EXPECT_THAT(cause(), HasSubstr("word 65536 of global memory, which has words 0 to 65535"));
  code.constant(x(5), TRAX_GLOBAL_BASE).imm(kLw, x(5), x(5), 2);
  EXPECT_THAT(cause(), HasSubstr("misaligned"));
  code.constant(x(5), TRAX_PROGRAM_BASE).store(kSw, kZero, x(5), 0);
  EXPECT_THAT(cause(), HasSubstr("store to a constant"));
  code.constant(x(5), 32 * 1024 + 16).op(kSub, x(2), x(2), x(5)).store(kSw, kZero, x(2), 0);
  EXPECT_THAT(cause(), HasSubstr("stack overflow: the stack needs at least 32784 bytes"));
  code.imm(kJalr, kZero, kZero, 64);
  EXPECT_THAT(cause(), HasSubstr("jump to 0x00000040"));
  code.word(0xffffffff);
  EXPECT_THAT(cause(), HasSubstr("illegal instruction 0xffffffff"));
  code.constant(x(5), 8).op(kTraxAdd, x(5), x(5), kZero);
  EXPECT_THAT(cause(), HasSubstr("no global register 8"));
  code.op(kTraxAcquire, kZero, kZero).op(kTraxAcquire, kZero, kZero);
  EXPECT_THAT(cause(), HasSubstr("deadlock: waiting at the semaphore in global register 0"));
}

TEST_F(Launch, AFaultNamesItsThreadAndCycle) {
  machine.tms_per_l2 = 3;
  machine.tm.threads = 4;
  own_number(x(5));
  code.imm(kAddi, x(5), x(5), -6).jump(kBne, 5, x(5), kZero).op(kTraxClock, x(6));
  code.op(kEbreak, kZero);
  const sim::Fault fault = run().result.fault.value();
  EXPECT_EQ(fault.thread, (sim::ThreadId{1, 2}));
  EXPECT_EQ(fault.cycle, fault.registers[6] + 1);
}

TEST_F(Launch, ABarrierThatAThreadNeverReachesIsADeadlock) {
  machine.tm.threads = 3;
  own_number(x(5));
  code.jump(kBeq, 4, x(5), kZero);
  barrier();
  EXPECT_THAT(cause(), HasSubstr("2 waiting and 1 ended"));
}

TEST_F(Launch, ABarrierCanBeUsedAgainAtOnceAndOrdersMemory) {
  machine.tms_per_l2 = 3;
  machine.tm.threads = 5;
  constexpr std::uint32_t kThreads = 15;
  constexpr std::uint32_t kRounds = 31;
  // In each round, every thread takes its neighbour's word.
  own_number(x(5));
  code.constant(x(6), kThreads).imm(kAddi, x(7), x(5), 1).op(kRemu, x(7), x(7), x(6));
  const Assembly::Label round = code.constant(x(8), kRounds).here();
  code.imm(kTraxLw, x(9), x(7), 0);
  barrier();
  code.store(kTraxSw, x(9), x(5), 0);
  barrier();
  code.imm(kAddi, x(8), x(8), -1).jump(kBne, round, x(8), kZero);
  ASSERT_EQ(run().result.ending, Ending::kFinished);
  for (std::uint32_t i = 0; i < kThreads; ++i)
    EXPECT_EQ(memory[i], 1000 + (i + kRounds) % kThreads);
}

TEST_F(Launch, ASemaphoreLetsOneThreadThroughAtATime) {
  machine.l2s = machine.tms_per_l2 = 2;
  machine.tm.threads = 6;
  code.op(kTraxAcquire, kZero, kZero).imm(kTraxLw, x(5), kZero, 0).imm(kAddi, x(5), x(5), 1);
  code.store(kTraxSw, x(5), kZero, 0).op(kTraxSet, kZero, kZero, kZero);
  EXPECT_EQ(run().memory[0], 1000 + 24);
}

TEST_F(Launch, ALimitOrAnInterruptLeavesExactCounts) {
  machine.tm.threads = 7;
  code.store(kTraxSw, kZero, kZero, 0).jump(kJal, 0);
  options.max_cycles = 1003;
  EXPECT_EQ(run().result.ending, Ending::kCycleLimit);
  EXPECT_EQ(result.statistics.thread_cycles.total(), 7 * 1003);
  EXPECT_EQ(memory[0], 0);

  const std::atomic<bool> interrupt = true;
  options.interrupt = &interrupt;
  EXPECT_EQ(run().result.ending, Ending::kInterrupted);
  EXPECT_EQ(result.statistics.thread_cycles.total(), 7 * machine.epoch());
}

TEST_F(Launch, PrintedLinesStayWholeAndAnUnfinishedOneIsKept) {
  machine.tm.threads = 2;
  own_number(x(5));
  code.imm(kAddi, x(5), x(5), 'a').constant(x(6), '\n');
  for (const Register byte : {x(5), x(5), x(6), x(5)}) code.op(kTraxPutc, kZero, byte);
  EXPECT_THAT(run().lines, ElementsAre("aa", "bb", "a", "b"));
}

TEST_F(Launch, AMeasuredSpanRunsBetweenTheEpochsOfItsMarks) {
  code.constant(x(5), 1).op(kTraxMeasure, kZero, x(5)).nops(39).op(kTraxMeasure, kZero, kZero);
  code.nops(20);
  const sim::Statistics measured = run().result.measured.value();
  EXPECT_EQ(measured.cycles, 40);
  EXPECT_EQ(measured.thread_cycles[Activity::kIssued], 40);
}

TEST_F(Launch, AProfileTellsTwoCallersApart) {
  options.observe.profile = true;
  code.jump(kJal, 3, 0, 0, x(1)).jump(kJal, 3, 0, 0, x(1)).halt();
  code.op(kFdiv, f(1), f(1), f(1)).op(kFadd, f(1), f(1), f(1)).imm(kJalr, kZero, x(1), 0);
  const sim::Profile& profile = run().result.observations.profile;
  ASSERT_THAT(profile.contexts,
              ElementsAre(sim::Profile::Context{}, sim::Profile::Context{0, Assembly::address(0)},
                          sim::Profile::Context{0, Assembly::address(1)}));
  std::vector<std::uint32_t> contexts;
  for (const sim::Profile::Entry& entry : profile.entries) {
    if (entry.address != Assembly::address(3)) continue;
    contexts.push_back(entry.context);
    EXPECT_EQ(entry.waited_for, 15);
  }
  EXPECT_THAT(contexts, ElementsAre(1, 2));
}

TEST_F(Launch, TheNextOneFindsTheMemoryAndTheDataCachesAsTheyWereLeft) {
  isa::MemoryImage image;
  image.words = memory;
  code.imm(kTraxLw, x(5), kZero, 3).op(kTraxAdd, x(6), kZero, x(5)).op(kAdd, x(5), x(5), x(6));
  code.imm(kAddi, x(5), x(5), 1).store(kTraxSw, x(5), kZero, 3).halt();
  sim::Simulation simulation(machine, image);
  EXPECT_EQ(simulation.launch(code.program()).statistics.l1.hits, 0);
  EXPECT_EQ(simulation.launch(code.program()).statistics.l1.hits, 1);
  EXPECT_EQ(simulation.memory()[3], 1005);  // and the global register at 0 again
}

TEST_F(Launch, AProgramThatIsChangedInPlaceRunsAsItNowIs) {
  isa::MemoryImage image;
  image.words = memory;
  sim::Simulation simulation(machine, image);
  isa::Program program;
  for (const int value : {7, 8, 8, 7}) {
    code = {};
    code.imm(kAddi, x(5), kZero, value).store(kTraxSw, x(5), kZero, 3).halt();
    program = code.program();
    simulation.launch(program);
    EXPECT_EQ(simulation.memory()[3], value);
  }
}

}  // namespace
}  // namespace traxlab::test
