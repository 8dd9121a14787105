// A record as JSON, and back. docs/results.md lists the fields.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "app/record/record.hpp"

namespace traxlab::app {

nlohmann::ordered_json record_to_json(const Record& record);

/// What --json writes.
std::string record_text(const Record& record);

/// Throws an InputError that starts with `origin`. A field that is absent, as one added since the
/// record was written would be, keeps its default.
Record record_from_json(const nlohmann::ordered_json& json, const std::string& origin);

Record read_record(const std::filesystem::path& file);

}  // namespace traxlab::app
