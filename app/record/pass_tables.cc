#include "app/record/pass_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/console/text_table.hpp"

namespace traxlab::app {
namespace {

using Cells = std::vector<std::string>;

class CostTable {
 public:
  /// `heading` and `alignments` are those of the columns that come before the costs.
  CostTable(const Record& record, const Style& style, const std::string& alignments, Cells heading)
      : record_(record),
        style_(style),
        table_(alignments + "rrrrrrl",
               joined(std::move(heading), record.native ? Cells{"rays"}
                                                        : Cells{"rays", "cycles", "share",
                                                                "issuing", "L1 hits", "energy"})) {}

  void add(Cells cells, const PassCost& cost, bool has_bar = true) {
    constexpr double kFullBar = 20;
    cells.push_back(cost.rays == 0 ? "-" : with_commas(cost.rays));
    if (record_.native) return table_.add(std::move(cells));
    const double part = share(cost.cycles, record_.whole.statistics.cycles);
    table_.add(joined(
        std::move(cells),
        {with_commas(cost.cycles), percent(part),
         percent(share(cost.thread_cycles[sim::Activity::kIssued], cost.thread_cycles.total())),
         percent(share(cost.l1_hits, cost.l1_loads)), with_prefix(cost.energy_j, "J"),
         has_bar ? style_.yellow(std::string(std::lround(kFullBar * part), '#')) : ""}));
  }

  std::string text() const { return "\n" + table_.text(style_); }

 private:
  static Cells joined(Cells first, const Cells& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  const Record& record_;
  const Style& style_;
  TextTable table_;
};

std::string passes_text(const Record& record, const Style& style) {
  CostTable table(record, style, "lllr", {"Passes", "", "target", "runs"});
  PassCost all;
  for (const PassRecord& pass : record.passes) {
    const std::string target =
        pass.format.empty() ? "" : fmt::format("{}x{} {}", pass.width, pass.height, pass.format);
    table.add({pass.name, pass.type, target, with_commas(pass.launches)}, pass.cost);
    all += pass.cost;
  }
  table.add({counted(record.frames.size(), "frame"), "", "", ""}, all, false);
  return table.text();
}

std::string frames_text(const Record& record, const Style& style, bool verbose) {
  constexpr std::size_t kShownAtEachEnd = 8;
  CostTable table(record, style, "lrr", {"Frames", "time", "passes"});
  const std::size_t count = record.frames.size();
  PassCost between;
  for (std::size_t i = 0; i < count; ++i) {
    const FrameRecord& frame = record.frames[i];
    const bool is_between = i >= kShownAtEachEnd && i + kShownAtEachEnd < count;
    if (verbose || !is_between || count == 2 * kShownAtEachEnd + 1) {
      table.add({std::to_string(frame.number), fmt::format("{:.3f} s", frame.time),
                 with_commas(frame.passes.size())},
                frame.cost);
      continue;
    }
    between += frame.cost;
    if (i + kShownAtEachEnd + 1 == count) {
      table.add({fmt::format("{} more", count - 2 * kShownAtEachEnd), "", ""}, between, false);
    }
  }
  return table.text();
}

}  // namespace

std::string pass_tables(const Record& record, const Style& style, bool verbose) {
  if (record.frames.empty()) return "";
  return passes_text(record, style) +
         (record.frames.size() > 1 ? frames_text(record, style, verbose) : "");
}

}  // namespace traxlab::app
