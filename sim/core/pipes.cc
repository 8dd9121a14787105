#include "sim/core/pipes.hpp"

#include <algorithm>

namespace traxlab::sim {

using isa::Unit;

UnitConfig pipe_config(const Machine& machine, Unit unit) {
  const TmConfig& tm = machine.tm;
  // clang-format off
  switch (unit) {
    case Unit::kFpAdd:   return tm.unit(UnitKind::kFpAdd);
    case Unit::kFpMin:   return tm.unit(UnitKind::kFpMin);
    case Unit::kFpCmp:   return tm.unit(UnitKind::kFpCmp);
    case Unit::kIntAdd:  return tm.unit(UnitKind::kIntAdd);
    case Unit::kFpMul:   return tm.unit(UnitKind::kFpMul);
    case Unit::kIntMul:  return tm.unit(UnitKind::kIntMul);
    case Unit::kInvSqrt:
    case Unit::kDivide:  return tm.unit(UnitKind::kFpInv);
    case Unit::kConv:    return tm.unit(UnitKind::kConv);
    case Unit::kBlt:     return tm.unit(UnitKind::kBlt);
    case Unit::kBitwise: return tm.unit(UnitKind::kBitwise);
    case Unit::kFused:   return {tm.threads, tm.unit(UnitKind::kFpMul).latency + tm.unit(UnitKind::kFpAdd).latency};
    case Unit::kMemory:  return {tm.threads, std::max<std::uint32_t>(1, machine.l1_latency())};
    case Unit::kGlobalRegister: return {1, 1};
    case Unit::kNone:    return {tm.threads, 1};
    default:             return tm.plug_in(unit);
  }
  // clang-format on
}

Pipes::Pipes(const Machine& machine) {
  for (std::size_t unit = 0; unit < pools_.size(); ++unit) {
    const UnitConfig config = pipe_config(machine, static_cast<Unit>(unit));
    pools_[unit] = {config.count, config.interval};
  }
}

std::array<std::uint8_t, 16> Pipes::sure_counts(const Machine& machine) {
  std::array<std::uint8_t, 16> counts{};
  for (std::size_t unit = 0; unit < isa::kFixedUnitCount; ++unit) {
    const UnitConfig config = pipe_config(machine, static_cast<Unit>(unit));
    if (config.interval == 1) counts[unit] = std::min(config.count, machine.tm.threads);
  }
  counts[index(Unit::kFused)] = 0;
  return counts;
}

bool Pipes::take(Unit unit, Cycle now) {
  const bool fused = unit == Unit::kFused;
  Pool& first = pools_[index(fused ? Unit::kFpMul : unit)];
  Pool& second = pools_[index(Unit::kFpAdd)];
  if (!first.is_free(now) || (fused && !second.is_free(now))) return false;
  first.take(now);
  if (fused) second.take(now);
  return true;
}

}  // namespace traxlab::sim
