#include "compiler/toolchain/cache_folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "support/error.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;

// Old files are removed from this folder, so it is one that holds nothing of the user's.
constexpr const char* kPrograms = "compiled-programs";

fs::path path_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Empty if there is none.
fs::path users_cache() {
  if (fs::path xdg = path_in_variable("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg;
  const fs::path home = path_in_variable("HOME");
  std::error_code unreadable;
  return fs::is_directory(home, unreadable) ? fs::absolute(home) / ".cache" : fs::path();
}

bool make_writable_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

/// Anyone may have taken its name first, and what the cache holds is run.
fs::path private_temporary_folder() {
  fs::path folder =
      fs::absolute(fs::temp_directory_path()) / fmt::format("traxlab-cache-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw InputError(folder,
                     "not a folder of yours alone, and your home cannot be written; set "
                     "TRAXLAB_CACHE to a folder for compiled programs");
  }
  return folder;
}

}  // namespace

fs::path cache_folder() {
  if (const fs::path own = path_in_variable("TRAXLAB_CACHE"); !own.empty()) {
    return fs::absolute(own) / kPrograms;
  }
  if (const fs::path cache = users_cache(); !cache.empty()) {
    if (fs::path folder = cache / "traxlab" / kPrograms; make_writable_folder(folder))
      return folder;
  }
  return private_temporary_folder() / kPrograms;
}

}  // namespace traxlab::toolchain
