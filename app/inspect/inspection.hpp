// From the options that look inside a run to what they print and write.
#pragma once

#include <optional>
#include <string>

#include "app/profile/source_profile.hpp"
#include "app/trace/pipeline.hpp"
#include "app/workload/inspect_options.hpp"
#include "app/workload/simulate.hpp"

namespace traxlab::app {

/// Throws InputError for options that cannot be met on that machine, or on the host.
void check_inspection(const InspectOptions& options, const sim::Machine& machine, bool native);

/// What the engine must record for them.
sim::ObserveOptions what_to_observe(const InspectOptions& options, const scene::FrameBuffer& frame);

/// What was observed in one run. `options` and `outcome` must outlive it.
class Inspection {
 public:
  Inspection(const InspectOptions& options, const Workload& workload, const Outcome& outcome);

  /// For the result record.
  std::optional<ProfileRecord> profile_record() const;

  /// What follows the summary.
  std::string text(const Style& style, bool verbose) const;

  /// `record` is the outcome's, with its profile and advice.
  void write_files(const Record& record) const;

 private:
  WaitsGoTo waits() const;

  const InspectOptions& options_;
  const Outcome& outcome_;
  std::optional<SourceProfile> profile_;
  std::vector<ProfileLayer> layers_;
  Pipeline pipeline_;
};

}  // namespace traxlab::app
