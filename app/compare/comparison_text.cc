#include <fmt/format.h>

#include <utility>

#include "app/compare/comparison.hpp"
#include "app/console/text_table.hpp"
#include "app/profile/source_files.hpp"

namespace traxlab::app {
namespace {

std::string side_by_side(const Comparison::Table& figures, const std::vector<std::string>& names,
                         const Style& style) {
  if (figures.rows.empty()) return fmt::format("\n{}: no difference\n", style.bold(figures.title));
  std::vector<std::string> heading = {figures.title, names.front()};
  for (std::size_t run = 1; run < names.size(); ++run)
    heading.insert(heading.end(), {names[run], ""});
  TextTable table("l" + std::string(heading.size() - 1, 'r'), heading);
  for (const Comparison::Row& row : figures.rows) {
    std::vector<std::string> cells = {row.label, row.cells.front().text};
    for (std::size_t run = 1; run < names.size(); ++run) {
      cells.insert(cells.end(), {row.cells[run].text, row.cells[run].change});
    }
    table.add(std::move(cells));
  }
  return "\n" + table.text(style);
}

std::string signed_count(std::int64_t number) {
  return (number < 0 ? "-" : "+") + with_commas(std::abs(number));
}

std::string before_and_after(std::vector<std::string> heading,
                             const std::vector<CostChange>& changes, std::size_t most,
                             const Style& style) {
  constexpr std::size_t kWidth = 60;
  if (changes.empty()) return fmt::format("\n{}: no difference\n", style.bold(heading.front()));
  heading.emplace_back("change");
  TextTable table("lrrrl", std::move(heading));
  std::int64_t rest = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const CostChange& change = changes[i];
    if (i >= most) {
      rest += change.growth();
      continue;
    }
    std::vector<std::string> cells = {
        shortened(change.name, kWidth), with_commas(change.before.total()),
        with_commas(change.after.total()), signed_count(change.growth())};
    const auto add_source = [&](const std::string& text) {
      cells.push_back(text);
      table.add(std::exchange(cells, std::vector<std::string>(4)));
    };
    const std::string old_text = shortened(change.source_before, kWidth);
    const std::string new_text = shortened(change.source_after, kWidth);
    if (change.source_before == change.source_after) {
      add_source("  " + new_text);
    } else {
      if (!old_text.empty()) add_source(style.red("- " + old_text));
      if (!new_text.empty()) add_source(style.green("+ " + new_text));
    }
  }
  if (changes.size() > most) table.add({"all others", "", "", signed_count(rest)});
  return "\n" + table.text(style);
}

}  // namespace

std::string comparison_text(const Comparison& comparison, const Style& style, bool verbose) {
  const std::vector<std::string>& names = comparison.names;
  std::string text = fmt::format("{}\n", fmt::join(comparison.verdicts, "\n"));
  text += side_by_side(comparison.machine, names, style);
  text += side_by_side(comparison.inputs, names, style);
  for (const Comparison::Table& table : comparison.figures)
    text += side_by_side(table, names, style);
  for (const auto& [run, lines, functions] : comparison.profiles) {
    text += before_and_after({"Thread-cycles by line", names.front(), names[run]}, lines,
                             verbose ? SIZE_MAX : 15, style);
    text += before_and_after({"By function", names.front(), names[run]}, functions,
                             verbose ? SIZE_MAX : 8, style);
  }
  return text;
}

}  // namespace traxlab::app
