// What one instance of each part costs, at 65 nm. docs/cost.md has the formulas and sources.
#pragma once

#include <array>

#include "sim/config/machine.hpp"

namespace traxlab::sim {

struct Price {
  double area_mm2 = 0;
  double energy_nj = 0;  ///< of one operation or access
};

struct Prices {
  std::array<Price, kUnitKindCount> units;
  /// Of one use of a walker's extra parts, whose area is in the walker's.
  std::array<double, kUnitKindCount> extra_nj{};
  Price register_file;  ///< of one thread
  Price local_store;    ///< of one thread
  Price icache;
  Price l1;
  Price l2;
  Price global_registers;  ///< of the chip
  double leakage_w_per_mm2 = 0;
};

/// With the machine's overrides in place.
Prices prices(const Machine& machine);

}  // namespace traxlab::sim
