#include "support/yaml_document.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>
#include <utility>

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

/// yaml-cpp takes a comma outside all brackets for the start of a document, and never moves past
/// it.
struct StrayCommaFinder : YAML::EventHandler {
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == std::exchange(last_start, mark.pos)) {
      throw YAML::ParserException(mark, "a comma outside all brackets");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int last_start = -1;
};

std::vector<YAML::Node> load_documents(const std::string& text) {
  // The usual file is parsed only once: nothing but a marker can end a map in the first column.
  const auto has = [&](const char* marker) { return text.find(marker) != std::string::npos; };
  if (!trim(text).starts_with('{') && !has("\n---") && !has("\n...") && !has("\n%")) {
    const YAML::Node root = YAML::Load(text);
    if (root.IsMap() && root.Style() == YAML::EmitterStyle::Block && root.size() > 0 &&
        root.Mark().column == 0 && root.begin()->first.IsScalar() &&
        root.begin()->first.Mark().column == 0) {
      return {root};
    }
  }
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (StrayCommaFinder finder; parser.HandleNextDocument(finder);) continue;
  return YAML::LoadAll(text);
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
    std::vector<YAML::Node> documents = load_documents(text);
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
