#include "sim/cost/prices.hpp"

#include <cmath>
#include <utility>

#include "sim/cost/cacti.hpp"
#include "sim/units/catalogue.hpp"

namespace traxlab::sim {
namespace {

// Areas are the TRaX lecture's (Utah CS 6958); energies are SimTRaX's. In the order of UnitKind.
constexpr std::array<Price, kFixedKindCount> kUnitPrices = {{{0.003, 0.0074},
                                                             {0.00072, 0.000536},
                                                             {0.00072, 0.000536},
                                                             {0.00066, 0.000572},
                                                             {0.0165, 0.0142},
                                                             {0.0117, 0.0177},
                                                             {0.112, 0.1563},
                                                             {0.001814, 0.001},
                                                             {0.00066, 0.000572},
                                                             {0.00066, 0.000572}}};
constexpr Price kAdder = kUnitPrices[static_cast<std::size_t>(UnitKind::kIntAdd)];

// SimTRaX's figures. Its register file has 128 words and never runs short of ports.
constexpr Price kRegisterFile = {0.0147665, 0.00789613};
constexpr double kRegisterFileBytes = 512;
constexpr std::uint32_t kUnlimitedWritePorts = 4;
constexpr std::uint32_t kRegisterFilePorts = 3 + kUnlimitedWritePorts;
constexpr Price kLocalStore = {0.01396329, 0.00692867};
constexpr double kLocalStoreBytes = 32 * 1024;
constexpr std::uint32_t kIcachePumps = 2;

// Estimates for 65 nm, for what the tables leave out.
constexpr double kTagMm2 = 2.8e-5;
constexpr double kCactiLineBytes = 64;
constexpr double kWayMm2PerBank = 0.002;
constexpr double kWayNj = 0.0005;
constexpr double kBulkMm2PerByte = 7.4e-6;
constexpr double kLeakageWPerMm2 = 0.17;

constexpr double kRegisterMm2PerByte = kRegisterFile.area_mm2 / kRegisterFileBytes;
constexpr double kRequestBytes = 8;
constexpr double kRequestMm2 = kRequestBytes * kRegisterMm2PerByte;

/// Energy follows the length of the wires, and so the square root of the area.
Price scaled(Price price, double area_factor) {
  return {price.area_mm2 * area_factor, price.energy_nj * std::sqrt(area_factor)};
}

/// Each port adds a wire across and a wire down a cell that is otherwise 3 by 4 wires.
double cell_area(std::uint32_t ports) { return (3.0 + ports) * (4.0 + ports); }

/// The tables' arrays are direct-mapped, with 64-byte lines.
Price with_tags(Price array, std::uint64_t size_bytes, std::uint32_t banks, std::uint32_t ways,
                std::uint32_t line_bytes) {
  const auto size = static_cast<double>(size_bytes);
  array.area_mm2 += kTagMm2 * (size / line_bytes - size / kCactiLineBytes);
  array.area_mm2 += kWayMm2PerBank * (ways - 1) * banks;
  array.energy_nj += kWayNj * (ways - 1);
  return array;
}

Price register_file_price(const RegisterFileConfig& file) {
  const std::uint32_t writes = file.write_ports == 0 ? kUnlimitedWritePorts : file.write_ports;
  return scaled(kRegisterFile, cell_area(file.read_ports + writes) / cell_area(kRegisterFilePorts));
}

Price icache_price(const IcacheConfig& icache, std::uint32_t line_bytes) {
  const Price array = scaled(instruction_array_price(icache.size_bytes, icache.banks),
                             cell_area(icache.pumps) / cell_area(kIcachePumps));
  return with_tags(array, icache.size_bytes, icache.banks, icache.ways, line_bytes);
}

/// A cache that is off still keeps track of the requests that pass through it.
Price data_cache_price(const CacheConfig& cache, std::uint32_t line_bytes) {
  Price price;
  if (cache.enabled) {
    price = with_tags(data_array_price(cache.size_bytes, cache.banks), cache.size_bytes,
                      cache.banks, cache.ways, line_bytes);
  }
  price.area_mm2 += cache.misses_in_flight * kRequestMm2;
  return price;
}

Price l1_price(const L1Config& l1, std::uint32_t line_bytes) {
  Price price = data_cache_price(l1, line_bytes);
  price.area_mm2 += l1.stores_in_flight * kRequestMm2;
  if (l1.broadcast) price.area_mm2 += l1.banks * kAdder.area_mm2;  // to compare addresses
  return price;
}

Price l2_price(const L2Config& l2, std::uint32_t line_bytes) {
  Price price = data_cache_price(l2, line_bytes);
  price.area_mm2 += l2.write_buffer_lines * (line_bytes + kRequestBytes) * kBulkMm2PerByte;
  return price;
}

/// An operation reads a register, adds, and writes it.
Price global_registers_price(const GlobalRegistersConfig& registers) {
  constexpr double kWordBytes = 4;
  return {registers.count * kWordBytes * kRegisterMm2PerByte +
              registers.operations_per_cycle * kAdder.area_mm2,
          2 * kRegisterFile.energy_nj + kAdder.energy_nj};
}

Price arithmetic_price(const units::Parts& parts) {
  using enum UnitKind;
  Price sum;
  for (const auto& [kind, count] : {std::pair{kFpAdd, parts.adders},
                                    {kFpMul, parts.multipliers},
                                    {kFpCmp, parts.comparators},
                                    {kFpInv, parts.dividers},
                                    {kConv, parts.converters},
                                    {kIntAdd, parts.integer_adders}}) {
    sum.area_mm2 += count * kUnitPrices[static_cast<std::size_t>(kind)].area_mm2;
    sum.energy_nj += count * kUnitPrices[static_cast<std::size_t>(kind)].energy_nj;
  }
  return sum;
}

/// A pipeline holds one set of operands and results. A walker holds them, and more, for each ray.
/// Its use is a step, which reads those registers, and reads and writes the rest once.
Price plug_in_price(isa::Unit unit, const UnitConfig& config) {
  const isa::PlugInInfo& entry = isa::kPlugIns[plug_in_number(unit)];
  const PlugIn& file = plug_in(unit);
  const double words = entry.operands + entry.results;
  const double held_mm2 = 4 * words * kRegisterMm2PerByte + file.bytes_per_ray * kBulkMm2PerByte;
  Price price = arithmetic_price(file.parts);
  price.area_mm2 += arithmetic_price(file.extra_parts).area_mm2;
  price.area_mm2 += held_mm2 * (is_walker(unit) ? config.rays_in_flight : 1);
  if (is_walker(unit))
    price.energy_nj += words * kRegisterFile.energy_nj + 2 * kLocalStore.energy_nj;
  return price;
}

Price overridden(Price model, const PriceOverride& given) {
  return {given.area_mm2.value_or(model.area_mm2), given.energy_nj.value_or(model.energy_nj)};
}

}  // namespace

Prices prices(const Machine& machine) {
  const TmConfig& tm = machine.tm;
  const CostConfig& given = machine.cost;
  const std::uint32_t line = machine.line_bytes;
  const double local_stores = static_cast<double>(tm.local_store_bytes) / kLocalStoreBytes;
  Prices prices = {
      .units = {},
      .register_file = overridden(register_file_price(tm.register_file), given.register_file),
      .local_store = overridden(scaled(kLocalStore, local_stores), given.local_store),
      .icache = overridden(icache_price(tm.icache, line), given.icache),
      .l1 = overridden(l1_price(tm.l1, line), given.l1),
      .l2 = overridden(l2_price(machine.l2, line), given.l2),
      .global_registers = global_registers_price(machine.global_registers),
      .leakage_w_per_mm2 = given.leakage_w_per_mm2.value_or(kLeakageWPerMm2),
  };
  for (std::size_t kind = 0; kind < kFixedKindCount; ++kind) {
    prices.units[kind] = overridden(kUnitPrices[kind], given.units[kind]);
  }
  for (std::size_t kind = kFixedKindCount; kind < kUnitKindCount; ++kind) {
    const isa::Unit unit = plug_in_of_kind(kind);
    prices.units[kind] = overridden(plug_in_price(unit, tm.units[kind]), given.units[kind]);
    if (given.units[kind].energy_nj) continue;
    prices.extra_nj[kind] = arithmetic_price(plug_in(unit).extra_parts).energy_nj;
  }
  return prices;
}

}  // namespace traxlab::sim
