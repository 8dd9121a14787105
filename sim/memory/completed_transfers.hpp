#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "sim/memory/time_queue.hpp"

namespace traxlab::sim {

/// What the DRAM has completed for an L2, by (cycle, line). Three things follow from each transfer,
/// in that order but each in its own time. So it is sorted once, and has three readers.
class CompletedTransfers {
 public:
  struct Transfer {
    Cycle cycle;
    std::uint32_t line;
    std::uint32_t id;

    bool operator<(const Transfer& other) const { return key() < other.key(); }
    __uint128_t key() const { return __uint128_t{cycle} << 64 | line; }
  };
  enum Reader : std::uint8_t { kAnswer, kFill, kReusePlace };

  /// It is later than any that a reader has passed.
  void add(const Transfer& transfer) {
    constexpr std::size_t kWorthMoving = 512;
    if (const std::size_t done = std::ranges::min(next_); done >= kWorthMoving) {
      transfers_.erase(transfers_.begin(), transfers_.begin() + static_cast<std::ptrdiff_t>(done));
      for (std::size_t& next : next_) next -= done;
    }
    insert_from_back(transfers_, 0, transfer);
  }

  /// Null if there is none.
  const Transfer* next(Reader reader) const {
    return next_[reader] == transfers_.size() ? nullptr : &transfers_[next_[reader]];
  }
  /// The next, which the reader then has passed, if it was complete before `cycle`.
  const Transfer* take_before(Cycle cycle, Reader reader) {
    const Transfer* const transfer = next(reader);
    if (transfer == nullptr || transfer->cycle >= cycle) return nullptr;
    pass(reader);
    return transfer;
  }
  void pass(Reader reader) { ++next_[reader]; }

 private:
  std::vector<Transfer> transfers_;
  std::array<std::size_t, 3> next_{};
};

}  // namespace traxlab::sim
