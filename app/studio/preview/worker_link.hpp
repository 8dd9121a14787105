// The server's end of one worker process.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "app/studio/preview/wire.hpp"

namespace traxlab::studio {

/// Starts the worker when there is work, and again after it has died or been stuck.
class WorkerLink {
 public:
  /// With each message for the page. A worker's death is reported as an error of its job.
  using OnReport = std::function<void(nlohmann::json message, const std::string& pixels)>;

  WorkerLink(boost::asio::io_context& context, WorkerRole role, OnReport on_report);
  /// Kills the worker, with all that it has started.
  ~WorkerLink();

  /// Its `job` must be higher than any before.
  void request(WorkRequest request);

 private:
  class Session;

  void start();
  void report_failure(const std::string& cause);

  boost::asio::io_context& context_;
  WorkerRole role_;
  OnReport on_report_;
  WorkRequest newest_;
  double stuck_factor_ = 1;  // times the patience
  std::shared_ptr<Session> session_;
};

}  // namespace traxlab::studio
