#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/file_draft.hpp"

namespace traxlab::app {

/// "-" and "/dev/stdout"
bool is_standard_output(const std::filesystem::path& path);

/// `write_file`, or a write to standard output.
void write_output(const std::filesystem::path& path, std::string_view bytes);
/// Likewise `write_together`. An empty path is none.
void write_outputs(const std::vector<FileContents>& outputs);

/// The files that a command will write, checked before its work begins. Each check throws an
/// InputError that names the option.
class OutputFiles {
 public:
  /// Refuses a file that cannot be written or that another option writes. An empty path is none.
  void add(const std::string& option, const std::filesystem::path& path);

  /// Refuses if any of these would be overwritten, under whatever name.
  void protect(const std::vector<std::filesystem::path>& inputs) const;

 private:
  struct Output {
    std::string option;
    std::filesystem::path path;
  };
  std::vector<Output> outputs_;
};

}  // namespace traxlab::app
