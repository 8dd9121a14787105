// Keeps a process that works for someone else, such as the studio's page, to some folders.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace traxlab {

/// Whether the path, once its links and `..` are followed, is one of these or lies under one. They
/// must be canonical. The path need not exist.
bool is_within(const std::filesystem::path& path, std::span<const std::filesystem::path> folders);

/// From now on `read_file`, and so every loader, refuses what is neither under these nor under the
/// data directory. One of them may be a file. Call it before starting threads.
void confine_reading(const std::vector<std::filesystem::path>& folders);

bool may_read(const std::filesystem::path& path);
/// Throws an InputError that says how to allow it, unless `may_read`.
void check_may_read(const std::filesystem::path& path);

}  // namespace traxlab
