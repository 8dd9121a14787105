// Spares a process that renders edit after edit, such as the studio's preview, from reading the
// same models and textures each time. In any other process it does nothing. For one thread.
#pragma once

#include <any>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace traxlab {

struct Footprint {
  std::size_t bytes = 0;                          ///< roughly
  std::vector<std::filesystem::path> files = {};  ///< a change to one makes the result stale
};

/// Forgets what was kept, and from now on keeps the results that were last used, up to that size.
void keep_recent_work(std::size_t most_bytes);

namespace recent_work {
bool is_on();
const std::any* find(const std::string& key);
void keep(std::string key, std::any result, const Footprint& footprint);
}  // namespace recent_work

/// What `make()` gives, or gave for the same `key()`. `measure(result)` gives its Footprint.
template <class Key, class Make, class Measure>
auto recall(const Key& key, const Make& make, const Measure& measure) {
  using Result = decltype(make());
  if (!recent_work::is_on()) return make();
  std::string name = key();
  if (const auto* kept = std::any_cast<Result>(recent_work::find(name))) return *kept;
  Result result = make();
  recent_work::keep(std::move(name), result, measure(result));
  return result;
}

}  // namespace traxlab
