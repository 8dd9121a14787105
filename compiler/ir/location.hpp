#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace traxlab::ir {

struct SourceFile {
  std::filesystem::path path;
  std::string text;
};

/// Lines and columns count from 1, and columns count bytes. The file belongs to a Module.
struct Location {
  const SourceFile* file = nullptr;  ///< null for what no source spells out
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  /// What a profile charges the code to, such as a graph's node or a material's layer. Null leaves
  /// it with the code around it. Like the file, it must outlive whatever holds the location.
  const std::string* part = nullptr;
};

}  // namespace traxlab::ir
