#include "app/compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "app/console/text_table.hpp"
#include "app/profile/source_files.hpp"
#include "app/record/summary.hpp"
#include "sim/config/machine_key.hpp"
#include "sim/cost/unit_usage.hpp"

namespace traxlab::app {
namespace {

using Table = Comparison::Table;

constexpr int kMoreIsBetter = 1;
constexpr int kLessIsBetter = -1;

using Settings = std::map<std::string, std::string>;

Settings machine_settings(const Record& record) {
  Settings settings;
  for (const sim::MachineKey& key : sim::machine_keys()) {
    settings[key.name] = key.format(key.get(record.machine));
  }
  return settings;
}

Settings input_settings(const Record& record) {
  constexpr std::size_t kHashDigits = 8;
  const auto text_of = []<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
      return fmt::to_string(fmt::join(value, " "));
    } else {
      return fmt::to_string(value);
    }
  };
  const RecordInputs& inputs = record.inputs;
  Settings settings = {{"traxlab", inputs.traxlab_version}, {"clang", inputs.clang_version}};
  for (const auto& [name, value] : inputs.options) settings[name] = std::visit(text_of, value);
  for (const auto& [name, hash] : inputs.hashes) {
    settings["hash of " + name] = hash.substr(0, kHashDigits);
  }
  return settings;
}

/// Long values are paths, whose ends tell them apart.
std::string ending_of(const std::string& value) {
  constexpr std::size_t kWidth = 36;
  const std::size_t slash = value.size() > kWidth ? value.find('/', value.size() - kWidth) : 0;
  return slash == 0 || slash == std::string::npos ? value : "..." + value.substr(slash);
}

Table differences(std::string title, const std::vector<Record>& records,
                  Settings (*settings_of)(const Record&)) {
  std::map<std::string, std::vector<std::string>> values;
  for (std::size_t run = 0; run < records.size(); ++run) {
    for (auto& [name, value] : settings_of(records[run])) {
      values.try_emplace(name, records.size()).first->second[run] = std::move(value);
    }
  }
  Table table{std::move(title)};
  for (const auto& [name, each] : values) {
    if (std::ranges::count(each, each.front()) == std::ssize(each)) continue;
    Comparison::Row& row = table.rows.emplace_back(Comparison::Row{printable(name)});
    for (const std::string& value : each) {
      row.cells.push_back({value.empty() ? "-" : ending_of(printable(value))});
    }
  }
  return table;
}

/// The figures are of whole runs, since two measured spans need not cover the same work.
class FigureTables {
 public:
  explicit FigureTables(const std::vector<Record>& records) : records_(records) {}

  std::vector<Table> all() && {
    add_results();
    add_stalls();
    add_memory();
    add_units();
    std::erase_if(tables_, [](const Table& table) { return table.rows.empty(); });
    return std::move(tables_);
  }

 private:
  using Value = std::function<double(const Record&, const sim::Statistics&)>;
  using Text = std::function<std::string(double)>;

  static Text prefixed(const char* unit) {
    return [unit](double value) { return with_prefix(value, unit); };
  }
  static std::string whole(double value) { return with_commas(std::llround(value)); }
  static Rates rates_of(const Record& record) { return rates(record, record.whole); }

  /// A row of nothing but zeros is left out. A share changes by points, and all else by a factor.
  void add(std::string_view label, int better, const Text& text, const Value& value_of) {
    const bool is_share = !text;
    const double first = value_of(records_.front(), records_.front().whole.statistics);
    Comparison::Row row{std::string(label)};
    bool is_zero = true;
    for (const Record& record : records_) {
      const double value = value_of(record, record.whole.statistics);
      is_zero = is_zero && value == 0;
      Comparison::Cell& cell =
          row.cells.emplace_back(Comparison::Cell{is_share ? percent(value) : text(value)});
      const double change = 100 * (is_share ? value - first : sim::ratio(value - first, first));
      if (std::abs(change) < 0.05) continue;
      cell.change = fmt::format("{:+.1f}{}", change, is_share ? " pt" : "%");
      cell.merit = change > 0 ? better : -better;
    }
    if (!is_zero) tables_.back().rows.push_back(std::move(row));
  }

  void add_share(std::string_view label, int better, const Value& value_of) {
    add(label, better, nullptr, value_of);
  }

  void add_results() {
    tables_.push_back({"Results"});
    add("cycles", kLessIsBetter, whole, [](auto&, auto& s) { return s.cycles; });
    add("measured cycles", kLessIsBetter, whole,
        [](auto& r, auto&) { return r.measured ? r.measured->statistics.cycles : 0; });
    add("time", kLessIsBetter, prefixed("s"), [](auto& r, auto&) { return rates_of(r).seconds; });
    add("instructions", kLessIsBetter, whole,
        [](auto&, auto& s) { return s.thread_cycles[sim::Activity::kIssued]; });
    add("rays/s", kMoreIsBetter, prefixed(""),
        [](auto& r, auto&) { return rates_of(r).rays.value_or(sim::RayRates()).per_second; });
    add(
        "area", kLessIsBetter, [](double mm2) { return fmt::format("{:.3f} mm2", mm2); },
        [](auto& r, auto&) { return r.area_mm2.total(); });
    add("frames/s/mm2", kMoreIsBetter, prefixed(""), [](auto& r, auto&) {
      return r.partial() ? 0 : sim::ratio(1, rates_of(r).seconds * r.area_mm2.total());
    });
    add("energy", kLessIsBetter, prefixed("J"),
        [](auto& r, auto&) { return r.whole.energy.total_j(); });
    add("power", kLessIsBetter, prefixed("W"),
        [](auto& r, auto&) { return sim::ratio(r.whole.energy.total_j(), rates_of(r).seconds); });
  }

  void add_stalls() {
    tables_.push_back({"Thread-cycles"});
    for (std::size_t i = 0; i < sim::kActivityCount; ++i) {
      add_share(kActivityLabels[i], i == 0 ? kMoreIsBetter : kLessIsBetter,
                [i](auto&, auto& s) { return share(s.thread_cycles[i], s.thread_cycles.total()); });
    }
  }

  void add_units() {
    tables_.push_back({"Units busy"});
    for (std::size_t kind = 0; kind < sim::kUnitKindCount; ++kind) {
      const auto has_it = [kind](const Record& r) { return r.machine.tm.units[kind].count != 0; };
      if (std::ranges::none_of(records_, has_it)) continue;
      add_share(sim::kUnitKindNames[kind], 0, [kind](auto& r, auto& s) {
        return unit_usage(r.machine, s, static_cast<sim::UnitKind>(kind)).utilization;
      });
    }
  }

  void add_memory() {
    tables_.push_back({"Memory"});
    add_share("L1 hit rate", kMoreIsBetter, [](auto&, auto& s) { return hit_rate(s.l1); });
    add("L1 bank conflicts", kLessIsBetter, whole,
        [](auto&, auto& s) { return s.l1.bank_conflicts; });
    add_share("L2 hit rate", kMoreIsBetter, [](auto&, auto& s) { return hit_rate(s.l2); });
    add("DRAM reads", kLessIsBetter, whole, [](auto&, auto& s) { return s.dram.reads; });
    add("DRAM writes", kLessIsBetter, whole, [](auto&, auto& s) { return s.dram.writes; });
    add("DRAM read latency", kLessIsBetter, whole,
        [](auto& r, auto&) { return rates_of(r).dram_read_latency_cycles; });
  }

  const std::vector<Record>& records_;
  std::vector<Table> tables_;
};

std::string verdict_on(const Comparison& comparison, std::size_t run) {
  const Record& first = comparison.records.front();
  const Record& other = comparison.records[run];
  if (first.partial() || other.partial()) {
    return fmt::format("{} did not finish, so the speeds of {} and {} cannot be compared.",
                       comparison.names[other.partial() ? run : 0], comparison.names[run],
                       comparison.names.front());
  }
  return fmt::format(
      "{} is {:.3f} times as fast as {}, with {:.3f} times the area and {:.3f} times the energy.",
      comparison.names[run],
      sim::ratio(rates(first, first.whole).seconds, rates(other, other.whole).seconds),
      comparison.names.front(), sim::ratio(other.area_mm2.total(), first.area_mm2.total()),
      sim::ratio(other.whole.energy.total_j(), first.whole.energy.total_j()));
}

}  // namespace

Comparison compare_records(std::vector<std::string> names, std::vector<Record> records,
                           WaitsGoTo waits) {
  Table machine = differences("Machine", records, machine_settings);
  Table inputs = differences("Inputs", records, input_settings);
  Comparison all{std::move(names), std::move(records), std::move(machine), std::move(inputs)};
  all.figures = FigureTables(all.records).all();
  const std::optional<ProfileRecord>& before = all.records.front().profile;
  for (std::size_t run = 1; run < all.records.size(); ++run) {
    all.verdicts.push_back(verdict_on(all, run));
    const std::optional<ProfileRecord>& after = all.records[run].profile;
    if (!before || !after) continue;
    all.profiles.push_back(
        {run, line_changes(*before, *after, waits), function_changes(*before, *after, waits)});
  }
  return all;
}

}  // namespace traxlab::app
