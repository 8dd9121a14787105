#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace traxlab::toolchain {

/// Remembers the result of each compiler or linker run, for as long as the files that it depends
/// on keep their content. It lives in $TRAXLAB_CACHE, or else in the user's XDG cache folder.
///
/// Every file there appears whole, by renaming, and is checked before it is used. So there are no
/// locks, and a kill, a second process or a damaged file costs at most a rebuild.
///
/// One object serves one build, from any number of threads: it looks at each file only once.
class BuildCache {
 public:
  /// What a step did, besides writing its output.
  struct Outcome {
    std::string diagnostics;
    std::vector<std::string> files_read;
    /// Other paths, which need not exist, where a change makes the result stale.
    std::set<std::string> watched = {};
  };

  struct Entry {
    std::filesystem::path output;
    std::string diagnostics;
    std::vector<std::string> files_read;
  };

  /// Writes `output`, or throws. The folder of `output` is the step's own, and is then removed.
  using Step = std::function<Outcome(const std::filesystem::path& output)>;

  /// `tool_identity` is part of every key.
  explicit BuildCache(std::string tool_identity);

  /// The remembered result for `key`, or else that of running `step`.
  Entry get(const std::vector<std::string>& key, const Step& step);

  /// The file's `content_hash`, or a word for what else is at that path.
  std::string state_of(const std::string& path);

  const std::filesystem::path& folder() const { return folder_; }
  bool ran_a_step() const { return ran_a_step_; }

 private:
  std::optional<Entry> recall(const std::filesystem::path& record_file);
  Entry run(const std::filesystem::path& record_file, const Step& step);
  void remember(const std::filesystem::path& record_file, const std::string& output_hash,
                const Outcome& outcome);
  void remove_unused_files() const;

  std::filesystem::path folder_;
  std::string tool_identity_;
  std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
  std::atomic<bool> ran_a_step_ = false;
  std::mutex states_mutex_;
  std::map<std::string, std::string> states_;
};

}  // namespace traxlab::toolchain
