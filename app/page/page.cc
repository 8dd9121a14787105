#include "app/page/page.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab::app {
namespace {

// The policy makes the browser itself refuse any request.
constexpr std::string_view kPageTemplate = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script id="page-data" type="application/json">{}</script>
{}</body>
</html>
)";

std::string title_text(std::string_view title) {
  std::string text(title);
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  return text;
}

/// Only a "<" can end a script element early, and JSON has one only inside a string.
std::string script_text(const nlohmann::ordered_json& data) {
  return boost::replace_all_copy(
      data.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace), "<", "\\u003c");
}

}  // namespace

std::string make_page(std::string_view title, const nlohmann::ordered_json& data,
                      const std::vector<std::filesystem::path>& assets) {
  if (!std::filesystem::exists(TRAXLAB_CHART_JS)) {
    throw InputError("cannot write a page without " TRAXLAB_CHART_JS
                     "; on Debian: apt install libjs-chart.js");
  }
  std::vector<std::filesystem::path> files = {TRAXLAB_CHART_JS, "app/page/page.css",
                                              "app/page/page.js"};
  files.insert(files.end(), assets.begin(), assets.end());
  std::string styles;
  std::string scripts;
  for (const std::filesystem::path& file : files) {
    const std::string text = read_text_file(data_directory() / file);
    if (file.extension() == ".css") {
      styles += text;
    } else {
      scripts += fmt::format("<script>\n{}</script>\n", text);
    }
  }
  return fmt::format(kPageTemplate, title_text(title), styles, script_text(data), scripts);
}

std::string base64(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Digits(bytes.begin()), Digits(bytes.end()));
  text.append((3 - bytes.size() % 3) % 3, '=');
  return text;
}

}  // namespace traxlab::app
