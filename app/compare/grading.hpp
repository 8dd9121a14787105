// Pictures against a reference, and records against limits: a row for each submission.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/compare/picture_error.hpp"
#include "app/console/terminal.hpp"
#include "sim/cycle.hpp"

namespace traxlab::app {

bool is_picture_name(const std::filesystem::path& path);

/// The pictures, records and logs in a folder, in alphabetical order.
std::vector<std::filesystem::path> results_in(const std::filesystem::path& folder);

struct Limits {
  double tolerance = 0;  ///< of a picture's RMS error
  std::optional<sim::Cycle> max_cycles;
  std::optional<double> max_area_mm2;
};

struct Grade {
  std::string name;
  std::optional<PictureError> error = {};
  std::optional<sim::Cycle> cycles = {};
  std::optional<double> area_mm2 = {};
  std::vector<std::string> faults = {};  ///< none if it passes
  bool is_unreadable = false;
};

/// `reference` is null if there are no pictures. A picture and a record are one submission if they
/// have one name but for the extension, or are the only two in their folder. A log stands for a
/// submission that may have left neither. A file that cannot be read fails only its own row.
std::vector<Grade> grade(const std::vector<std::filesystem::path>& files,
                         const PictureFile* reference, const Limits& limits);

std::string grades_text(const std::vector<Grade>& grades, const Style& style);
std::string grades_csv(const std::vector<Grade>& grades);

}  // namespace traxlab::app
