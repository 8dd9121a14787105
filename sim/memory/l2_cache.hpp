#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "sim/config/machine.hpp"
#include "sim/memory/cache_tags.hpp"
#include "sim/memory/completed_transfers.hpp"
#include "sim/memory/global_memory.hpp"
#include "sim/memory/lines_in_flight.hpp"
#include "sim/memory/link.hpp"
#include "sim/memory/messages.hpp"
#include "sim/observe/statistics.hpp"

namespace traxlab::sim {

/// A line on its way to or from the DRAM.
struct DramRequest {
  Cycle cycle = 0;  ///< when it reaches the DRAM
  std::uint32_t address = 0;
  std::uint32_t id = 0;  ///< says which one is complete; reused afterwards
  bool write = false;
};

/// What the L2s count between them.
struct L2Counts {
  CacheStatistics total;
  std::array<RangeStatistics, GlobalMemory::kMaxRanges> ranges{};
};

/// One L2, its write buffer, and its link to the DRAM. Banks are interleaved by line and queue what
/// arrives. Stores allocate no line.
///
/// A line from the DRAM goes straight on to the TMs that wait for it, but takes an epoch to enter
/// the cache and free its place among the misses in flight. So nothing that an L2 decides depends
/// on a reply that the DRAM may not yet have given.
class L2Cache {
 public:
  L2Cache(const Machine& machine, CacheTags& tags, L2Counts& counts, Answers& answers);

  /// Asks the host for what `accept` will need.
  void prefetch(const Request& request) {
    tags_.prefetch(request.address >> line_shift_);
    transfers_.prefetch(request.address >> line_shift_);
  }
  /// Requests come in the order they were sent.
  void accept(const Request& request);

  /// Appends what reaches the DRAM before `horizon`. Every request that could, and every
  /// completion more than an epoch before it, must have been reported.
  void send(Cycle horizon, std::vector<DramRequest>& sent);

  void complete(std::uint32_t id, Cycle cycle);
  /// Answers what waited for the DRAM's completions before `horizon`, which must all be reported.
  void answer(Cycle horizon);

  /// Empties the write buffer.
  void flush(Cycle cycle);
  bool has_unsent() const { return !unsent_.empty(); }
  bool is_idle() const { return incomplete_ == 0; }
  /// Puts into the cache what has come from the DRAM, if it takes no longer than until `cycle`.
  void retire(Cycle cycle);

 private:
  struct Waiter {
    Cycle earliest;  ///< when its look-up ended
    Request request;
  };
  struct Transfer {
    bool write = false;
    Cycle queued = 0;
    Cycle completed = kNever;
    std::vector<Waiter> waiters;
  };
  using Transfers = LinesInFlight<Transfer>;

  void load(const Request& request, std::uint32_t line, Cycle looked_up);
  void store(const Request& request, std::uint32_t line, Cycle looked_up);
  std::uint32_t begin_transfer(std::uint32_t line, bool write, Cycle cycle);
  void reply(const Request& request, Cycle ready);

  const L2Config config_;
  const Cycle way_in_;  ///< from a TM's sending a request to its arrival
  const Cycle latency_;
  const Cycle way_out_;
  const Cycle epoch_;
  const unsigned line_shift_;
  CacheTags& tags_;
  L2Counts& counts_;
  Answers& answers_;

  std::vector<Cycle> bank_free_;
  std::vector<std::uint32_t> write_buffer_;
  Transfers transfers_;  ///< those that will fill the cache are listed
  std::size_t incomplete_ = 0;
  CompletedTransfers completed_;

  std::deque<std::uint32_t> unsent_;
  Link dram_link_;
  Cycle last_sent_ = 0;
  std::uint32_t unused_places_;  ///< for misses in flight
};

}  // namespace traxlab::sim
