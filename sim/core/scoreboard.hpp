#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/instruction.hpp"
#include "sim/cycle.hpp"

namespace traxlab::sim {

/// A thread's results that are still on their way, other than those that a token's gap covers.
/// They are few, so they are kept together, in the order of issue, for the host's cache.
class Scoreboard {
 public:
  struct Result {
    Cycle issued;
    Cycle ready;         ///< kNever while a load waits for its line
    std::uint32_t slot;  ///< of the instruction, in the Tally
    std::uint32_t line;  ///< that a load waits for, if another load asked for it; else 0
    isa::Unit unit;
    std::uint8_t rd;
  };

  void expect(const Result& result) {
    overwrite(result.rd);
    results_[count_++] = result;
    pending_ |= 1ULL << result.rd;
  }
  bool is_pending(std::uint8_t rd) const { return (pending_ >> rd & 1) != 0; }
  /// A later write takes the place of whatever the register waited for.
  void overwrite(std::uint8_t rd) {
    if (!is_pending(rd)) return;
    pending_ ^= 1ULL << rd;
    Result* const stale = &*std::ranges::find(results_, rd, &Result::rd);
    std::copy(stale + 1, results_.data() + count_--, stale);
  }

  /// Of the `sources` that are not ready, the one whose instruction issued last; null if all are.
  /// It stays where it is until the thread is next checked.
  const Result* blocker(std::uint64_t sources, Cycle now) const {
    if ((sources & pending_) == 0) return nullptr;
    const Result* latest = nullptr;
    for (const Result& result : std::span(results_).first(count_)) {
      const std::uint64_t awaited = result.ready > now ? sources : 0;
      latest = (awaited >> result.rd & 1) != 0 ? &result : latest;
    }
    return latest;
  }

  /// Forgets the newest results, as far as they have come, and says whether that is all of them.
  bool settle(Cycle now) {
    for (; count_ != 0; --count_) {
      if (results_[count_ - 1].ready > now) return false;
      pending_ ^= 1ULL << results_[count_ - 1].rd;
    }
    return true;
  }

  /// A line has come. The load that asked for it is done, if it is this thread's and issued at
  /// `asked`. Others that waited for it read it from the cache, which takes until `read`.
  void receive(std::uint32_t line, Cycle asked, Cycle now, Cycle read) {
    for (Result& result : std::span(results_).first(count_)) {
      const Cycle ready = result.line == line ? read : result.issued == asked ? now : kNever;
      result.ready = std::min(result.ready, ready);
    }
  }

 private:
  std::uint64_t pending_ = 0;
  std::size_t count_ = 0;
  std::array<Result, isa::kRegisterCount> results_;
};

/// The ports of a thread's register file. Loads from global memory write through one of their own.
class RegisterPorts {
 public:
  /// The cycles that an instruction loses to reading its operands; 0 once it has read them.
  unsigned read(unsigned operands, unsigned ports) {
    if (has_read_ || operands == 0) return 0;
    has_read_ = true;
    return (operands - 1) / ports;
  }

  bool can_write(Cycle cycle, unsigned ports) const {
    return std::ranges::count(writes_, cycle) < ports;
  }

  /// `written` is kNever if the instruction needs no write port.
  void issue(Cycle written, Cycle now) {
    has_read_ = false;
    std::erase_if(writes_, [&](Cycle write) { return write <= now; });
    if (written != kNever) writes_.push_back(written);
  }

 private:
  bool has_read_ = false;
  std::vector<Cycle> writes_;
};

}  // namespace traxlab::sim
