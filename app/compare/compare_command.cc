#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/compare/comparison.hpp"
#include "app/compare/grading.hpp"
#include "app/compare/sweep_points.hpp"
#include "app/console/command_line.hpp"
#include "app/console/commands.hpp"
#include "app/console/output_files.hpp"
#include "app/profile/source_files.hpp"
#include "app/record/record_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCompareIntroduction = R"(Usage: traxlab compare A.json B.json... [OPTIONS]
       traxlab compare REFERENCE.png FILE|FOLDER... [OPTIONS]

Given result records, shows what differs between the runs and what it did; if they were made with
--profile, line by line too. Given pictures or limits, checks each picture against the first and
each record against the limits, and exits with status 1 if any fails.
)";

constexpr const char* kCompareExamples =
    R"(  traxlab compare before.json after.json --report change.html
  traxlab compare reference.png out.png --tolerance 0.01 --diff diff.png
  traxlab compare reference.png results/ --tolerance 0.01 --max-cycles 500000 --csv grades.csv
)";

struct CompareOptions {
  fs::path report;
  bool waited_for = false;
  bool verbose = false;
  Limits limits;
  bool has_tolerance = false;
  fs::path diff;
  fs::path csv;
};

double parse_amount(const std::string& text) {
  const std::optional<double> amount = parse_number<double>(text);
  if (!amount || *amount < 0) {
    throw InputError(fmt::format("expected a number that is 0 or more, not '{}'", text));
  }
  return *amount;
}

void add_compare_options(CommandLine& line, CompareOptions& options) {
  line.add("Records",
           {{"--report", "FILE.html", "the comparison as a page", store(options.report)},
            {"--waited-for", "", "charge data dependence to the line waited for",
             set_true(options.waited_for)},
            {"--verbose", "", "list every line that changed", set_true(options.verbose)}});
  Limits& limits = options.limits;
  line.add(
      "Pictures and limits",
      {{"--tolerance", "X", "the most RMS error that passes, where white is 1 (0)",
        [&](const std::string& text) {
          limits.tolerance = parse_amount(text);
          options.has_tolerance = true;
        }},
       {"--max-cycles", "N", "the most cycles that pass",
        [&](const std::string& text) { limits.max_cycles = parse_whole(text, 0, sim::kNever); }},
       {"--max-area", "MM2", "the largest chip that passes",
        [&](const std::string& text) { limits.max_area_mm2 = parse_amount(text); }},
       {"--diff", "FILE", "a picture of where two pictures differ", store(options.diff)},
       {"--csv", "FILE", "the table, for a spreadsheet", store(options.csv)}});
}

std::vector<fs::path> files_to_compare(const Arguments& names) {
  std::vector<fs::path> files;
  for (const std::string& name : names) {
    if (!fs::is_directory(name)) {
      files.emplace_back(name);
      continue;
    }
    std::vector<fs::path> found = sweep_records_in(name);
    if (found.empty()) found = results_in(name);
    if (found.empty()) throw InputError(name, "it holds no picture or record");
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

void check_compare_outputs(const CompareOptions& options, const std::vector<fs::path>& inputs) {
  if (!options.diff.empty()) scene::image_format(options.diff);
  if (is_standard_output(options.report)) throw InputError("--report needs a file's name");
  OutputFiles outputs;
  outputs.add("--report", options.report);
  outputs.add("--diff", options.diff);
  outputs.add("--csv", options.csv);
  outputs.protect(inputs);
}

Exit compare_runs(const std::vector<fs::path>& files, const CompareOptions& options) {
  std::vector<std::string> names;
  std::vector<Record> records;
  RecordNames record_names;
  for (const fs::path& file : files) {
    if (file.extension() == ".log") continue;
    names.push_back(printable(record_names.of(file)));
    records.push_back(read_record(file));
    if (records.back().native) throw InputError(file, "a --native run has no cycles to compare");
  }
  if (records.size() < 2) throw InputError("compare needs two records, two pictures, or a limit");
  const Comparison comparison =
      compare_records(std::move(names), std::move(records),
                      options.waited_for ? WaitsGoTo::kAwaited : WaitsGoTo::kWaiting);
  print(stdout, comparison_text(comparison, Style::of(stdout), options.verbose));
  if (!options.report.empty()) write_file(options.report, comparison_page(comparison));
  return Exit::kDone;
}

/// Brightened until the largest finite difference is white, unless the file keeps floats.
void write_difference(const fs::path& path, const PictureFile& a, const PictureFile& b) {
  scene::Picture difference = picture_difference(a, b);
  float largest = 0;
  for (const float value : difference.rgb) {
    if (std::isfinite(value)) largest = std::max(largest, value);
  }
  if (largest > 0 && scene::image_format(path) != scene::ImageFormat::kExr) {
    for (float& value : difference.rgb) value /= largest;
  }
  scene::write_image(path, difference);
}

/// Takes the first picture out of `files`.
std::optional<PictureFile> take_reference(std::vector<fs::path>& files, const Arguments& names) {
  const auto first = std::ranges::find_if(files, is_picture_name);
  if (first == files.end()) return std::nullopt;
  if (std::ranges::count(names, first->string()) == 0) {
    throw InputError(first->parent_path(), "name the reference picture before this folder");
  }
  std::optional<PictureFile> reference(*first);
  files.erase(first);
  return reference;
}

Exit check_submissions(std::vector<fs::path> files, const Arguments& names,
                       const CompareOptions& options) {
  if (!options.report.empty()) {
    throw InputError("--report compares records; with pictures or limits, use --csv");
  }
  const std::optional<PictureFile> reference = take_reference(files, names);
  if (!reference && options.has_tolerance) throw InputError("--tolerance needs pictures");
  if (files.empty()) throw InputError("compare needs two records, two pictures, or a limit");
  if (!options.diff.empty() && (!reference || files.size() != 1 || !is_picture_name(files[0]))) {
    throw InputError("--diff needs two pictures, and no other file");
  }
  const std::vector<Grade> grades = grade(files, reference ? &*reference : nullptr, options.limits);
  std::FILE* const text = is_standard_output(options.csv) ? stderr : stdout;
  print(text, grades_text(grades, Style::of(text)));
  if (!options.csv.empty()) write_output(options.csv, grades_csv(grades));
  if (reference && !options.diff.empty() && grades.front().error) {
    write_difference(options.diff, *reference, PictureFile(files.front()));
  }
  if (const auto bad = std::ranges::find_if(grades, &Grade::is_unreadable); bad != grades.end()) {
    throw InputError(fmt::to_string(fmt::join(bad->faults, "; ")));
  }
  const bool all_pass = std::ranges::all_of(grades, [](auto& g) { return g.faults.empty(); });
  return all_pass ? Exit::kDone : Exit::kProgramStopped;
}

}  // namespace

Exit compare_command(const Arguments& arguments) {
  CompareOptions options;
  CommandLine line(kCompareIntroduction, kCompareExamples);
  add_compare_options(line, options);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  const std::vector<fs::path> files = files_to_compare(*names);
  check_compare_outputs(options, files);
  const bool is_check = std::ranges::any_of(files, is_picture_name) || options.has_tolerance ||
                        options.limits.max_cycles || options.limits.max_area_mm2 ||
                        !options.csv.empty() || !options.diff.empty();
  return is_check ? check_submissions(files, *names, options) : compare_runs(files, options);
}

}  // namespace traxlab::app
