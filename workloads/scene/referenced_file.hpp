#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace traxlab::scene {

class LineReader;

/// "a%20b" gives "a b". A + is itself.
std::string percent_decoded(std::string_view uri);

/// The file that `name` means in a file of `folder`. Names are taken as Windows takes them: in
/// quotes or not, with either slash, in any letter case. An absolute path from another machine is
/// looked for by its tail, in `folder`. Throws InputError if two files differ only in letter case.
std::optional<std::filesystem::path> find_referenced_file(const std::filesystem::path& folder,
                                                          std::string_view name);

/// The same, on the reader's line and in its file's folder; failing that, `percent_decoded`.
std::optional<std::filesystem::path> find_referenced_file(const LineReader& reader,
                                                          std::string_view name);

/// The same, but a missing file is an error at the reader's line. `kind` is "texture" or the like.
std::filesystem::path referenced_file(const LineReader& reader, std::string_view name,
                                      std::string_view kind);

}  // namespace traxlab::scene
