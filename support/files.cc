#include "support/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "support/confinement.hpp"
#include "support/error.hpp"

namespace traxlab {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int error) {
  throw InputError(path, fmt::format("cannot {}: {}", action, std::strerror(error)));
}

/// Devices and pipes, such as /dev/stdout, are written in place: they cannot be replaced.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// Follows links, so that the file is replaced and not the link to it.
fs::path destination(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail(path, "write", error.value());
  return resolved;
}

bool write_bytes(const fs::path& path, std::string_view bytes) {
  const File file(std::fopen(path.c_str(), "wbe"));
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0;
}

std::string read_all(std::FILE* file, const fs::path& path, const SizeLimit& limit) {
  struct stat status = {};
  if (fstat(fileno(file), &status) != 0) fail(path, "read", errno);
  const bool is_device =
      (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) && isatty(fileno(file)) == 0;
  limit.check(path, status.st_size);
  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    if (is_device) throw InputError(path, "cannot read: it is a device, not a file");
    limit.check(path, bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file) != 0) fail(path, "read", errno);
  return bytes;
}

}  // namespace

void SizeLimit::check(const fs::path& path, std::uint64_t size) const {
  if (size <= bytes) return;
  const bool is_large = bytes >> 30 != 0;
  throw InputError(path, fmt::format("{} has at most {} {}", kind, bytes >> (is_large ? 30 : 20),
                                     is_large ? "GiB" : "MiB"));
}

std::string read_file(const fs::path& path, const SizeLimit& limit) {
  check_may_read(path);
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail(path, "read", errno);
  try {
    return read_all(file.get(), path, limit);
  } catch (const std::bad_alloc&) {
    throw InputError(path, "cannot read: this computer has too little memory for it");
  }
}

std::string read_text_file(const fs::path& path, const SizeLimit& limit) {
  std::string text = read_file(path, limit);
  if (text.find('\0') != std::string::npos) {
    throw InputError(path, "not UTF-8 text (it may be UTF-16 or binary); save it as UTF-8");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (is_stream(path)) {
    if (!write_bytes(path, bytes)) fail(path, "write", errno);
    return;
  }
  const fs::path target = destination(path);
  std::random_device random;
  const fs::path draft =
      target.parent_path() / fmt::format(".{:08x}{:08x}.tmp", random(), random());
  if (!write_bytes(draft, bytes) || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    fail(path, "write", error);
  }
}

void check_writable(const fs::path& path) {
  if (path.empty()) throw InputError("an output file needs a name");
  if (is_stream(path)) return;
  const fs::path target = destination(path);
  if (fs::is_directory(target)) fail(path, "write", EISDIR);
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) fail(path, "write", errno);
  if (fs::exists(target) && access(target.c_str(), W_OK) != 0) fail(path, "write", errno);
}

}  // namespace traxlab
