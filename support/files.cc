#include "support/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/confinement.hpp"
#include "support/error.hpp"

namespace traxlab {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(const fs::path& path, int error) {
  throw InputError(path, fmt::format("cannot read: {}", std::strerror(error)));
}

std::string read_all(std::FILE* file, const fs::path& path, const SizeLimit& limit) {
  struct stat status = {};
  if (fstat(fileno(file), &status) != 0) fail(path, errno);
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
  if (std::ferror(file) != 0) fail(path, errno);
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
  if (!file) fail(path, errno);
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
  return with_line_feeds(std::move(text));
}

std::string with_line_feeds(std::string text) {
  for (std::size_t i = text.find('\r'); i != std::string::npos; i = text.find('\r', i + 1)) {
    if (text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

}  // namespace traxlab
