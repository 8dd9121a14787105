#include "app/compare/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/console/text_table.hpp"
#include "app/profile/source_files.hpp"
#include "app/record/record_json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

struct Submission {
  fs::path name;
  fs::path picture = {};
  fs::path record = {};
};

/// Joins a folder's lone picture to its lone record.
void join_by_folder(std::vector<Submission>& submissions) {
  std::map<fs::path, std::vector<Submission*>> folders;
  for (Submission& each : submissions) folders[each.name.parent_path()].push_back(&each);
  for (const auto& [folder, members] : folders) {
    if (members.size() != 2) continue;
    Submission& drawn = *members[members[0]->picture.empty() ? 1 : 0];
    Submission& timed = *members[members[0]->picture.empty() ? 0 : 1];
    if (drawn.picture.empty() || !drawn.record.empty()) continue;
    if (timed.record.empty() || !timed.picture.empty()) continue;
    drawn.record = timed.record;
    if (!folder.empty()) drawn.name = folder;
    timed.name.clear();
  }
  std::erase_if(submissions, [](const Submission& each) { return each.name.empty(); });
}

std::vector<Submission> submissions_of(const std::vector<fs::path>& files) {
  std::vector<Submission> submissions;
  std::map<fs::path, std::size_t> by_name;
  for (const fs::path& file : files) {
    const fs::path name = file.lexically_normal().replace_extension();
    const auto [entry, is_new] = by_name.try_emplace(name, submissions.size());
    if (is_new) submissions.push_back({name});
    if (extension_of(file) == ".log") continue;
    const auto member = is_picture_name(file) ? &Submission::picture : &Submission::record;
    const bool is_second = !(submissions[entry->second].*member).empty();
    (is_second ? submissions.emplace_back(Submission{file}) : submissions[entry->second]).*member =
        file;
  }
  join_by_folder(submissions);
  return submissions;
}

void grade_picture(Grade& grade, const fs::path& file, const PictureFile& reference,
                   double tolerance) {
  const PictureFile own(file);
  const scene::Picture& wanted = reference.picture;
  if (own.picture.width != wanted.width || own.picture.height != wanted.height) {
    grade.faults.push_back(fmt::format("picture is {}x{}, not {}x{}", own.picture.width,
                                       own.picture.height, wanted.width, wanted.height));
    return;
  }
  grade.error = picture_error(picture_difference(reference, own));
  if (grade.error->rms > tolerance) grade.faults.push_back(fmt::format("error over {}", tolerance));
}

void grade_record(Grade& grade, const fs::path& file, const Limits& limits) {
  const Record record = read_record(file);
  if (record.partial()) grade.faults.emplace_back(record.fault ? "faulted" : "did not finish");
  if (record.native) {
    if (limits.max_cycles || limits.max_area_mm2) grade.faults.emplace_back("ran with --native");
    return;
  }
  grade.cycles = record.whole.statistics.cycles;
  grade.area_mm2 = record.area_mm2.total();
  if (limits.max_cycles && grade.cycles > limits.max_cycles) {
    grade.faults.push_back(fmt::format("cycles over {}", with_commas(*limits.max_cycles)));
  }
  if (limits.max_area_mm2 && grade.area_mm2 > limits.max_area_mm2) {
    grade.faults.push_back(fmt::format("area over {} mm2", *limits.max_area_mm2));
  }
}

Grade grade_submission(const Submission& submission, const PictureFile* reference,
                       const Limits& limits) {
  Grade grade{printable(submission.name.string())};
  const auto reading = [&](const auto& read) {
    try {
      read();
    } catch (const InputError& error) {
      grade.faults.push_back(printable(error.what()));
      grade.is_unreadable = true;
    }
  };
  if (reference != nullptr && submission.picture.empty()) {
    grade.faults.emplace_back("no picture");
  } else if (reference != nullptr) {
    reading([&] { grade_picture(grade, submission.picture, *reference, limits.tolerance); });
  }
  if (!submission.record.empty()) {
    reading([&] { grade_record(grade, submission.record, limits); });
  } else if (limits.max_cycles || limits.max_area_mm2) {
    grade.faults.emplace_back("no record");
  }
  return grade;
}

}  // namespace

bool is_picture_name(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".png" || extension == ".ppm" || extension == ".exr";
}

std::vector<fs::path> results_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (is_picture_name(file) || extension_of(file) == ".json" || extension_of(file) == ".log") {
      files.push_back(file);
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<Grade> grade(const std::vector<fs::path>& files, const PictureFile* reference,
                         const Limits& limits) {
  std::vector<Grade> grades;
  for (const Submission& submission : submissions_of(files)) {
    grades.push_back(grade_submission(submission, reference, limits));
  }
  return grades;
}

std::string grades_text(const std::vector<Grade>& grades, const Style& style) {
  const bool has_errors = std::ranges::any_of(grades, [](auto& g) { return g.error.has_value(); });
  const bool has_cycles = std::ranges::any_of(grades, [](auto& g) { return g.cycles.has_value(); });
  const auto columns = [&](std::vector<std::string> cells) {
    if (!has_cycles) cells.erase(cells.begin() + 5, cells.begin() + 7);
    if (!has_errors) cells.erase(cells.begin() + 1, cells.begin() + 5);
    return cells;
  };
  const std::vector<std::string> heading =
      columns({"", "RMS error", "PSNR", "largest", "pixels that differ", "cycles", "mm2", ""});
  TextTable table("l" + std::string(heading.size() - 2, 'r') + "l", heading);
  for (const Grade& each : grades) {
    const auto& error = each.error;
    table.add(columns({each.name, error ? fmt::format("{:.6f}", error->rms) : "-",
                       error && error->rms > 0 ? fmt::format("{:.1f} dB", error->psnr_db()) : "-",
                       error ? fmt::format("{:.4f}", error->largest) : "-",
                       error ? with_commas(error->differing_pixels) : "-",
                       each.cycles ? with_commas(*each.cycles) : "-",
                       each.area_mm2 ? fmt::format("{:.3f}", *each.area_mm2) : "-",
                       each.faults.empty()
                           ? style.green("pass")
                           : style.red(fmt::format("FAIL: {}", fmt::join(each.faults, "; ")))}));
  }
  const auto passes = std::ranges::count_if(grades, [](auto& g) { return g.faults.empty(); });
  return table.text(style) +
         (grades.size() > 1 ? fmt::format("\n{} of {} pass.\n", passes, grades.size()) : "");
}

std::string grades_csv(const std::vector<Grade>& grades) {
  const auto cell = [](const auto& value) { return value ? fmt::to_string(*value) : ""; };
  std::string text = "name,pass,rms_error,cycles,area_mm2,faults\n";
  for (const Grade& each : grades) {
    text +=
        fmt::format("{},{},{},{},{},{}\n", csv_text(each.name), each.faults.empty() ? 1 : 0,
                    each.error ? fmt::format("{:.7g}", each.error->rms) : "", cell(each.cycles),
                    cell(each.area_mm2), csv_text(fmt::to_string(fmt::join(each.faults, "; "))));
  }
  return text;
}

}  // namespace traxlab::app
