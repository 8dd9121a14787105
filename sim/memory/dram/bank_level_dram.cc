#include "sim/memory/dram/bank_level_dram.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace traxlab::sim {

BankLevelDram::BankLevelDram(const Machine& machine, const DramCommandListener& listener)
    : ratio_(machine.clock_hz, machine.dram.clock_hz),
      line_bits_(std::countr_zero(machine.line_bytes)),
      low_column_bits_(
          std::countr_zero(std::min(machine.dram.interleave_bytes, machine.dram.row_bytes)) -
          line_bits_),
      high_column_bits_(std::countr_zero(machine.dram.row_bytes) - line_bits_ - low_column_bits_),
      rank_and_bank_bits_(std::countr_zero(machine.dram.ranks * machine.dram.banks)),
      row_mask_(machine.dram.rows - 1),
      channel_count_(machine.dram.channels) {
  assert(!dram_inconsistency(machine.dram, machine.line_bytes));
  assert(machine.dram.channels <= DramConfig::kMaxChannels);
  channels_.reserve(machine.dram.channels);
  for (std::uint32_t channel = 0; channel < machine.dram.channels; ++channel) {
    channels_.emplace_back(machine, channel, listener);
  }
}

[[gnu::flatten]] Cycle BankLevelDram::submit(std::uint64_t id, std::uint64_t address, bool write,
                                             Cycle arrival) {
  assert(arrival >= earliest_arrival_);
  earliest_arrival_ = arrival;

  const std::uint64_t line = address >> line_bits_;
  const std::uint64_t stripe = line >> low_column_bits_;
  const auto channel = static_cast<unsigned>(stripe % channel_count_);
  const std::uint64_t page = (stripe / channel_count_) >> high_column_bits_;
  const std::size_t first = untold_.size();
  channels_[channel].submit(
      {.id = id,
       .line = line,
       .arrival = arrival,
       .row = static_cast<std::uint32_t>(page >> rank_and_bank_bits_) & row_mask_,
       .bank = static_cast<std::uint8_t>(page & ((1U << rank_and_bank_bits_) - 1)),
       .write = write},
      untold_);

  Cycle completion = kNever;
  if (untold_.size() > first && untold_.back().id == id) {
    completion = untold_.back().cycle;
    untold_.pop_back();
  }
  note_progress(channel, first);
  return completion;
}

[[gnu::flatten]] void BankLevelDram::advance(Cycle now, std::vector<DramCompletion>& completions) {
  earliest_arrival_ = std::max(earliest_arrival_, now);
  completions.insert(completions.end(), untold_.begin(), untold_.end());
  untold_.clear();
  next_event_ = kNever;
  // No request can come before the last one did, however far ahead of `now` that was.
  const DramClock clock = ratio_.clock_at(earliest_arrival_);
  for (std::uint64_t left = owing_channels_; left != 0; left &= left - 1) {
    const unsigned channel = std::countr_zero(left);
    channels_[channel].run_before(clock, completions);
    note_progress(channel, 0);
  }
}

DramStatistics BankLevelDram::statistics(Cycle now) {
  earliest_arrival_ = std::max(earliest_arrival_, now);
  const DramClock clock = ratio_.clock_at(earliest_arrival_);
  DramStatistics totals;
  for (unsigned channel = 0; channel < channels_.size(); ++channel) {
    const std::size_t first = untold_.size();
    channels_[channel].run_before(clock, untold_);
    note_progress(channel, first);
    channels_[channel].add_statistics(clock, totals);
  }
  return totals;
}

void BankLevelDram::note_progress(unsigned channel, std::size_t first) {
  const Cycle owed = channels_[channel].earliest_completion();
  owing_channels_ &= ~(std::uint64_t{1} << channel);
  owing_channels_ |= std::uint64_t{owed != kNever} << channel;
  next_event_ = std::min(next_event_, owed);
  for (std::size_t i = first; i < untold_.size(); ++i) {
    next_event_ = std::min(next_event_, untold_[i].cycle);
  }
}

}  // namespace traxlab::sim
