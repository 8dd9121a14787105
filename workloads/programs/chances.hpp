// Drawing from a table that holds, for each entry, the chance of that entry or an earlier one.
#pragma once

#include "trax.hpp"

/// `count` floats of global memory, `stride` words apart, that rise to 1. Numbers that are near
/// each other draw entries that are, so well-spread samples stay so.
struct Chances {
  int first, stride, count;

  /// An index, from a number in [0, 1).
  int draw(float random) const {
    int low = 0;
    for (int high = count - 1; low < high;) {
      const int middle = (low + high) >> 1;
      if (random < before(middle + 1)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  float before(int index) const { return index == 0 ? 0 : loadf(first + (index - 1) * stride); }
  float of(int index) const { return before(index + 1) - before(index); }
};
