#include "sim/memory/dram/channel_devices.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace traxlab::sim {
namespace {

void hold_until(DramClock& ready, DramClock clock) { ready = std::max(ready, clock); }

std::uint32_t access_spacing(const DramTimings& timing, std::uint32_t burst, bool first_writes,
                             bool same_rank, bool second_writes) {
  const std::uint32_t first_data_end = (first_writes ? timing.cwd : timing.cas) + burst;
  const std::uint32_t second_data = second_writes ? timing.cwd : timing.cas;
  // The data bus rests whenever another set of chips, or the controller, takes over driving it.
  const bool turns = !same_rank || (!first_writes && second_writes);
  const std::uint32_t bus_free = first_data_end + (turns ? timing.rtrs : 0);
  const std::uint32_t for_bus = bus_free - std::min(bus_free, second_data);
  if (!same_rank) return for_bus;
  const bool reads_after_write = first_writes && !second_writes;
  return std::max({for_bus, timing.ccd, reads_after_write ? first_data_end + timing.wtr : 0});
}

}  // namespace

ChannelDevices::ChannelDevices(const DramConfig& config, std::uint32_t line_bytes,
                               std::uint32_t channel, const DramCommandListener& listener)
    : banks_(config.ranks * config.banks),
      ranks_(config.ranks),
      bank_bits_(std::countr_zero(config.banks)),
      burst_(config.burst_clocks(line_bytes)),
      timing_(config.timing),
      channel_(channel),
      listener_(listener) {
  assert(config.ranks <= kMaxRanks);
  for (const bool first : {false, true}) {
    for (const bool same_rank : {false, true}) {
      for (const bool second : {false, true}) {
        access_spacing_[first][same_rank][second] =
            access_spacing(timing_, burst_, first, same_rank, second);
      }
    }
  }
}

void ChannelDevices::activate(unsigned bank, std::uint32_t row, DramClock clock) {
  banks_[bank] = {.row = row,
                  .activate_at = clock + timing_.rc,
                  .access_at = clock + timing_.rcd,
                  .precharge_at = clock + timing_.ras};
  Rank& rank = ranks_[bank >> bank_bits_];
  if (rank.open_banks++ == 0) rank.open_since = clock;
  rank.window_ends[rank.oldest_window] = clock + timing_.faw;
  rank.oldest_window = (rank.oldest_window + 1) % rank.window_ends.size();
  gates_[gate_of(bank, DramCommand::kActivate)] =
      std::max(clock + timing_.rrd, rank.window_ends[rank.oldest_window]);
  ++statistics_.activates;
  send(DramCommand::kActivate, bank, clock);
}

void ChannelDevices::precharge(unsigned bank, DramClock clock) {
  send(DramCommand::kPrecharge, bank, clock);
  close(bank, clock);
}

void ChannelDevices::access(unsigned bank, bool write, DramClock clock) {
  hold_until(banks_[bank].precharge_at,
             clock + (write ? timing_.cwd + burst_ + timing_.wr : timing_.rtp));
#pragma GCC unroll 1
  for (unsigned rank = 0; rank < ranks_.size(); ++rank) {
    const auto& spacing = access_spacing_[write][rank == bank >> bank_bits_];
    hold_until(gates_[rank * kGatesPerRank + DramCommand::kRead], clock + spacing[0]);
    hold_until(gates_[rank * kGatesPerRank + DramCommand::kWrite], clock + spacing[1]);
  }
  statistics_.bus_clocks += burst_;
  send(write ? DramCommand::kWrite : DramCommand::kRead, bank, clock);
}

void ChannelDevices::refresh(DramClock due, bool sleep) {
  end_sleep(due);
  hold_until(bus_free_, due);
  for (unsigned rank = 0; rank < ranks_.size(); ++rank) precharge_all(rank);
  for (unsigned rank = 0; rank < ranks_.size(); ++rank) refresh_rank(rank);
  if (sleep) asleep_from_ = bus_free_ - 1 + timing_.rfc;
}

void ChannelDevices::skip_refreshes(std::uint64_t rounds) {
  statistics_.refreshes += rounds * ranks_.size();
  // Takes the time that they keep the ranks awake off the sleep that they interrupt.
  if (asleep_from_ != kNever) asleep_from_ += rounds * (ranks_.size() - 1 + timing_.rfc);
}

void ChannelDevices::expect_commands(DramClock clock) {
  hold_until(bus_free_, clock > asleep_from_ ? clock + timing_.xp : clock);
  end_sleep(clock);
}

void ChannelDevices::add_statistics(DramClock now, DramStatistics& totals) const {
  const DramClock until = std::max(now, bus_free_);
  DramStatistics own = statistics_;
  for (const Rank& rank : ranks_) {
    if (rank.open_banks != 0) own.active_clocks += until - rank.open_since;
  }
  own.power_down_clocks += ranks_.size() * (until - std::min(until, asleep_from_));
  own.precharged_clocks = ranks_.size() * until - own.active_clocks - own.power_down_clocks;
  totals += own;
}

inline void ChannelDevices::send(DramCommand::Kind kind, unsigned bank, DramClock clock) {
  assert(clock >= bus_free_);
  bus_free_ = clock + 1;
  if (listener_) [[unlikely]] {
    report(kind, bank, clock);
  }
}

[[gnu::cold]] void ChannelDevices::report(DramCommand::Kind kind, unsigned bank,
                                          DramClock clock) const {
  listener_({.clock = clock,
             .kind = kind,
             .channel = channel_,
             .rank = bank >> bank_bits_,
             .bank = bank & ((1U << bank_bits_) - 1),
             .row = banks_[bank].row});
}

inline void ChannelDevices::close(unsigned bank, DramClock clock) {
  banks_[bank].row = kClosed;
  hold_until(banks_[bank].activate_at, clock + timing_.rp);
  Rank& rank = ranks_[bank >> bank_bits_];
  hold_until(rank.refresh_at, banks_[bank].activate_at);
  if (--rank.open_banks == 0) statistics_.active_clocks += clock - rank.open_since;
}

void ChannelDevices::precharge_all(unsigned rank) {
  if (ranks_[rank].open_banks == 0) return;
  const unsigned first = rank << bank_bits_;
  const unsigned end = (rank + 1) << bank_bits_;
  DramClock clock = bus_free_;
  for (unsigned bank = first; bank < end; ++bank) hold_until(clock, banks_[bank].precharge_at);
  send(DramCommand::kPrechargeAll, first, clock);
  for (unsigned bank = first; bank < end; ++bank) {
    if (banks_[bank].row != kClosed) close(bank, clock);
  }
}

void ChannelDevices::refresh_rank(unsigned rank) {
  const unsigned first = rank << bank_bits_;
  const DramClock clock = std::max(bus_free_, ranks_[rank].refresh_at);
  send(DramCommand::kRefresh, first, clock);
  hold_until(gates_[gate_of(first, DramCommand::kActivate)], clock + timing_.rfc);
  ++statistics_.refreshes;
}

inline void ChannelDevices::end_sleep(DramClock clock) {
  if (clock > asleep_from_) statistics_.power_down_clocks += ranks_.size() * (clock - asleep_from_);
  asleep_from_ = kNever;
}

}  // namespace traxlab::sim
