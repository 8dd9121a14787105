#include "app/sweep/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/console/text_table.hpp"
#include "app/sweep/columns.hpp"

namespace traxlab::app {
namespace {

constexpr std::size_t kMostTableRows = 64;
constexpr std::size_t kMostReasons = 5;

std::map<Point, std::vector<std::size_t>> finished_by_job(const StudyResults& all) {
  std::map<Point, std::vector<std::size_t>> numbers;
  for (std::size_t i = 0; i < all.points.size(); ++i) {
    if (all.results[i].ok()) numbers[all.study.job_of(all.points[i])].push_back(i);
  }
  return numbers;
}

/// All of them, or else the front, or else as much of it as fits.
std::vector<std::size_t> rows_to_show(const StudyResults& all, const std::vector<bool>& front,
                                      bool verbose) {
  const bool fits = verbose || all.points.size() <= kMostTableRows;
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < all.points.size(); ++i) {
    if (fits || front[i]) rows.push_back(i);
  }
  if (!fits && rows.size() > kMostTableRows) rows.resize(kMostTableRows);
  return rows;
}

std::vector<std::string> figure_cells(const Figures& figures) {
  std::vector<std::string> cells = {
      with_commas(figures.cycles), with_prefix(figures.seconds, "s"), percent(figures.issue_rate),
      fmt::format("{:.2f}", figures.area_mm2), with_prefix(figures.energy_j, "J")};
  if (figures.rays_per_second > 0) {
    cells.push_back(with_prefix(figures.rays_per_second));
    cells.push_back(with_prefix(figures.rays_per_second_per_mm2()));
  }
  return cells;
}

/// All that a run on the host measures.
std::vector<std::string> counter_columns(const StudyResults& all) {
  const auto counts = [&](const PointResult& result) {
    return result.ok() && !all.folder.record(result.key).whole.statistics.counters.empty();
  };
  if (std::ranges::none_of(all.results, counts)) return {};
  return {"counters"};
}

ChosenColumns choose_columns(const StudyResults& all, const std::vector<std::size_t>& rows,
                             const std::vector<std::string>& wanted) {
  ChosenColumns chosen(wanted);
  for (const std::size_t i : rows) {
    const PointResult& result = all.results[i];
    if (!wanted.empty() && result.ok()) chosen.add(i, all.folder.record(result.key));
  }
  return chosen;
}

}  // namespace

std::size_t StudyResults::count(PointStatus status) const {
  return std::ranges::count(results, status, &PointResult::status);
}

std::vector<bool> pareto_front(const StudyResults& all, double Figures::*cost) {
  std::vector<bool> front(all.points.size());
  const auto place = [&](std::size_t i) {
    return std::pair(all.results[i].figures.*cost, all.results[i].figures.seconds);
  };
  for (auto& [job, numbers] : finished_by_job(all)) {
    std::ranges::sort(numbers, {}, place);
    std::pair fastest(HUGE_VAL, HUGE_VAL);
    for (const std::size_t i : numbers) {
      if (place(i).second < fastest.second) fastest = place(i);
      front[i] = place(i) == fastest;
    }
  }
  return front;
}

std::string results_table(const StudyResults& all, const Style& style, bool verbose,
                          const std::vector<std::string>& columns) {
  const std::vector<bool> front = pareto_front(all, &Figures::area_mm2);
  const std::vector<std::size_t> rows = rows_to_show(all, front, verbose);
  const bool native = all.study.is_native();
  const ChosenColumns chosen =
      choose_columns(all, rows, native && columns.empty() ? counter_columns(all) : columns);
  const std::vector<std::string> chosen_names = chosen.names();
  const std::vector<Axis>& axes = all.study.axes;
  const bool machines_vary = std::ranges::any_of(axes, &Axis::changes_machine);
  const bool with_rays = std::ranges::any_of(
      all.results, [](const PointResult& result) { return result.figures.rays_per_second > 0; });
  std::string alignments;
  std::vector<std::string> heading;
  for (const Axis& axis : axes) {
    alignments += axis.kind == Axis::Kind::kMachineKey ? 'r' : 'l';
    heading.push_back(axis.name());
  }
  if (!native) heading.insert(heading.end(), {"cycles", "time", "issue", "mm2", "energy"});
  if (with_rays) heading.insert(heading.end(), {"rays/s", "rays/s/mm2"});
  const std::size_t usual_columns = heading.size();
  heading.insert(heading.end(), chosen_names.begin(), chosen_names.end());
  alignments.resize(heading.size(), 'r');
  TextTable table(alignments + 'l', heading);

  for (const std::size_t i : rows) {
    const PointResult& result = all.results[i];
    std::vector<std::string> cells;
    for (std::size_t a = 0; a < axes.size(); ++a) {
      cells.push_back(axes[a].values[all.points[i].levels[a]]);
    }
    if (result.ok() && !native)
      std::ranges::move(figure_cells(result.figures), std::back_inserter(cells));
    cells.resize(usual_columns, "-");
    for (const std::string& name : chosen_names) cells.push_back(chosen.cell(i, name));
    if (!result.ok()) cells.push_back(style.red(result.status_name()));
    if (front[i] && machines_vary) cells.push_back(style.green("*"));
    table.add(std::move(cells));
  }
  std::string text = table.text(style);
  if (machines_vary && all.count(PointStatus::kOk) > 0) {
    text += "\n* No other machine here is both as fast and as small.\n";
  }
  if (rows.size() < all.points.size()) {
    text += fmt::format("These are {} of {}; --verbose prints all.\n", rows.size(),
                        counted(all.points.size(), "row"));
  }
  return text;
}

std::string failures_text(const StudyResults& all) {
  struct Group {
    std::size_t first;
    std::size_t count;
  };
  std::vector<Group> groups;
  std::map<std::string, std::size_t> by_reason;
  for (std::size_t i = 0; i < all.results.size(); ++i) {
    const PointResult& result = all.results[i];
    if (result.ok() || result.status == PointStatus::kPending) continue;
    const auto [place, is_new] = by_reason.try_emplace(result.short_reason(), groups.size());
    if (is_new) groups.push_back({i, 0});
    ++groups[place->second].count;
  }
  std::string text;
  for (std::size_t g = 0; g < std::min(groups.size(), kMostReasons); ++g) {
    const auto [first, count] = groups[g];
    text += fmt::format("{}{} ({}):\n  {}\n", all.study.describe(all.points[first]),
                        count > 1 ? fmt::format(" and {} more", with_commas(count - 1)) : "",
                        all.results[first].status_name(), all.results[first].short_reason());
  }
  if (groups.size() > kMostReasons) {
    text += fmt::format("{} gives the {}.\n", SweepFolder::kTable,
                        counted(groups.size() - kMostReasons, "other reason"));
  }
  return text;
}

}  // namespace traxlab::app
