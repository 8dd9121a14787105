// The page that --report writes. This gathers its data, and report.js draws it.
#pragma once

#include <span>
#include <string>

#include "app/profile/source_profile.hpp"
#include "app/record/record.hpp"
#include "app/trace/pipeline.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::app {

struct ReportParts {
  const Record& record;
  const scene::Picture& picture;
  const sim::Observations& observations;
  const SourceProfile& profile;
  WaitsGoTo waits;
  const Pipeline& pipeline;
  std::span<const scene::Picture> pass_pictures = {};
};

/// Each part has a budget, so the page stays under 5 MB however large the picture or the program.
std::string report_page(const ReportParts& parts);

}  // namespace traxlab::app
