// Finds clang, lld and the chip's libraries without starting a process.
#pragma once

#include <filesystem>
#include <string>

#include "compiler/toolchain/compile.hpp"

namespace traxlab::toolchain {

struct Installation {
  std::filesystem::path clang;
  std::filesystem::path lld;
  std::filesystem::path cxx_headers;     ///< libc++'s
  std::filesystem::path target_sources;  ///< isa/target
  std::filesystem::path unit_sources;    ///< sim/units
  // For the chip only.
  std::filesystem::path c_headers;  ///< picolibc's
  std::filesystem::path libc;
  std::filesystem::path libgcc;

  /// Changes whenever one of the programs or archives above is replaced.
  std::string identity() const;
};

/// Throws an InputError that names what is missing and the Debian package that has it.
Installation find_installation(Target target);

}  // namespace traxlab::toolchain
