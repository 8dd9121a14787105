#include "app/compare/sweep_points.hpp"

#include <sstream>

#include "app/sweep/folder.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

/// Each finished row's record and varied values. A row is those values, its status, an empty
/// reason, the record and then numbers.
std::vector<std::pair<std::string, std::string>> finished_rows(const fs::path& folder) {
  constexpr std::string_view kBetween = ",ok,,";
  std::vector<std::pair<std::string, std::string>> rows;
  std::error_code none;
  if (!fs::is_directory(folder / "points", none) ||
      !fs::exists(folder / SweepFolder::kTable, none)) {
    return rows;
  }
  std::istringstream table(read_text_file(folder / SweepFolder::kTable));
  for (std::string row; std::getline(table, row);) {
    const std::size_t end = row.rfind(std::string(kBetween) + "points/");
    if (end == std::string::npos) continue;
    const std::size_t record = end + kBetween.size();
    rows.emplace_back(row.substr(record, row.find(',', record) - record), row.substr(0, end));
  }
  return rows;
}

}  // namespace

std::vector<fs::path> sweep_records_in(const fs::path& folder) {
  std::vector<fs::path> records;
  for (const auto& [record, values] : finished_rows(folder)) records.push_back(folder / record);
  return records;
}

std::string RecordNames::of(const fs::path& record) {
  const fs::path folder = record.parent_path().parent_path();
  const auto [values, is_new] = values_.try_emplace(folder);
  if (is_new) {
    for (auto& row : finished_rows(folder)) values->second.insert(std::move(row));
  }
  const auto found = values->second.find(record.parent_path().filename() / record.filename());
  return found == values->second.end() ? fs::path(record).replace_extension()
                                       : folder / found->second;
}

}  // namespace traxlab::app
