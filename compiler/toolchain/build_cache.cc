#include "compiler/toolchain/build_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "compiler/toolchain/cache_folder.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A record is a list of fields, each ended by a zero byte: the output's hash, the diagnostics,
// then a kind, a path and its state for each dependency, and last kEnd. It is named by the hash of
// its key, which includes kFormat.
constexpr std::string_view kFormat = "1";
constexpr std::string_view kRead = "read";
constexpr std::string_view kWatched = "watched";
constexpr std::string_view kEnd = "end";
constexpr std::string_view kSeparator{"\0", 1};

constexpr auto kKeepUnusedFor = 30 * 24h;
constexpr auto kLookForUnusedEvery = 24h;
/// Past this, the files that were used longest ago go; but never those that a run may yet read.
constexpr std::uintmax_t kMostCacheBytes = std::uintmax_t{1} << 30;
constexpr auto kMayBeInUseFor = 24h;
/// Some file systems stamp a change this much too early.
constexpr auto kCoarsestTimeStamp = 2s;

class WorkFolder {
 public:
  explicit WorkFolder(const fs::path& parent) {
    std::error_code error;
    fs::create_directories(parent, error);
    std::string name = parent / "work-XXXXXX";
    if (error || mkdtemp(name.data()) == nullptr) {
      throw InputError(parent, fmt::format("cannot keep compiled programs here: {}; set "
                                           "TRAXLAB_CACHE to another folder",
                                           error ? error.message() : std::strerror(errno)));
    }
    path_ = name;
  }
  WorkFolder(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// By the inode's time, which unlike the modification time cannot be set back.
bool changed_since(const std::string& path, std::chrono::system_clock::time_point time) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode) &&
         std::chrono::seconds(status.st_ctim.tv_sec) +
                 std::chrono::nanoseconds(status.st_ctim.tv_nsec) >=
             time.time_since_epoch();
}

std::string present_state(const std::string& path) {
  std::error_code unreadable;
  const fs::file_status status = fs::status(path, unreadable);
  return fs::is_regular_file(status) ? content_hash(read_file(path))
         : fs::exists(status)        ? "other"
                                     : "missing";
}

/// clang then asks for a bug report, and lld dies of writing to the file that it has mapped.
bool is_for_lack_of_space(std::string_view complaint) {
  const auto says = [&](const char* words) { return complaint.find(words) != complaint.npos; };
  return says(std::strerror(ENOSPC)) || says(std::strerror(EDQUOT)) || says(strsignal(SIGBUS));
}

void mark_used(const fs::path& file) { utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

}  // namespace

BuildCache::BuildCache(std::string tool_identity)
    : folder_(cache_folder()), tool_identity_(std::move(tool_identity)) {}

BuildCache::Entry BuildCache::get(const std::vector<std::string>& key, const Step& step) {
  const std::string text =
      fmt::format("{}{}{}", kFormat, tool_identity_, fmt::join(key, kSeparator));
  const fs::path record_file = folder_ / (content_hash(text) + ".record");
  if (std::optional<Entry> entry = recall(record_file)) return *entry;
  try {
    if (!ran_a_step_.exchange(true)) remove_unused_files();
    return run(record_file, step);
  } catch (const InputError& error) {
    if (!is_for_lack_of_space(error.what())) throw;
    throw InputError(folder_,
                     "no space is left for compiled programs; free some, delete this folder, or "
                     "set TRAXLAB_CACHE to another");
  }
}

std::string BuildCache::state_of(const std::string& path) {
  const std::scoped_lock lock(states_mutex_);
  if (const auto known = states_.find(path); known != states_.end()) return known->second;
  return states_[path] = present_state(path);
}

std::optional<BuildCache::Entry> BuildCache::recall(const fs::path& record_file) {
  std::error_code unreadable;
  if (!fs::exists(record_file, unreadable)) return std::nullopt;
  std::istringstream record(read_file(record_file));
  const auto next_field = [&record] {
    std::string field;
    std::getline(record, field, '\0');
    return field;
  };
  const std::string output_hash = next_field();
  Entry entry = {folder_ / output_hash, next_field(), {}};
  for (std::string kind; (kind = next_field()) != kEnd;) {
    const std::string path = next_field();
    if (next_field() != state_of(path)) return std::nullopt;
    if (kind == kRead) entry.files_read.push_back(path);
  }
  if (state_of(entry.output) != output_hash) return std::nullopt;
  mark_used(record_file);
  mark_used(entry.output);
  return entry;
}

BuildCache::Entry BuildCache::run(const fs::path& record_file, const Step& step) {
  const WorkFolder work(folder_);
  const fs::path output = work.path() / "output";
  Outcome outcome = step(output);
  const std::string output_hash = content_hash(read_file(output));
  fs::rename(output, folder_ / output_hash);
  remember(record_file, output_hash, outcome);
  return {folder_ / output_hash, std::move(outcome.diagnostics), std::move(outcome.files_read)};
}

void BuildCache::remember(const fs::path& record_file, const std::string& output_hash,
                          const Outcome& outcome) {
  std::vector<std::string> fields = {output_hash, outcome.diagnostics};
  std::erase(fields.back(), '\0');
  // If a file was saved or removed during the build, there is no telling what the step saw.
  bool is_certain = true;
  const auto add = [&](std::string_view kind, const std::string& path) {
    fields.insert(fields.end(), {std::string(kind), path, state_of(path)});
    if (changed_since(path, started_) || (kind == kRead && !fs::exists(path))) is_certain = false;
    if (changed_since(path, started_ - kCoarsestTimeStamp) &&
        present_state(path) != fields.back()) {
      is_certain = false;
    }
  };
  for (const std::string& path : outcome.files_read) add(kRead, path);
  for (const std::string& path : outcome.watched) add(kWatched, path);
  fields.emplace_back(kEnd);
  if (is_certain) write_file(record_file, fmt::to_string(fmt::join(fields, kSeparator)));
}

void BuildCache::remove_unused_files() const {
  std::error_code ignored;
  const fs::file_time_type now = fs::file_time_type::clock::now();
  const fs::path stamp = folder_ / "last-cleaned";
  if (fs::last_write_time(stamp, ignored) > now - kLookForUnusedEvery) return;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (const auto used = entry.last_write_time(ignored); !ignored) files.emplace_back(used, entry);
  }
  std::ranges::sort(files, std::greater());
  std::uintmax_t bytes = 0;
  for (const auto& [used, file] : files) {
    std::error_code is_folder;  // which only a killed build leaves
    const std::uintmax_t size = fs::file_size(file, is_folder);
    if (!is_folder) bytes += size;
    const bool is_unwanted = is_folder || bytes > kMostCacheBytes;
    if (used < now - (is_unwanted ? kMayBeInUseFor : kKeepUnusedFor)) fs::remove_all(file, ignored);
  }
  if (fs::is_directory(folder_, ignored)) write_file(stamp, "");
}

}  // namespace traxlab::toolchain
