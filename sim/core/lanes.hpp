#pragma once

#include <array>
#include <cstdint>

#include "sim/core/speculation.hpp"
#include "sim/core/thread_set.hpp"

namespace traxlab::sim {

struct Refusals {
  ThreadSet fetch = 0;
  ThreadSet unit = 0;
};

/// The state that the issue loop keeps for every thread, a lane or a bit each.
struct Lanes {
  template <class T>
  struct alignas(64) Array : std::array<T, TmConfig::kMaxThreads> {};

  /// Room for the longest trace, and for the copying of a whole run at its end.
  static constexpr std::uint32_t kTraceStride = Speculation::kInstructions + 2 * kRunLength + 16;

  static constexpr unsigned kReadAhead = 4;
  static constexpr unsigned kNearEnd = 96;  ///< instructions
  static constexpr std::uint32_t kNowhere = ~0U >> 1;

  void read_ahead(unsigned thread) {
    for (unsigned i = 0; i < kReadAhead; ++i) tokens[i][thread] = traces[positions[thread] + i];
  }

  void forget_line(std::uint32_t line, unsigned width) {
    constexpr unsigned kNarrowest = 16;  // a fixed count, so that the compiler uses vectors
    for (std::uint32_t* first = held_lines.data(); first != held_lines.data() + width;
         first += kNarrowest) {
#pragma GCC unroll 1
      for (unsigned i = 0; i < kNarrowest; ++i) first[i] &= first[i] == line + 1 ? 0 : ~0U;
    }
  }

  ThreadSet awake = 0;    ///< not parked to wait for something
  ThreadSet holding = 0;  ///< has fetched its instruction
  ThreadSet dry = 0;      ///< has issued all of its trace
  ThreadSet unsure = 0;   ///< its trace may pass through a line that its icache lacks

  ThreadSet after_branch = 0;  ///< its previous token is the branch unit's
  ThreadSet near_end = 0;      ///< of its trace, when the last window ended
  ThreadSet storing = 0;       ///< is known to be at a store, having found no room for it
  Cycle now = 0;
  Cycle next_event = kNever;
  /// Of 64 words in a row, those whose L1 banks a walker has in this cycle.
  std::uint64_t taken_banks = 0;
  Token* traces = nullptr;
  /// Beside `traces`, when profiling. Before a trace's first is that of the instruction before it.
  std::uint32_t* slots = nullptr;
  Refusals in_spell;  ///< see `Tm::change_spells`

  Array<std::uint32_t> positions{};   ///< in `traces`
  Array<std::uint32_t> trace_ends{};  ///< the position after the last instruction that is counted
  /// From this position on, the thread needs `Tm::check` before each instruction.
  Array<std::uint32_t> check_from{};
  /// What is at each position, and after it as far as the issue loop has read.
  std::array<Array<Token>, kReadAhead> tokens{};
  /// For an unsure thread: one more than a line of code that its icache is known to hold, or 0.
  Array<std::uint32_t> held_lines{};
  Array<Token> previous{};  ///< the last one issued, with what is left of its gap
  /// For each 32 threads, for each unit: those whose previous token has that unit.
  Array<std::uint32_t> by_previous_unit{};
  /// Where the thread last stored to its stack, from the TM's first local store. Only a hint.
  Array<std::uint32_t> last_stored{};
  Array<Access*> accesses{};  ///< the next to issue
};

/// A cycle that a thread lost: its position, and why.
using StallNote = std::uint32_t;
namespace stall_note {
inline constexpr StallNote kPosition = (1U << 24) - 1;
inline constexpr StallNote kFetch = 1U << 24;
inline constexpr StallNote kUnit = 1U << 25;
inline constexpr StallNote kUnusedGap = 1U << 26;
}  // namespace stall_note

/// Who was refused what in one cycle, and who issued.
struct Decisions {
  Refusals refused;
  ThreadSet branching = 0;
  ThreadSet issued = 0;
};

}  // namespace traxlab::sim
