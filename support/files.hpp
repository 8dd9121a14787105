#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

// Each of these throws an InputError that names the file and the system's reason.

namespace traxlab {

/// The most that one kind of file may hold. docs/limits.md lists them.
struct SizeLimit {
  const char* kind = "a file";
  std::uint64_t bytes = std::uint64_t{4} << 30;

  void check(const std::filesystem::path& path, std::uint64_t size) const;
};

/// Refuses a file over the limit before reading it, a pipe as soon as it passes the limit, and a
/// device such as /dev/zero at once.
std::string read_file(const std::filesystem::path& path, const SizeLimit& limit = {});

/// The file `with_line_feeds`, and without its UTF-8 byte-order mark. Refuses UTF-16 and other
/// binary data.
std::string read_text_file(const std::filesystem::path& path, const SizeLimit& limit = {});

/// A carriage return that ends a line on its own becomes a line feed.
std::string with_line_feeds(std::string text);

/// Replaces the file all at once: a reader, a kill or a full disk never leaves half of it.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws now if `write_file` could not write there, and leaves the file as it is.
void check_writable(const std::filesystem::path& path);

}  // namespace traxlab
