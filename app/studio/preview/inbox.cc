#include "app/studio/preview/inbox.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

namespace traxlab::studio {
namespace {

[[noreturn]] void end_with_server() {
  kill(-getpid(), SIGKILL);
  _exit(0);
}

}  // namespace

Inbox::Inbox() {
  std::thread(&Inbox::read, this).detach();
  std::thread(&Inbox::watch, this).detach();
}

Inbox::Clock::time_point Inbox::after(double seconds) {
  constexpr double kYear = 365 * 24 * 3600;  // far more would overflow
  const std::chrono::duration<double> span(std::min(seconds, kYear));
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
}

void Inbox::read() {
  std::string received;
  for (std::array<char, 1 << 16> block;;) {
    const ssize_t size = TEMP_FAILURE_RETRY(recv(STDIN_FILENO, block.data(), block.size(), 0));
    if (size <= 0) end_with_server();
    received.append(block.data(), size);
    while (const std::optional<std::string> packet = take_packet(received)) {
      WorkRequest request = decode_request(*packet);
      const std::scoped_lock lock(mutex_);
      newer_ = std::move(request);
      changed_.notify_all();
    }
  }
}

void Inbox::watch() {
  for (std::unique_lock lock(mutex_);;) {
    const Clock::time_point due = newer_ ? std::min(grace_end_, deadline_) : deadline_;
    if (Clock::now() < due) {
      changed_.wait_until(lock, due);
    } else {
      interrupt_ = true;
      changed_.wait(lock);
    }
  }
}

void Inbox::take() {
  while (!take_if(newer().job)) {
  }
}

bool Inbox::take_if(std::uint64_t job) {
  const std::scoped_lock lock(mutex_);
  if (!newer_ || newer_->job != job) return false;
  current_ = std::move(*newer_);
  newer_.reset();
  taken_at_ = Clock::now();
  return true;
}

double Inbox::seconds() const {
  return std::chrono::duration<double>(Clock::now() - taken_at_).count();
}

bool Inbox::has_newer(double seconds) {
  std::unique_lock lock(mutex_);
  return changed_.wait_until(lock, after(seconds), [this] { return newer_.has_value(); });
}

WorkRequest Inbox::newer() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return newer_.has_value(); });
  return newer_.value_or(WorkRequest());
}

void Inbox::allow(double grace, double limit) {
  const std::scoped_lock lock(mutex_);
  grace_end_ = after(grace);
  deadline_ = after(limit);
  interrupt_ = limit <= 0;
  changed_.notify_all();
}

void Inbox::send(nlohmann::json message, std::string_view pixels) const {
  const std::string bytes = encode_report(stamped(std::move(message), current_), pixels);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t size =
        TEMP_FAILURE_RETRY(::send(STDIN_FILENO, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (size < 0) end_with_server();
    rest.remove_prefix(size);
  }
}

}  // namespace traxlab::studio
