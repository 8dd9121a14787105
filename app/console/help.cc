#include "app/console/help.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "app/console/terminal.hpp"
#include "app/console/version.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

constexpr std::size_t kWidestTerm = 26;
constexpr std::string_view kUsageLabel = "Usage: ";

std::string ending_in_one_newline(const std::string& text) {
  return boost::trim_right_copy(text) + '\n';
}

std::size_t term_width(const Help& help) {
  std::size_t width = 0;
  for (const Help::Section& section : help.sections) {
    for (const Help::Row& row : section.rows) width = std::max(width, row.term.size());
  }
  return std::min(width, kWidestTerm);
}

/// Lines that roff prints as they are, and that can be pasted into a shell.
std::string roff_text(const std::string& text) {
  std::string escaped = "\\&" + boost::replace_all_copy(boost::trim_right_copy(text), "\\", "\\e");
  for (const auto& [from, to] :
       {std::pair{"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\n", "\n\\&"}}) {
    boost::replace_all(escaped, from, to);
  }
  return escaped + '\n';
}

std::string roff_unfilled(const std::string& text) { return ".nf\n" + roff_text(text) + ".fi\n"; }

std::vector<std::string> paragraphs_of(const std::string& text) {
  std::vector<std::string> paragraphs(1);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty()) {
      paragraphs.emplace_back();
    } else {
      paragraphs.back() += line + '\n';
    }
  }
  std::erase(paragraphs, "");
  return paragraphs;
}

std::string roff_introduction(const std::string& introduction) {
  const std::vector<std::string> paragraphs = paragraphs_of(introduction);
  const std::string usage =
      boost::replace_all_copy(paragraphs.front().substr(kUsageLabel.size()),
                              '\n' + std::string(kUsageLabel.size(), ' '), "\n");
  std::string page = ".SH SYNOPSIS\n" + roff_unfilled(usage) + ".SH DESCRIPTION\n";
  for (std::size_t i = 1; i < paragraphs.size(); ++i) {
    if (i > 1) page += ".PP\n";
    page +=
        paragraphs[i].starts_with(' ') ? roff_unfilled(paragraphs[i]) : roff_text(paragraphs[i]);
  }
  return page;
}

}  // namespace

void print_help(std::FILE* stream, const Help& help) {
  const Style style = Style::of(stream);
  const std::size_t width = term_width(help);
  std::string text = ending_in_one_newline(help.introduction);
  for (const Help::Section& section : help.sections) {
    text += fmt::format("\n{}\n", style.bold(section.heading));
    for (const auto& [term, meaning] : section.rows) {
      const bool fits = term.size() <= width;
      if (!fits) text += fmt::format("  {}\n", term);
      text += fmt::format("  {:<{}}  {}\n", fits ? term : "", width, meaning);
    }
  }
  print(stream, fmt::format("{}\n{}\n{}", text, style.bold("Examples"),
                            ending_in_one_newline(help.examples)));
}

void write_manual_page(const Help& help, const std::vector<std::string>& request) {
  if (request.size() != 4) throw InputError(fmt::format("use 'traxlab {} DIR'", kManualRequest));
  const std::string& name = request[2];
  std::string page =
      fmt::format(".TH {} 1 \"\" \"traxlab {}\" traxlab\n.nh\n.ad l\n.SH NAME\n{} \\- {}",
                  boost::to_upper_copy(name), traxlab_version(), name, roff_text(request[3]));
  page += roff_introduction(help.introduction);
  for (const Help::Section& section : help.sections) {
    page += ".SS " + roff_text(section.heading);
    for (const auto& [term, meaning] : section.rows) {
      page += fmt::format(".TP\n\\fB{}\\fR{}", roff_text(term), roff_text(meaning));
    }
  }
  page += ".SH EXAMPLES\n" + roff_unfilled(help.examples) + ".SH SEE ALSO\n";
  page += name == "traxlab" ? "Each command has a page, such as\n.BR traxlab\\-run (1).\n"
                            : ".BR traxlab (1).\n";
  page += "The manual is installed in share/doc/traxlab.\n";
  write_file(std::filesystem::path(request[1]) / (name + ".1"), page);
}

}  // namespace traxlab::app
