// A worker's end of its socket. It keeps only the newest request, and says when to stop working on
// the one before.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "app/studio/preview/wire.hpp"

namespace traxlab::studio {

/// It has threads of its own, and lasts as long as the process. When the server goes, it kills the
/// process's group.
class Inbox {
 public:
  Inbox();

  /// Waits for a request, which is then the current one.
  void take();
  /// Only if that job is still the newest.
  bool take_if(std::uint64_t job);
  const WorkRequest& current() const { return current_; }
  /// Since it was taken.
  double seconds() const;

  /// Whether a newer request is there, or comes within that time.
  bool has_newer(double seconds = 0);
  /// Waits for one, and leaves it to be taken.
  WorkRequest newer();

  /// Clears `interrupt`. It is set after `limit` seconds, and by a newer request after `grace`.
  void allow(double grace, double limit);
  const std::atomic<bool>& interrupt() const { return interrupt_; }
  void stop() { allow(0, 0); }

  /// In answer to the current request.
  void send(nlohmann::json message, std::string_view pixels = {}) const;

 private:
  using Clock = std::chrono::steady_clock;

  static Clock::time_point after(double seconds);
  [[noreturn]] void read();
  [[noreturn]] void watch();

  WorkRequest current_;
  Clock::time_point taken_at_;
  std::atomic<bool> interrupt_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<WorkRequest> newer_;
  Clock::time_point grace_end_, deadline_;
};

}  // namespace traxlab::studio
