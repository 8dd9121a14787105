#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/core/thread_set.hpp"
#include "sim/core/workspace.hpp"
#include "sim/memory/cache_tags.hpp"
#include "sim/memory/lines_in_flight.hpp"
#include "sim/memory/messages.hpp"

namespace traxlab::sim {

/// A TM's L1, with its misses and stores in flight. Its banks are the issue loop's.
class L1Cache {
 public:
  /// For each set, the line last used there. Unless it has a mark, a load can hit it with nothing
  /// more to do than count it: it lies in one range, and nothing has been stored to that range.
  struct Shortcut {
    std::uint32_t line = 0;
    std::uint32_t range = 0;
  };
  /// All that the issue loop needs for such a load.
  struct Shortcuts {
    const Shortcut* by_set;
    std::uint32_t set_mask;
    std::uint32_t line_shift;    ///< from a word to its line
    std::uint64_t bank_pattern;  ///< of 64 words in a row, those in the first one's bank
  };
  enum class Verdict : std::uint8_t { kRefused, kHit, kMiss, kMerged };

  L1Cache(const LaunchPlan& plan, CacheTags& tags, Workspace& workspace);

  const Shortcuts& shortcuts() const { return shortcuts_; }
  std::uint32_t line_of(std::uint32_t address) const { return address >> line_shift_; }
  bool holds(std::uint32_t address) const { return tags_.contains(line_of(address)); }

  /// A store asks this first, and for a bank only if there is.
  bool has_room_for_store(Cycle now) {
    if (room_for_stores_ == 0 && first_acknowledgement_ <= now) take_acknowledgements(now);
    return room_for_stores_ != 0;
  }
  /// Each sends the request on if it must, and counts it. `range` is filled in.
  Verdict load(Request& request);
  bool store(Request& request);

  /// Counts the load if it is a hit that needs no more than a look at its value: as for a Shortcut,
  /// but in a range that has been stored to.
  bool load_unchanged(const Access& access) {
    const std::uint32_t line = access.word >> shortcuts_.line_shift;
    const Shortcut& shortcut = shortcut_by_set_[line & shortcuts_.set_mask];
    if (shortcut.line != (line | kWritten) || visible_word(4 * access.word) != access.value)
      return false;
    ++workspace_.tally.loads[shortcut.range];
    return true;
  }

  /// Whether a load from the range could see other than what it saw when it ran ahead.
  bool may_have_changed(std::uint8_t range) const { return (written_ranges_ >> range & 1) != 0; }
  /// The word that this TM sees: its own stores are there at once.
  std::uint32_t visible_word(std::uint32_t address) const;

  /// The stores that this TM sees and memory lacks.
  const std::vector<Request>& own_stores() const { return own_stores_; }
  /// Makes a store visible to this TM before memory has it.
  void see(const Request& store) {
    append(own_stores_, store);
    note_written(1U << store.range);
  }

  /// Memory now has every store so far, and `ranges` has a bit for each range stored to.
  void begin_epoch(std::uint32_t ranges) {
    own_stores_.clear();
    note_written(ranges);
  }

  /// Asks the host for what `fill` will need, and for what a load of the word will.
  void prefetch_fill(const Request& request) {
    misses_.prefetch(line_of(request.address));
    tags_.prefetch(line_of(request.address));
    prefetch_load(request.address / 4);
  }
  void prefetch_load(std::uint32_t word) const {
    __builtin_prefetch(&shortcuts_.by_set[word >> shortcuts_.line_shift & shortcuts_.set_mask]);
  }

  /// The line that `request` asked for has come. Returns the threads that may be waiting for it.
  ThreadSet fill(const Request& request);
  void acknowledge_store(Cycle arrival) {
    acknowledgements_.push_back(arrival);
    first_acknowledgement_ = std::min(first_acknowledgement_, arrival);
  }

 private:
  // The marks on the line of a Shortcut. No line or store has these bits.
  static constexpr std::uint32_t kWritten = 1U << 31;  ///< its range has been stored to
  static constexpr std::uint32_t kUnsure = 1U << 30;   ///< it has several ranges, or unknown ones

  /// Each has the threads that wait for it, other than the one that asked.
  using Misses = LinesInFlight<ThreadSet>;

  void note_written(std::uint32_t ranges) {
    if ((ranges & ~written_ranges_) == 0) return;
    written_ranges_ |= ranges;
    for (Shortcut& shortcut : shortcut_by_set_) shortcut.line |= kUnsure;
  }
  /// As CacheTags::use, which it seldom needs.
  bool use(std::uint32_t line);
  void remember(const Request& request);
  void take_acknowledgements(Cycle now);
  /// Takes the link's room for a request, if it has any left in this cycle.
  bool take_link(Cycle now);
  /// It is mostly the same as `last`, which it becomes.
  std::uint8_t range_of(std::uint32_t address, GlobalMemory::Range& last) const;

  const L1Config& config_;
  const AddressSpace& space_;
  CacheTags& tags_;
  Workspace& workspace_;
  unsigned line_shift_;
  std::vector<Shortcut> shortcut_by_set_;
  Shortcuts shortcuts_;
  std::uint32_t written_ranges_ = 0;
  std::vector<Request> own_stores_;
  GlobalMemory::Range last_loaded_;
  GlobalMemory::Range last_stored_;

  Misses misses_;

  std::uint32_t room_for_stores_;        ///< not counting those that are acknowledged below
  std::vector<Cycle> acknowledgements_;  ///< unsorted, since a TM with room never looks
  Cycle first_acknowledgement_ = kNever;

  std::uint32_t requests_per_cycle_;
  Cycle link_cycle_ = kNever;
  std::uint32_t link_requests_ = 0;
};

}  // namespace traxlab::sim
