#pragma once

#include <filesystem>

namespace traxlab::toolchain {

/// Where compiled programs are kept: under $TRAXLAB_CACHE, or else in the user's XDG cache folder.
/// For a user whose home is absent or read-only, as in a container or on a cluster's node, it is a
/// private folder among the temporary files.
std::filesystem::path cache_folder();

}  // namespace traxlab::toolchain
