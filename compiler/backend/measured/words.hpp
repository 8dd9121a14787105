// What light profiles and measurements share in how they are packed.
#pragma once

#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace traxlab::backend {

inline void append_float(std::vector<std::uint32_t>& words, double value) {
  words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

/// One float more than there are masses, rising from 0 to 1 by each one's share. They are all 0 if
/// every mass is.
inline void append_running_shares(std::vector<std::uint32_t>& words,
                                  std::span<const double> masses) {
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  double sum = 0;
  append_float(words, 0);
  for (const double mass : masses) append_float(words, total > 0 ? (sum += mass) / total : 0);
}

}  // namespace traxlab::backend
