#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "app/sweep/results.hpp"
#include "support/file_draft.hpp"

namespace traxlab::app {

/// `search` is what search.json holds, if the points are those of a search.
std::string sweep_page(const StudyResults& all, const nlohmann::ordered_json* search);

/// The CSV file and the page, in the results' folder, together with `more`.
void write_results(const StudyResults& all, const nlohmann::ordered_json* search = nullptr,
                   std::vector<FileContents> more = {});

}  // namespace traxlab::app
