#include "workloads/scene/referenced_file.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <climits>

#include "support/error.hpp"
#include "support/named_file.hpp"
#include "workloads/scene/line_reader.hpp"

namespace traxlab::scene {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_whole_or_tail(const fs::path& folder, std::string_view name) {
  const bool is_absolute =
      name.find_first_of("/\\") == 0 || name.find(':') == 1 || name.starts_with("file:");
  for (;;) {
    std::optional<fs::path> found = find_named_file(folder, name);
    const std::size_t slash = name.find_first_of("/\\");
    if (found || !is_absolute || slash == name.npos) return found;
    name.remove_prefix(slash + 1);
  }
}

}  // namespace

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char code = uri[i];
    if (code == '%' && i + 2 < uri.size() && std::isxdigit(uri[i + 1] & 255) != 0 &&
        std::isxdigit(uri[i + 2] & 255) != 0) {
      std::from_chars(&uri[i + 1], &uri[i + 1] + 2, code, 16);
      i += 2;
    }
    text += static_cast<char>(code);
  }
  return text;
}

std::optional<fs::path> find_referenced_file(const fs::path& folder, std::string_view name) {
  if (name.size() > PATH_MAX) return std::nullopt;
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  return find_whole_or_tail(folder, name);
}

std::optional<fs::path> find_referenced_file(const LineReader& reader, std::string_view name) {
  try {
    const fs::path folder = reader.path().parent_path();
    const std::optional<fs::path> found = find_referenced_file(folder, name);
    return found ? found : find_referenced_file(folder, percent_decoded(name));
  } catch (const InputError& error) {
    reader.fail(error.what());
  }
}

fs::path referenced_file(const LineReader& reader, std::string_view name, std::string_view kind) {
  if (name.empty()) reader.fail(fmt::format("the line ends where the {} should be named", kind));
  const std::optional<fs::path> found = find_referenced_file(reader, name);
  if (!found) reader.fail(fmt::format("cannot find the {} {}", kind, in_quotes(name)));
  return *found;
}

}  // namespace traxlab::scene
