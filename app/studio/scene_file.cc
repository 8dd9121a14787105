#include "app/studio/scene_file.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "compiler/graph/graph.hpp"
#include "support/confinement.hpp"
#include "support/file_draft.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/yaml_document.hpp"

namespace traxlab::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::size_t kMostListedFiles = 2000;
constexpr std::size_t kMostVisitedEntries = 20'000;

bool has_entry(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(fs::symlink_status(path, unreadable));
}

/// With the links of its folder followed. The file may be a link still.
fs::path in_real_folder(const fs::path& path) {
  const fs::path folder = fs::absolute(path).parent_path();
  if (std::error_code unreadable; !fs::is_directory(folder, unreadable)) {
    throw InputError(path, "its folder does not exist");
  }
  return fs::canonical(folder) / path.filename();
}

void check_plain_file(const fs::path& path) {
  std::error_code unreadable;
  if (fs::exists(path, unreadable) && !fs::is_regular_file(path, unreadable)) {
    throw InputError(path, "this is not a plain file");
  }
}

}  // namespace

FileWatch::Stamp FileWatch::stamp_of(const fs::path& file) {
  struct stat status = {};
  if (!may_read(file) || stat(file.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

void FileWatch::watch(const std::set<fs::path>& files) {
  std::erase_if(stamps_, [&](const auto& entry) { return !files.contains(entry.first); });
  for (const fs::path& file : files) {
    if (!stamps_.contains(file)) stamps_[file] = stamp_of(file);
  }
}

bool FileWatch::has_changed() {
  const bool was_changing = std::exchange(is_changing_, false);
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    is_changing_ = std::exchange(stamp, now) != now || is_changing_;
  }
  return was_changing && !is_changing_;
}

SceneFile::SceneFile(const fs::path& path, bool named, const std::vector<fs::path>& search_paths)
    : path_(in_real_folder(path)), is_named_(named), folders_{path_.parent_path()} {
  for (const fs::path& folder : search_paths) folders_.push_back(fs::weakly_canonical(folder));
  if (named) folders_.push_back(fs::weakly_canonical(path_));
  reload();
}

std::optional<std::string> SceneFile::read_bytes() const {
  if (!is_named_ || !has_entry(path_)) return std::nullopt;
  check_plain_file(path_);
  return read_file(path_, kYamlFile);
}

bool SceneFile::differs_on_disk() const {
  return read_bytes() != (text_ ? std::optional(mark_ + *text_) : std::nullopt);
}

void SceneFile::reload() {
  std::optional<std::string> bytes = read_bytes();
  if (bytes && bytes->find('\0') != std::string::npos) read_text_file(path_);  // which says why not
  if (bytes) mark_ = bytes->starts_with(kUtf8Mark) ? kUtf8Mark : "";
  text_ = bytes ? std::optional(bytes->substr(mark_.size())) : std::nullopt;
}

fs::path SceneFile::path_for(const std::string& name) const {
  fs::path path = folder() / name;
  if (trim(name).empty() || !path.has_filename() || name.find('\0') != std::string::npos) {
    throw InputError("give the file a name");
  }
  if (!path.has_extension()) path += ".yaml";
  if (!graph::is_graph_file(path)) throw InputError(name, "a graph's name ends in .yaml or .yml");
  if (!is_within(path, folders_)) {
    throw InputError(name, "this is outside the scene's folder and the search paths");
  }
  return in_real_folder(path);
}

void SceneFile::write(const fs::path& path, const std::string& text) const {
  // A link may have taken the file's place since it was named.
  if (!is_within(path, folders_)) {
    throw InputError(path, "this now leads outside the scene's folder and the search paths");
  }
  check_plain_file(path);
  if (has_entry(path) && !fs::exists(path)) throw InputError(path, "this link leads nowhere");
  check_writable(path);
  FileDraft draft(path);
  draft.append(mark_ + text);
  draft.sync();
  draft.commit();
}

void SceneFile::save(const fs::path& path, const std::string& text) {
  write(path, text);
  path_ = path;
  is_named_ = true;
  text_ = text;
}

fs::path SceneFile::save_aside(const std::string& text) const {
  for (int number = 1;; ++number) {
    fs::path path = path_;
    path.replace_extension(
        fmt::format(".unsaved{}.yaml", number == 1 ? "" : std::to_string(number)));
    if (has_entry(path)) continue;
    // It is as private as the file that it stands beside.
    struct stat status = {};
    const mode_t usual = umask(0);
    umask(stat(path_.c_str(), &status) == 0 ? usual | (~status.st_mode & 077) : usual);
    write(path, text);
    umask(usual);
    return path;
  }
}

std::vector<std::string> SceneFile::neighbours(const std::vector<std::string>& endings) const {
  std::vector<std::string> names;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder(), fs::directory_options::skip_permission_denied,
                                         error);
  for (std::size_t visited = 0; entry != fs::recursive_directory_iterator() &&
                                visited < kMostVisitedEntries && names.size() < kMostListedFiles;
       entry.increment(error), ++visited) {
    const fs::path& path = entry->path();
    if (path.filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::ranges::count(endings, lower_case(path.extension().native()), lower_case) > 0 &&
               path != path_ && entry->is_regular_file(error) && is_within(path, folders_)) {
      names.push_back(path.lexically_relative(path_.parent_path()));
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace traxlab::studio
