// The points of a study with their results, which the table, the CSV file and the page show.
#pragma once

#include <string>
#include <vector>

#include "app/console/terminal.hpp"
#include "app/sweep/folder.hpp"
#include "app/sweep/study.hpp"

namespace traxlab::app {

struct StudyResults {
  const Study& study;
  const SweepFolder& folder;
  std::vector<Point> points;
  std::vector<PointResult> results;

  std::size_t count(PointStatus status) const;
};

/// For each point, whether no other machine does the same job at least as fast for no more of
/// `cost`, and is better in one of the two.
std::vector<bool> pareto_front(const StudyResults& all, double Figures::*cost);

/// A long one is cut down to its best rows unless `verbose`. `columns` are shown after the usual
/// ones, as ChosenColumns takes them.
std::string results_table(const StudyResults& all, const Style& style, bool verbose,
                          const std::vector<std::string>& columns);

/// The points that have no figures, by their reasons; "" if there are none.
std::string failures_text(const StudyResults& all);

std::string results_csv(const StudyResults& all);

/// Every point, with its values and its record.
std::string results_json(const StudyResults& all);

}  // namespace traxlab::app
