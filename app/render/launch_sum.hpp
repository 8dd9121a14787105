// Launches of one program, one after another, as if they were one.
#pragma once

#include <map>

#include "sim/core/launch.hpp"

namespace traxlab::app {

class ProfileSum {
 public:
  void add(const sim::Profile& profile);
  sim::Profile sum() const;

 private:
  using Key = std::pair<std::uint32_t, std::uint32_t>;  // a context and an address

  std::vector<sim::Profile::Context> contexts_ = {{}};
  std::map<Key, std::uint32_t> callees_;
  std::map<Key, sim::Profile::Entry> entries_;
};

class LaunchSum {
 public:
  /// Of the launches so far.
  sim::Cycle cycles() const { return sum_.statistics.cycles; }
  /// Options whose cycles count from the start of the first launch, made to fit the next.
  sim::LaunchOptions for_next(const sim::LaunchOptions& whole) const;
  void add(const sim::LaunchResult& result, const sim::LaunchOptions& whole);
  /// It ends as the last launch did, and has no work items.
  sim::LaunchResult sum() &&;

 private:
  void add_timeline(const sim::Timeline& timeline);

  sim::LaunchResult sum_;
  ProfileSum profile_;
  sim::Cycle sample_cycles_ = 1;  // the least of every sample of the timeline but the last
  double serial_cycles_ = 0;
};

}  // namespace traxlab::app
