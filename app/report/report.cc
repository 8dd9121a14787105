#include "app/report/report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/page/page.hpp"
#include "app/record/bottleneck.hpp"
#include "app/record/record_json.hpp"
#include "app/record/summary.hpp"
#include "app/report/report_data.hpp"

namespace traxlab::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMaxShownMaterials = 200;
constexpr std::size_t kMaxShownLayers = 500;
constexpr std::size_t kMaxShownCells = 1 << 17;
/// A cell is 16 bits: its activity, and above that its instruction.
constexpr unsigned kCellActivityBits = 3;
constexpr std::size_t kMaxPipelineInstructions = 4096;
constexpr std::size_t kMaxShownLaunches = 2000;

Json timeline_data(const sim::Timeline& timeline) {
  Json samples = Json::array();
  for (const sim::Timeline::Sample& sample : timeline.samples) {
    samples.push_back(
        {{"cycles", sample.cycles},
         {"activities", static_cast<const sim::ThreadCycles::Array&>(sample.thread_cycles)},
         {"l1", {sample.l1_loads, sample.l1_misses}},
         {"l2", {sample.l2_loads, sample.l2_misses}},
         {"dram", {sample.dram_reads, sample.dram_writes}}});
  }
  return samples;
}

/// As many whole cycles as fit.
Json pipeline_data(const Pipeline& pipeline) {
  std::size_t cells = 0;
  while (cells < std::min(pipeline.cells.size(), kMaxShownCells) &&
         pipeline.cells[cells].instruction < kMaxPipelineInstructions) {
    ++cells;
  }
  cells -= cells % pipeline.threads;
  if (cells == 0) return nullptr;
  std::string bytes;
  Json instructions = Json::array();
  for (const Pipeline::Cell& cell : std::span(pipeline.cells).first(cells)) {
    const unsigned code =
        cell.instruction << kCellActivityBits | static_cast<unsigned>(cell.activity);
    bytes += {static_cast<char>(code), static_cast<char>(code >> 8)};
    if (cell.instruction < instructions.size()) continue;
    const Pipeline::Instruction& instruction = pipeline.instructions[cell.instruction];
    instructions.push_back(Json::array({instruction.text, shortened(instruction.place, 60)}));
  }
  return {{"tm", pipeline.tm},
          {"first_cycle", pipeline.first_cycle},
          {"threads", pipeline.threads},
          {"recorded_cycles", pipeline.cycles()},
          {"instructions", std::move(instructions)},
          {"cells", base64(bytes)}};
}

Json thumbnails(std::span<const scene::Picture> pictures) {
  Json list = Json::array();
  for (const scene::Picture& picture : pictures) {
    list.push_back(
        picture.rgb.empty() ? "" : base64(scene::encode_image(picture, scene::ImageFormat::kPng)));
  }
  return list;
}

Json limits_data(const Record& record) {
  Json limits = Json::array();
  for (const Limit& limit : find_limits(record.machine, record.reported().statistics)) {
    limits.push_back({{"name", limit.name}, {"share", limit.share}, {"finding", limit.finding}});
  }
  return limits;
}

}  // namespace

std::string report_page(const ReportParts& parts) {
  Record record = parts.record;
  // The page has the lines and functions in a form of its own.
  if (record.profile)
    record.profile = {.lines = {}, .functions = {}, .parts = {}, .layers = record.profile->layers};
  if (record.materials.size() > kMaxShownMaterials) record.materials.resize(kMaxShownMaterials);
  if (record.profile && record.profile->layers.size() > kMaxShownLayers)
    record.profile->layers.resize(kMaxShownLayers);
  for (FrameRecord& frame : record.frames) {
    if (record.frames.size() * record.passes.size() > kMaxShownLaunches) frame.passes.clear();
  }
  const Json data = {
      {"title", run_title(record)},
      {"ending", record.partial() ? ending_message(record) : ""},
      {"bottleneck", bottleneck_sentence(record.machine, record.reported().statistics)},
      {"limits", limits_data(record)},
      {"record", record_to_json(record)},
      {"picture", picture_data(parts.picture, parts.observations.work_item_cycles)},
      {"pass_pictures", thumbnails(parts.pass_pictures)},
      {"timeline", timeline_data(parts.observations.timeline)},
      {"profile", profile_data(parts.profile)},
      {"waited_for", parts.waits == WaitsGoTo::kAwaited},
      {"pipeline", pipeline_data(parts.pipeline)}};
  return make_page(run_title(record), data,
                   {"app/report/report.css", "app/report/views.js", "app/report/pictures.js",
                    "app/report/profile.js", "app/report/pipeline.js", "app/report/materials.js",
                    "app/report/graph.js", "app/report/passes.js", "app/report/report.js"});
}

}  // namespace traxlab::app
