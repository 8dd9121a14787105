// Files that appear whole or not at all. Every fault is an InputError that names the file.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

namespace traxlab {

/// The next contents of a file, kept beside it as NAME.RANDOM.part until `commit` renames them. The
/// file keeps its permissions, and a link to it stays a link. A device or pipe, such as
/// /dev/stdout, cannot be replaced, and is written in place.
class FileDraft {
 public:
  explicit FileDraft(std::filesystem::path path);
  FileDraft(const FileDraft&) = delete;
  FileDraft& operator=(const FileDraft&) = delete;
  /// Without a `commit`, the file stays as it was.
  ~FileDraft();

  void append(std::string_view bytes);
  /// Waits until the disk has it all, so that a power cut loses nothing either.
  void sync();
  /// Ends the appending. A lack of space shows here at the latest.
  void close();
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;  ///< with links followed
  std::filesystem::path draft_;   ///< empty for a device or pipe, and once committed
  std::FILE* file_ = nullptr;
};

using FileContents = std::pair<std::filesystem::path, std::string_view>;

/// For files that belong together: a full disk replaces none. They are renamed in order, so the one
/// that names the others should come last.
void write_together(const std::vector<FileContents>& files);

}  // namespace traxlab
