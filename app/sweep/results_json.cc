#include <nlohmann/json.hpp>

#include "app/record/record_json.hpp"
#include "app/sweep/results.hpp"

namespace traxlab::app {

std::string results_json(const StudyResults& all) {
  std::string text = R"({"format": 1, "points": [)";
  const std::vector<Axis>& axes = all.study.axes;
  for (std::size_t i = 0; i < all.points.size(); ++i) {
    const PointResult& result = all.results[i];
    nlohmann::ordered_json point = {{"values", nlohmann::ordered_json::object()},
                                    {"status", result.status_name()}};
    for (std::size_t a = 0; a < axes.size(); ++a) {
      for (const std::string& key : axes[a].keys) {
        point["values"][key] = axes[a].values[all.points[i].levels[a]];
      }
    }
    if (!result.reason.empty()) point["reason"] = result.short_reason();
    if (result.has_record()) point["record"] = record_to_json(all.folder.record(result.key));
    text += i == 0 ? "\n" : ",\n";
    text += point.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
  }
  return text + "\n]}\n";
}

}  // namespace traxlab::app
