#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/compare/comparison.hpp"
#include "app/page/page.hpp"
#include "app/record/record_json.hpp"

namespace traxlab::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMaxChangesOnPage = 25;

Json table_data(const Comparison::Table& table) {
  Json rows = Json::array();
  for (const Comparison::Row& row : table.rows) {
    Json cells = Json::array();
    for (const Comparison::Cell& cell : row.cells) {
      cells.push_back({{"text", cell.text}, {"change", cell.change}, {"merit", cell.merit}});
    }
    rows.push_back({{"label", row.label}, {"cells", std::move(cells)}});
  }
  return {{"title", table.title}, {"rows", std::move(rows)}};
}

Json changes_data(const std::vector<CostChange>& changes) {
  using Counts = sim::ThreadCycles::Array;
  Json rows = Json::array();
  for (const CostChange& change : changes) {
    if (rows.size() == kMaxChangesOnPage) break;
    rows.push_back({{"name", change.name},
                    {"sources", Json::array({change.source_before, change.source_after})},
                    {"before", static_cast<const Counts&>(change.before)},
                    {"after", static_cast<const Counts&>(change.after)}});
  }
  return rows;
}

Json run_data(const std::string& name, Record record) {
  record.profile.reset();
  Json all = record_to_json(record);
  Json data = {{"name", name}};
  for (const char* field : {"seconds", "thread_cycles", "area_mm2", "energy_j"}) {
    data[field] = std::move(all[field]);
  }
  return data;
}

}  // namespace

std::string comparison_page(const Comparison& comparison) {
  const std::vector<std::string>& names = comparison.names;
  const std::string title = names.size() <= 4 ? fmt::to_string(fmt::join(names, " vs "))
                                              : fmt::format("{} runs compared", names.size());
  Json data = {{"title", title},
               {"verdicts", comparison.verdicts},
               {"machine", table_data(comparison.machine)},
               {"inputs", table_data(comparison.inputs)},
               {"profiles", Json::array()}};
  for (std::size_t run = 0; run < names.size(); ++run) {
    data["runs"].push_back(run_data(names[run], comparison.records[run]));
  }
  data["figures"] = Json::array();
  for (const auto& table : comparison.figures) data["figures"].push_back(table_data(table));
  for (const auto& [run, lines, functions] : comparison.profiles) {
    data["profiles"].push_back(
        {{"run", run}, {"lines", changes_data(lines)}, {"functions", changes_data(functions)}});
  }
  return make_page(title, data,
                   {"app/report/report.css", "app/compare/compare.css", "app/report/views.js",
                    "app/compare/compare.js"});
}

}  // namespace traxlab::app
