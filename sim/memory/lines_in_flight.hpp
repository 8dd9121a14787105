#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace traxlab::sim {

/// What a cache keeps for each line that it is waiting for. An entry has a number, which is used
/// again once it is released, and it can be found by its line for as long as it is listed.
template <class Entry>
class LinesInFlight {
 public:
  using Id = std::uint32_t;
  static constexpr Id kNone = 0;

  /// Any number fit, but finding one is quick only up to about `expected`.
  explicit LinesInFlight(std::uint32_t expected)
      : slots_(1),
        chains_(std::bit_ceil(8 * expected)),
        shift_(std::countl_zero<std::uint32_t>(chains_.size() - 1)) {}

  Entry& operator[](Id id) { return slots_[id].entry; }
  std::uint32_t line(Id id) const { return slots_[id].line; }
  std::uint32_t size() const { return size_; }

  /// The entry is as its last user left it.
  Id take(std::uint32_t line) {
    if (free_ == kNone) {
      free_ = slots_.size();
      slots_.emplace_back();
    }
    ++size_;
    slots_[free_].line = line;
    return std::exchange(free_, slots_[free_].next);
  }
  /// It is not listed.
  void release(Id id) {
    --size_;
    slots_[id].next = std::exchange(free_, id);
  }

  void list(Id id) {
    Slot& slot = slots_[id];
    slot.previous = kNone;
    slot.next = std::exchange(chain(slot.line), id);
    slots_[slot.next].previous = id;
  }
  /// The last to be listed for the line, or kNone.
  Id find(std::uint32_t line) {
    Id id = chain(line);
    while (id != kNone && slots_[id].line != line) id = slots_[id].next;
    return id;
  }
  void unlist(Id id) {
    const Slot& slot = slots_[id];
    // An index, because the host would guess a branch wrong.
    const std::array links = {&slots_[slot.previous].next, &chain(slot.line)};
    *links[slot.previous == kNone ? 1 : 0] = slot.next;
    slots_[slot.next].previous = slot.previous;
  }
  void prefetch(std::uint32_t line) { __builtin_prefetch(&chain(line)); }

 private:
  struct Slot {
    Entry entry{};
    std::uint32_t line = 0;
    Id next = kNone;  ///< in its chain, or among the free
    Id previous = kNone;
  };

  Id& chain(std::uint32_t line) { return chains_[line * 0x9e3779b1U >> shift_]; }

  std::vector<Slot> slots_;  ///< the first only takes what is written to kNone
  std::vector<Id> chains_;
  int shift_;
  Id free_ = kNone;
  std::uint32_t size_ = 0;
};

}  // namespace traxlab::sim
