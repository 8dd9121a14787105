#pragma once

#include <span>
#include <vector>

#include "sim/config/machine.hpp"
#include "sim/memory/global_registers.hpp"
#include "sim/memory/l2_cache.hpp"

namespace traxlab::sim {

/// What lasts from one launch to the next: memory, and the lines that the data caches hold.
struct Storage {
  Storage(const Machine& machine, const isa::MemoryImage& image);

  GlobalMemory memory;
  std::vector<CacheTags> l1s;
  std::vector<CacheTags> l2s;
};

/// Everything between the TMs' links and the DRAM, for one launch. Its caller takes turns:
/// `accept` what the TMs sent before some cycle; `send` on to the DRAM; `complete` all that the
/// DRAM finishes before `horizon` of that cycle. Then `take_answers` gives all that reaches a TM
/// within an epoch of the cycle. How long a turn is, up to an epoch, changes nothing.
class Uncore {
 public:
  Uncore(const Machine& machine, Storage& storage);
  Uncore(const Uncore&) = delete;
  Uncore& operator=(const Uncore&) = delete;

  /// The first cycle at which something that a TM sends at `cycle` could reach the DRAM.
  Cycle horizon(Cycle cycle) const { return cycle + lead_; }

  void prefetch(const Request& request) { l2_of_tm_[request.tm]->prefetch(request); }
  /// Requests come in order of cycle, and then of TM.
  void accept(const Request& request) {
    if (request.is_for_register()) return registers_.accept(request);
    l2_of_tm_[request.tm]->accept(request);
  }

  /// What reaches the DRAM before `horizon(cycle)` and has not been sent, in order of time.
  std::span<const DramRequest> send(Cycle cycle);
  void complete(std::uint32_t id, Cycle cycle);

  /// Gives `taken` what is new since the last call, and keeps its room for the next.
  void take_answers(Cycle cycle, Answers& taken);

  /// At the end of a launch: `flush`, go on taking turns until `is_idle`, and `retire`.
  void flush(Cycle cycle);
  /// Whether the DRAM has completed all that was asked of it, before `horizon(cycle)`.
  bool is_idle(Cycle cycle) const;
  void retire();

  const GlobalRegisters& registers() const { return registers_; }
  const L2Counts& l2_counts() const { return l2_counts_; }
  /// Only the reads and writes; a DRAM model knows more.
  const DramStatistics& dram_counts() const { return dram_counts_; }

 private:
  Cycle lead_;
  Divisor l2_count_;
  Cycle last_completion_ = 0;
  Answers answers_;
  L2Counts l2_counts_;
  DramStatistics dram_counts_;
  GlobalRegisters registers_;
  std::vector<L2Cache> l2s_;
  std::vector<L2Cache*> l2_of_tm_;
  std::vector<DramRequest> sent_;
};

}  // namespace traxlab::sim
