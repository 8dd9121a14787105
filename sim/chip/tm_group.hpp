#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "sim/core/issue_loop.hpp"
#include "sim/core/tm.hpp"
#include "sim/memory/uncore.hpp"
#include "sim/memory/zeroed_pages.hpp"

namespace traxlab::sim {

/// The cycles that every TM is to run next, and the news from outside that it needs for them.
struct Window {
  Cycle end = 0;
  std::span<const Reply> replies = {};  ///< these two for the whole chip
  std::span<const Acknowledgement> acknowledgements = {};
  bool begins_epoch = true;
  std::uint32_t written_ranges = 0;  ///< a bit for each range that has been stored to
};

/// Consecutive TMs, which one host thread at a time runs one after another.
class TmGroup {
 public:
  TmGroup(const LaunchPlan& plan, Storage& storage, Observations& observations,
          std::uint32_t first_tm, std::uint32_t count);

  /// Leaves the window's requests and events, and only those, in the workspace.
  void run(const Window& window);

  /// Does a little of a later window's work, or says that there is none to do.
  bool work_ahead();

  Workspace& workspace() { return workspace_; }
  const Workspace& workspace() const { return workspace_; }
  std::span<Tm> tms() { return tms_; }
  std::span<const Tm> tms() const { return tms_; }

  /// The counts of these TMs, exact as of `now`.
  Tally tally_at(Cycle now) const;

 private:
  template <class Answer>
  void deliver(std::span<const Answer> answers);

  Workspace workspace_;
  std::uint32_t first_tm_;
  std::uint32_t next_to_work_ahead_ = 0;
  std::vector<std::uint32_t> own_answers_;
  IssueLoop issue_loop_;
  ZeroedPages local_stores_;
  ZeroedPages arena_pages_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::vector<Tm> tms_;
};

}  // namespace traxlab::sim
