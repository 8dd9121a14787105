#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "app/record/record.hpp"

namespace traxlab::app {

/// The few numbers of a record that are kept in memory for every point. They cover the measured
/// span if there is one.
struct Figures {
  std::uint64_t cycles = 0;
  std::uint64_t simulated_cycles = 0;  ///< with the warm-up
  std::uint32_t threads = 0;
  double seconds = 0;
  double issue_rate = 0;
  double area_mm2 = 0;
  double energy_j = 0;
  double rays_per_second = 0;  ///< 0 if the program counts no rays
  sim::ThreadCycles thread_cycles;

  double power_w() const { return sim::ratio(energy_j, seconds); }
  double rays_per_second_per_mm2() const { return sim::ratio(rays_per_second, area_mm2); }
};

enum class PointStatus : std::uint8_t {
  kOk,
  kInvalid,  ///< the machine cannot be built, or the job cannot be prepared or does not fit it
  kFault,
  kLimit,    ///< stopped by --max-cycles
  kCrashed,  ///< the simulator's process died; it is tried again next time
  kPending,  ///< not run yet
};
inline constexpr std::array<std::string_view, 6> kPointStatusNames = {
    "ok", "invalid", "fault", "limit", "crashed", "pending"};

struct PointResult {
  PointStatus status = PointStatus::kPending;
  std::string reason = {};
  std::string key = {};  ///< of its record, if it has one
  Figures figures = {};

  bool ok() const { return status == PointStatus::kOk; }
  bool has_record() const { return !key.empty(); }
  std::string_view status_name() const {
    return kPointStatusNames[static_cast<std::size_t>(status)];
  }
  /// The line of `reason` that says most, without escape codes.
  std::string short_reason() const;
};

/// The measured span if there is one.
const Span& reported_span(const Record& record);

PointResult result_of(const Record& record, const std::string& key);

}  // namespace traxlab::app
