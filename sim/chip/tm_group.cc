#include "sim/chip/tm_group.hpp"

#include "sim/chip/prefetch.hpp"

namespace traxlab::sim {
namespace {

std::size_t arena_bytes(const LaunchPlan& plan, std::uint32_t count) {
  constexpr std::size_t kAlignmentSlack = 256;
  return count * (sizeof(Tm) + Tm::arena_bytes(plan.machine) + kAlignmentSlack);
}

std::size_t local_bytes_per_tm(const LaunchPlan& plan) {
  return plan.machine.tm.threads * Tm::local_stride(plan);
}

std::uint32_t addressee(const Reply& reply) { return reply.request.tm; }
std::uint32_t addressee(const Acknowledgement& acknowledgement) { return acknowledgement.tm; }

}  // namespace

TmGroup::TmGroup(const LaunchPlan& plan, Storage& storage, Observations& observations,
                 std::uint32_t first_tm, std::uint32_t count)
    : workspace_(plan, observations),
      first_tm_(first_tm),
      issue_loop_(choose_issue_loop(plan.priorities.lanes)),
      local_stores_(count * local_bytes_per_tm(plan), 0),
      arena_pages_(arena_bytes(plan, count), arena_bytes(plan, count)),
      arena_(arena_pages_.as<void>(), arena_bytes(plan, count)),
      tms_(&arena_) {
  constexpr std::uint32_t kShortBudget = 16;
  if (count != plan.machine.tms()) workspace_.budget_after_chip = kShortBudget;
  tms_.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    tms_.emplace_back(plan, first_tm + i, storage.l1s[first_tm + i], workspace_,
                      local_stores_.as<std::uint8_t>() + i * local_bytes_per_tm(plan), arena_);
  }
}

template <class Answer>
void TmGroup::deliver(std::span<const Answer> answers) {
  if (tms_.size() == tms_[0].plan.machine.tms()) {
    for (const Answer& answer : answers) tms_[addressee(answer)].receive(answer);
    return;
  }
  // Which are for this group is a coin toss to the host, so they are picked out without a branch.
  own_answers_.resize(std::max(own_answers_.size(), answers.size()));
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < answers.size(); ++i) {
    own_answers_[count] = i;
    count += addressee(answers[i]) - first_tm_ < tms_.size() ? 1 : 0;
  }
  for (const std::uint32_t i : std::span(own_answers_).first(count))
    tms_[addressee(answers[i]) - first_tm_].receive(answers[i]);
}

void TmGroup::run(const Window& window) {
  if (first_tm_ != 0) {  // as a rule, on another host thread than the uncore
    prefetch<Intent::kRead>(window.replies);
    prefetch<Intent::kRead>(window.acknowledgements);
    prefetch<Intent::kWrite>(std::span(workspace_.requests));
  }
  workspace_.requests.clear();
  workspace_.events.clear();
  deliver(window.replies);
  deliver(window.acknowledgements);
  if (window.begins_epoch) {
    for (Tm& tm : tms_) tm.l1.begin_epoch(window.written_ranges);
  }
  issue_loop_(tms_, window.end);
}

bool TmGroup::work_ahead() {
  for (std::size_t tried = 0; tried < tms_.size(); ++tried) {
    if (tms_[next_to_work_ahead_].run_one_early()) return true;
    if (++next_to_work_ahead_ == tms_.size()) next_to_work_ahead_ = 0;
  }
  return false;
}

Tally TmGroup::tally_at(Cycle now) const {
  Tally tally = workspace_.tally;
  for (const Tm& tm : tms_) tm.close(tally, now);
  return tally;
}

}  // namespace traxlab::sim
