#include "compiler/toolchain/commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isa/elf/local_data.hpp"
#include "isa/target/trax_layout.h"
#include "support/data_directory.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;
using Arguments = Commands::Arguments;

void operator+=(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

/// What makes a program compute the same on the chip and on the host.
Arguments language_flags() {
  return {"-std=gnu++20", "-ffp-contract=off", "-fno-math-errno", "-funsigned-char",
          // Otherwise a float out of an int's range is undefined, and the two really differ.
          "-fno-strict-float-cast-overflow",
          // A thread shares no variable.
          "-fno-threadsafe-statics",
          // Above the deepest nesting that code generated from MDL can have.
          "-fbracket-depth=2048",
          // SimTRaX's compiler took C++98, in which these are fine.
          "-Wno-error=register", "-Wno-error=c++11-narrowing"};
}

Arguments chip_flags() {
  return {"--target=riscv32-unknown-elf", "-march=rv32imf", "-mabi=ilp32f",
          "-mno-relax",  // lld 14 cannot relax
          // Like a TRaX thread, Rocket issues one instruction a cycle, in order. Its model makes
          // clang put other work between a result and its use.
          "-mtune=rocket-rv32", "-DTRAX=1"};
}

Arguments chip_cxx_flags(const Installation& installation) {
  return {"-fno-exceptions", "-fno-rtti", "-ffunction-sections", "-fdata-sections",
          "-ftls-model=local-exec",
          // Without tables, a call to abort or exit may lose the return address and so the
          // backtrace. They go in .debug_frame, which is not loaded.
          "-funwind-tables", "-fforce-dwarf-frame",
          // Or float constants would count as variables, of which each thread needs a copy.
          "-msmall-data-limit=0",
          // libc++ as headers alone, over picolibc.
          "-nostdlibinc", "-isystem", installation.cxx_headers, "-isystem", installation.c_headers,
          "-D_GNU_SOURCE", "-D_LIBCPP_DISABLE_EXTERN_TEMPLATE", "-D_LIBCPP_HAS_NO_LOCALIZATION",
          "-D_LIBCPP_HAS_NO_THREADS",
          // Both as in clang 14. The library's message would bring in all of printf.
          "-D_LIBCPP_VERBOSE_ABORT(...)=__builtin_abort()", "-fno-sized-deallocation"};
}

/// Options for LLVM's optimiser, which runs both in clang and in lld. Its defaults suit a processor
/// that issues several instructions at once and dreads a branch; a TRaX thread is the opposite.
Arguments tuning_flags(const std::string& level) {
  if (level != "3") return {};
  return {// Inline large functions, but only into loops. Besides the call, this saves reloading
          // whatever was passed by reference after every loadf.
          "-mllvm", "-locally-hot-callsite-threshold=3000",
          // Unroll a loop over a small constant table, whose entries then fold. Kept low for the
          // sake of a 4 KiB icache.
          "-mllvm", "-unroll-threshold=450",
          // Leave && and || as branches: a thread that can skip a comparison should.
          "-mllvm", "-simplifycfg-branch-fold-threshold=0", "-mllvm", "-jump-is-expensive=false"};
}

Arguments sanitizer_flags(const CompileOptions& options) {
  if (options.sanitizers.empty()) return {};
  return {"-fsanitize=" + options.sanitizers, "-fno-sanitize-recover=all"};
}

std::string link_time_level(const std::string& level) {
  return "--lto-O" + (level == "s" || level == "z" ? "2" : level == "g" ? "1" : level);
}

}  // namespace

bool is_assembly(const fs::path& source) {
  return source.extension() == ".S" || source.extension() == ".s";
}

Arguments Commands::compile(const fs::path& source) const {
  Arguments command = {installation_.clang, "-c", "-g",
                       // Neither the current folder nor, through __FILE__, the source's own
                       // reaches the program.
                       "-fdebug-compilation-dir=/"};
  if (source.extension() != ".s") {
    command += {"-fmacro-prefix-map=" + (source.parent_path() / "").string() + "=", "-isystem",
                installation_.target_sources, "-isystem", installation_.unit_sources};
  } else {
    command += {"-Qunused-arguments"};
  }
  // With libc++ on the host too, std::sort and <random> give what they give on the chip.
  command += for_chip() ? chip_flags() : Arguments{"-DTRAX=0", "-stdlib=libc++", "-fno-pie"};
  if (!is_assembly(source)) {
    command += language_flags();
    if (for_chip()) command += chip_cxx_flags(installation_);
    command += {"-x", "c++"};  // clang does not know .Cpp
  }
  command += {source};
  return command;
}

Arguments Commands::compile_program(const fs::path& source) const {
  Arguments command = compile(source);
  if (is_assembly(source)) {
    command += {"-I", source.parent_path()};  // for .include and .incbin
  } else {
    command += {"-O" + (options_.is_draft && source == "-" ? "1" : options_.optimization)};
    command += {options_.is_draft ? "-g0" : "-flto"};
    command += sanitizer_flags(options_);
    if (for_chip()) command += tuning_flags(options_.optimization);
  }
  for (const std::string& define : options_.defines) command += {"-D", define};
  for (const fs::path& folder : options_.include_directories) command += {"-I", folder};
  if (options_.color_diagnostics) command += {"-fcolor-diagnostics"};
  return command;
}

Arguments Commands::compile_runtime(const fs::path& source) const {
  Arguments command = compile(source);
  if (is_assembly(source)) return command;
  // It defines memcpy, whose loop must not be turned into a call to memcpy.
  command += {"-O2", "-fno-builtin"};
  for (const std::string& define : options_.defines) {
    if (define.starts_with("TRAX_HEAP_BYTES=")) command += {"-D", define};
  }
  return command;
}

// clang 14's driver refuses link-time optimisation for this target, so lld is run directly.
Arguments Commands::link_for_chip() const {
  Arguments command = {
      installation_.lld,
      "-mllvm",
      "-target-abi=ilp32f",
      "-mllvm",
      "-force-dwarf-frame-section",
      link_time_level(options_.optimization),
      "--discard-locals",
      fmt::format("--defsym=TRAX_LOCAL_DATA_BASE={}", TRAX_LOCAL_DATA_BASE),
      fmt::format("--defsym=TRAX_PROGRAM_BASE={}", TRAX_PROGRAM_BASE),
      fmt::format("--defsym=TRAX_MAX_LOCAL_DATA_BYTES={}", isa::kMaxLocalDataBytes),
      "--script",
      linker_script()};
  if (!is_bare()) command += {"--gc-sections"};
  command += tuning_flags(options_.optimization);
  return command;
}

Arguments Commands::link_for_host() const {
  Arguments command = {installation_.clang, "--driver-mode=g++", "-stdlib=libc++", "-fuse-ld=lld",
                       "--ld-path=" + installation_.lld.string(),
                       "-Wl," + link_time_level(options_.optimization),
                       // A backtrace's addresses are then the file's own.
                       "-no-pie",
                       // As on the chip, a main() of the program's own is never called.
                       "-Wl,--wrap=main"};
  command += sanitizer_flags(options_);
  return command;
}

Arguments Commands::link(const std::vector<fs::path>& objects) const {
  Arguments command = for_chip() ? link_for_chip() : link_for_host();
  command.insert(command.end(), objects.begin(), objects.end());
  if (for_chip()) command += {installation_.libc, installation_.libgcc};
  return command;
}

Arguments Commands::compile_library(LibraryFormat format) const {
  Arguments command = {installation_.clang, "-O3", "-ffreestanding", "-fno-exceptions"};
  command += language_flags();
  if (for_chip()) {
    command += chip_flags();
    command += chip_cxx_flags(installation_);
    command += tuning_flags("3");
    // In DWARF 5 only the source has a checksum, not the files of its #line, and an assembler
    // warns.
    command += {"-gdwarf-4", "-gline-tables-only", "-fdebug-compilation-dir=/"};
  } else if (format == LibraryFormat::kPtx) {
    // Drivers compile PTX for any later GPU.
    command += {"--target=nvptx64-nvidia-cuda", "-march=sm_70"};
  } else {
    command += {"-fPIC"};
#ifdef __x86_64__
    if (__builtin_cpu_supports("sse4.1")) command += {"-msse4.1"};  // floor in one instruction
#endif
  }
  if (format == LibraryFormat::kSharedObject) {
    command += {"-shared", "-fuse-ld=lld", "--ld-path=" + installation_.lld.string()};
  } else {
    const bool is_binary =
        format == LibraryFormat::kChipObject || format == LibraryFormat::kLlvmBitcode;
    command += {is_binary ? "-c" : "-S"};
  }
  if (format == LibraryFormat::kLlvmText || format == LibraryFormat::kLlvmBitcode) {
    command += {"-emit-llvm"};
  }
  command += {"-x", "c++", "-"};
  return command;
}

Arguments Commands::editor_flags() const {
  Arguments flags = {"-xc++", "-isystem", installation_.target_sources, "-isystem",
                     installation_.unit_sources, "-I", data_directory(), "-Wall",
                     // An open header is taken for a source.
                     "-Wno-pragma-once-outside-header", "-Wno-unused-function",
                     "-Wno-unused-const-variable"};
  flags += chip_flags();
  flags += language_flags();
  flags += chip_cxx_flags(installation_);
  return flags;
}

bool Commands::is_bare() const { return std::ranges::all_of(options_.sources, is_assembly); }

fs::path Commands::linker_script() const { return installation_.target_sources / "program.ld"; }

std::vector<fs::path> Commands::system_folders() const {
  const fs::path llvm = installation_.clang.parent_path().parent_path();
  std::vector<fs::path> folders = {installation_.target_sources, installation_.unit_sources,
                                   installation_.cxx_headers, llvm / "bin/../include/c++/v1",
                                   for_chip() ? installation_.c_headers : "/usr/include"};
  std::error_code none;
  for (const fs::directory_entry& version : fs::directory_iterator(llvm / "lib/clang", none)) {
    folders.push_back(version.path() / "include");
  }
  return folders;
}

}  // namespace traxlab::toolchain
