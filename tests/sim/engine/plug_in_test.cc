// The latency and throughput of each plug-in unit, to the cycle. A row's last `I` is the halt.
#include <gmock/gmock.h>

#include <bit>

#include "tests/sim/engine/small_launch.hpp"

namespace traxlab::test {
namespace {

using enum isa::Op;
using isa::Unit;
using testing::EndsWith;
using testing::HasSubstr;

struct PlugIns : testing::Test, SmallLaunch {
  static constexpr sim::Cycle kSpan = 6000;

  PlugIns() {
    for (sim::UnitConfig& unit : tm.units) unit.count = std::max(unit.count, 1U);
  }

  /// The counts of kSpan cycles, in which 32 threads do the instruction again and again.
  sim::Statistics repeat(isa::Op op) {
    const Assembly before = code;
    tm.threads = tm.icache.count = 32;
    for (int i = 0; i < 12; ++i) code.op(op, f(20));
    code.jump(kJal, before.here());
    options.observe = {};
    options.warm_up_cycles = 3000;
    options.max_cycles = options.warm_up_cycles + kSpan;
    run().code = before;
    return result.measured.value_or(sim::Statistics());
  }

  std::string fault() { return run().result.fault.value_or(sim::Fault()).cause; }

  sim::TmConfig& tm = machine.tm;
};

// ---- Pipelines ----

TEST_F(PlugIns, APipelinesResultsComeAfterItsLatency) {
  const std::tuple<isa::Op, Register, const char*> cases[] = {{kRayBox, f(20), "Id8II"},
                                                              {kRayTri, f(20), "Id36II"},
                                                              {kRayTri, f(22), "Id36II"},
                                                              {kRayTri, f(23), "III"},
                                                              {kRaySphere, f(20), "Id32II"}};
  for (const auto& [op, read, expected] : cases) {
    code = Assembly().op(op, f(20)).op(kFadd, f(30), read, read);
    EXPECT_EQ(run().row(), expected);
  }
  tm.plug_in(Unit::kRaySphere).latency = 5;
  EXPECT_EQ(run().row(), "Id4II");
  EXPECT_EQ(result.statistics.waited_for[Unit::kRaySphere], 4);
}

TEST_F(PlugIns, APipelineWaitsForEachOperandAndTakesNoPort) {
  code.op(kFsqrt, f(12), f(30)).op(kRayBox, f(20));
  EXPECT_EQ(run().row(), "Id15II");
  tm.register_file = {.read_ports = 1, .write_ports = 1};
  code = Assembly().op(kFsqrt, f(13), f(30)).op(kRayBox, f(20));
  EXPECT_EQ(run().row(), "III");
  EXPECT_EQ(result.statistics.register_reads, 1 + 13);
}

TEST_F(PlugIns, OneThreadCanFillAPipeline) {
  code.op(kRayBox, f(20)).op(kRayBox, f(21)).op(kRayBox, f(22));
  EXPECT_EQ(run().row(), "I4");
  tm.plug_in(Unit::kRayBox).interval = 3;
  EXPECT_EQ(run().row(), "IrrIrrII");
  EXPECT_EQ(result.statistics.conflicts[Unit::kRayBox], 4);
}

TEST_F(PlugIns, PipelinesTakeCountOperationsEveryInterval) {
  for (const isa::Op op : {kRayBox, kRayTri, kRaySphere}) {
    for (const auto& [count, interval] : {std::pair{1U, 1U}, {3U, 1U}, {2U, 5U}}) {
      tm.plug_in(info(op).unit).count = count;
      tm.plug_in(info(op).unit).interval = interval;
      EXPECT_EQ(repeat(op).issued[info(op).unit], kSpan * count / interval);
    }
  }
}

TEST_F(PlugIns, AMissingUnitNamesEveryKeyToSet) {
  tm = {};
  code.op(kRayTri, f(20));
  EXPECT_THAT(fault(), EndsWith("trax.raytri; add --set tm.units.raytri.count=1"));
  tm.plug_in(Unit::kRayBox).count = 1;
  code = Assembly().op(kTraversal, f(20));
  EXPECT_THAT(fault(),
              EndsWith("add --set tm.units.traversal.count=1 --set tm.units.raytri.count=1"));
}

TEST_F(PlugIns, ResultsCannotRunPastTheLastRegister) {
  code.op(kRayTri, f(30));
  EXPECT_THAT(fault(), HasSubstr("illegal instruction"));
}

// ---- The traversal unit ----

/// A ray up the z axis, and a root with two leaves. It meets the first, and its triangle at 2. So
/// a walk has three steps: the root's two words; 16 words and two boxes; 9 words and a triangle.
struct Walks : PlugIns {
  static constexpr std::uint32_t kRoot = 1024 + 8, kLeft = kRoot + 8, kTriangle = 1024 + 32;

  Walks() {
    put(kRoot + 6, {~0U, 1});
    put_floats(kLeft, {-1, -1, 1, 1, 1, 3});
    put(kLeft + 6, {1, kTriangle});
    put_floats(kLeft + 8, {5, 5, 5, 6, 6, 6});
    put_floats(kTriangle, {-1, -1, 2, 1, -1, 2, 0, 1, 2});
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    const std::uint32_t infinity = 0x7f800000;
    for (const auto& [place, value] : {std::pair{3, infinity},
                                       {4, infinity},
                                       {5, bits(1)},
                                       {8, 2U},
                                       {9, bits(64)},
                                       {11, kRoot},
                                       {13, 8U}}) {
      set_operand(place, value);
    }
  }

  void put(std::uint32_t address, std::initializer_list<std::uint32_t> words) {
    std::ranges::copy(words, &memory[address]);
  }
  void put_floats(std::uint32_t address, std::initializer_list<float> values) {
    for (const float value : values) memory[address++] = std::bit_cast<std::uint32_t>(value);
  }
  void set_operand(unsigned place, std::uint32_t value) {
    code.constant(x(5), value).op(kFmvWX, f(place), x(5));
  }

  /// From its issue to that of the next instruction, once its line is in the L1.
  sim::Cycle warm_latency() {
    const Assembly before = code;
    code.op(kTraversal, f(20));
    const std::uint64_t cold = run().result.statistics.waited_for[Unit::kTraversal];
    code.op(kTraversal, f(20));
    run().code = before;
    return 1 + result.statistics.waited_for[Unit::kTraversal] - cold;
  }

  static const sim::PlugInStatistics& own(const sim::Statistics& counts, Unit unit) {
    return counts.plug_ins[plug_in_number(unit)];
  }

  sim::UnitConfig& walker = tm.plug_in(Unit::kTraversal);
};

TEST_F(Walks, GiveTheHit) {
  code.op(kTraversal, f(20));
  for (unsigned i = 0; i < 4; ++i) code.store(kTraxFsw, f(20 + i), kZero, i);
  run();
  EXPECT_EQ(std::bit_cast<float>(memory[0]), 2);
  EXPECT_EQ(memory[1], kTriangle);
  EXPECT_EQ(std::bit_cast<float>(memory[2]), 0.25F);
  EXPECT_EQ(std::bit_cast<float>(memory[3]), 0.5F);
  EXPECT_EQ(own(result.statistics, Unit::kTraversal),
            (sim::PlugInStatistics{.steps = 3, .reads = 5}));
  EXPECT_EQ(result.statistics.l1.loads, 5);
  EXPECT_EQ(own(result.statistics, Unit::kRayBox).from_walkers, 2);
  EXPECT_EQ(own(result.statistics, Unit::kRayBox).queued_cycles, 1);
}

TEST_F(Walks, TakeTheSumOfTheirSteps) {
  // Four times the unit's latency, three times the L1's, two second reads, a second box, and the
  // two pipelines.
  constexpr sim::Cycle kUsual = 4 * 2 + 3 * 1 + 2 + 1 + 9 + 37;
  EXPECT_EQ(warm_latency(), kUsual);
  const auto longer_by = [&](std::uint32_t& key, std::uint32_t value) {
    std::swap(key, value);
    const auto change = static_cast<int>(warm_latency() - kUsual);
    key = value;
    return change;
  };
  EXPECT_EQ(longer_by(walker.latency, 7), 4 * 5);
  EXPECT_EQ(longer_by(walker.interval, 3), 2 * 2);
  EXPECT_EQ(longer_by(tm.l1.latency, 4), 3 * 3);
  EXPECT_EQ(longer_by(tm.l1.banks, 16), -2);
  EXPECT_EQ(longer_by(tm.l1.banks, 1), 2 + 16 + 9 - 5);
  EXPECT_EQ(longer_by(tm.plug_in(Unit::kRayBox).count, 2), -1);
  EXPECT_EQ(longer_by(tm.plug_in(Unit::kRayBox).interval, 6), 5);
  EXPECT_EQ(longer_by(tm.plug_in(Unit::kRayTri).latency, 10), -27);
}

TEST_F(Walks, WaitForALineThatIsMissing) {
  code.op(kTraversal, f(20)).op(kTraversal, f(20));
  EXPECT_THAT(run().row(), EndsWith("d" + std::to_string(59 + 108) + "Id59I"));
}

TEST_F(Walks, ReadOnceEveryInterval) {
  for (const std::uint32_t interval : {1, 3}) {
    walker.interval = interval;
    const sim::Statistics counts = repeat(kTraversal);
    EXPECT_EQ(own(counts, Unit::kTraversal).reads, kSpan / interval);
    EXPECT_NEAR(counts.issued[Unit::kTraversal], kSpan / (5.0 * interval), 32);  // those in flight
  }
}

TEST_F(Walks, AreAsManyAsTheirPlacesAllow) {
  walker.rays_in_flight = 1;
  const sim::Statistics counts = repeat(kTraversal);
  EXPECT_EQ(counts.issued[Unit::kTraversal], kSpan / 60);
  EXPECT_EQ(counts.waited_for[Unit::kTraversal], kSpan / 60 * 59);
  EXPECT_GT(counts.conflicts[Unit::kTraversal], 30 * kSpan);
  walker.count = 2;
  EXPECT_EQ(repeat(kTraversal).issued[Unit::kTraversal], 2 * kSpan / 60);
}

TEST_F(Walks, AreAsFastAsTheirSlowestPipeline) {
  tm.plug_in(Unit::kRayTri).interval = 20;
  EXPECT_EQ(repeat(kTraversal).issued[Unit::kTraversal], kSpan / 20);
}

TEST_F(Walks, HaveTheirBanksBeforeTheThreads) {
  // Thread 1 asks for the root's last word in the cycle that thread 0's walk does.
  tm.threads = 2;
  code.op(kTraxId, x(6));
  const Assembly::Label branch = code.here();
  code.jump(kBne, 0, x(6)).op(kTraversal, f(20)).halt().land(branch);
  code.nops(1).imm(kTraxLw, x(7), kZero, kRoot + 7);
  EXPECT_THAT(run().row(1), EndsWith("bIrII"));
  EXPECT_EQ(result.statistics.l1.bank_conflicts, 1);
}

TEST_F(Walks, SeeTheirOwnTmsStoresAtOnce) {
  machine.link_latency = 100;  // so that memory does not have them yet
  code.store(kTraxSw, kZero, kZero, kLeft + 6).op(kTraversal, f(20));
  code.store(kTraxFsw, f(21), kZero, 0);
  EXPECT_EQ(run().memory[0], 0);
}

TEST_F(Walks, FaultInABrokenTree) {
  code.op(kTraversal, f(20));
  put(kLeft + 6, {1, 1 << 20});
  EXPECT_THAT(fault(), HasSubstr("in the traversal unit: wild address: load from word 1048576"));
  put(kLeft + 6, {~0U, 1});  // its own parent
  EXPECT_THAT(fault(), HasSubstr("has not ended after 4194304 steps"));
  put_floats(kLeft + 8, {-1, -1, 5, 1, 1, 6});
  EXPECT_THAT(fault(), HasSubstr("too deep for its stack"));
}

}  // namespace
}  // namespace traxlab::test
