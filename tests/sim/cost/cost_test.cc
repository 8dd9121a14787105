#include "sim/cost/cost.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "sim/config/machine_draft.hpp"
#include "sim/config/machine_key.hpp"
#include "sim/cost/cacti.hpp"
#include "sim/cost/prices.hpp"
#include "sim/cost/unit_usage.hpp"
#include "sim/observe/statistics.hpp"
#include "support/files.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::sim {
namespace {

using isa::Unit;

Machine with(const std::vector<std::string>& settings) { return load_machine("default", settings); }
double chip_mm2(const Machine& machine) { return area_mm2(machine).total(); }

/// A run in which every part was used.
Statistics busy_run() {
  Statistics run;
  run.cycles = 1000;
  run.thread_cycles[Activity::kIssued] = 20'000;
  run.issued.fill(100);
  run.plug_ins.fill({.steps = 400, .reads = 700});
  run.register_reads = 30'000;
  run.register_writes = 10'000;
  run.local_loads = 700;
  run.local_stores = 300;
  run.icache_fills = 50;
  run.l1 = {.loads = 900, .stores = 60, .hits = 850, .misses = 50, .merged = 10};
  run.l2 = {.loads = 90, .stores = 60, .hits = 40, .misses = 50};
  run.dram = {.reads = 50,
              .writes = 20,
              .activates = 9,
              .refreshes = 1,
              .active_clocks = 500,
              .precharged_clocks = 900,
              .power_down_clocks = 600};
  return run;
}

/// The next value up that the key allows, or else the next down.
double neighbour(const MachineKey& key, double value) {
  for (const double other : {2 * value, value + 1, value / 2, value - 1}) {
    if (other != value && key.allows(other)) return other;
  }
  return value;
}

TEST(Area, UnitsAreTheLecturesExactly) {
  const Machine machine = with({"tms_per_l2=3", "tm.units.fpmul.latency=5"});
  const double lecture[] = {.003,  .00072, .00072,  .00066, .0165,
                            .0117, .112,   .001814, .00066, .00066};
  for (std::size_t kind = 0; kind < kFixedKindCount; ++kind) {
    EXPECT_DOUBLE_EQ(area_mm2(machine).units[kind],
                     lecture[kind] * 3 * machine.tm.units[kind].count);
  }
}

TEST(Area, IsCloseToSimtraxsOwnReports) {
  const std::pair<std::vector<std::string>, double> reported[] = {
      {{}, 9.834},
      {{"tms_per_l2=4"}, 21.45},
      {{"tms_per_l2=20"}, 83.43},
      {{"tms_per_l2=20", "l2s=4"}, 333.72},
      {{"tm.icache.count=1", "tm.icache.banks=1"}, 9.663},
      {{"tm.icache.count=1", "tm.icache.banks=64"}, 9.820},
      {{"tm.icache.count=4", "tm.icache.banks=8"}, 10.090},
      {{"tm.icache.count=32", "tm.icache.banks=1"}, 12.462},
      {{"tm.units.fpmul.count=1", "tm.units.fpadd.count=1"}, 9.697},
      {{"tm.units.fpmul.count=16", "tm.units.fpadd.count=16"}, 9.990},
  };
  for (const auto& [settings, mm2] : reported) {
    EXPECT_NEAR(chip_mm2(load_machine("bigcache", settings)), mm2, 0.01 * mm2);
  }
}

TEST(Area, CachesFollowCactisFullTable) {
  SKIP_WITHOUT_SHARED("data/simtrax/dcacheparams.txt");
  std::istringstream table(read_file(test::shared_file("data/simtrax/dcacheparams.txt")));
  table.ignore(1000, '\n');
  Machine machine;
  L2Config& l2 = machine.l2;
  l2.misses_in_flight = 1;
  l2.write_buffer_lines = 0;
  int compared = 0;
  for (double mm2 = 0, nj = 0;
       table >> l2.size_bytes >> l2.banks >> machine.line_bytes >> mm2 >> nj;) {
    const bool outlier = l2.banks == 2 || (l2.banks == 1 && l2.size_bytes >= 1 << 20);
    if (outlier) continue;
    SCOPED_TRACE(
        fmt::format("{} bytes, {} banks, line {}", l2.size_bytes, l2.banks, machine.line_bytes));
    const double tolerance = machine.line_bytes == 64 ? 0.02 : 0.10;
    EXPECT_NEAR(prices(machine).l2.area_mm2, mm2, tolerance * mm2);
    EXPECT_NEAR(prices(machine).l2.energy_nj, nj, tolerance * nj);
    ++compared;
  }
  EXPECT_GT(compared, 150);
}

TEST(Area, EveryCacheShapeCostsMoreThanASmallerOne) {
  for (const auto price : {data_array_price, instruction_array_price}) {
    for (std::uint64_t size = 16; size <= 1 << 30; size *= 2) {
      for (std::uint32_t banks = 1; banks <= 256; banks *= 2) {
        SCOPED_TRACE(fmt::format("{} bytes, {} banks", size, banks));
        EXPECT_GT(price(size, banks).area_mm2, 0);
        EXPECT_GT(price(size, banks).energy_nj, 0);
        EXPECT_GT(price(2 * size, banks).area_mm2, price(size, banks).area_mm2);
        EXPECT_GT(price(size, 2 * banks).area_mm2, price(size, banks).area_mm2);
      }
    }
  }
}

TEST(Area, RisesWithSizeAtEveryLineSizeAndPumping) {
  for (const char* line : {"line_size=16", "line_size=256"}) {
    for (const char* name : {"tm.icache.size", "tm.l1.size", "l2.size"}) {
      Machine machine = with({line, "tm.icache.pumps=1"});
      const MachineKey& key = machine_key(name);
      double last = 0;
      for (std::uint64_t size = 256; key.allows(size); size *= 2) {
        key.set(machine, size);
        EXPECT_GT(chip_mm2(machine), last) << line << ' ' << name << ' ' << size;
        last = chip_mm2(machine);
      }
    }
  }
}

TEST(Pricing, EveryKeysMarkIsTrue) {
  Machine base = with({"tm.register_file.write_ports=1", "tm.l1.ways=2", "l2.ways=2"});
  for (std::size_t kind = kFixedKindCount; kind < kUnitKindCount; ++kind) {
    base.tm.units[kind].count = 1;
  }
  for (const MachineKey& key : machine_keys()) {
    SCOPED_TRACE(key.name);
    const double from = key.get(base).value_or(1);
    const double to = neighbour(key, from);
    ASSERT_NE(to, from);
    Machine changed = base;
    key.set(changed, to);
    const double added_mm2 = chip_mm2(changed) - chip_mm2(base);
    if (key.pricing == Pricing::kUnpriced) {
      EXPECT_EQ(added_mm2, 0);
    } else if (key.pricing == Pricing::kPrice) {
      EXPECT_NE(energy(changed, busy_run()).total_j(), energy(base, busy_run()).total_j());
    } else {
      const bool more_costs_more = key.name != "line_size";  // longer lines need fewer tags
      EXPECT_GT(more_costs_more ? added_mm2 * (to - from) : -added_mm2 * (to - from), 0);
    }
  }
}

TEST(Pricing, OverridesReplaceOneFigureOfOnePart) {
  const Machine machine =
      with({"tms_per_l2=2", "cost.l1.area_mm2=0.5", "cost.units.conv.energy_nj=3"});
  EXPECT_EQ(area_mm2(machine).l1, 1.0);
  EXPECT_EQ(prices(machine).l1.energy_nj, prices(Machine()).l1.energy_nj);
  const auto conv = static_cast<std::size_t>(UnitKind::kConv);
  EXPECT_DOUBLE_EQ(energy(machine, busy_run()).dynamic_j.units[conv], 100 * 3e-9);
}

TEST(Energy, IsEachUseTimesItsPrice) {
  const Machine machine;
  const Energy spent = energy(machine, busy_run());
  const ByPart& parts = spent.dynamic_j;
  const auto unit = [&](UnitKind kind) { return parts.units[static_cast<std::size_t>(kind)]; };
  EXPECT_DOUBLE_EQ(unit(UnitKind::kFpMul), (100 + 100) * 0.0142e-9);  // with the fused ones
  EXPECT_DOUBLE_EQ(unit(UnitKind::kFpAdd), (100 + 100) * 0.0074e-9);
  EXPECT_DOUBLE_EQ(unit(UnitKind::kFpInv), (100 + 100) * 0.1563e-9);  // both pipes
  EXPECT_DOUBLE_EQ(unit(UnitKind::kIntMul), 100 * 0.0177e-9);
  EXPECT_DOUBLE_EQ(parts.register_files, 40'000 * 0.00789613e-9);
  EXPECT_DOUBLE_EQ(parts.local_stores, 1000 * 0.00692867e-9);
  EXPECT_DOUBLE_EQ(parts.icaches, 20'050 * 0.01349e-9);
  EXPECT_DOUBLE_EQ(parts.l1, (900 + 60 + 40) * 0.2205e-9);
  EXPECT_DOUBLE_EQ(parts.l2, (90 + 60 + 50) * 0.612e-9);
  EXPECT_DOUBLE_EQ(spent.leakage_j, 0.17 * chip_mm2(machine) * 1e-6);
  EXPECT_GT(spent.dram.total_j(), 0);
  EXPECT_DOUBLE_EQ(spent.total_j(), parts.total() + spent.leakage_j + spent.dram.total_j());
}

TEST(Energy, APlugInUnitIsTheSumOfItsParts) {
  const Machine machine =
      with({"tms_per_l2=3", "tm.units.raybox.count=2", "tm.units.traversal.count=1",
            "tm.units.traversal.rays_in_flight=8"});
  Statistics run = busy_run();
  run.plug_ins[plug_in_number(Unit::kRayBox)].from_walkers = 900;
  run.plug_ins[plug_in_number(Unit::kTraversal)].extra_uses = 50;
  const auto box = static_cast<std::size_t>(UnitKind::kRayBox);
  const auto walker = static_cast<std::size_t>(UnitKind::kTraversal);
  const double word_mm2 = 0.0147665 / 128;
  EXPECT_NEAR(area_mm2(machine).units[box],
              6 * (6 * .003 + 7 * .0165 + 13 * .00072 + 14 * word_mm2), 1e-9);
  EXPECT_NEAR(area_mm2(machine).units[walker],
              3 * (18 * .00072 + 4 * .00066 + 3 * .003 + .0165 * 4 / 3 + 6 * .001814 +
                   8 * (19 * word_mm2 + 448 * 7.4e-6)),
              1e-6);
  const ByPart spent = energy(machine, run).dynamic_j;
  EXPECT_NEAR(1e9 * spent.units[box], 1000 * (6 * .0074 + 7 * .0142 + 13 * .000536), 1e-6);
  EXPECT_NEAR(1e9 * spent.units[walker],
              400 * (18 * .000536 + 4 * .000572 + 19 * .00789613 + 2 * .00692867) +
                  50 * (3 * .0074 + .0142 * 4 / 3 + 6 * .001),
              1e-4);
}

TEST(Energy, ACacheThatIsOffSpendsNothing) {
  const Machine machine = with({"l2.enabled=off", "cost.l2.energy_nj=1"});
  EXPECT_EQ(energy(machine, busy_run()).dynamic_j.l2, 0);
  EXPECT_LT(area_mm2(machine).l2, 0.1);
}

TEST(UnitUsage, CountsFusedOperationsTwiceAndTheBusierPipe) {
  const Machine machine = with({"tms_per_l2=2", "tm.units.fpinv.interval=4"});
  Statistics run = busy_run();
  run.issued[Unit::kDivide] = 300;
  run.conflicts.fill(7);
  const UnitUsage inverse = unit_usage(machine, run, UnitKind::kFpInv);
  EXPECT_EQ(inverse.issued, 400);
  EXPECT_EQ(inverse.conflicts, 14);
  EXPECT_DOUBLE_EQ(inverse.utilization, 300 * 4 / 2000.0);
  EXPECT_DOUBLE_EQ(unit_usage(machine, run, UnitKind::kFpAdd).utilization, 200 / 16'000.0);
  EXPECT_DOUBLE_EQ(unit_usage(machine, run, UnitKind::kFpMul).utilization, 200 / 16'000.0);
  EXPECT_EQ(unit_usage(machine, Statistics(), UnitKind::kFpMul).utilization, 0);
}

TEST(RayRates, NeedAProgramThatCountsRays) {
  const Machine machine = with({"clock=500MHz"});
  Statistics run = busy_run();
  EXPECT_FALSE(ray_rates(machine, run, 4, 0.5));
  run.counters["rays"] = 100;
  const RayRates rates = ray_rates(machine, run, 4, 0.5).value_or(RayRates());
  EXPECT_DOUBLE_EQ(rates.per_second, 5e7);
  EXPECT_DOUBLE_EQ(rates.per_second_per_mm2, 1.25e7);
  EXPECT_DOUBLE_EQ(rates.per_joule, 200);
}

}  // namespace
}  // namespace traxlab::sim
