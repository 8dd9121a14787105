#include "app/profile/source_files.hpp"

#include <sstream>

#include "app/console/terminal.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;
using InputHashes = std::map<std::string, std::string>;

constexpr std::uintmax_t kMaxSourceBytes = 16 << 20;
constexpr std::size_t kTabWidth = 4;

bool is_source(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && fs::file_size(path, error) <= kMaxSourceBytes;
}

/// Programs are compiled as if in "/", so `#line 1 "a.mdl"` comes back as "/a.mdl".
fs::path locate_source(const fs::path& path, const InputHashes& inputs) {
  if (path.empty() || is_source(path)) return path;
  for (const auto& [input, hash] : inputs) {
    fs::path beside = fs::path(input).parent_path() / path.relative_path();
    if (is_source(beside)) return beside;
  }
  return is_source(path.relative_path()) ? fs::absolute(path.relative_path()) : path;
}

std::vector<std::string> source_lines(const fs::path& path, const InputHashes& inputs) {
  std::vector<std::string> lines;
  if (!is_source(path)) return lines;
  try {
    const auto compiled = inputs.find(path);
    if (compiled != inputs.end() && compiled->second != content_hash(read_file(path))) {
      throw InputError(path, "it has changed since it was compiled");
    }
    std::istringstream text(read_text_file(path));
    for (std::string line; std::getline(text, line);) {
      if (line.ends_with('\r')) line.pop_back();
      lines.push_back(printable(line));
    }
  } catch (const InputError& error) {
    print_warning(fmt::format("{}; the profile leaves its text out", error.what()));
  }
  return lines;
}

/// "c.cc", "b/c.cc", "a/b/c.cc", "/a/b/c.cc"
std::vector<std::string> endings_of(const std::string& path) {
  std::vector<std::string> endings;
  for (std::size_t i = path.size(); i-- > 0;) {
    if (i == 0 || path[i - 1] == '/') endings.push_back(path.substr(i));
  }
  return endings;
}

void name_files(std::vector<SourceFile>& files) {
  std::map<std::string, int> users;
  for (const SourceFile& file : files) {
    for (const std::string& ending : endings_of(file.path)) ++users[ending];
  }
  for (SourceFile& file : files) {
    file.name = "(no source)";
    for (const std::string& ending : endings_of(file.path)) {
      file.name = printable(ending);
      if (users[ending] == 1) break;
    }
  }
}

}  // namespace

std::string_view SourceFile::text(std::uint32_t line) const {
  return line >= 1 && line <= lines.size() ? std::string_view(lines[line - 1]) : "";
}

void read_sources(std::vector<SourceFile>& files, const InputHashes& input_hashes) {
  for (SourceFile& file : files) {
    file.path = locate_source(file.path, input_hashes);
    file.lines = source_lines(file.path, input_hashes);
  }
  name_files(files);
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\t') {
      result.append(kTabWidth - result.size() % kTabWidth, ' ');
    } else {
      result += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? '?' : c;
    }
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t width) {
  constexpr std::string_view kEllipsis = "...";
  std::size_t characters = 0;
  std::size_t cut = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xC0) == 0x80) continue;
    if (characters + kEllipsis.size() == width) cut = i;
    if (++characters > width) return std::string(text.substr(0, cut)).append(kEllipsis);
  }
  return std::string(text);
}

}  // namespace traxlab::app
