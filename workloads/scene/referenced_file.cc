#include "workloads/scene/referenced_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/scene/line_reader.hpp"

namespace traxlab::scene {
namespace {

namespace fs = std::filesystem;

/// The entry of `folder` that is spelt `name`, or else the one that differs only in letter case.
std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code unreadable;
  if (fs::exists(folder / name, unreadable)) return folder / name;
  const std::string wanted = lower_case(name.native());
  std::optional<fs::path> found;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const fs::path spelling = entry.path().filename();
    if (lower_case(spelling.native()) != wanted) continue;
    if (found) {
      throw InputError(fmt::format("{} could be {} or {}; match the letter case",
                                   in_quotes(name.native()), in_quotes(found->filename().native()),
                                   in_quotes(spelling.native())));
    }
    found = folder / spelling;
  }
  return found;
}

/// Follows the parts of a path from a folder.
std::optional<fs::path> follow(const fs::path& folder, fs::path::iterator part,
                               const fs::path::iterator& end) {
  std::optional<fs::path> path = folder;
  for (; path && part != end; ++part) {
    if (*part != ".") path = find_entry(*path, *part);
  }
  std::error_code unreadable;
  return path && fs::is_regular_file(*path, unreadable) ? path : std::nullopt;
}

}  // namespace

std::optional<fs::path> find_referenced_file(const fs::path& folder, std::string_view name) {
  if (name.size() > PATH_MAX) return std::nullopt;
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  std::string spelling(name);
  std::ranges::replace(spelling, '\\', '/');
  const fs::path path = spelling;
  const bool absolute = path.is_absolute() || spelling.find(":/") == 1;
  for (auto part = path.begin(); part != path.end(); ++part) {
    if (auto found = follow(folder, part, path.end()); found || !absolute) return found;
  }
  return std::nullopt;
}

std::optional<fs::path> find_referenced_file(const LineReader& reader, std::string_view name) {
  try {
    return find_referenced_file(reader.path().parent_path(), name);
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
