// Files that one file names, whose author may have been on Windows or macOS.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace traxlab {

/// The regular file that `name` means in a file of `folder`: as it is spelt, or else with either
/// slash and in any letter case. Throws InputError if that could be either of two.
std::optional<std::filesystem::path> find_named_file(const std::filesystem::path& folder,
                                                     std::string_view name);

/// The same; or `folder / name` if there is none, so that reading it says so.
std::filesystem::path named_file(const std::filesystem::path& folder, std::string_view name);

}  // namespace traxlab
