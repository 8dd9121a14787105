// Turns a program's sources into an executable, with stock clang and lld.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace traxlab::toolchain {

enum class Target : std::uint8_t {
  kChip,    ///< for isa::load_program
  kNative,  ///< for run_native
};

struct CompileOptions {
  /// C++ or assembly files, or folders of them. A program wholly in assembly (.S or .s) gets no
  /// start-up code and defines `_start` itself.
  std::vector<std::filesystem::path> sources;
  Target target = Target::kChip;
  std::vector<std::string> defines = {};  ///< NAME or NAME=VALUE
  std::vector<std::filesystem::path> include_directories = {};
  std::string optimization = "3";  ///< what follows -O
  std::string sanitizers = {};     ///< native only: what follows -fsanitize=
  bool color_diagnostics = false;
  /// C++ that lies in no file and includes none, such as a material's. It is one more source.
  std::string generated = {};
  /// Native only: optimises each source alone, and `generated` lightly. A change to that then
  /// builds several times as fast, into a slower program with the same results.
  bool is_draft = false;
  /// Once it is true, the tools are killed and the build fails.
  const std::atomic<bool>* interrupt = nullptr;
};

struct CompiledProgram {
  /// An ELF file in the cache. Its name is the hash of its content, so it never changes.
  std::filesystem::path executable;
  /// clang's and lld's warnings, to be shown as they are. A cache hit repeats them.
  std::string diagnostics;
  std::string clang_version;  ///< such as "Debian clang version 14.0.6"
  /// `content_hash` of each source and of each header that is not the system's or traxlab's, by
  /// absolute path.
  std::map<std::string, std::string> input_hashes;
  bool from_cache = false;  ///< no process was started
};

/// Throws InputError, with clang's diagnostics as its message, if the program does not build.
/// Any number of threads and processes may compile at once.
CompiledProgram compile(const CompileOptions& options);

enum class LibraryFormat : std::uint8_t {
  kChipAssembly,  ///< a .s file, which can be a source of a program
  kChipObject,
  kSharedObject,  ///< for this computer
  kLlvmText,      ///< likewise
  kLlvmBitcode,
  kPtx,
};

/// Compiles C++ that includes no file, on its own, to a file in the cache. Throws as `compile`
/// does.
std::filesystem::path compile_library(const std::string& source, LibraryFormat format);

/// By its name: C++ or assembly, and not a header.
bool is_source(const std::filesystem::path& file);

/// Where building and loading a program read, other than its own sources: the system's headers, and
/// the cache.
std::vector<std::filesystem::path> folders_read(Target target);

/// With these, clangd and its kin see a program as the compiler for the chip does.
std::vector<std::string> editor_flags();

}  // namespace traxlab::toolchain
