#include <fmt/format.h>

#include <unordered_map>

#include "app/console/text_table.hpp"
#include "app/sweep/columns.hpp"
#include "app/sweep/results.hpp"

namespace traxlab::app {
namespace {

/// Columns come into being as rows use them, since records differ in their counters and opcodes.
class CsvTable {
 public:
  std::size_t column(const std::string& name) {
    const auto [place, is_new] = columns_.try_emplace(name, heading_.size());
    if (is_new) heading_.push_back(csv_text(name));
    return place->second;
  }

  void set(const std::string& name, std::string cell) {
    const std::size_t index = column(name);
    if (index >= cells_.size()) cells_.resize(index + 1);
    cells_[index] = std::move(cell);
  }

  void end_row() {
    rows_.emplace_back(fmt::to_string(fmt::join(cells_, ",")), cells_.size());
    cells_.clear();
  }

  std::string text() const {
    std::string all = fmt::format("{}\n", fmt::join(heading_, ","));
    for (const auto& [row, width] : rows_) {
      all.append(row).append(heading_.size() - width, ',') += '\n';
    }
    return all;
  }

 private:
  std::unordered_map<std::string, std::size_t> columns_;
  std::vector<std::string> heading_;
  std::vector<std::string> cells_;
  std::vector<std::pair<std::string, std::size_t>> rows_;
};

}  // namespace

std::string results_csv(const StudyResults& all) {
  CsvTable table;
  const std::vector<Axis>& axes = all.study.axes;
  for (std::size_t i = 0; i < all.points.size(); ++i) {
    const PointResult& result = all.results[i];
    for (std::size_t a = 0; a < axes.size(); ++a) {
      const std::string cell = csv_text(axes[a].values[all.points[i].levels[a]]);
      for (const std::string& key : axes[a].keys) table.set(key, cell);
    }
    table.set("status", std::string(result.status_name()));
    table.set("reason", csv_text(result.short_reason()));
    table.set("record", result.has_record() ? SweepFolder::record_name(result.key) : "");
    // A run that was cut short would pass for a fast one.
    if (result.ok()) {
      for (auto& [name, text] : record_numbers(all.folder.record(result.key))) {
        table.set(name, std::move(text));
      }
    }
    table.end_row();
  }
  return table.text();
}

}  // namespace traxlab::app
