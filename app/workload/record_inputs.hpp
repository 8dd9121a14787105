#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/workload/workload.hpp"

namespace traxlab::app {

/// The versions, options and hashes that a record keeps of what was run.
RecordInputs record_inputs(const WorkloadOptions& options, const std::optional<scene::Scene>& scene,
                           const Workload& workload);

/// For the record: a file's name from the first one's folder, the same wherever the inputs lie.
std::string name_among(const std::filesystem::path& file, const std::filesystem::path& first);

}  // namespace traxlab::app
