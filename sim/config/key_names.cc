// Finding keys by name, and listing them for people.

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "sim/config/machine_key.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::sim {
namespace {

using enum Pricing;

/// The names directly under `group`, which is empty or ends in a dot.
std::vector<std::string> names_under(std::string_view group) {
  std::vector<std::string> names;
  for (const MachineKey& key : machine_keys()) {
    if (!key.name.starts_with(group)) continue;
    std::string name = key.name.substr(0, key.name.find('.', group.size()));
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  return names;
}

/// Offers the names at the level where `name` first goes wrong.
std::string unknown_key_message(std::string_view given) {
  const std::string name = lower_case(given);
  if (is_key_group(name)) {
    return fmt::format("'{}' is a group of keys, not one key. Choices: {}", given,
                       fmt::join(names_under(name + "."), ", "));
  }
  std::size_t known = 0;
  std::size_t dot = name.find('.');
  for (; dot != std::string::npos && is_key_group(name.substr(0, dot));
       dot = name.find('.', known)) {
    known = dot + 1;
  }
  std::string message =
      unknown_choice_message("key", given.substr(0, dot), names_under(name.substr(0, known)));
  // A right name at the wrong level, such as "threads" or "l1.size".
  const std::string tail = "." + name.substr(known);
  for (const MachineKey& key : machine_keys()) {
    if (const auto at = (key.name + ".").find(tail + "."); at != std::string::npos) {
      return fmt::format("{}. There is a '{}'", message, key.name.substr(0, at + tail.size()));
    }
  }
  return message;
}

/// The ten fixed units' keys are alike, and so are all units' prices. The reference shows the first
/// one's as UNIT's.
std::optional<std::string> name_in_reference(std::string name) {
  constexpr std::string_view kUnits = "units.";
  const std::size_t at = name.find(kUnits);
  if (at == std::string::npos) return name;
  const std::size_t end = name.rfind('.');
  const auto* const kind = std::ranges::find(
      kUnitKindNames, std::string_view(name).substr(at + kUnits.size(), end - at - kUnits.size()));
  if (name.starts_with("tm.") && kind >= kUnitKindNames.begin() + kFixedKindCount) return name;
  const std::string_view first = kUnitKindNames.front();
  if (name.compare(at + kUnits.size(), first.size(), first) != 0) return std::nullopt;
  return name.replace(at + kUnits.size(), first.size(), "UNIT");
}

}  // namespace

const MachineKey* find_machine_key(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const MachineKey*> index;
    for (const MachineKey& key : machine_keys()) index[key.name] = &key;
    return index;
  }();
  const auto found = by_name.find(lower_case(name));
  return found == by_name.end() ? nullptr : found->second;
}

const MachineKey& machine_key(std::string_view name) {
  const MachineKey* key = find_machine_key(name);
  if (key == nullptr) throw InputError(unknown_key_message(name));
  return *key;
}

bool is_key_group(std::string_view name) {
  const std::string group = lower_case(name) + ".";
  return std::ranges::any_of(machine_keys(),
                             [&](const MachineKey& key) { return key.name.starts_with(group); });
}

std::string key_reference_markdown() {
  std::string table = "| Key | Default | Values | Priced | Meaning |\n|---|---|---|---|---|\n";
  for (const MachineKey& key : machine_keys()) {
    const std::optional<std::string> name = name_in_reference(key.name);
    if (!name) continue;
    const bool by_unit = *name != key.name && !key.optional;
    table += fmt::format("| `{}` | {} | {} | {} | {} |\n", *name,
                         by_unit ? "by unit" : key.format(key.get(Machine())), key.allowed_values(),
                         key.pricing == kPrice ? "" : (key.pricing == kPriced ? "yes" : "no"),
                         key.description);
  }
  return table;
}

}  // namespace traxlab::sim
