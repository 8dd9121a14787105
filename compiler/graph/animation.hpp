// Values that change with time.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/value.hpp"

namespace traxlab::graph {

enum class Interpolation : std::uint8_t {
  kLinear,
  kStep,    ///< each key holds until the next
  kSmooth,  ///< eases out of each key and into the next
  kSpline,  ///< a cubic through the keys, with the slopes that their neighbours give
};

/// What happens before the first key and after the last.
enum class Repeat : std::uint8_t { kHold, kLoop, kMirror };

struct Key {
  double time = 0;  ///< in seconds
  ir::Value value;
};

struct Animation {
  std::vector<Key> keys;  ///< by rising time, all of one type
  Interpolation interpolation = Interpolation::kLinear;
  Repeat repeat = Repeat::kHold;

  bool changes() const { return keys.size() > 1; }
  /// There must be a key.
  ir::Value at(double time) const;
};

/// From `a` at 0 to `b` at 1. Ints are rounded, and what is no number stays `a` until 1.
ir::Value blend(const ir::Value& a, const ir::Value& b, double share);

}  // namespace traxlab::graph
