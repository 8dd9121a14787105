#include "compiler/toolchain/installation.hpp"

#include <cstdlib>
#include <cstring>

#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMultilib = "rv32imf/ilp32f";

[[noreturn]] void missing(std::string_view what, std::string_view package) {
  throw InputError(
      fmt::format("cannot compile programs without {}; on Debian: apt install {}", what, package));
}

fs::path existing(const fs::path& path, std::string_view package) {
  if (!fs::exists(path)) missing(path.string(), package);
  return path;
}

fs::path find_clang() {
  for (const fs::path& name : find_executables("clang")) {
    // ccache and its kin also answer to the name.
    fs::path program = fs::canonical(name);
    if (program.filename().string().starts_with("clang")) return program;
  }
  missing("clang, which is not in PATH", "clang");
}

/// The lld beside clang reads its bitcode; one of another version may not.
fs::path find_lld(const fs::path& clang) {
  if (fs::path beside = clang.parent_path() / "ld.lld"; fs::exists(beside)) return beside;
  const std::vector<fs::path> found = find_executables("ld.lld");
  if (found.empty()) missing("ld.lld, which is not in PATH", "lld");
  return fs::absolute(found.front());
}

/// The newest version's.
fs::path find_libgcc(const fs::path& versions) {
  fs::path newest;
  std::error_code none;
  for (const fs::directory_entry& version : fs::directory_iterator(versions, none)) {
    const fs::path archive = version.path() / kMultilib / "libgcc.a";
    if (fs::exists(archive) && strverscmp(archive.c_str(), newest.c_str()) > 0) newest = archive;
  }
  if (newest.empty()) missing("libgcc.a under " + versions.string(), "gcc-riscv64-unknown-elf");
  return newest;
}

}  // namespace

std::string Installation::identity() const {
  std::string text;
  for (const fs::path& file : {clang, lld, libc, libgcc}) {
    if (file.empty()) continue;
    text += fmt::format("{} {} {}\n", file.string(), fs::file_size(file),
                        fs::last_write_time(file).time_since_epoch().count());
  }
  return text;
}

Installation find_installation(Target target) {
  Installation found;
  found.clang = find_clang();
  found.lld = find_lld(found.clang);
  found.cxx_headers = found.clang.parent_path().parent_path() / "include/c++/v1";
  // libc++abi has headers in that folder too.
  existing(found.cxx_headers / "vector", "libc++-dev");
  found.target_sources = data_directory() / "isa/target";
  found.unit_sources = data_directory() / "sim/units";
  if (target == Target::kChip) {
    const char* chosen = std::getenv("TRAXLAB_RISCV_PREFIX");
    const fs::path prefix = fs::absolute(chosen != nullptr && *chosen != 0 ? chosen : "/usr");
    const fs::path picolibc = prefix / "lib/picolibc/riscv64-unknown-elf";
    found.c_headers = picolibc / "include";
    found.libc = existing(picolibc / "lib" / kMultilib / "libc.a", "picolibc-riscv64-unknown-elf");
    found.libgcc = find_libgcc(prefix / "lib/gcc/riscv64-unknown-elf");
  }
  return found;
}

}  // namespace traxlab::toolchain
