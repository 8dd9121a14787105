#include "app/optimize/search_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/console/text_table.hpp"
#include "app/record/bottleneck.hpp"

namespace traxlab::app {
namespace {

constexpr int kSearchFormat = 1;
constexpr std::size_t kRunnersUp = 4;

/// Over the jobs.
double geometric_mean(const Trial& trial, double Figures::*figure) {
  double product = 1;
  for (const PointResult& result : trial.results) {
    product *= std::pow(result.figures.*figure, 1 / static_cast<double>(trial.results.size()));
  }
  return product;
}

}  // namespace

SearchReport::SearchReport(const Study& study, const DesignSpace& space,
                           const SearchOptions& options, const SearchResult& result,
                           const SweepFolder& folder)
    : space_(space),
      options_(options),
      result_(result),
      ranking_(result.ranking(options.goal)),
      points_{study, folder, {}, {}} {
  std::vector<const Trial*> order = ranking_;
  for (const Trial& trial : result.trials) {
    const bool is_ranked = trial.score && options.goal.allows(*trial.score);
    if (trial.shrink == 1 && !is_ranked) order.push_back(&trial);
  }
  for (const Trial* trial : order) {
    std::ranges::move(space.points(trial->design, 1), std::back_inserter(points_.points));
    std::ranges::copy(trial->results, std::back_inserter(points_.results));
  }
}

std::string SearchReport::value_text(const Trial& trial) const {
  return with_prefix(options_.goal.value(*trial.score), options_.goal.unit());
}

/// A column for each machine, since there can be many keys.
std::string SearchReport::ranking_table(const Style& style, std::size_t machines) const {
  std::vector<const Trial*> shown = ranking_;
  shown.resize(std::min(machines, shown.size()));
  std::vector<std::string> heading = {"", "best"};
  while (heading.size() <= shown.size()) heading.push_back(fmt::format("#{}", heading.size()));
  if (const Trial& start = result_.trials.front(); start.score) {
    shown.push_back(&start);
    heading.emplace_back("start");
  }
  TextTable table("l" + std::string(shown.size(), 'r'), heading);
  const auto add_row = [&](std::string name, const auto& cell) {
    std::vector<std::string> cells = {std::move(name)};
    for (const Trial* trial : shown) cells.push_back(cell(*trial));
    table.add(std::move(cells));
  };
  for (std::size_t d = 0; d < space_.dimensions(); ++d) {
    add_row(space_.axis(d).name(),
            [&](const Trial& t) { return space_.axis(d).values[t.design[d]]; });
  }
  table.add({""});
  const Goal& goal = options_.goal;
  add_row("area, mm2", [](const Trial& t) { return fmt::format("{:.2f}", t.area_mm2()); });
  add_row("time",
          [](const Trial& t) { return with_prefix(geometric_mean(t, &Figures::seconds), "s"); });
  add_row("energy",
          [](const Trial& t) { return with_prefix(geometric_mean(t, &Figures::energy_j), "J"); });
  add_row("power", [](const Trial& t) { return with_prefix(std::exp(t.score->power), "W"); });
  if (goal.objective == Objective::kRaysPerArea || goal.objective == Objective::kEnergyDelay) {
    add_row(std::string(goal.name()), [&](const Trial& t) { return value_text(t); });
  }
  add_row("behind the best", [&](const Trial& t) {
    const double times = std::exp(t.score->cost - best()->score->cost);
    return &t == best() ? "" : times < 2 ? percent(times - 1) : fmt::format("{:.1f}x", times);
  });
  return table.text(style);
}

std::string SearchReport::effort() const {
  const std::size_t full = std::ranges::count(result_.trials, 1U, &Trial::shrink);
  const double size = space_.size();
  return fmt::format(
      "Of {} machines, simulated {} at full size{}.",
      size < 1e15 ? with_commas(std::llround(size)) : fmt::format("{:.2g}", size), full,
      full == result_.trials.size()
          ? ""
          : fmt::format(" and {} on smaller pictures", result_.trials.size() - full));
}

std::string SearchReport::text(const Style& style, bool verbose) const {
  if (best() == nullptr) return effort() + "\n";
  std::string text = fmt::format(
      "{} {}\n\n{}\n", style.bold(fmt::format("Best found for {}:", options_.goal.describe())),
      value_text(*best()), ranking_table(style, 1 + (verbose ? 3 : 1) * kRunnersUp));
  if (const std::size_t jobs = best()->results.size(); jobs > 1) {
    text +=
        fmt::format("Figures are geometric means over {} workloads; power is the highest.\n", jobs);
  } else {
    const Record record = points_.folder.record(best()->results.front().key);
    text += bottleneck_sentence(record.machine, reported_span(record).statistics) + "\n";
  }
  return text + effort() + "\n";
}

nlohmann::ordered_json SearchReport::json() const {
  using Json = nlohmann::ordered_json;
  const Goal& goal = options_.goal;
  Json ranking = Json::array();
  for (const Trial* trial : ranking_) {
    Json keys;
    for (std::size_t d = 0; d < space_.dimensions(); ++d) {
      for (const std::string& key : space_.axis(d).keys)
        keys[key] = space_.axis(d).values[trial->design[d]];
    }
    ranking.push_back({{"keys", keys},
                       {"value", goal.value(*trial->score)},
                       {"area_mm2", trial->area_mm2()},
                       {"power_w", std::exp(trial->score->power)}});
  }
  std::uint64_t cycles = 0;
  std::uint64_t thread_cycles = 0;
  for (const Trial& trial : result_.trials) {
    for (const PointResult& result : trial.results) {
      cycles += result.figures.simulated_cycles;
      thread_cycles += result.figures.simulated_cycles * result.figures.threads;
    }
  }
  const auto limit = [](double value) { return std::isfinite(value) ? Json(value) : Json(); };
  return {{"format", kSearchFormat},
          {"goal", goal.describe()},
          {"objective", goal.name()},
          {"unit", goal.unit()},
          {"max_area_mm2", limit(goal.max_area_mm2)},
          {"max_power_w", limit(goal.max_power_w)},
          {"seed", options_.seed},
          {"space_size", space_.size()},
          {"trials", result_.trials.size()},
          {"full_size_trials", std::ranges::count(result_.trials, 1U, &Trial::shrink)},
          {"simulated_cycles", cycles},
          {"simulated_thread_cycles", thread_cycles},
          {"ranking", ranking}};
}

}  // namespace traxlab::app
