#include "sim/config/machine_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/config/machine_draft.hpp"
#include "sim/config/machine_key.hpp"
#include "sim/config/machine_readers.hpp"

namespace traxlab::sim {
namespace {

using Json = nlohmann::ordered_json;

Json json_value(const MachineKey& key, double value) {
  switch (key.range.kind) {
    case KeyKind::kReal:
      return value;
    case KeyKind::kSwitch:
      return value != 0;
    case KeyKind::kChoice:
      return key.format(value);
    default:
      return static_cast<std::uint64_t>(value);
  }
}

Json text_value(const MachineKey& key, double value) { return key.format(value); }

Json key_tree(const Machine& machine, Json (*leaf)(const MachineKey&, double)) {
  Json tree;
  for (const MachineKey& key : machine_keys()) {
    const KeyValue value = key.get(machine);
    if (!value) continue;
    std::string pointer = "/" + key.name;
    std::ranges::replace(pointer, '.', '/');
    tree[Json::json_pointer(pointer)] = leaf(key, *value);
  }
  // Plug-in units that nothing has asked for are left out, so that adding one changes no file.
  for (std::size_t kind = kFixedKindCount; kind < kUnitKindCount; ++kind) {
    if (machine.tm.units[kind] != TmConfig().units[kind]) continue;
    tree["tm"]["units"].erase(std::string(kUnitKindNames[kind]));
  }
  return tree;
}

/// "{count: 8, latency: 2}", or "" if the group holds groups.
std::string on_one_line(const Json& group) {
  std::vector<std::string> members;
  for (const auto& [name, member] : group.items()) {
    if (member.is_object()) return "";
    members.push_back(name + ": " + member.get<std::string>());
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

void append_yaml(std::string& yaml, const Json& group, const std::string& indent) {
  constexpr std::size_t kLongestGroup = 70;
  for (const auto& [name, member] : group.items()) {
    const std::string value = member.is_object() ? on_one_line(member) : member.get<std::string>();
    if (value.empty() || value.size() > kLongestGroup) {
      yaml += fmt::format("{}{}:\n", indent, name);
      append_yaml(yaml, member, indent + "  ");
    } else {
      yaml += fmt::format("{}{}: {}\n", indent, name, value);
    }
  }
}

void set_keys(MachineDraft& draft, const Json& group, const std::string& prefix,
              const std::string& origin) {
  for (const auto& [name, member] : group.items()) {
    const std::string key = prefix + name;
    if (member.is_object() && is_key_group(key)) {
      set_keys(draft, member, key + ".", origin);
    } else if (member.is_string()) {
      draft.set(key, member.get<std::string>(), origin);
    } else {
      draft.set(key, member.is_primitive() ? member.dump() : member.type_name(), origin);
    }
  }
}

}  // namespace

std::string machine_to_yaml(const Machine& machine) {
  std::string yaml = fmt::format("format: {}\n", kMachineFormat);
  append_yaml(yaml, key_tree(machine, text_value), "");
  return yaml;
}

Json machine_to_json(const Machine& machine) { return key_tree(machine, json_value); }

Machine machine_from_json(const Json& json, const std::string& origin) {
  MachineDraft draft;
  set_keys(draft, json, "", origin);
  return draft.finish();
}

}  // namespace traxlab::sim
