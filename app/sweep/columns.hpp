// A record's numbers by their dotted names, as columns of results.csv and of the terminal's table.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "app/record/record.hpp"

namespace traxlab::app {

/// Each name with its number, as JSON spells it.
using NamedNumbers = std::vector<std::pair<std::string, std::string>>;

/// What differs from one run to the next is left out, so equal studies give equal files.
NamedNumbers record_numbers(const Record& record);

/// The columns that a user asked for, each by its name or its group's, such as "thread_cycles".
class ChosenColumns {
 public:
  explicit ChosenColumns(std::vector<std::string> wanted) : wanted_(std::move(wanted)) {}

  /// It takes the measured span's numbers if there is one.
  void add(std::size_t row, const Record& record);

  /// In the order asked for. Throws InputError for a name that none of the rows has.
  std::vector<std::string> names() const;
  /// Rounded for reading; "-" if the row lacks it.
  std::string cell(std::size_t row, const std::string& name) const;

 private:
  std::vector<std::string> wanted_;
  std::vector<std::string> known_;  ///< the keys of `cells_`, in the records' order
  std::map<std::string, std::map<std::size_t, std::string>> cells_;
};

}  // namespace traxlab::app
