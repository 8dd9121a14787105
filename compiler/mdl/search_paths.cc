#include "compiler/mdl/search_paths.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "compiler/mdl/module_names.hpp"
#include "compiler/mdl/reporter.hpp"
#include "support/confinement.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::mdl {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

/// Empty if it is not under that folder.
fs::path path_under(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

fs::path module_file(const std::vector<std::string>& parts) {
  fs::path file;
  for (const std::string& part : parts) file /= part;
  return file += ".mdl";
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  if (!may_read(folder)) return names;
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return names;
}

/// Takes a number of `least` to `most` digits from the front of the text.
bool take_digits(std::string_view& text, std::size_t least, std::size_t most) {
  const std::size_t count = std::min({text.find_first_not_of("0123456789"), text.size(), most});
  text.remove_prefix(count);
  return count >= least;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_tile_index(std::string_view& text, std::string_view axis) {
  if (!take_prefix(text, axis)) return false;
  take_prefix(text, "-");
  return take_digits(text, 1, text.size());
}

/// The pattern may have the marks of uv-tilesets and sequences.
bool matches_marks(std::string_view pattern, std::string_view name) {
  while (!pattern.empty()) {
    const std::size_t hashes =
        pattern.starts_with("<#") ? pattern.find_first_not_of('#', 1) - 1 : 0;
    bool matched = false;
    if (take_prefix(pattern, "<UDIM>")) {
      matched = take_digits(name, 4, 4);
    } else if (take_prefix(pattern, "<UVTILE0>") || take_prefix(pattern, "<UVTILE1>")) {
      matched = take_tile_index(name, "_u") && take_tile_index(name, "_v");
    } else if (hashes > 0 && hashes < pattern.size() && pattern[hashes + 1] == '>') {
      pattern.remove_prefix(hashes + 2);
      matched = take_digits(name, 1, hashes);
    } else {
      matched = take_prefix(name, pattern.substr(0, 1));
      pattern.remove_prefix(1);
    }
    if (!matched) return false;
  }
  return name.empty();
}

bool has_resource(const fs::path& file) {
  const std::string pattern = file.filename();
  if (pattern.find('<') == std::string::npos) return is_plain_file(file);
  return std::ranges::any_of(names_in(file.parent_path()),
                             [&](const std::string& name) { return matches_marks(pattern, name); });
}

/// "a, b and c"
std::string folder_list(const std::vector<fs::path>& folders) {
  std::string text;
  for (const fs::path& folder : folders) {
    if (!text.empty()) text += &folder == &folders.back() ? " and " : ", ";
    text += shown_path(folder).string();
  }
  return text;
}

/// Points to a file whose name differs a little, such as by letter case.
std::string near_miss(const fs::path& relative, const std::vector<fs::path>& folders) {
  std::vector<std::string> stems;
  for (const fs::path& folder : folders) {
    for (const fs::path name : names_in((folder / relative).parent_path())) {
      if (lower_case(name.native()) == lower_case(relative.filename().native())) {
        return fmt::format("; there is a '{}', but letter case matters", name.string());
      }
      if (name.extension() == relative.extension()) stems.push_back(name.stem());
    }
  }
  return suggestion(relative.stem().native(), stems);
}

}  // namespace

fs::path shown_path(const fs::path& path) {
  const fs::path relative = path_under(path, fs::current_path());
  return relative.empty() ? path : relative;
}

SearchPaths::SearchPaths(const std::vector<fs::path>& folders)
    : roots_{fs::weakly_canonical(data_directory() / "compiler/library")} {
  for (const fs::path& folder : folders) {
    std::error_code unreadable;
    if (!fs::is_directory(folder, unreadable))
      throw InputError(folder, "this MDL search path is not a folder");
    roots_.push_back(fs::canonical(folder));
  }
  for (const char* variable : {"MDL_USER_PATH", "MDL_SYSTEM_PATH"}) {
    const char* value = std::getenv(variable);
    std::istringstream list(value != nullptr ? value : "");
    for (std::string folder; std::getline(list, folder, ':');) {
      std::error_code absent;
      if (fs::is_directory(folder, absent)) roots_.push_back(fs::canonical(folder));
    }
  }
}

Place SearchPaths::place_of(const fs::path& file) const {
  std::error_code unreadable;
  const fs::path absolute = fs::absolute(file);
  fs::path folder = fs::weakly_canonical(absolute.parent_path(), unreadable);
  if (unreadable) folder = absolute.parent_path();
  Place place = placed({folder / file.filename(), {file.stem()}, -1, {}});
  // A package may be a link, from a search path to a folder outside it.
  fs::path below = file.filename();
  for (fs::path above = absolute.parent_path();
       place.root < 0 && above.has_relative_path() && above.filename() != "..";
       above = above.parent_path()) {
    const fs::path real = fs::weakly_canonical(above, unreadable);
    if (std::ranges::count(roots_, real) > 0)
      return placed({(real / below).lexically_normal(), {}, -1, {}});
    below = above.filename() / below;
  }
  if (place.root < 0) place.home = folder;
  return place;
}

/// Names it by the first search path that it is under, if there is one.
Place SearchPaths::placed(Place place) const {
  for (std::size_t root = 0; root < roots_.size(); ++root) {
    fs::path relative = path_under(place.file, roots_[root]);
    if (relative.empty()) continue;
    relative.replace_extension();
    place.name.assign(relative.begin(), relative.end());
    place.root = static_cast<int>(root);
    return place;
  }
  // Its name would be that of one of ours, so its folder becomes its package.
  if (is_plain_file(library() / module_file(place.name))) {
    place.name.insert(place.name.begin(), place.file.parent_path().filename());
  }
  return place;
}

std::vector<fs::path> SearchPaths::folders_for(const Place& from) const {
  std::vector<fs::path> folders = roots_;
  for (fs::path folder = from.home; !folder.empty(); folder = folder.parent_path()) {
    folders.push_back(folder);
    if (!folder.has_relative_path()) break;
  }
  return folders;
}

bool SearchPaths::has_module(const fs::path& file) const {
  return file != library() / "builtins.mdl" && (imagined_.contains(file) || is_plain_file(file));
}

Place SearchPaths::find_absolute(const std::vector<std::string>& name, const Place& from) const {
  const fs::path relative = module_file(name);
  const std::vector<fs::path> folders = folders_for(from);
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (!has_module(folders[i] / relative)) continue;
    return {folders[i] / relative, name, i < roots_.size() ? static_cast<int>(i) : -1, from.home};
  }
  return {};
}

/// Whether or not there is such a file.
Place SearchPaths::relative_place(const syntax::ModulePath& path, const Place& from) const {
  Place place{(from.file.parent_path() / module_file(path.parts)).lexically_normal(), from.name,
              from.root, from.home};
  place.name.pop_back();
  for (const std::string& part : path.parts) {
    if (part != "." && part != "..") {
      place.name.push_back(part);
    } else if (part == ".." && !place.name.empty()) {
      place.name.pop_back();
    } else if (part == ".." && from.root >= 0) {
      throw InputError(fmt::format("'..' leads out of the search path {}",
                                   shown_path(roots_[from.root]).string()));
    }
  }
  return from.root < 0 ? placed(std::move(place)) : place;
}

Place SearchPaths::find_module(const syntax::ModulePath& path, const Place& from,
                               ir::Version version) const {
  const bool has_dots = path.parts.front() == "." || path.parts.front() == "..";
  const bool falls_back =
      !has_dots && (version < 106 || (path.parts.size() == 1 && is_standard_module(path.parts[0])));
  std::vector<fs::path> searched;
  if (!path.absolute) {
    Place place = relative_place(path, from);
    if (has_module(place.file) && !(falls_back && place.file == from.file)) {
      Place first = from.root < 0 ? place : find_absolute(place.name, from);
      if (first.file == place.file || (first.in_library() && !has_dots)) return first;
      throw InputError(fmt::format("{} is hidden by {}, which is in an earlier search path",
                                   shown_path(place.file).string(),
                                   shown_path(first.file).string()));
    }
    searched.push_back(from.file.parent_path());
  }
  Place absolute = has_dots ? Place() : find_absolute(path.parts, from);
  const std::string name = join_module_name(path.parts).substr(path.absolute ? 0 : 2);
  if (path.absolute || falls_back) {
    if (!absolute.file.empty()) return absolute;
    for (const fs::path& folder : folders_for(from)) {
      if (std::ranges::count(searched, folder) == 0) searched.push_back(folder);
    }
  }
  const fs::path relative = module_file(path.parts).lexically_normal();
  throw InputError(fmt::format("cannot find module '{}': looked for {} in {}{}", name,
                               relative.string(), folder_list(searched),
                               absolute.file.empty()
                                   ? near_miss(relative, searched)
                                   : fmt::format("; from MDL 1.6, write '::{}'", name)));
}

ir::Resource SearchPaths::find_resource(const std::string& path, const Place& from,
                                        ir::Version version, bool suggest) const {
  ir::Resource resource;
  resource.path = path;
  if (!is_valid_path_text(path)) {
    resource.problem = fmt::format(
        "cannot find {}: a path has no ':', backslash or control character", ir::quote(path));
    return resource;
  }
  const fs::path relative = fs::path(path).relative_path().lexically_normal();
  std::vector<fs::path> searched;
  if (!path.starts_with('/')) searched.push_back(from.file.parent_path());
  if (path.starts_with('/') ||
      (version < 106 && !path.starts_with("./") && !path.starts_with("../"))) {
    const std::vector<fs::path> folders = folders_for(from);
    std::copy_if(
        folders.begin() + 1, folders.end(), std::back_inserter(searched),
        [&](const fs::path& folder) { return searched.empty() || folder != searched.front(); });
  }
  const bool leaves_root =
      path.starts_with('/')
          ? relative.native().starts_with("../")
          : from.root >= 0 && path_under((from.file.parent_path() / relative).lexically_normal(),
                                         roots_[from.root])
                                  .empty();
  if (leaves_root) {
    resource.problem =
        fmt::format("cannot find {}: '..' leads out of the search path", ir::quote(path));
    return resource;
  }
  for (const fs::path& folder : searched) {
    resource.file = (folder / relative).lexically_normal();
    if (has_resource(resource.file)) return resource;
  }
  resource.file.clear();
  resource.problem = fmt::format(
      "cannot find {}: looked in {}{}", ir::quote(path),
      searched.empty() ? "no folder, as there is no search path" : folder_list(searched),
      suggest ? near_miss(relative, searched) : "");
  return resource;
}

}  // namespace traxlab::mdl
