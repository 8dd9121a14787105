#pragma once

#include <deque>
#include <vector>

#include "sim/core/run_ahead.hpp"

namespace traxlab::sim {

/// A thread's next trace, made by a host thread that would otherwise be waiting for the others.
/// The thread's own Speculation has gone on to it, so the last trace's history is kept here.
struct EarlyTrace {
  Speculation last;
  std::vector<StraightRun> runs;
  RunAhead::Stop stop = RunAhead::Stop::kFull;
};

/// Lends them out. Few are in use at a time, and those stay in the host's cache.
class EarlyTraces {
 public:
  EarlyTrace& take() {
    if (spare_.empty()) return all_.emplace_back();
    EarlyTrace& trace = *spare_.back();
    spare_.pop_back();
    return trace;
  }
  /// It stays as it is until the next `take`.
  void give_back(EarlyTrace& trace) { spare_.push_back(&trace); }

 private:
  std::deque<EarlyTrace> all_;
  std::vector<EarlyTrace*> spare_;
};

}  // namespace traxlab::sim
