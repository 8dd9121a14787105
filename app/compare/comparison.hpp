// Result records side by side: what differs between the runs, and what it did.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/compare/profile_changes.hpp"
#include "app/console/terminal.hpp"
#include "app/record/record.hpp"

namespace traxlab::app {

/// Every change is from the first run.
struct Comparison {
  struct Cell {
    std::string text;
    std::string change = {};  ///< "+12.5%"; empty if there is none to speak of
    int merit = 0;            ///< 1 if the change is for the better, -1 if for the worse
  };
  struct Row {
    std::string label;
    std::vector<Cell> cells = {};  ///< one for each run
  };
  struct Table {
    std::string title;
    std::vector<Row> rows = {};
  };
  struct ProfileChanges {
    std::size_t run = 0;
    std::vector<CostChange> lines;
    std::vector<CostChange> functions;
  };

  std::vector<std::string> names;
  std::vector<Record> records;
  Table machine;  ///< only the keys that differ
  Table inputs;   ///< the same
  std::vector<Table> figures = {};
  std::vector<std::string> verdicts = {};  ///< a sentence on each run but the first
  std::vector<ProfileChanges> profiles = {};
};

/// There are at least two records, and none is of a --native run.
Comparison compare_records(std::vector<std::string> names, std::vector<Record> records,
                           WaitsGoTo waits);

/// `verbose` lists every line that changed.
std::string comparison_text(const Comparison& comparison, const Style& style, bool verbose);

std::string comparison_page(const Comparison& comparison);

}  // namespace traxlab::app
