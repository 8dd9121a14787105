#include "sim/cost/cost.hpp"

#include <numeric>

#include "sim/cost/prices.hpp"
#include "sim/cost/unit_usage.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::sim {
namespace {

double joules(const Price& price, std::uint64_t uses) {
  return 1e-9 * price.energy_nj * static_cast<double>(uses);
}

/// Filling a line is one more access.
std::uint64_t accesses(const CacheStatistics& cache) {
  return cache.loads + cache.stores + (cache.misses - cache.merged);
}

}  // namespace

double ByPart::all_units() const { return std::accumulate(units.begin(), units.end(), 0.0); }

double ByPart::total() const {
  double sum = all_units();
  for (const ChipPart& part : kChipParts) sum += this->*part.member;
  return sum;
}

ByPart area_mm2(const Machine& machine) {
  const Prices price = prices(machine);
  const std::uint32_t tms = machine.tms();
  ByPart area = {
      .register_files = price.register_file.area_mm2 * machine.threads(),
      .local_stores = price.local_store.area_mm2 * machine.threads(),
      .icaches = price.icache.area_mm2 * (tms * machine.tm.icache.count),
      .l1 = price.l1.area_mm2 * tms,
      .l2 = price.l2.area_mm2 * machine.l2s,
      .global_registers = price.global_registers.area_mm2,
  };
  for (std::size_t kind = 0; kind < kUnitKindCount; ++kind) {
    area.units[kind] = price.units[kind].area_mm2 * (tms * machine.tm.units[kind].count);
  }
  return area;
}

Energy energy(const Machine& machine, const Statistics& statistics) {
  const Prices price = prices(machine);
  const Statistics& s = statistics;
  ByPart dynamic = {
      .register_files = joules(price.register_file, s.register_reads + s.register_writes),
      .local_stores = joules(price.local_store, s.local_loads + s.local_stores),
      .icaches = joules(price.icache, s.thread_cycles[Activity::kIssued] + s.icache_fills),
      .l1 = machine.tm.l1.enabled ? joules(price.l1, accesses(s.l1)) : 0,
      .l2 = machine.l2.enabled ? joules(price.l2, accesses(s.l2)) : 0,
      .global_registers = joules(price.global_registers, s.issued[isa::Unit::kGlobalRegister]),
  };
  for (std::size_t kind = 0; kind < kUnitKindCount; ++kind) {
    const UnitUsage usage = unit_usage(machine, s, static_cast<UnitKind>(kind));
    dynamic.units[kind] =
        joules(price.units[kind], usage.uses) + joules({0, price.extra_nj[kind]}, usage.extra_uses);
  }
  const double leakage_w = price.leakage_w_per_mm2 * area_mm2(machine).total();
  return {dynamic, leakage_w * seconds(machine, s), dram_energy(machine, s.dram)};
}

double seconds(const Machine& machine, const Statistics& statistics) {
  return static_cast<double>(statistics.cycles) / machine.clock_hz;
}

std::optional<RayRates> ray_rates(const Machine& machine, const Statistics& statistics,
                                  double chip_mm2, double total_j) {
  const auto counter = statistics.counters.find("rays");
  if (counter == statistics.counters.end()) return std::nullopt;
  const auto rays = static_cast<double>(counter->second);
  const double per_second = ratio(rays, seconds(machine, statistics));
  return RayRates{per_second, ratio(per_second, chip_mm2), ratio(rays, total_j)};
}

}  // namespace traxlab::sim
