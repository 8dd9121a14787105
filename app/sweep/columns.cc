#include "app/sweep/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/console/text_table.hpp"
#include "app/record/record_json.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

constexpr std::string_view kMeasuredPrefix = "measured.";

void add_numbers(const nlohmann::ordered_json& json, const std::string& name, NamedNumbers& all) {
  if (json.is_number()) all.emplace_back(name, json.dump());
  if (!json.is_object()) return;
  for (const auto& [key, value] : json.items()) {
    add_numbers(value, name.empty() ? key : fmt::format("{}.{}", name, key), all);
  }
}

bool is_within_group(const std::string& name, const std::string& group) {
  return name == group || name.starts_with(group + ".");
}

std::string rounded_cell(const std::string& name, const std::string& text) {
  if (const auto whole = parse_number<std::uint64_t>(text)) return with_commas(*whole);
  const double number = parse_number<double>(text).value_or(0);
  if (name.ends_with("_rate") || name.ends_with(".utilization")) return percent(number);
  return fmt::format("{:.4g}", number);
}

}  // namespace

NamedNumbers record_numbers(const Record& record) {
  nlohmann::ordered_json json = record_to_json(record);
  const nlohmann::ordered_json machine = std::move(json["machine"]);
  const nlohmann::ordered_json inputs = std::move(json["inputs"]);
  json.erase("format");
  json.erase("host");
  NamedNumbers all;
  add_numbers(json, "", all);
  add_numbers(machine, "machine", all);
  add_numbers(inputs, "inputs", all);
  return all;
}

void ChosenColumns::add(std::size_t row, const Record& record) {
  // The measured span's numbers come after the whole run's, and take their places.
  for (auto [name, text] : record_numbers(record)) {
    if (name.starts_with(kMeasuredPrefix)) name.erase(0, kMeasuredPrefix.size());
    const auto [column, is_new] = cells_.try_emplace(name);
    if (is_new) known_.push_back(name);
    for (const std::string& group : wanted_) {
      if (is_within_group(name, group)) column->second[row] = rounded_cell(name, text);
    }
  }
}

std::vector<std::string> ChosenColumns::names() const {
  std::vector<std::string> names;
  for (const std::string& group : wanted_) {
    bool is_known = known_.empty();  // with no figures, there is no telling
    for (const std::string& name : known_) {
      if (!is_within_group(name, group)) continue;
      is_known = true;
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (is_known) continue;
    const std::string nearest = nearest_choice(group, known_);
    throw InputError(
        "--columns",
        fmt::format("no row has '{}'{} The first line of results.csv has the names.", group,
                    nearest.empty() ? "." : "; did you mean '" + nearest + "'?"));
  }
  return names;
}

std::string ChosenColumns::cell(std::size_t row, const std::string& name) const {
  const auto& column = cells_.at(name);
  const auto found = column.find(row);
  return found == column.end() ? "-" : found->second;
}

}  // namespace traxlab::app
