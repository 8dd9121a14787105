#pragma once

#include <cstdint>
#include <vector>

#include "sim/config/machine.hpp"
#include "sim/core/thread_set.hpp"
#include "sim/memory/cache_tags.hpp"
#include "sim/memory/messages.hpp"

namespace traxlab::sim {

/// What a TM's instruction caches hold, and who waits for what. Their banks are the issue loop's.
/// A hit changes nothing, so a thread whose lines are all there need not ask.
class Icaches {
 public:
  Icaches(const Machine& machine, std::size_t instructions);

  /// Whether each line of the code is in the thread's icache; see `line_of`.
  const std::uint8_t* lines_held_for(unsigned thread) const {
    return &held_[icache_of_[thread] * lines_];
  }
  /// Counted from the first line of the code.
  std::uint32_t line_of(std::uint32_t index) const { return index >> index_shift_; }
  unsigned index_shift() const { return index_shift_; }

  /// Makes the thread wait for the line, and says whether it must be asked for.
  bool miss(unsigned thread, std::uint32_t index);

  struct Fill {
    ThreadSet served;    ///< threads that now have their instruction
    ThreadSet deprived;  ///< threads whose icache has lost a line
    std::uint32_t lost_line;
  };
  Fill fill(const Request& request);

 private:
  unsigned index_shift_;
  std::size_t lines_;
  std::vector<std::uint8_t> icache_of_;
  std::vector<std::uint8_t> held_;
  std::vector<CacheTags> tags_;
  std::vector<ThreadSet> users_;
  /// Beside `held_`: one more than the thread that has asked for the line, or 0. A thread waits for
  /// one line at most.
  std::vector<std::uint8_t> askers_;
  std::vector<ThreadSet> waiting_;  ///< by the thread that asked
};

}  // namespace traxlab::sim
