#include "tests/fuzz/target.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "compiler/mdl/diagnostics.hpp"
#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace traxlab::fuzz {

namespace fs = std::filesystem;

std::vector<Target> all_targets() {
  std::vector<Target> all;
  for (const auto group :
       {chip_targets, material_targets, scene_targets, studio_targets, study_targets}) {
    std::ranges::move(group(), std::back_inserter(all));
  }
  return all;
}

bool accepts(const Target& target, std::string_view input) {
  try {
    target.read(input);
    return true;
  } catch (const mdl::CompileError& error) {
    require(std::ranges::count(error.diagnostics(), mdl::Severity::kError,
                               &mdl::Diagnostic::severity) > 0,
            "refused without an error");
  } catch (const InputError& error) {
    require(*error.what() != '\0' || input.find('\0') != input.npos, "refused without a reason");
  }
  return false;
}

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::logic_error(complaint);
}

const fs::path& scratch_folder() {
  static const TemporaryFolder folder;
  static const fs::path path = folder.path();
  return path;
}

fs::path as_file(const std::string& name, std::string_view bytes) {
  write_file(scratch_folder() / name, bytes);
  return scratch_folder() / name;
}

Seeds project_files(const std::vector<std::string>& paths) {
  Seeds seeds;
  for (const std::string& name : paths) {
    const fs::path path = data_directory() / name;
    std::set<fs::path> files = {path};
    if (fs::is_directory(path)) files = {fs::directory_iterator(path), fs::directory_iterator()};
    for (const fs::path& file : files) seeds.push_back(read_file(file));
  }
  return seeds;
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace traxlab::fuzz
