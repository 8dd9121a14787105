#include "support/yaml_document.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>

#include "support/error.hpp"
#include "support/nesting.hpp"
#include "support/text.hpp"

namespace traxlab {
namespace {

namespace fs = std::filesystem;

/// Tabs, and what comes with text copied from a slide or page. yaml-cpp's complaint, if it makes
/// one, does not name the cause.
void refuse_stray_marks(const fs::path& file, const std::string& text) {
  if (trim(text).starts_with('{')) return;  // JSON may have them
  std::istringstream lines(text);
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::string_view content = trim(line);
    if (content.empty() || content.starts_with('#')) continue;
    if (line.find('\t') < line.find_first_not_of(" \t")) {
      throw InputError(file, number, "indented with a tab; YAML needs spaces");
    }
    if (number == 1 && content.starts_with("```")) {
      throw InputError(file, number, "``` marks a block of code in Markdown; remove those lines");
    }
    if (content.starts_with("\u00A0") || content.find(":\u00A0") < content.find_first_of("#\"'")) {
      throw InputError(file, number, "this line has a no-break space; type its spaces again");
    }
  }
}

/// yaml-cpp takes about 500 bytes for each value, and reads all of a list in brackets before it
/// gives the first. So values are counted by the marks that they need.
void check_shape(const fs::path& file, std::string_view text) {
  constexpr int kMostNesting = 400;
  constexpr std::ptrdiff_t kMostValues = 2'000'000;
  check_bracket_nesting(file, text, kMostNesting);
  const auto is_mark = [](char c) {
    return c == ',' || c == ':' || c == '-' || c == '?' || c == '[' || c == '{';
  };
  if (std::ranges::count_if(text, is_mark) > kMostValues) {
    throw InputError(file, fmt::format("a YAML file has at most {} values, counted by its commas, "
                                       "colons, dashes and brackets",
                                       kMostValues));
  }
}

/// A Windows path in double quotes is the usual cause of a bad escape.
std::string explained(const std::string& complaint) {
  const bool is_escape = complaint.starts_with(YAML::ErrorMsg::INVALID_ESCAPE) ||
                         complaint.starts_with(YAML::ErrorMsg::INVALID_HEX);
  return is_escape ? complaint + "; put text that has a backslash in 'single quotes'" : complaint;
}

}  // namespace

std::size_t line_of(const YAML::Mark& mark) { return static_cast<std::size_t>(mark.line) + 1; }

YAML::Node parse_yaml_document(const fs::path& file, const std::string& text,
                               std::string_view kind) {
  kYamlFile.check(file, text.size());
  check_shape(file, text);
  refuse_stray_marks(file, text);
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      throw InputError(file, line_of(documents[1].Mark()),
                       fmt::format("a second {}; a file holds one", kind));
    }
    return documents.empty() ? YAML::Node(YAML::NodeType::Map) : documents.front();
  } catch (const YAML::DeepRecursion& error) {
    throw InputError(file, line_of(error.mark),
                     fmt::format("nested too deeply: over {} levels", error.depth() - 1));
  } catch (const YAML::Exception& error) {
    throw InputError(file, line_of(error.mark), "not valid YAML: " + explained(error.msg));
  }
}

}  // namespace traxlab
