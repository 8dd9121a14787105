// Each reader of outside input, as something that can be given any bytes. docs/testing.md lists
// them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace traxlab::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  std::string name;
  /// Reads the input, and uses the result as the command would. It may throw InputError.
  std::function<void(std::string_view input)> read;
  /// Inputs that it accepts, and that between them use most of the format.
  std::function<Seeds()> seeds;
};

std::vector<Target> chip_targets();
std::vector<Target> material_targets();
std::vector<Target> scene_targets();
std::vector<Target> studio_targets();
std::vector<Target> study_targets();
std::vector<Target> all_targets();

/// Whether the input is accepted. Any exception that this lets out is a finding.
bool accepts(const Target& target, std::string_view input);

/// Makes it a finding if the condition fails.
void require(bool condition, const std::string& complaint);

/// The folder of `as_file`, which lasts as long as the process.
const std::filesystem::path& scratch_folder();
std::filesystem::path as_file(const std::string& name, std::string_view bytes);

/// By their paths from the project's root. A folder gives all its files, in order.
Seeds project_files(const std::vector<std::string>& paths);

std::vector<std::string> lines_of(std::string_view text);

}  // namespace traxlab::fuzz
