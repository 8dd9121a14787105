#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "app/sweep/results.hpp"
#include "app/sweep/study_options.hpp"
#include "support/file_draft.hpp"

namespace traxlab::app {

/// `search` is what search.json holds, if the points are those of a search. `folder` is the way
/// from the page to the results' folder.
std::string sweep_page(const StudyResults& all, const nlohmann::ordered_json* search,
                       const std::filesystem::path& folder = ".");

/// The CSV file and the page, in the results' folder, together with `more`; and then the files of
/// --json and --report.
void write_results(const StudyResults& all, const StudyOptions& options,
                   const nlohmann::ordered_json* search = nullptr,
                   std::vector<FileContents> more = {});

}  // namespace traxlab::app
