#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace traxlab::sim {

/// Host threads that do the same few tasks over and over, a round of some microseconds at a time.
///
/// At that grain they must spin, which is ruinous when they have to share cores. So the caller
/// does any task that its thread has not begun, and after waiting long for one that the system has
/// put aside, does without the others for many times as long.
class Crew {
 public:
  /// Takes no more threads than the host has cores, the caller's among them.
  /// A thread that has done its task and must wait calls `work_ahead` for it, until that says no.
  Crew(unsigned tasks, std::function<void(unsigned)> do_task,
       std::function<bool(unsigned)> work_ahead);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Does each task once. All that came before is seen by the tasks, and all they do by the caller.
  void run_round();

  /// Until the next round, no thread works ahead any more.
  void await_rest() const;

  unsigned threads() const { return threads_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Round = std::uint32_t;

  enum class Then : std::uint8_t { kLetGo, kWorkAhead };

  struct alignas(128) Task {
    std::atomic<bool> is_held = false;
    Round last_done = 0;  ///< as `finished`, but in the holder's own cache line
    alignas(128) std::atomic<Round> finished = 0;
    std::exception_ptr failure;

    bool is_finished(Round round) const {
      return finished.load(std::memory_order_acquire) == round;
    }
  };

  void work(unsigned thread);
  void perform(unsigned number, Round round);
  /// Does the task, unless it is done or another thread holds it.
  bool try_task(unsigned number, Round round, Then then);
  void await(unsigned number, Round round);
  bool is_alone();

  unsigned threads_;
  std::function<void(unsigned)> do_task_;
  std::function<bool(unsigned)> work_ahead_;
  std::vector<Task> tasks_;
  std::vector<std::jthread> workers_;

  alignas(128) std::atomic<Round> round_ = 0;
  std::atomic<bool> dismissed_ = false;

  /// A thread that falls asleep just as a round begins may be missed, until the next round.
  alignas(128) std::atomic<unsigned> sleepers_ = 0;
  Clock::time_point alone_until_{};
  bool were_late_ = true;  ///< the caller did another thread's task in the last round
};

}  // namespace traxlab::sim
