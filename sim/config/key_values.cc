// One key's value: its place in a machine, its range, and its text.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <span>

#include "sim/config/machine_key.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::sim {
namespace {

constexpr std::string_view kAuto = "auto";

struct Multiple {
  std::string_view prefix;
  double factor;
};
// As in every cache's data sheet, a KB is 1024 bytes.
constexpr Multiple kByteMultiples[] = {{"G", 1 << 30}, {"M", 1 << 20}, {"K", 1 << 10}};
constexpr Multiple kHertzMultiples[] = {{"G", 1e9}, {"M", 1e6}, {"k", 1e3}};

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  if (!lower_case(text).ends_with(lower_case(suffix))) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::optional<double> parse_scaled(std::string_view text, std::span<const Multiple> multiples) {
  double factor = 1;
  for (const Multiple& multiple : multiples) {
    if (factor == 1 && remove_suffix(text, multiple.prefix)) factor = multiple.factor;
  }
  const std::optional<double> number = parse_number<double>(trim(text));
  return number ? std::optional(*number * factor) : std::nullopt;
}

std::optional<double> parse_bytes(std::string_view text) {
  if (!remove_suffix(text, "iB")) remove_suffix(text, "B");
  return parse_scaled(text, kByteMultiples);
}

/// To the nearest hertz, so that 1.1GHz and 1100MHz are one clock.
std::optional<double> parse_hertz(std::string_view text) {
  remove_suffix(text, "Hz");
  const std::optional<double> hertz = parse_scaled(text, kHertzMultiples);
  return hertz ? std::optional(std::round(*hertz)) : std::nullopt;
}

std::optional<double> parse_switch(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return 1;
  if (word == "false" || word == "no" || word == "off" || word == "0") return 0;
  return std::nullopt;
}

std::optional<double> parse_value(const KeyRange& range, std::string_view text) {
  switch (range.kind) {
    case KeyKind::kBytes:
      return parse_bytes(text);
    case KeyKind::kHertz:
      return parse_hertz(text);
    case KeyKind::kSwitch:
      return parse_switch(text);
    case KeyKind::kChoice:
      return std::ranges::find(range.choices, lower_case(text)) - range.choices.begin();
    default:
      return parse_number<double>(text);
  }
}

std::string format_bytes(double bytes) {
  for (const auto& [prefix, factor] : kByteMultiples) {
    if (bytes >= factor && std::fmod(bytes, factor) == 0) {
      return fmt::format("{}{}iB", bytes / factor, prefix);
    }
  }
  return fmt::format("{}", bytes);
}

std::string format_hertz(double hertz) {
  for (const auto& [prefix, factor] : kHertzMultiples) {
    if (hertz >= factor) return fmt::format("{}{}Hz", hertz / factor, prefix);
  }
  return fmt::format("{}Hz", hertz);
}

}  // namespace

KeyValue MachineKey::get(const Machine& machine) const {
  return read(reinterpret_cast<const char*>(&machine) + offset);
}

void MachineKey::set(Machine& machine, KeyValue value) const {
  assert(allows(value));
  write(reinterpret_cast<char*>(&machine) + offset, value);
}

bool MachineKey::allows(KeyValue value) const {
  if (!value) return optional;
  if (std::isnan(*value) || *value < range.min || *value > range.max) return false;
  if (range.kind == KeyKind::kReal) return true;
  if (*value >= 0x1p64) return false;  // the ends of a --vary range have no maximum
  const auto whole = static_cast<std::uint64_t>(*value);
  return static_cast<double>(whole) == *value && whole % range.multiple_of == 0 &&
         (!range.power_of_two || std::popcount(whole) <= 1);
}

KeyValue MachineKey::parse(std::string_view text) const {
  text = trim(text);
  if (optional && lower_case(text) == kAuto) return std::nullopt;
  const KeyValue value = parse_value(range, text);
  if (!value || !allows(value)) throw InputError(refusal(text));
  return value;
}

std::string MachineKey::format(KeyValue value) const {
  if (!value) return std::string(kAuto);
  switch (range.kind) {
    case KeyKind::kBytes:
      return format_bytes(*value);
    case KeyKind::kHertz:
      return format_hertz(*value);
    case KeyKind::kSwitch:
      return *value != 0 ? "true" : "false";
    case KeyKind::kChoice:
      return range.choices.at(static_cast<std::size_t>(*value));
    default:
      return fmt::format("{}", *value);
  }
}

std::string MachineKey::allowed_values() const {
  if (range.kind == KeyKind::kSwitch) return "true or false";
  if (range.kind == KeyKind::kChoice) return fmt::format("{}", fmt::join(range.choices, " or "));
  std::string what = range.kind == KeyKind::kReal    ? "a number"
                     : range.kind == KeyKind::kHertz ? "a frequency"
                                                     : "a whole number";
  double min = range.min;
  if (range.multiple_of > 1) what = fmt::format("a multiple of {}", range.multiple_of);
  if (range.power_of_two) {
    what = min == 0 ? "0 or a power of two" : "a power of two";
    min = std::max(min, 1.0);
  }
  return fmt::format("{}{} from {} to {}", optional ? "auto or " : "", what, format(min),
                     format(range.max));
}

std::string MachineKey::refusal(std::string_view given) const {
  return fmt::format("{} must be {}, not '{}'", name, allowed_values(), given);
}

}  // namespace traxlab::sim
