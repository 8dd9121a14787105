#include "support/file_draft.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <deque>
#include <random>

#include "support/error.hpp"
#include "support/files.hpp"

namespace traxlab {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  throw InputError(path, fmt::format("cannot write: {}", std::strerror(error)));
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// Follows links, so that the file is replaced and not the link to it.
fs::path destination(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  if (error) cannot_write(path, error.value());
  return resolved;
}

fs::path draft_beside(const fs::path& file) {
  constexpr std::size_t kLongestKeptName = 200;  // of the 255 bytes that a name may have
  const std::string name = file.filename();
  std::random_device random;
  return file.parent_path() / fmt::format("{}.{:08x}{:08x}.part",
                                          name.size() > kLongestKeptName ? "traxlab" : name,
                                          random(), random());
}

}  // namespace

FileDraft::FileDraft(fs::path path) : path_(std::move(path)) {
  if (!is_stream(path_)) {
    target_ = destination(path_);
    draft_ = draft_beside(target_);
  }
  file_ = draft_.empty() ? std::fopen(path_.c_str(), "wbe") : std::fopen(draft_.c_str(), "wbxe");
  if (file_ == nullptr) cannot_write(path_, errno);
  std::error_code ignored;  // the file may be new, and some file systems have no permissions
  if (const fs::file_status old = fs::status(target_, ignored); fs::is_regular_file(old)) {
    fs::permissions(draft_, old.permissions() & fs::perms::all, ignored);
  }
}

FileDraft::~FileDraft() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void FileDraft::append(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
    cannot_write(path_, errno);
  }
}

void FileDraft::sync() {
  if (std::fflush(file_) != 0 || (!draft_.empty() && fsync(fileno(file_)) != 0)) {
    cannot_write(path_, errno);
  }
}

void FileDraft::close() {
  if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) {
    cannot_write(path_, errno);
  }
}

void FileDraft::commit() {
  close();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) {
    cannot_write(path_, errno);
  }
  draft_.clear();
}

void write_together(const std::vector<FileContents>& files) {
  std::deque<FileDraft> drafts;
  for (const auto& [path, bytes] : files) {
    drafts.emplace_back(path).append(bytes);
    drafts.back().close();
  }
  for (FileDraft& draft : drafts) draft.commit();
}

void write_file(const fs::path& path, std::string_view bytes) { write_together({{path, bytes}}); }

void check_writable(const fs::path& path) {
  if (path.empty()) throw InputError("an output file needs a name");
  if (is_stream(path)) return;
  const fs::path target = destination(path);
  if (fs::is_directory(target)) cannot_write(path, EISDIR);
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) cannot_write(path, errno);
  if (fs::exists(target) && access(target.c_str(), W_OK) != 0) cannot_write(path, errno);
}

}  // namespace traxlab
