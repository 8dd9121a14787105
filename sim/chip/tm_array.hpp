#pragma once

#include <deque>
#include <span>
#include <vector>

#include "sim/chip/crew.hpp"
#include "sim/chip/serial_share.hpp"
#include "sim/chip/tm_group.hpp"

namespace traxlab::sim {

/// All the TMs of a launch. They run a window side by side on the host's cores, and what they send
/// comes out in the one order that does not depend on how they were shared out.
class TmArray {
 public:
  TmArray(const LaunchPlan& plan, Storage& storage, Observations& observations);

  void run(const Window& window);

  /// Those of the last window, by cycle and then by TM.
  std::span<const Request* const> requests() const { return requests_; }
  /// By cycle, TM and thread.
  std::span<const Event* const> events() const { return events_; }
  /// Replaces the events with the lines that threads have begun and not ended.
  void flush_lines();

  Tm& operator[](std::uint32_t number) const {
    crew_.await_rest();
    return *tms_[number];
  }
  std::uint32_t halted_threads() const;
  Cycle after_last_halt() const;
  unsigned host_threads() const { return crew_.threads(); }
  double serial_share() const { return serial_share_.share(); }

  /// All that the TMs count, up to `now`.
  Statistics statistics(Cycle now) const;
  Profile profile(Cycle now) const;
  /// The few totals of a timeline, which are quick to gather.
  Timeline::Sample totals(Cycle now) const;
  std::uint64_t stores() const;

 private:
  void run_group(unsigned group);
  void merge_requests(Cycle begin);
  void merge_events();

  const LaunchPlan& plan_;
  std::deque<TmGroup> groups_;
  std::vector<Tm*> tms_;
  std::vector<std::span<const Request>> last_requests_;  ///< of each group but the first
  std::vector<const Request*> requests_;
  std::vector<std::uint32_t> places_;
  std::vector<const Event*> events_;
  SerialShare serial_share_;
  Window last_window_;
  alignas(128) Window window_;
  alignas(128) Crew crew_;
};

}  // namespace traxlab::sim
