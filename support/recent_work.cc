#include "support/recent_work.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <list>

namespace traxlab {
namespace {

struct KeptResult {
  std::string key;
  std::any result;
  Footprint footprint;
  std::string stamp;
};

std::size_t most_kept_bytes = 0;
std::list<KeptResult> kept_results;  // the last used first

/// By the inode's time, which unlike the modification time cannot be set back.
std::string stamp_of(const std::vector<std::filesystem::path>& files) {
  std::string stamp;
  for (const std::filesystem::path& file : files) {
    struct stat status {};
    stat(file.c_str(), &status);
    stamp += fmt::format("{} {} {} {};", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                         status.st_ctim.tv_nsec);
  }
  return stamp;
}

}  // namespace

void keep_recent_work(std::size_t most_bytes) {
  kept_results.clear();
  most_kept_bytes = most_bytes;
}

bool recent_work::is_on() { return most_kept_bytes > 0; }

const std::any* recent_work::find(const std::string& key) {
  const auto found = std::ranges::find(kept_results, key, &KeptResult::key);
  if (found == kept_results.end()) return nullptr;
  if (found->stamp != stamp_of(found->footprint.files)) {
    kept_results.erase(found);
    return nullptr;
  }
  kept_results.splice(kept_results.begin(), kept_results, found);
  return &found->result;
}

void recent_work::keep(std::string key, std::any result, const Footprint& footprint) {
  constexpr std::size_t kMostResults = 1000;
  if (footprint.bytes > most_kept_bytes) return;
  kept_results.push_front(
      {std::move(key), std::move(result), footprint, stamp_of(footprint.files)});
  std::size_t bytes = 0, count = 0;
  kept_results.erase(std::ranges::find_if(kept_results,
                                          [&](const KeptResult& each) {
                                            bytes += each.footprint.bytes;
                                            return bytes > most_kept_bytes ||
                                                   ++count > kMostResults;
                                          }),
                     kept_results.end());
}

}  // namespace traxlab
