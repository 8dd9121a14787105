#include "app/sweep/sweep_page.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "app/console/output_files.hpp"
#include "app/page/page.hpp"
#include "sim/config/machine_text.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

using PageJson = nlohmann::ordered_json;

/// Every point's YAML in full would make a large sweep's page too heavy to open, so each is given
/// as the lines in which it differs from the first machine that has as many.
class MachineTexts {
 public:
  /// [base, line number, line, line number, line, ...], where the lines are indices too.
  PageJson encode(const sim::Machine& machine) {
    std::vector<std::size_t> lines;
    std::istringstream text(sim::machine_to_yaml(machine));
    for (std::string line; std::getline(text, line);) {
      const auto [place, is_new] = line_indices_.try_emplace(line, lines_.size());
      if (is_new) lines_.push_back(line);
      lines.push_back(place->second);
    }
    const auto [base, is_new] = base_by_length_.try_emplace(lines.size(), bases_.size());
    if (is_new) bases_.push_back(lines);
    std::vector<std::size_t> code = {base->second};
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i] != bases_[base->second][i]) code.insert(code.end(), {i, lines[i]});
    }
    return code;
  }

  PageJson tables() const { return {{"lines", lines_}, {"bases", bases_}}; }

 private:
  std::vector<std::string> lines_;
  std::map<std::string, std::size_t> line_indices_;
  std::vector<std::vector<std::size_t>> bases_;
  std::map<std::size_t, std::size_t> base_by_length_;
};

PageJson axes_json(const Study& study) {
  PageJson axes = PageJson::array();
  for (const Axis& axis : study.axes) {
    axes.push_back(
        {{"name", axis.name()}, {"values", axis.values}, {"machine", axis.changes_machine()}});
  }
  return axes;
}

void add_figures(PageJson& point, const Figures& figures) {
  point["cycles"] = figures.cycles;
  point["seconds"] = figures.seconds;
  point["area"] = figures.area_mm2;
  point["energy"] = figures.energy_j;
  point["rays"] = figures.rays_per_second;
  point["spent"] = static_cast<const sim::ThreadCycles::Array&>(figures.thread_cycles);
}

/// A run on the host has only its picture and its counters to show.
std::string picture_page(const StudyResults& all, const std::filesystem::path& folder) {
  constexpr std::size_t kMostPictureBytes = 32 << 20;  // the rest are only linked
  std::size_t bytes = 0;
  PageJson points = PageJson::array();
  for (std::size_t i = 0; i < all.points.size(); ++i) {
    const PointResult& result = all.results[i];
    PageJson point = {{"title", all.study.describe(all.points[i])},
                      {"reason", result.short_reason()}};
    if (result.has_record()) {
      point["key"] = result.key;
      point["counters"] = all.folder.record(result.key).whole.statistics.counters;
    }
    if (result.has_record() && bytes < kMostPictureBytes) {
      const std::string png = read_file(all.folder.path() / SweepFolder::picture_name(result.key));
      bytes += png.size();
      point["png"] = base64(png);
    }
    points.push_back(std::move(point));
  }
  return make_page(
      all.study.title,
      {{"title", all.study.title}, {"folder", folder.string()}, {"points", std::move(points)}},
      {"app/sweep/page/pictures.js"});
}

}  // namespace

std::string sweep_page(const StudyResults& all, const PageJson* search,
                       const std::filesystem::path& folder) {
  if (all.study.is_native()) return picture_page(all, folder);
  const std::vector<bool> area_front = pareto_front(all, &Figures::area_mm2);
  const std::vector<bool> energy_front = pareto_front(all, &Figures::energy_j);
  MachineTexts machines;
  PageJson points = PageJson::array();
  for (std::size_t i = 0; i < all.points.size(); ++i) {
    const PointResult& result = all.results[i];
    PageJson point = {{"levels", all.points[i].levels}, {"status", result.status_name()}};
    if (result.has_record()) point["key"] = result.key;
    if (result.ok()) {
      add_figures(point, result.figures);
      point["front"] = {{"area", bool{area_front[i]}}, {"energy", bool{energy_front[i]}}};
      point["machine"] = machines.encode(all.study.machine_at(all.points[i]));
    } else {
      point["reason"] = result.short_reason();
    }
    points.push_back(std::move(point));
  }
  const PageJson data = {
      {"title", all.study.title},          {"axes", axes_json(all.study)},
      {"activities", sim::kActivityNames}, {"pictures", all.folder.has_pictures()},
      {"machines", machines.tables()},     {"search", search != nullptr ? *search : PageJson()},
      {"folder", folder.string()},         {"points", std::move(points)}};
  return make_page(
      all.study.title, data,
      {"app/sweep/page/sweep.css", "app/sweep/page/study.js", "app/sweep/page/charts.js",
       "app/sweep/page/tables.js", "app/sweep/page/sweep.js"});
}

void write_results(const StudyResults& all, const StudyOptions& options, const PageJson* search,
                   std::vector<FileContents> more) {
  all.folder.create();
  const std::string table = results_csv(all), page = sweep_page(all, search);
  more.emplace_back(all.folder.path() / SweepFolder::kTable, table);
  more.emplace_back(all.folder.path() / SweepFolder::kPage, page);
  write_together(more);
  if (!options.json.empty()) write_output(options.json, results_json(all));
  if (const std::filesystem::path& report = options.report; !report.empty()) {
    const auto way = relative(all.folder.path(), absolute(report).parent_path());
    write_file(report, sweep_page(all, search, way));
  }
}

}  // namespace traxlab::app
