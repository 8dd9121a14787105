#include "sim/chip/crew.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <utility>

#include "support/worker_pool.hpp"

namespace traxlab::sim {
namespace {

using namespace std::chrono_literals;

/// Spins until `is_done`, for some tens of microseconds at most.
template <class Condition>
bool spin(Condition is_done) {
  constexpr unsigned kSpins = 4000;
  for (unsigned i = 0; i < kSpins; ++i) {
    if (is_done()) return true;
    hwy::Pause();
  }
  return false;
}

}  // namespace

Crew::Crew(unsigned tasks, std::function<void(unsigned)> do_task,
           std::function<bool(unsigned)> work_ahead)
    : threads_(std::min(tasks, available_cores())),
      do_task_(std::move(do_task)),
      work_ahead_(std::move(work_ahead)),
      tasks_(tasks) {
  for (unsigned thread = 1; thread < threads_; ++thread)
    workers_.emplace_back(&Crew::work, this, thread);
}

Crew::~Crew() {
  dismissed_ = true;
  ++round_;
  round_.notify_all();
  workers_.clear();
}

void Crew::run_round() {
  if (is_alone()) {
    for (unsigned number = 0; number < tasks_.size(); ++number) do_task_(number);
    return;
  }
  const Round round = round_.load(std::memory_order_relaxed) + 1;
  round_.store(round, std::memory_order_release);
  if (sleepers_.load(std::memory_order_relaxed) != 0) round_.notify_all();
  for (unsigned number = 0; number < tasks_.size(); number += threads_) perform(number, round);
  for (const Task& task : tasks_) {
    while (!task.is_finished(round) && work_ahead_(0)) continue;
  }
  // Even a look at a task slows its thread down, so one that was on time last round is left alone.
  const bool are_late = std::exchange(were_late_, false);
  for (unsigned number = 0; number < tasks_.size(); ++number) {
    const Task& task = tasks_[number];
    const auto is_finished = [&] { return task.is_finished(round); };
    if (is_finished() || (!are_late && spin(is_finished))) continue;
    were_late_ |= try_task(number, round, Then::kLetGo);
  }
  for (unsigned number = 0; number < tasks_.size(); ++number) await(number, round);
  if (alone_until_ != Clock::time_point{}) await_rest();
  for (const Task& task : tasks_) {
    if (task.failure) std::rethrow_exception(task.failure);
  }
}

void Crew::await_rest() const {
  for (const Task& task : tasks_) {
    while (task.is_held.load(std::memory_order_acquire)) std::this_thread::yield();
  }
}

bool Crew::is_alone() {
  if (alone_until_ != Clock::time_point{} && Clock::now() > alone_until_) alone_until_ = {};
  return threads_ == 1 || alone_until_ != Clock::time_point{};
}

void Crew::work(unsigned thread) {
  for (Round round = 0;;) {
    if (!spin([&] { return round_.load(std::memory_order_relaxed) != round; })) {
      ++sleepers_;
      round_.wait(round);
      --sleepers_;
    }
    round = round_.load(std::memory_order_acquire);
    if (dismissed_) return;
    for (unsigned number = thread; number < tasks_.size(); number += threads_) {
      try_task(number, round, number + threads_ < tasks_.size() ? Then::kLetGo : Then::kWorkAhead);
    }
  }
}

void Crew::perform(unsigned number, Round round) {
  Task& task = tasks_[number];
  try {
    do_task_(number);
  } catch (...) {
    task.failure = std::current_exception();
  }
  task.last_done = round;
  task.finished.store(round, std::memory_order_release);
}

bool Crew::try_task(unsigned number, Round round, Then then) {
  Task& task = tasks_[number];
  if (task.is_held.load(std::memory_order_relaxed) ||
      task.is_held.exchange(true, std::memory_order_acquire)) {
    return false;
  }
  const bool is_due = task.last_done == round - 1;
  if (is_due) {
    perform(number, round);
    while (then == Then::kWorkAhead && round_.load(std::memory_order_relaxed) == round &&
           work_ahead_(number)) {
    }
  }
  task.is_held.store(false, std::memory_order_release);
  return is_due;
}

void Crew::await(unsigned number, Round round) {
  const auto is_finished = [&] { return tasks_[number].is_finished(round); };
  if (spin(is_finished)) return;
  const Clock::time_point start = Clock::now();
  while (!is_finished() && !try_task(number, round, Then::kLetGo)) std::this_thread::yield();
  // A shorter wait is a page fault or an interrupt; a longer one is another program's turn.
  constexpr int kPatience = 10;
  if (const Clock::time_point now = Clock::now(); now - start > 500us) {
    alone_until_ = now + std::min<Clock::duration>(kPatience * (now - start), 200ms);
  }
}

}  // namespace traxlab::sim
