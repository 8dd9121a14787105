#include "support/confinement.hpp"

#include <algorithm>

#include "support/data_directory.hpp"
#include "support/error.hpp"

namespace traxlab {
namespace {

namespace fs = std::filesystem;

/// Empty unless reading is confined.
std::vector<fs::path> readable_folders;

}  // namespace

bool is_within(const fs::path& path, std::span<const fs::path> folders) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::current_path() / path, error);
  // After "missing/..", the first pass follows no more links.
  if (!error) real = fs::weakly_canonical(real, error);
  return !error && std::ranges::any_of(folders, [&](const fs::path& folder) {
    return std::ranges::mismatch(folder, real).in1 == folder.end();
  });
}

void confine_reading(const std::vector<fs::path>& folders) {
  readable_folders = {fs::canonical(data_directory())};
  for (const fs::path& folder : folders) {
    const fs::path real = fs::weakly_canonical(fs::absolute(folder));
    readable_folders.push_back(real.has_filename() ? real : real.parent_path());
  }
}

bool may_read(const fs::path& path) {
  return readable_folders.empty() || is_within(path, readable_folders);
}

void check_may_read(const fs::path& path) {
  if (may_read(path)) return;
  throw InputError(path,
                   "this is outside the scene's folder and the search paths; to allow it, start "
                   "the studio with --mdl-path FOLDER");
}

}  // namespace traxlab
