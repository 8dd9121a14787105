#include "sim/memory/l2_cache.hpp"

#include <bit>
#include <utility>

namespace traxlab::sim {

L2Cache::L2Cache(const Machine& machine, CacheTags& tags, L2Counts& counts, Answers& answers)
    : config_(machine.l2),
      way_in_(machine.l1_latency() + machine.link_latency),
      latency_(machine.l2_latency()),
      way_out_(machine.link_latency),
      epoch_(machine.epoch()),
      line_shift_(std::countr_zero(machine.line_bytes)),
      tags_(tags),
      counts_(counts),
      answers_(answers),
      bank_free_(config_.banks),
      write_buffer_(config_.enabled ? config_.write_buffer_lines : 0),
      transfers_(std::max(machine.tms_per_l2 * 8, 256U)),
      dram_link_(config_.bytes_per_cycle),
      unused_places_(config_.misses_in_flight) {}

[[gnu::flatten]] void L2Cache::accept(const Request& request) {
  const Cycle arrival = request.cycle + way_in_;
  retire(arrival + latency_);

  const std::uint32_t line = request.address >> line_shift_;
  Cycle& bank_free = bank_free_[line & (config_.banks - 1)];
  const Cycle start = std::max(arrival, bank_free);
  bank_free = start + 1;
  counts_.total.bank_conflicts += start - arrival;

  if (request.kind == Request::Kind::kStore) {
    store(request, line, start + latency_);
  } else {
    load(request, line, start + latency_);
  }
}

void L2Cache::load(const Request& request, std::uint32_t line, Cycle looked_up) {
  RangeStatistics& range = counts_.ranges[request.range];
  ++counts_.total.loads;
  ++range.l2_loads;
  if (tags_.use(line)) {
    ++counts_.total.hits;
    return reply(request, looked_up);
  }
  ++counts_.total.misses;
  ++range.l2_misses;

  std::uint32_t id = transfers_.find(line);
  if (id != Transfers::kNone) {
    ++counts_.total.merged;
  } else {
    ++range.dram_reads;
    id = begin_transfer(line, false, looked_up);
    if (config_.enabled) transfers_.list(id);
  }
  Transfer& transfer = transfers_[id];
  if (transfer.completed != kNever) return reply(request, std::max(looked_up, transfer.completed));
  transfer.waiters.push_back({looked_up, request});
}

void L2Cache::store(const Request& request, std::uint32_t line, Cycle looked_up) {
  ++counts_.total.stores;
  std::uint32_t leaving = line;
  if (!write_buffer_.empty()) {
    leaving = std::exchange(write_buffer_[line & (write_buffer_.size() - 1)], line);
    if (leaving == 0 || leaving == line) return reply(request, looked_up);
  }
  // The store stays in flight until the DRAM has taken the line, so a slow DRAM slows the TMs.
  transfers_[begin_transfer(leaving, true, looked_up)].waiters.push_back({looked_up, request});
}

std::uint32_t L2Cache::begin_transfer(std::uint32_t line, bool write, Cycle cycle) {
  const std::uint32_t id = transfers_.take(line);
  Transfer& transfer = transfers_[id];
  transfer.write = write;
  transfer.queued = cycle;
  transfer.completed = kNever;
  unsent_.push_back(id);
  ++incomplete_;
  return id;
}

void L2Cache::send(Cycle horizon, std::vector<DramRequest>& sent) {
  const std::uint32_t line_bytes = 1U << line_shift_;
  for (; !unsent_.empty(); unsent_.pop_front()) {
    const Transfer& transfer = transfers_[unsent_.front()];
    Cycle ready = std::max(transfer.queued, last_sent_);
    if (unused_places_ == 0) {
      const auto* const done = completed_.next(CompletedTransfers::kReusePlace);
      if (done == nullptr) return;
      ready = std::max(ready, done->cycle + epoch_);
    }
    if (dram_link_.finish(ready, line_bytes) >= horizon) return;
    const Cycle cycle = dram_link_.pass(ready, line_bytes);
    counts_.total.limit_stalls += cycle - transfer.queued;
    sent.push_back(
        {cycle, transfers_.line(unsent_.front()) << line_shift_, unsent_.front(), transfer.write});
    last_sent_ = ready;
    if (unused_places_ == 0) {
      completed_.pass(CompletedTransfers::kReusePlace);
    } else {
      --unused_places_;
    }
  }
}

void L2Cache::complete(std::uint32_t id, Cycle cycle) {
  Transfer& transfer = transfers_[id];
  transfer.completed = cycle;
  --incomplete_;
  const bool fills = config_.enabled && !transfer.write;
  completed_.add({cycle, fills ? transfers_.line(id) : 0, id});
}

[[gnu::flatten]] void L2Cache::answer(Cycle horizon) {
  while (const auto* const done = completed_.take_before(horizon, CompletedTransfers::kAnswer)) {
    std::vector<Waiter>& waiters = transfers_[done->id].waiters;
    for (const Waiter& waiter : waiters)
      reply(waiter.request, std::max(waiter.earliest, done->cycle));
    waiters.clear();
    if (done->line == 0) transfers_.release(done->id);
  }
}

void L2Cache::retire(Cycle cycle) {
  if (cycle < epoch_) return;
  const Cycle end = cycle - epoch_ + 1;
  while (const auto* const done = completed_.take_before(end, CompletedTransfers::kFill)) {
    if (done->line == 0) continue;
    tags_.fill(done->line);
    transfers_.unlist(done->id);
    transfers_.release(done->id);
  }
}

void L2Cache::flush(Cycle cycle) {
  for (std::uint32_t& line : write_buffer_) {
    if (line != 0) begin_transfer(std::exchange(line, 0), true, cycle);
  }
}

void L2Cache::reply(const Request& request, Cycle ready) {
  if (request.kind == Request::Kind::kStore) {
    answers_.acknowledgements.push_back({ready + way_out_, request.tm});
  } else {
    answers_.replies.push_back({ready + way_out_, request});
  }
}

}  // namespace traxlab::sim
