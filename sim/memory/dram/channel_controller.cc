#include "sim/memory/dram/channel_controller.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace traxlab::sim {
namespace {

// A proposal's key is, from the top: its wait, whether it only opens or closes a row, the age of
// its request, and its bank. The least key goes first. No wait reaches 2^20 clocks, and 2^37
// requests to one channel take days of host time.
constexpr unsigned kBankBits = 6;
constexpr unsigned kOrderBits = 37;
constexpr unsigned kWaitShift = kBankBits + kOrderBits + 1;
static_assert(DramConfig::kMaxBanksPerChannel == 1U << kBankBits);

constexpr std::uint64_t bit(unsigned bank) { return std::uint64_t{1} << bank; }
constexpr std::uint8_t bucket(std::uint64_t line) { return line ^ (line >> 8) ^ (line >> 16); }

}  // namespace

ChannelController::ChannelController(const Machine& machine, std::uint32_t channel,
                                     const DramCommandListener& listener)
    : refresh_due_(machine.dram.timing.refi == 0 ? kNever : machine.dram.timing.refi),
      banks_(machine.dram.ranks * machine.dram.banks),
      ratio_(machine.clock_hz, machine.dram.clock_hz),
      read_clocks_(machine.dram.timing.cas + machine.dram.burst_clocks(machine.line_bytes)),
      config_(machine.dram),
      devices_(machine.dram, machine.line_bytes, channel, listener) {
  queue(false).capacity = config_.read_queue;
  queue(true).capacity = config_.write_queue;
}

void ChannelController::take(RequestIndex index, Completions& completions) {
  const ChannelRequest& request = pool_[index];
  const DramClock clock = ratio_.clock_at(request.arrival);
  run_before(clock, completions);
  devices_.expect_commands(clock);
  used_ = true;
  ++(request.write ? statistics_.writes : statistics_.reads);

  if (!waiting_.empty() || !admit(index, clock, completions)) {
    pool_.append(waiting_, index);
    waiting_writes_ += request.write;
  } else {
    plan_with(request.bank);
  }
  run_before(clock + 1, completions);
}

Cycle ChannelController::earliest_completion() const {
  if (queue(false).size == 0 && waiting_.empty()) return kNever;
  // Everything completes as a result of some read or write command.
  DramClock access = std::min(plan_.clock, refresh_due_);
  if (plan_.alone && plan_.clock < refresh_due_) {
    const DramCommand::Kind kind = proposal(plan_.bank).kind;
    if (kind == DramCommand::kPrecharge) access += config_.timing.rp;
    if (kind >= DramCommand::kActivate) access += config_.timing.rcd;
  }
  const bool may_end_on_admission = !waiting_.empty() && waiting_writes_ + queue(true).size != 0;
  return may_end_on_admission ? ratio_.cycle_after(access) : ratio_.cycle_at(access + read_clocks_);
}

void ChannelController::add_statistics(DramClock now, DramStatistics& totals) const {
  totals += statistics_;
  devices_.add_statistics(now, totals);
}

// ---- The queues --------------------------------------------------------------------------------

/// Merges or queues the request, unless its queue is full.
bool ChannelController::admit(RequestIndex index, DramClock clock, Completions& completions) {
  ChannelRequest& request = pool_[index];
  if (find_line(true, request) != kNoRequest) {
    ++(request.write ? statistics_.merged_writes : statistics_.merged_reads);
    complete(
        index,
        request.write ? ratio_.cycle_after(clock) : ratio_.cycle_at(clock + config_.timing.forward),
        completions);
    pool_.release(index);
    return true;
  }
  const bool may_share = config_.merge_reads && !request.write;
  if (const RequestIndex same = may_share ? find_line(false, request) : kNoRequest;
      same != kNoRequest) {
    ++statistics_.merged_reads;
    request.merged = std::exchange(pool_[same].merged, index);
    return true;
  }
  if (queue(request.write).size == queue(request.write).capacity) return false;
  enqueue(index);
  if (request.write) complete(index, ratio_.cycle_after(clock), completions);
  return true;
}

[[gnu::noinline]] void ChannelController::admit_waiting(DramClock clock, Completions& completions) {
  while (!waiting_.empty()) {
    const RequestIndex index = waiting_.first;
    const bool write = pool_[index].write;
    pool_.unlink(waiting_, index);
    if (!admit(index, clock, completions)) {
      pool_.prepend(waiting_, index);
      return;
    }
    waiting_writes_ -= write;
  }
}

inline RequestIndex ChannelController::find_line(bool write, const ChannelRequest& request) const {
  if (queue(write).lines[bucket(request.line)] == 0) return kNoRequest;
  return pool_.find(banks_[request.bank].queues[write].requests.first, &ChannelRequest::line,
                    request.line);
}

inline void ChannelController::enqueue(RequestIndex index) {
  ChannelRequest& request = pool_[index];
  Queue& whole = queue(request.write);
  BankQueue& bank = banks_[request.bank].queues[request.write];
  request.order = next_order_++ & (bit(kOrderBits) - 1);
  pool_.append(bank.requests, index);
  if (bank.first_hit == kNoRequest && request.row == devices_.open_row(request.bank)) {
    bank.first_hit = index;
  }
  ++whole.size;
  ++whole.lines[bucket(request.line)];
  whole.banks_with_requests |= bit(request.bank);
  propose(request.bank);
}

/// The request is the first hit of its bank.
inline void ChannelController::dequeue(RequestIndex index) {
  const ChannelRequest& request = pool_[index];
  Queue& whole = queue(request.write);
  BankQueue& bank = banks_[request.bank].queues[request.write];
  bank.first_hit = pool_.find(request.next, &ChannelRequest::row, request.row);
  pool_.unlink(bank.requests, index);
  --whole.size;
  --whole.lines[bucket(request.line)];
  if (bank.requests.empty()) whole.banks_with_requests &= ~bit(request.bank);
}

inline void ChannelController::complete(RequestIndex index, Cycle cycle, Completions& completions) {
  const ChannelRequest& request = pool_[index];
  if (!request.write) statistics_.read_latency_cycles += cycle - request.arrival;
  completions.push_back({request.id, cycle});
}

// ---- Scheduling --------------------------------------------------------------------------------

/// What the bank would do next. An activate is never wasted: the request that it was for goes
/// first, whether reads or writes are being served.
inline void ChannelController::propose(unsigned bank) {
  Bank& own = banks_[bank];
  const BankQueue& served = own.queues[draining_];
  RequestIndex index = own.committed != kNoRequest ? own.committed : served.first_hit;
  DramCommand::Kind kind = DramCommand::kRead;
  if (index != kNoRequest) {
    kind = pool_[index].write ? DramCommand::kWrite : DramCommand::kRead;
  } else {
    index = served.requests.first;
    if (index == kNoRequest) return;
    kind = devices_.open_row(bank) == ChannelDevices::kClosed ? DramCommand::kActivate
                                                              : DramCommand::kPrecharge;
  }
  const std::uint64_t moves_no_data = kind >= DramCommand::kActivate ? bit(kOrderBits) : 0;
  own.proposal = {.bank_ready = devices_.bank_ready(bank, kind),
                  .priority = (moves_no_data | pool_[index].order) << kBankBits | bank,
                  .request = index,
                  .gate = static_cast<std::uint8_t>(devices_.gate_of(bank, kind)),
                  .kind = kind};
}

inline void ChannelController::row_changed(unsigned bank) {
  const std::uint32_t row = devices_.open_row(bank);
  for (BankQueue& own : banks_[bank].queues) {
    own.first_hit = row == ChannelDevices::kClosed
                        ? kNoRequest
                        : pool_.find(own.requests.first, &ChannelRequest::row, row);
  }
  propose(bank);
}

inline bool ChannelController::should_drain() const {
  const std::uint32_t writes = queue(true).size;
  const bool stays = draining_ && writes > config_.drain_low;
  return stays || writes > config_.drain_high || queue(false).size == 0;
}

inline std::uint64_t ChannelController::key_of(unsigned bank) const {
  const Proposal& next = proposal(bank);
  const DramClock now = devices_.bus_free();
  const DramClock ready = std::max({now, next.bank_ready, devices_.gate_opens(next.gate)});
  return (ready - now) << kWaitShift | next.priority;
}

inline void ChannelController::plan_among(std::uint64_t rivals) {
  const std::uint64_t banks = proposing_banks();
  if (banks == 0) {
    plan_ = {};
    return;
  }
  std::uint64_t best = ~std::uint64_t{0};
  for (std::uint64_t left = banks & rivals; left != 0; left &= left - 1)
    best = std::min(best, key_of(std::countr_zero(left)));
  plan_ = {.clock = devices_.bus_free() + (best >> kWaitShift),
           .bank = static_cast<unsigned>(best & (bit(kBankBits) - 1)),
           .alone = (banks & (banks - 1)) == 0};
}

void ChannelController::plan() {
  if (draining_ != should_drain()) {
    draining_ = !draining_;
    for (std::uint64_t left = proposing_banks(); left != 0; left &= left - 1)
      propose(std::countr_zero(left));
  }
  plan_among(~std::uint64_t{0});
}

/// Only this bank has changed since the last plan, so the others are still behind that plan's.
void ChannelController::plan_with(unsigned bank) {
  if (draining_ != should_drain() || plan_.bank == bank) return plan();
  plan_among(bit(bank) | bit(plan_.bank));
}

// ---- Commands ----------------------------------------------------------------------------------

[[gnu::flatten, gnu::noinline]] void ChannelController::issue_before(DramClock clock,
                                                                     Completions& completions) {
  do {
    if (plan_.clock < refresh_due_) {
      issue_plan(completions);
    } else {
      refresh(clock);
    }
    plan();
  } while (std::min(plan_.clock, refresh_due_) < clock);
}

void ChannelController::issue_plan(Completions& completions) {
  const unsigned bank = plan_.bank;
  const RequestIndex index = proposal(bank).request;
  ChannelRequest& request = pool_[index];
  switch (proposal(bank).kind) {
    case DramCommand::kPrecharge:
      request.precharged = true;
      devices_.precharge(bank, plan_.clock);
      row_changed(bank);
      break;
    case DramCommand::kActivate:
      request.activated = true;
      devices_.activate(bank, request.row, plan_.clock);
      banks_[bank].committed = index;
      committed_banks_ |= bit(bank);
      row_changed(bank);
      break;
    default:
      issue_access(index, plan_.clock, completions);
  }
}

void ChannelController::issue_access(RequestIndex index, DramClock clock,
                                     Completions& completions) {
  const ChannelRequest& request = pool_[index];
  const unsigned bank = request.bank;
  ++(!request.activated   ? statistics_.row_hits
     : request.precharged ? statistics_.row_conflicts
                          : statistics_.row_misses);
  devices_.access(bank, request.write, clock);
  dequeue(index);
  banks_[bank].committed = kNoRequest;
  committed_banks_ &= ~bit(bank);
  propose(bank);

  if (request.write) {
    pool_.release(index);
  } else {
    const Cycle cycle = ratio_.cycle_at(clock + read_clocks_);
    for (RequestIndex each = index; each != kNoRequest; each = pool_[each].merged) {
      complete(each, cycle, completions);
      pool_.release(each);
    }
  }
  if (!waiting_.empty()) admit_waiting(clock, completions);
}

/// Makes the refresh that is due. If the channel is idle, also counts all but the last of those
/// that fall due before `before`.
[[gnu::cold, gnu::noinline]] void ChannelController::refresh(DramClock before) {
  const bool idle = !used_;
  devices_.refresh(refresh_due_, idle && config_.power_down);
  refresh_due_ += config_.timing.refi;
  const std::uint64_t banks = queue(false).banks_with_requests | queue(true).banks_with_requests;
  used_ = banks != 0;
  committed_banks_ = 0;
  for (std::uint64_t left = banks; left != 0; left &= left - 1) {
    banks_[std::countr_zero(left)].committed = kNoRequest;
    row_changed(std::countr_zero(left));
  }
  if (idle && refresh_due_ < before && !devices_.has_listener()) {
    const std::uint64_t rounds = (before - 1 - refresh_due_) / config_.timing.refi;
    devices_.skip_refreshes(rounds);
    refresh_due_ += rounds * config_.timing.refi;
  }
}

}  // namespace traxlab::sim
