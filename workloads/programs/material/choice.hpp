// Draws one of several items, each as often as a table in global memory says.
#pragma once

#include "table_format.hpp"
#include "trax.hpp"

class Choice {
 public:
  /// At address 0 there is nothing to choose from.
  explicit Choice(int address)
      : chances_(address + choice_format::kChances),
        count_(address == 0 ? 0 : loadi(address, choice_format::kCount)) {}

  int count() const { return count_; }
  /// The address of the first.
  int items() const { return chances_ + count_; }

  /// An index, from a number in [0, 1).
  int draw(float random) const {
    int low = 0;
    for (int high = count_ - 1; low < high;) {
      const int middle = (low + high) >> 1;
      if (random < loadf(chances_ + middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  float chance_of(int index) const {
    return loadf(chances_ + index) - (index == 0 ? 0 : loadf(chances_ + index, -1));
  }

 private:
  int chances_, count_;
};
