#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/memory/dram/channel_devices.hpp"
#include "sim/memory/dram/dram_timing.hpp"
#include "sim/memory/dram/request_lists.hpp"

namespace traxlab::sim {

/// One channel's queues and its open-page, first-ready first-come-first-served scheduler.
///
/// It never looks at a clock in which nothing happens. Each bank proposes the next command of its
/// best request; whenever anything changes, the controller plans the proposal that will be legal
/// soonest, and time jumps to that.
class ChannelController {
 public:
  using Completions = std::vector<DramCompletion>;

  ChannelController(const Machine& machine, std::uint32_t channel,
                    const DramCommandListener& listener);

  /// Runs up to the request's arrival, takes it, and then uses that clock too if it can.
  void submit(const ChannelRequest& request, Completions& completions) {
    // Inline, so that the request is built where it will stay.
    take(pool_.add(request), completions);
  }

  /// Issues every command before `clock`.
  void run_before(DramClock clock, Completions& completions) {
    if (std::min(plan_.clock, refresh_due_) < clock) issue_before(clock, completions);
  }

  /// No request still here completes before this cycle. kNever if none is owed a completion.
  Cycle earliest_completion() const;

  void add_statistics(DramClock now, DramStatistics& totals) const;

 private:
  static constexpr std::size_t kLineBuckets = 256;

  /// The next command of one request.
  struct Proposal {
    DramClock bank_ready = 0;
    std::uint64_t priority = 0;  // between commands of one clock: lower first
    RequestIndex request = kNoRequest;
    std::uint8_t gate = 0;
    DramCommand::Kind kind = DramCommand::kRead;
  };
  /// The reads or the writes of one bank.
  struct BankQueue {
    RequestList requests;
    RequestIndex first_hit = kNoRequest;  // the oldest in the open row
  };
  struct alignas(64) Bank {
    Proposal proposal;  // among the reads or the writes, whichever are being served
    RequestIndex committed = kNoRequest;  // its row was opened for this, which is still here
    std::array<BankQueue, 2> queues;
  };
  /// The reads or the writes.
  struct Queue {
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    std::uint64_t banks_with_requests = 0;
    std::array<std::uint16_t, kLineBuckets> lines{};  // by hash, so that few searches are needed
  };
  struct Plan {
    DramClock clock = kNever;
    unsigned bank = 0;
    bool alone = false;  // no other bank has a proposal
  };

  Queue& queue(bool write) { return queues_[write]; }
  const Queue& queue(bool write) const { return queues_[write]; }
  const Proposal& proposal(unsigned bank) const { return banks_[bank].proposal; }
  std::uint64_t proposing_banks() const {
    return queue(draining_).banks_with_requests | committed_banks_;
  }

  void take(RequestIndex index, Completions& completions);
  bool admit(RequestIndex index, DramClock clock, Completions& completions);
  void admit_waiting(DramClock clock, Completions& completions);
  RequestIndex find_line(bool write, const ChannelRequest& request) const;
  void enqueue(RequestIndex index);
  void dequeue(RequestIndex index);
  void complete(RequestIndex index, Cycle cycle, Completions& completions);

  void propose(unsigned bank);
  void row_changed(unsigned bank);
  bool should_drain() const;
  std::uint64_t key_of(unsigned bank) const;
  void plan_among(std::uint64_t rivals);
  void plan();
  void plan_with(unsigned bank);

  void issue_before(DramClock clock, Completions& completions);
  void issue_plan(Completions& completions);
  void issue_access(RequestIndex index, DramClock clock, Completions& completions);
  void refresh(DramClock before);

  Plan plan_;
  DramClock refresh_due_;
  bool draining_ = false;
  bool used_ = false;  // since the last refresh
  std::uint64_t next_order_ = 0;
  std::uint64_t committed_banks_ = 0;
  std::vector<Bank> banks_;
  RequestPool pool_;
  RequestList waiting_;  // behind one that found its queue full
  std::uint32_t waiting_writes_ = 0;
  ClockRatio ratio_;
  std::uint32_t read_clocks_;  // from a read command to the end of its data
  DramConfig config_;
  DramStatistics statistics_;
  ChannelDevices devices_;
  std::array<Queue, 2> queues_;
};

}  // namespace traxlab::sim
