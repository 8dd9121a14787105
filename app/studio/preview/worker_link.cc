#include "app/studio/preview/worker_link.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "app/studio/preview/worker.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace traxlab::studio {

namespace asio = boost::asio;

/// One process. Handlers keep it alive, and do nothing once it is closed.
class WorkerLink::Session : public std::enable_shared_from_this<Session> {
 public:
  explicit Session(WorkerLink& link) : link_(link), socket_(link.context_), stuck_(link.context_) {
    std::array<int, 2> ends{};
    const int made = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const FileDescriptor theirs(made < 0 ? made : ends[1], "socketpair");
    socket_.assign({}, ends[0]);
    fcntl(log_.number(), F_SETFL, O_APPEND);
    process_.emplace(
        Command{{link.newest_.settings.executable, kWorkerCommand, name_of(link.role_)}},
        std::vector{theirs.number(), log_.number(), log_.number()});
  }

  void read() {
    socket_.async_read_some(
        asio::buffer(block_),
        [self = shared_from_this()](const boost::system::error_code& error, std::size_t size) {
          if (!self->process_) return;
          error ? self->on_death() : self->on_bytes(size);
        });
  }

  /// The worker gets the link's newest request.
  void update() {
    if (sent_job_ == taken_job_) watch_for_stuck();
    write();
  }

  ExitStatus close() {
    if (!process_) return {};
    // The worker leads a group, which holds its compilers and kernels; but not from its very start.
    kill(-process_->id(), SIGKILL);
    kill(process_->id(), SIGKILL);
    const ExitStatus status = process_->wait();
    process_.reset();
    socket_.close();
    stuck_.cancel();
    return status;
  }

 private:
  void write() {
    if (!sending_.empty() || sent_job_ == link_.newest_.job) return;
    sent_job_ = link_.newest_.job;
    sending_ = encode_request(link_.newest_);
    asio::async_write(socket_, asio::buffer(sending_),
                      [self = shared_from_this()](const boost::system::error_code& error, auto) {
                        self->sending_.clear();
                        if (!error && self->process_) self->write();
                      });
  }

  void on_bytes(std::size_t size) {
    received_.append(block_.data(), size);
    while (std::optional<std::string> packet = take_packet(received_)) {
      nlohmann::json message = decode_report(*packet);
      if (const std::uint64_t job = message.at("job"); job > taken_job_) {
        taken_job_ = job;
        watch_for_stuck();
      }
      link_.on_report_(std::move(message), *packet);
      if (!process_) return;
    }
    read();
  }

  /// A worker stops its own kernels. This is for one that does not even turn to the next job.
  void watch_for_stuck() {
    const std::chrono::duration<double> limit(link_.newest_.settings.patience_seconds *
                                              link_.stuck_factor_);
    stuck_.expires_after(std::chrono::duration_cast<asio::steady_timer::duration>(limit));
    stuck_.async_wait([self = shared_from_this()](const boost::system::error_code& error) {
      if (error || !self->process_ || self->taken_job_ == self->link_.newest_.job) return;
      self->link_.stuck_factor_ *= 2;  // it may only be loading something large
      self->close();
      self->link_.start();
    });
  }

  void on_death() {
    constexpr std::size_t kMostLogBytes = 2000;
    const ExitStatus status = close();
    link_.session_.reset();
    // What killed it may have been mended by an edit that it never saw.
    if (taken_job_ != 0 && taken_job_ != link_.newest_.job) return link_.start();
    std::string log = log_.contents();
    log.erase(0, log.size() - std::min(log.size(), kMostLogBytes));
    link_.report_failure(
        std::string(trim(fmt::format("The {}'s worker ended with {}. Nothing is lost.\n{}",
                                     name_of(link_.role_), status.describe(), log))));
  }

  WorkerLink& link_;
  asio::local::stream_protocol::socket socket_;
  asio::steady_timer stuck_;
  FileDescriptor log_ = FileDescriptor::memory_file();
  std::optional<Process> process_;
  std::array<char, 1 << 18> block_;
  std::string received_, sending_;
  std::uint64_t sent_job_ = 0, taken_job_ = 0;
};

WorkerLink::WorkerLink(asio::io_context& context, WorkerRole role, OnReport on_report)
    : context_(context), role_(role), on_report_(std::move(on_report)) {}

WorkerLink::~WorkerLink() {
  try {
    if (session_) session_->close();
  } catch (...) {  // the worker is killed before anything that can fail
  }
}

void WorkerLink::request(WorkRequest request) {
  newest_ = std::move(request);
  session_ ? session_->update() : start();
}

void WorkerLink::start() {
  session_.reset();
  try {
    session_ = std::make_shared<Session>(*this);
  } catch (const std::exception& error) {
    return report_failure(error.what());
  }
  session_->read();
  session_->update();
}

void WorkerLink::report_failure(const std::string& cause) {
  on_report_(stamped(status_message(role_, "error", cause), newest_), {});
}

}  // namespace traxlab::studio
