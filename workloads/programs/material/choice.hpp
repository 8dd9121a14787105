// Draws one of several items, each as often as a table in global memory says.
#pragma once

#include "../chances.hpp"
#include "table_format.hpp"

struct Choice : Chances {
  /// At address 0 there is nothing to choose from.
  explicit Choice(int address)
      : Chances{address + choice_format::kChances, 1,
                address == 0 ? 0 : loadi(address, choice_format::kCount)} {}

  /// The address of the first.
  int items() const { return first + count; }
};
