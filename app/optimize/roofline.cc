#include "app/optimize/roofline.hpp"

#include <algorithm>
#include <cmath>

#include "sim/cost/unit_usage.hpp"

namespace traxlab::app {
namespace {

/// Queues form before a resource is saturated, so the bounds are joined by a norm and not by their
/// maximum. This one follows the knee of the curve for icache banks.
constexpr double kKneeSharpness = 3.5;

double estimate_cycles(const sim::Machine& machine, const sim::Statistics& counts) {
  using sim::Activity;
  double sum = 0;
  const auto bound = [&sum](std::uint64_t work, double per_cycle) {
    sum += std::pow(static_cast<double>(work) / per_cycle, kKneeSharpness);
  };
  const sim::TmConfig& tm = machine.tm;
  const double tms = machine.tms();
  const sim::ThreadCycles& spent = counts.thread_cycles;
  const std::uint64_t issued = spent[Activity::kIssued];

  bound(issued + spent[Activity::kDataDependence] + spent[Activity::kBranch] +
            spent[Activity::kIcacheMiss],
        machine.threads());
  if (tm.threads_per_processor > 1)
    bound(issued, machine.threads() / double(tm.threads_per_processor));
  bound(issued, tms * tm.icache.count * tm.icache.banks * tm.icache.pumps);
  for (const std::size_t kind : sim::kinds_in(machine)) {
    const sim::UnitConfig& unit = tm.units[kind];
    const sim::UnitUsage usage = sim::unit_usage(machine, counts, static_cast<sim::UnitKind>(kind));
    const bool walks = is_walker(sim::plug_in_of_kind(kind));
    bound(walks ? usage.slots : usage.issued, tms * unit.count / unit.interval);
    if (walks) bound(usage.waited_for, tms * unit.count * unit.rays_in_flight);
  }
  bound(counts.l1.loads + counts.l1.stores, tms * tm.l1.banks);
  bound(counts.l2.loads + counts.l2.stores, static_cast<double>(machine.l2s) * machine.l2.banks);
  return std::max(std::pow(sum, 1 / kKneeSharpness), 1.0);
}

}  // namespace

Figures estimate_on(const sim::Machine& machine, const Record& reference) {
  const Span& span = reported_span(reference);
  const sim::Statistics& counts = span.statistics;
  const double cycles = estimate_cycles(machine, counts);
  const double stretch = sim::ratio(cycles, static_cast<double>(counts.cycles));
  const sim::Energy energy = sim::energy(machine, counts);
  const double standing_j = energy.leakage_j + energy.dram.background_j + energy.dram.refresh_j;

  Figures figures;
  figures.seconds = cycles / machine.clock_hz;
  figures.area_mm2 = sim::area_mm2(machine).total();
  figures.energy_j = energy.total_j() + standing_j * (stretch - 1);
  if (const auto rays = counts.counters.find("rays"); rays != counts.counters.end()) {
    figures.rays_per_second = static_cast<double>(rays->second) / figures.seconds;
  }
  return figures;
}

}  // namespace traxlab::app
