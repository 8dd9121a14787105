// Numbers and tables for the terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/console/terminal.hpp"

namespace traxlab::app {

/// "1,234,567"
std::string with_commas(std::uint64_t number);
/// "74.1%" for 0.741
std::string percent(double fraction);
/// Three digits and an SI prefix: "1.25 mJ", or "12.5 M" with no unit.
std::string with_prefix(double value, std::string_view unit = "");
/// "1 TM", "4 TMs"
std::string counted(std::uint64_t number, std::string_view noun);

/// A cell of a CSV file. Text that a spreadsheet would take for a formula gets an apostrophe.
std::string csv_text(std::string_view text);

/// Columns as wide as their widest cell. Rows are indented under the heading.
class TextTable {
 public:
  /// A letter for each column: 'l' aligns it left and 'r' right.
  explicit TextTable(std::string alignments, std::vector<std::string> heading = {});

  /// A row may be short. Only the last column may hold colour.
  void add(std::vector<std::string> cells);
  bool empty() const { return rows_.empty(); }

  std::string text(const Style& style = {}) const;

 private:
  std::string line(const std::vector<std::string>& cells) const;
  void widen_for(const std::vector<std::string>& cells);

  std::string alignments_;
  std::vector<std::string> heading_;
  std::vector<std::vector<std::string>> rows_;
  std::vector<std::size_t> widths_;
};

}  // namespace traxlab::app
