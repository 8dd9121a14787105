#include "app/console/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "support/text.hpp"

namespace traxlab::app {
namespace {

/// In characters of UTF-8.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string with_commas(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array<std::string_view, 10> kPrefixes = {"f", "p", "n", "u", "m",
                                                          "",  "k", "M", "G", "T"};
  if (value == 0) return std::string(trim(fmt::format("0 {}", unit)));
  std::size_t prefix = 5;
  for (; value >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) value /= 1000;
  for (; value < 0.9995 && prefix > 0 && !unit.empty(); --prefix) value *= 1000;
  const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
  return std::string(trim(fmt::format("{:.{}f} {}{}", value, decimals, kPrefixes[prefix], unit)));
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string csv_text(std::string_view text) {
  std::string cell(text);
  constexpr std::string_view kFormulaStarts = "=+-@";
  const std::string_view visible = trim(text);
  if (!visible.empty() && kFormulaStarts.find(visible.front()) != std::string_view::npos &&
      !parse_number<double>(text)) {
    cell.insert(cell.begin(), '\'');
  }
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

TextTable::TextTable(std::string alignments, std::vector<std::string> heading)
    : alignments_(std::move(alignments)),
      heading_(std::move(heading)),
      widths_(alignments_.size()) {
  widen_for(heading_);
}

void TextTable::add(std::vector<std::string> cells) {
  cells.front().insert(0, "  ");
  widen_for(cells);
  rows_.push_back(std::move(cells));
}

void TextTable::widen_for(const std::vector<std::string>& cells) {
  assert(cells.size() <= widths_.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    widths_[i] = std::max(widths_[i], width_of(cells[i]));
  }
}

std::string TextTable::line(const std::vector<std::string>& cells) const {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string padding(widths_[i] - width_of(cells[i]), ' ');
    line += (alignments_[i] == 'l' ? cells[i] + padding : padding + cells[i]) + "  ";
  }
  return line.erase(line.find_last_not_of(' ') + 1);
}

std::string TextTable::text(const Style& style) const {
  std::string text = heading_.empty() ? "" : style.bold(line(heading_)) + "\n";
  for (const auto& row : rows_) text += line(row) + "\n";
  return text;
}

}  // namespace traxlab::app
