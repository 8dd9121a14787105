#include "support/data_directory.hpp"

#include "support/error.hpp"

namespace traxlab {

namespace fs = std::filesystem;

/// The source tree, or the installed package's data. cmake/DataLocation.cmake defines it.
const char* data_location();

const fs::path& data_directory() {
  static const fs::path directory = [] {
    const fs::path installed =
        (fs::read_symlink("/proc/self/exe").parent_path() / TRAXLAB_DATA_FROM_BIN)
            .lexically_normal();
    for (const fs::path& folder : {installed, fs::path(data_location())}) {
      std::error_code unreadable;
      if (fs::exists(folder / "configs", unreadable)) return folder;
    }
    throw InputError(fmt::format(
        "traxlab's data is in neither {} nor {}. The command cannot be copied alone: install the "
        "package traxlab, or run `cmake --install build`",
        installed.string(), data_location()));
  }();
  return directory;
}

}  // namespace traxlab
