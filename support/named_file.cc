#include "support/named_file.hpp"

#include <algorithm>
#include <climits>

#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab {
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
      throw InputError(fmt::format("'{}' could be '{}' or '{}'; match the letter case",
                                   name.native(), found->filename().native(), spelling.native()));
    }
    found = folder / spelling;
  }
  return found;
}

}  // namespace

std::optional<fs::path> find_named_file(const fs::path& folder, std::string_view name) {
  if (name.size() > PATH_MAX) return std::nullopt;
  std::string spelling(name);
  std::ranges::replace(spelling, '\\', '/');
  std::optional<fs::path> path = folder;
  for (const fs::path& part : fs::path(spelling)) {
    if (path && part != ".") path = find_entry(*path, part);
  }
  std::error_code unreadable;
  return path && fs::is_regular_file(*path, unreadable) ? path : std::nullopt;
}

fs::path named_file(const fs::path& folder, std::string_view name) {
  const fs::path as_spelt = folder / name;
  std::error_code unreadable;
  return fs::exists(as_spelt, unreadable) ? as_spelt
                                          : find_named_file(folder, name).value_or(as_spelt);
}

}  // namespace traxlab
