// What a command says of itself, for --help and for its manual page.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace traxlab::app {

struct Help {
  struct Row {
    std::string term;  ///< an option with its values, or a command
    std::string text;
  };
  struct Section {
    std::string heading;
    std::vector<Row> rows;
  };

  /// Paragraphs. The first starts with "Usage: ", and an indented one is a table.
  std::string introduction;
  std::vector<Section> sections;
  std::string examples;
};

void print_help(std::FILE* stream, const Help& help);

/// `traxlab --manual-pages FOLDER` writes every command's page. Each command is passed the request
/// as its first argument, followed by the folder, the page's name and the command's summary.
inline constexpr std::string_view kManualRequest = "--manual-pages";

/// Answers such a request with FOLDER/NAME.1.
void write_manual_page(const Help& help, const std::vector<std::string>& request);

}  // namespace traxlab::app
