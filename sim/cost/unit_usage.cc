#include "sim/cost/unit_usage.hpp"

#include <algorithm>

#include "sim/cost/cost.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::sim {
namespace {

using isa::Unit;

/// In the order of UnitKind.
constexpr std::array<Unit, kFixedKindCount> kFirstPipes = {
    Unit::kFpAdd,  Unit::kFpMin,   Unit::kFpCmp, Unit::kIntAdd, Unit::kFpMul,
    Unit::kIntMul, Unit::kInvSqrt, Unit::kConv,  Unit::kBlt,    Unit::kBitwise};

void include(UnitUsage& usage, const Statistics& statistics, Unit pipe) {
  usage.issued += statistics.issued[pipe];
  usage.conflicts += statistics.conflicts[pipe];
  usage.waited_for += statistics.waited_for[pipe];
}

UnitUsage fixed_usage(const Statistics& statistics, UnitKind kind) {
  UnitUsage usage;
  include(usage, statistics, kFirstPipes[static_cast<std::size_t>(kind)]);
  if (kind == UnitKind::kFpMul) include(usage, statistics, Unit::kFused);
  if (kind == UnitKind::kFpAdd) usage.issued += statistics.issued[Unit::kFused];
  usage.slots = usage.issued;
  if (kind == UnitKind::kFpInv) {
    include(usage, statistics, Unit::kDivide);
    usage.slots = std::max(usage.slots, statistics.issued[Unit::kDivide]);
  }
  usage.uses = usage.issued;
  return usage;
}

UnitUsage plug_in_usage(const Statistics& statistics, Unit unit) {
  const PlugInStatistics& own = statistics.plug_ins[plug_in_number(unit)];
  UnitUsage usage{.issued = own.from_walkers, .extra_uses = own.extra_uses};
  include(usage, statistics, unit);
  usage.slots = is_walker(unit) ? own.reads : usage.issued;
  usage.uses = is_walker(unit) ? own.steps : usage.issued;
  return usage;
}

}  // namespace

std::vector<std::size_t> kinds_in(const Machine& machine) {
  std::vector<std::size_t> kinds;
  for (std::size_t kind = 0; kind < kUnitKindCount; ++kind) {
    if (machine.tm.units[kind].count != 0) kinds.push_back(kind);
  }
  return kinds;
}

UnitUsage unit_usage(const Machine& machine, const Statistics& statistics, UnitKind kind) {
  const Unit pipe = plug_in_of_kind(static_cast<std::size_t>(kind));
  UnitUsage usage =
      is_plug_in(pipe) ? plug_in_usage(statistics, pipe) : fixed_usage(statistics, kind);
  const UnitConfig& unit = machine.tm.unit(kind);
  const double slots = static_cast<double>(statistics.cycles) * machine.tms() * unit.count;
  // The last operation's interval may run past the end of the span.
  usage.utilization = std::min(ratio(static_cast<double>(usage.slots) * unit.interval, slots), 1.0);
  return usage;
}

}  // namespace traxlab::sim
