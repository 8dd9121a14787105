// The file that is being edited, as it is on the disk.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace traxlab::studio {

/// Tells when files have changed, by asking for their times and sizes.
class FileWatch {
 public:
  /// Those that it did not have count as unchanged.
  void watch(const std::set<std::filesystem::path>& files);
  /// True once for each change, at the first call that finds the writing over.
  bool has_changed();

 private:
  using Stamp = std::array<std::int64_t, 4>;

  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> stamps_;
  bool is_changing_ = false;
};

/// Every function throws InputError for what it cannot or may not do.
class SceneFile {
 public:
  /// It need not exist. One that is not `named` is never read, and its name is only a suggestion.
  /// Files may be written under its folder, and under the search paths.
  SceneFile(const std::filesystem::path& path, bool named,
            const std::vector<std::filesystem::path>& search_paths);

  const std::filesystem::path& path() const { return path_; }
  /// That of the file which the studio was started with.
  const std::filesystem::path& folder() const { return folders_.front(); }
  /// All that may be read and written: some folders, and the file that a link leads to.
  const std::vector<std::filesystem::path>& folders() const { return folders_; }
  bool is_named() const { return is_named_; }

  /// As it was last read or saved, without its byte-order mark; nothing if there was no file.
  const std::optional<std::string>& text() const { return text_; }
  /// Whether the disk has anything else by now.
  bool differs_on_disk() const;
  void reload();

  /// Of a name that a page has sent.
  std::filesystem::path path_for(const std::string& name) const;
  /// From then on it is that file.
  void save(const std::filesystem::path& path, const std::string& text);
  /// Under a name that no file has yet, which it gives.
  std::filesystem::path save_aside(const std::string& text) const;

  /// Those under the folder that have one of the endings, as this file would name them.
  std::vector<std::string> neighbours(const std::vector<std::string>& endings) const;

 private:
  std::optional<std::string> read_bytes() const;
  void write(const std::filesystem::path& path, const std::string& text) const;

  std::filesystem::path path_;
  bool is_named_;
  std::vector<std::filesystem::path> folders_;
  std::optional<std::string> text_;
  std::string mark_;  // the byte-order mark, if it has one
};

}  // namespace traxlab::studio
