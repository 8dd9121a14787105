#include "app/optimize/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/console/text_table.hpp"
#include "app/optimize/proposer.hpp"
#include "app/record/bottleneck.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

constexpr std::uint64_t kLeastPixels = 256;
constexpr std::size_t kDrawsForAStart = 200;
constexpr std::size_t kMostStarts = 8;
constexpr std::size_t kParents = 12;
constexpr std::size_t kReliefsTried = 3;
/// A smaller picture must at least halve the work; some programs ignore the picture's size.
constexpr double kMostWorkOfSmaller = 0.5;
/// A stage ends after this many rounds in a row in which no design promised this gain.
constexpr std::size_t kIdleRounds = 2;
constexpr double kLeastPromise = 2e-4;

std::uint64_t cycles_of(const Trial& trial) {
  std::uint64_t cycles = 0;
  for (const PointResult& result : trial.results) cycles += result.figures.simulated_cycles;
  return cycles;
}

class Search {
 public:
  Search(const Study& study, const DesignSpace& space, const SearchOptions& options, Runner& runner)
      : study_(study), space_(space), options_(options), runner_(runner), dice_(options.seed) {}

  SearchResult run() && {
    if (!find_start()) return std::move(result_);
    surrogate_.emplace(space_, options_.goal, records_of(start_));
    for (const Trial& trial : result_.trials) surrogate_->observe(trial.design, 0, trial.score);
    parents_ = {start_.design};
    const std::vector<std::uint32_t> shrinks = ladder();
    for (std::size_t i = 0; i < shrinks.size() && !Runner::interrupted(); ++i) {
      const double bias = sim::ratio(shrinks[i] - 1, shrinks.front() - 1);
      run_stage(shrinks[i], bias, stage_budget(shrinks.size() - i));
    }
    if (options_.budget == 0) polish();
    return std::move(result_);
  }

 private:
  /// The search at one size of picture.
  struct Stage {
    std::uint32_t shrink;
    double bias;
    Score offset;
  };

  /// Valid until the next call.
  std::span<const Trial> simulate(const std::vector<Design>& designs, std::uint32_t shrink) {
    std::vector<Point> points;
    for (const Design& design : designs) {
      std::ranges::move(space_.points(design, shrink), std::back_inserter(points));
    }
    runner_.set_activity(activity(shrink));
    const std::vector<PointResult> results = runner_.run(points);
    for (std::size_t i = 0; i < designs.size(); ++i) {
      const std::size_t jobs = points.size() / designs.size();
      Trial trial{designs[i], shrink, {&results[i * jobs], &results[i * jobs] + jobs}, {}};
      std::vector<Figures> figures;
      for (const PointResult& result : trial.results) {
        if (result.ok()) figures.push_back(result.figures);
      }
      if (figures.size() == jobs) trial.score = options_.goal.score(figures);
      result_.trials.push_back(std::move(trial));
    }
    return std::span(result_.trials).last(designs.size());
  }

  std::string activity(std::uint32_t shrink) const {
    const std::string size = shrink == 1 ? "full size" : fmt::format("1/{} size", shrink);
    return fmt::format("{} tried; now at {}", counted(result_.trials.size(), "machine"), size);
  }

  std::vector<Record> records_of(const Trial& trial) const {
    std::vector<Record> records;
    records.reserve(trial.results.size());
    for (const PointResult& result : trial.results) {
      records.push_back(runner_.folder().record(result.key));
    }
    return records;
  }

  /// The study's own machine, or one near it, or any; run at full size.
  bool find_start() {
    std::set<Design> tried;
    Design smallest = space_.home();
    for (std::size_t draw = 0; draw < kDrawsForAStart && tried.size() < kMostStarts; ++draw) {
      const Design design =
          draw == 0 ? space_.shrunk_to_fit(space_.home(), dice_) : space_.random(dice_);
      if (space_.area_mm2(design) < space_.area_mm2(smallest)) smallest = design;
      if (!space_.fits(design) || !tried.insert(design).second) continue;
      start_ = simulate({design}, 1).front();
      if (start_.score || Runner::interrupted()) break;
    }
    if (!tried.empty()) return start_.score.has_value();
    space_.machine(smallest);  // throws, if the trouble is that none can be built
    throw InputError(fmt::format("no machine fits in {} mm2; the smallest found takes {:.3f} mm2",
                                 options_.goal.max_area_mm2, space_.area_mm2(smallest)));
  }

  /// What the picture's sides are divided by at each stage, down to 1. The first stage's picture
  /// keeps busy as many threads as the winner is likely to have.
  std::vector<std::uint32_t> ladder() {
    Proposer proposer{space_, *surrogate_, options_.goal, dice_};
    proposer.best_cost = start_.score->cost;
    std::uint64_t threads = start_.results.front().figures.threads;
    for (const Design& design : proposer.propose(parents_, {}, 1).designs) {
      threads = std::max<std::uint64_t>(threads, space_.machine(design).threads());
    }
    const std::uint64_t least = std::max(kLeastPixels, kLeastPixelsPerThread * threads);
    const std::uint64_t pixels = fewest_pixels(study_, space_);
    std::uint32_t shrink = 1;
    while (pixels / (4ULL * shrink * shrink) >= least) shrink *= 2;
    std::vector<std::uint32_t> shrinks;
    for (; shrink > 1; shrink /= 4) shrinks.push_back(shrink);
    shrinks.push_back(1);
    return shrinks;
  }

  /// The stage that explores gets most. Those after it only have to correct its ranking.
  std::size_t stage_budget(std::size_t stages_left) const {
    if (options_.budget == 0) {
      return has_explored_ ? 12 + 4 * space_.dimensions() : 12 + 10 * space_.dimensions();
    }
    const std::size_t left =
        options_.budget - std::min<std::size_t>(options_.budget, result_.trials.size());
    return stages_left == 1 ? left : left * 2 / 3;
  }

  /// The best design so far, with more of what its stalls say that it lacks.
  std::vector<Design> advice(const Trial& best) {
    std::vector<Design> designs;
    for (const Record& record : records_of(best)) {
      std::size_t count = 0;
      for (const Relief& relief : rank_reliefs(record.machine, reported_span(record).statistics)) {
        const auto step = space_.step_toward(best.design, *relief.key, relief.value);
        if (!step || ++count > kReliefsTried) continue;
        designs.push_back(space_.shrunk_to_fit(step->first, dice_, step->second));
      }
    }
    return designs;
  }

  /// What must be added to a score at this size to compare it with a full one, going by the start.
  /// Nothing if that size is of no use.
  std::optional<Score> calibrate(std::uint32_t shrink) {
    if (shrink == 1) return Score{};
    const Trial& small = simulate({start_.design}, shrink).front();
    if (!small.score || share(cycles_of(small), cycles_of(start_)) > kMostWorkOfSmaller) return {};
    return Score{start_.score->cost - small.score->cost, start_.score->power - small.score->power};
  }

  void observe(std::span<const Trial> trials, const Stage& stage) {
    for (const Trial& trial : trials) {
      std::optional<Score> score = trial.score;
      if (score) score = {score->cost + stage.offset.cost, score->power + stage.offset.power};
      surrogate_->observe(trial.design, stage.bias, score);
    }
  }

  std::vector<const Trial*> ranking_in(const Stage& stage) const {
    Goal goal = options_.goal;
    goal.max_power_w /= std::exp(stage.offset.power);
    return result_.ranking(goal, stage.shrink);
  }

  std::set<Design> tried_at(std::uint32_t shrink) const {
    std::set<Design> tried;
    for (const Trial& trial : result_.trials) {
      if (trial.shrink == shrink) tried.insert(trial.design);
    }
    return tried;
  }

  void run_stage(std::uint32_t shrink, double bias, std::size_t budget) {
    const std::size_t end = result_.trials.size() + budget;
    const std::optional<Score> offset = budget > 0 ? calibrate(shrink) : std::nullopt;
    if (!offset) return;
    const Stage stage{shrink, bias, *offset};
    if (shrink > 1) observe(std::span(result_.trials).last(1), stage);
    Proposer proposer{space_, *surrogate_, options_.goal, dice_, bias, tried_at(shrink)};
    if (!std::exchange(has_explored_, true)) {
      observe(simulate(proposer.scattered(std::min(space_.dimensions(), budget / 3)), shrink),
              stage);
    }
    for (std::size_t idle = 0; result_.trials.size() < end && !Runner::interrupted();) {
      const std::vector<const Trial*> ranking = ranking_in(stage);
      std::vector<Design> advised;
      if (!ranking.empty()) {
        proposer.best_cost = ranking.front()->score->cost + offset->cost;
        advised = advice(*ranking.front());
      }
      const std::size_t count = std::min<std::size_t>(options_.batch, end - result_.trials.size());
      const Proposal proposal = proposer.propose(parents_with(ranking), advised, count);
      idle = proposal.promise < kLeastPromise && !ranking.empty() ? idle + 1 : 0;
      if (proposal.designs.empty() || (idle > kIdleRounds && options_.budget == 0)) break;
      observe(simulate(proposal.designs, shrink), stage);
    }
    parents_ = parents_with(ranking_in(stage));
  }

  /// Tries every single step from the winner, and again from any new winner. It trusts no model,
  /// and it shows the user what each key is worth.
  void polish() {
    while (!Runner::interrupted()) {
      const std::vector<const Trial*> ranking = result_.ranking(options_.goal);
      if (ranking.empty()) return;
      const std::set<Design> tried = tried_at(1);
      std::vector<Design> neighbours;
      for (std::size_t i = 0; i < 2 * space_.dimensions(); ++i) {
        const auto next = space_.step(ranking.front()->design, i / 2, i % 2 == 0 ? -1 : 1);
        if (next && space_.fits(*next) && !tried.contains(*next)) neighbours.push_back(*next);
      }
      if (neighbours.empty()) return;
      simulate(neighbours, 1);
    }
  }

  /// The best of this stage, and of the one before it.
  std::vector<Design> parents_with(const std::vector<const Trial*>& ranking) const {
    std::vector<Design> parents;
    for (std::size_t i = 0; i < kParents; ++i) {
      if (i < ranking.size()) parents.push_back(ranking[i]->design);
      if (i < parents_.size()) parents.push_back(parents_[i]);
    }
    return parents;
  }

  const Study& study_;
  const DesignSpace& space_;
  const SearchOptions& options_;
  Runner& runner_;
  Dice dice_;
  SearchResult result_;
  Trial start_;
  std::optional<Surrogate> surrogate_;
  std::vector<Design> parents_;
  bool has_explored_ = false;
};

}  // namespace

std::vector<const Trial*> SearchResult::ranking(const Goal& goal, std::uint32_t shrink) const {
  std::vector<const Trial*> best;
  for (const Trial& trial : trials) {
    if (trial.shrink == shrink && trial.score && goal.allows(*trial.score)) best.push_back(&trial);
  }
  std::ranges::stable_sort(best, {}, [](const Trial* trial) {
    return std::pair(trial->score->cost, trial->area_mm2());
  });
  return best;
}

SearchResult search(const Study& study, const DesignSpace& space, const SearchOptions& options,
                    Runner& runner) {
  return Search(study, space, options, runner).run();
}

std::uint64_t fewest_pixels(const Study& study, const DesignSpace& space) {
  std::uint64_t fewest = UINT64_MAX;
  for (const Point& point : space.points(Design(space.dimensions()), 1)) {
    const scene::LayoutOptions layout = study.job_at(point).workload.layout;
    fewest = std::min(fewest, std::uint64_t{layout.width} * layout.height);
  }
  return fewest;
}

}  // namespace traxlab::app
