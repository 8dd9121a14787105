#pragma once

#include <cstdint>
#include <vector>

#include "sim/memory/dram/channel_controller.hpp"
#include "sim/memory/dram/dram_timing.hpp"

namespace traxlab::sim {

/// Channels of ranks of banks. The channels are independent, so each is brought up to date only
/// when a request comes to it, when it owes a completion, or when the totals are wanted.
class BankLevelDram final : public DramTiming {
 public:
  /// With a listener, idle time has a cost: every refresh is made, for it to hear.
  explicit BankLevelDram(const Machine& machine, const DramCommandListener& listener = {});

  Cycle submit(std::uint64_t id, std::uint64_t address, bool write, Cycle arrival) override;
  Cycle next_event() const override { return next_event_; }
  void advance(Cycle now, std::vector<DramCompletion>& completions) override;
  DramStatistics statistics(Cycle now) override;

 private:
  /// Notes what a channel has just put in `untold_` from `first` on, and what it still owes.
  void note_progress(unsigned channel, std::size_t first);

  ClockRatio ratio_;
  // The fields of an address, from the low end. Its channel lies between two parts of its column.
  unsigned line_bits_;
  unsigned low_column_bits_;
  unsigned high_column_bits_;
  unsigned rank_and_bank_bits_;
  std::uint32_t row_mask_;
  Divisor channel_count_;

  std::vector<ChannelController> channels_;
  std::uint64_t owing_channels_ = 0;
  std::vector<DramCompletion> untold_;
  Cycle next_event_ = kNever;
  Cycle earliest_arrival_ = 0;
};

}  // namespace traxlab::sim
