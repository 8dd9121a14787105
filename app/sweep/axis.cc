#include "app/sweep/axis.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <set>

#include "app/console/text_table.hpp"
#include "app/sweep/job.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

struct NumberRange {
  double first = 0;
  double last = 0;
  double step = 1;
  bool multiplies = false;
};

void check_value_count(std::size_t count) {
  if (count > kMaxSweepPoints) {
    throw InputError(fmt::format("a key may take at most {} values", with_commas(kMaxSweepPoints)));
  }
}

/// With the key's units, but whether or not the key allows it.
std::optional<double> read_amount(std::string_view text, const sim::MachineKey* key) {
  if (key == nullptr) return parse_number<double>(trim(text));
  sim::MachineKey lenient = *key;
  lenient.range = {.kind = key->range.kind, .max = HUGE_VAL};
  try {
    return lenient.parse(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Nothing if its ends are not numbers, as in "../scene.obj".
std::optional<NumberRange> read_range(std::string_view item, const sim::MachineKey* key) {
  const std::size_t dots = item.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const std::size_t colon = std::min(item.find(':', dots), item.size());
  const auto first = read_amount(item.substr(0, dots), key);
  const auto last = read_amount(item.substr(dots + 2, colon - dots - 2), key);
  if (!first || !last) return std::nullopt;
  if (*first > *last) throw InputError(fmt::format("the range '{}' must rise", item));
  NumberRange range{*first, *last};
  if (colon == item.size()) return range;

  std::string_view step = trim(item.substr(colon + 1));
  range.multiplies = step.starts_with('x') || step.starts_with('X');
  range.step = read_amount(step.substr(range.multiplies ? 1 : 0), range.multiplies ? nullptr : key)
                   .value_or(0);
  if (range.multiplies ? range.step <= 1 || range.first <= 0 : range.step <= 0) {
    throw InputError(fmt::format(
        "the range '{}' never gets to its end; write a step as in 0..100:10 or 1..64:x2", item));
  }
  return range;
}

std::vector<double> numbers_in(const NumberRange& range) {
  constexpr double kRounding = 1e-9;  // so that 0..0.3:0.1 has its last value
  const double steps = range.multiplies ? std::log(range.last / range.first) / std::log(range.step)
                                        : (range.last - range.first) / range.step;
  const auto count = static_cast<std::size_t>(std::min<double>(steps + kRounding, kMaxSweepPoints));
  check_value_count(count + 1);
  std::vector<double> numbers;
  for (std::size_t i = 0; i <= count; ++i) {
    const double exact =
        range.multiplies ? range.first * std::pow(range.step, i) : range.first + range.step * i;
    const bool is_zero = !range.multiplies && std::abs(exact) < range.step * kRounding;
    numbers.push_back(is_zero ? 0 : *parse_number<double>(fmt::format("{:.14g}", exact)));
  }
  return numbers;
}

std::vector<std::string> values_in(std::string_view item, const sim::MachineKey* key) {
  std::optional<NumberRange> range = read_range(item, key);
  if (!range) return {std::string(item)};
  std::vector<double> numbers;
  if (key != nullptr && key->range.power_of_two && item.find(':') == std::string_view::npos) {
    numbers = numbers_in({1, std::max(range->last, 1.0), 2, true});
    numbers.insert(numbers.begin(), 0);
    std::erase_if(numbers, [&](double n) { return n < range->first || n > range->last; });
  } else {
    numbers = numbers_in(*range);
  }
  std::vector<std::string> values;
  for (const double number : numbers) {
    if (key == nullptr) values.push_back(fmt::format("{}", number));
    if (key != nullptr && key->allows(number)) values.push_back(key->format(number));
  }
  if (values.empty()) throw InputError(key->refusal(item));
  return values;
}

[[noreturn]] void refuse_axis_name(std::string_view name) {
  std::vector<std::string> names = job_setting_names();
  names.insert(names.end(), {"config", "workload"});
  // A dotted name is meant for the machine, whose own message lists the keys beside it.
  if (name.find('.') != std::string_view::npos || sim::is_key_group(name)) sim::machine_key(name);
  for (const sim::MachineKey& key : sim::machine_keys()) names.push_back(key.name);
  std::string nearest = nearest_choice(name, names);
  // A key without its group, such as "threads".
  const auto whole = std::ranges::find_if(
      names, [&](const std::string& each) { return each.ends_with("." + lower_case(name)); });
  if (whole != names.end()) nearest = *whole;
  throw InputError(fmt::format(
      "unknown key '{}'{} A key is a machine's (see `traxlab machines --keys`), param.NAME, "
      "define.NAME, data.NAME, config, workload, or one of: {}",
      name, nearest.empty() ? "." : "; did you mean '" + nearest + "'?",
      fmt::join(job_setting_names(), ", ")));
}

std::pair<Axis::Kind, std::string> identify_key(std::string_view name) {
  if (const sim::MachineKey* key = sim::find_machine_key(name)) {
    return {Axis::Kind::kMachineKey, key->name};
  }
  if (lower_case(name) == "config") return {Axis::Kind::kConfig, "config"};
  if (lower_case(name) == "workload") return {Axis::Kind::kWorkload, "workload"};
  if (const auto setting = find_job_setting(name)) return {Axis::Kind::kSetting, *setting};
  refuse_axis_name(name);
}

/// A backslash before the separator makes it text.
std::vector<std::string> split_at(char separator, std::string_view text) {
  std::vector<std::string> items(1);
  for (const char c : text) {
    if (c != separator) {
      items.back() += c;
    } else if (items.back().ends_with('\\')) {
      items.back().back() = c;
    } else {
      items.emplace_back();
    }
  }
  return items;
}

}  // namespace

std::string Axis::name() const { return fmt::to_string(fmt::join(keys, "+")); }

Axis make_axis(std::string_view name, const std::vector<std::string>& items, std::string origin) {
  Axis axis;
  axis.origin = std::move(origin);
  for (const std::string& part : split_at('+', name)) {
    auto [kind, key] = identify_key(trim(part));
    if (!axis.keys.empty() && kind != axis.kind) {
      throw InputError(fmt::format("{} and {} cannot vary together", axis.keys.front(), key));
    }
    axis.kind = kind;
    axis.keys.push_back(std::move(key));
  }
  const sim::MachineKey* const key = sim::find_machine_key(axis.keys.front());
  std::set<std::string> seen;
  for (const std::string& item : items) {
    if (trim(item).empty()) throw InputError(fmt::format("one of {}'s values is empty", name));
    for (std::string& value : values_in(trim(item), key)) {
      if (seen.insert(value).second) axis.values.push_back(std::move(value));
    }
    check_value_count(axis.values.size());
  }
  if (axis.values.empty()) throw InputError(fmt::format("{} has no values", name));
  return axis;
}

Axis parse_axis(std::string_view text, std::string origin) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("expected KEY=A,B,C, such as tm.threads=16,32, not '{}'", text));
  }
  return make_axis(text.substr(0, equals), split_values(text.substr(equals + 1)),
                   std::move(origin));
}

std::vector<std::string> split_values(std::string_view text) { return split_at(',', text); }

}  // namespace traxlab::app
