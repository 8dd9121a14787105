#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "isa/thread_state.hpp"
#include "sim/core/code.hpp"

namespace traxlab::sim {

/// A load or store through the caches, which a thread has run past and its TM has yet to issue.
struct Access {
  /// Set in the `word` of a store. The record after a store's holds its address and its size.
  static constexpr std::uint32_t kStore = 1U << 31;

  std::uint32_t word;   ///< the byte address over 4
  std::uint32_t value;  ///< what was stored, or the whole word that the load saw
};

/// A thread's state, which is ahead of what its TM has issued, and the means to go back.
struct Speculation {
  /// The thread stops at the end of the run in which it passes one of these.
  static constexpr std::uint32_t kInstructions = 256;
  static constexpr std::uint32_t kAccesses = 64;
  static constexpr std::uint32_t kOverwrites = 64;

  struct Overwrite {
    std::uint32_t offset;
    std::uint32_t old_bytes;
  };

  isa::ThreadState state;
  std::uint8_t* local;  ///< the thread's own copy of the local store
  Overwrite* end_of_overwrites;
  const Access* end_of_accesses;

  isa::ThreadState checkpoint;
  std::array<Access, kAccesses + kRunLength + 2> accesses;
  std::array<Overwrite, kOverwrites + 1> overwrites;

  [[gnu::always_inline]] void store_local(std::uint32_t offset, unsigned bytes,
                                          std::uint32_t value) {
    std::uint8_t* const place = local + offset;
    Overwrite& record = *end_of_overwrites++;
    record.offset = offset;
    std::memcpy(&record.old_bytes, place, sizeof record.old_bytes);
    std::memcpy(place, &value, bytes);
  }
  bool is_out_of_overwrites() const { return end_of_overwrites >= &overwrites[kOverwrites]; }

  void begin() {
    checkpoint = state;
    end_of_overwrites = overwrites.data();
  }

  /// Takes over the other's means to go back, and leaves the state.
  void copy_history(const Speculation& other) {
    checkpoint = other.checkpoint;
    end_of_accesses = std::copy(other.accesses.data(), other.end_of_accesses, accesses.data());
    end_of_overwrites = std::copy<const Overwrite*>(other.overwrites.data(),
                                                    other.end_of_overwrites, overwrites.data());
  }

  /// Back to where `begin` was called.
  void undo() {
    state = checkpoint;
    while (end_of_overwrites != overwrites.data()) {
      const Overwrite& record = *--end_of_overwrites;
      std::memcpy(local + record.offset, &record.old_bytes, sizeof record.old_bytes);
    }
  }
};

}  // namespace traxlab::sim
