#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/config/machine.hpp"

namespace traxlab::sim {

/// A bit for each thread of a TM. The issue loop uses a narrower type where the TM is small.
__extension__ using ThreadSet = unsigned __int128;
static_assert(TmConfig::kMaxThreads == 8 * sizeof(ThreadSet));

// A shift this wide takes several times the instructions.
inline constexpr auto kOnly = [] {
  std::array<ThreadSet, TmConfig::kMaxThreads> sets{};
  for (unsigned thread = 0; thread < sets.size(); ++thread) sets[thread] = ThreadSet{1} << thread;
  return sets;
}();
constexpr ThreadSet only(unsigned thread) { return kOnly[thread]; }

template <class Set>
[[gnu::always_inline]] constexpr unsigned size_of(Set set) {
  if constexpr (sizeof(Set) <= 8) {
    return std::popcount(set);
  } else {
    return size_of<std::uint64_t>(set) + size_of<std::uint64_t>(set >> 64);
  }
}

/// The set is not empty.
template <class Set>
[[gnu::always_inline]] constexpr unsigned first_of(Set set) {
  if constexpr (sizeof(Set) <= 8) {
    return __builtin_ctzll(set);
  } else {
    return static_cast<std::uint64_t>(set) != 0 ? first_of<std::uint64_t>(set)
                                                : 64 + first_of<std::uint64_t>(set >> 64);
  }
}

/// `for (unsigned thread : Members(set, start))` goes upward from `start`, and wraps around.
template <class Set>
class Members {
 public:
  [[gnu::always_inline]] explicit Members(Set set, unsigned start = 0)
      : rest_(set >> start | set << (-start % kBits)), start_(start) {}

  [[gnu::always_inline]] Members begin() const { return *this; }
  [[gnu::always_inline]] std::nullptr_t end() const { return nullptr; }
  [[gnu::always_inline]] bool operator!=(std::nullptr_t) const { return rest_ != 0; }
  [[gnu::always_inline]] unsigned operator*() const { return (first_of(rest_) + start_) % kBits; }
  [[gnu::always_inline]] void operator++() { rest_ &= rest_ - 1; }

  /// Leaves out those of `set` that come after the present member, and returns them.
  [[gnu::always_inline]] Set skip(Set set) {
    const Set skipped = Members(set, start_).rest_ & rest_ & (rest_ - 1);
    rest_ ^= skipped;
    return Members(skipped, -start_ % kBits).rest_;
  }

 private:
  static constexpr unsigned kBits = 8 * sizeof(Set);

  Set rest_;
  unsigned start_;
};

}  // namespace traxlab::sim
