#include "sim/config/machine_draft.hpp"

#include <algorithm>
#include <map>

#include "sim/config/machine_readers.hpp"
#include "sim/config/validate.hpp"
#include "support/choices.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/named_file.hpp"
#include "support/text.hpp"
#include "support/yaml_document.hpp"

namespace traxlab::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFiles = 16;

fs::path configs_folder() { return data_directory() / "configs"; }

/// A bare name is one of ours if we have it, so that it means the same in every folder.
fs::path locate(const std::string& name_or_file, const fs::path& folder) {
  const fs::path given = name_or_file;
  const bool bare = !given.has_parent_path() && !given.has_extension();
  std::error_code ignored;
  if (bare) {
    fs::path named = configs_folder() / (lower_case(name_or_file) + ".yaml");
    if (fs::exists(named, ignored)) return named;
    if (!fs::is_regular_file(folder / given, ignored)) {
      throw InputError(unknown_choice_message("machine", name_or_file, machine_names()));
    }
  }
  return named_file(folder, name_or_file);
}

MachineFile read_machine_file(const fs::path& file) {
  const std::string text = read_text_file(file, kYamlFile);
  return is_simtrax_config(file, text) ? read_simtrax_config(file, text)
                                       : read_yaml_machine(file, text);
}

/// Calls `action`, and puts `origin` before the message of any InputError.
template <class Action>
auto at(const std::string& origin, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(origin, error.what());
  }
}

}  // namespace

void MachineDraft::load(const std::string& name_or_file) { load_file(locate(name_or_file, {})); }

void MachineDraft::load_file(const fs::path& file) {
  const MachineFile contents = read_machine_file(file);
  const auto origin = [&](std::size_t line) { return fmt::format("{}:{}", file.string(), line); };
  files_.push_back(file);
  if (const MachineFile::Entry& base = contents.extends; !base.value.empty()) {
    if (files_.size() >= kMaxFiles) {
      throw InputError(file, base.line,
                       fmt::format("'extends' goes in a circle, or past {} files", kMaxFiles));
    }
    load_file(at(origin(base.line), [&] { return locate(base.value, file.parent_path()); }));
  }
  description_ = contents.description;
  std::map<std::string, std::size_t> first_lines;
  for (const auto& [key, value, line] : contents.entries) {
    set(key, value, origin(line));
    if (const auto [first, is_new] = first_lines.emplace(lower_case(key), line); !is_new) {
      throw InputError(file, line,
                       fmt::format("{} is given twice; first on line {}", key, first->second));
    }
  }
}

void MachineDraft::set(std::string_view key, std::string_view value, const std::string& origin) {
  at(origin, [&] {
    const MachineKey& found = machine_key(key);
    found.set(machine_, found.parse(value));
    settings_.push_back({&found, origin});
  });
}

void MachineDraft::assign(std::string_view assignment, const std::string& origin) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(
        origin, fmt::format("expected KEY=VALUE, such as tm.threads=64, not '{}'", assignment));
  }
  set(trim(assignment.substr(0, equals)), assignment.substr(equals + 1), origin);
}

Machine MachineDraft::finish() const {
  const std::optional<MachineProblem> problem = find_problem(machine_);
  if (!problem) return machine_;
  const auto latest = std::find_if(settings_.rbegin(), settings_.rend(), [&](const Setting& s) {
    return std::ranges::count(problem->keys, s.key->name) > 0;
  });
  // The default machine has no problem, so there is at least one setting.
  throw InputError((latest == settings_.rend() ? settings_.back() : *latest).origin,
                   problem->cause);
}

Machine load_machine(const std::string& name_or_file, const std::vector<std::string>& assignments) {
  MachineDraft draft;
  draft.load(name_or_file);
  for (const std::string& assignment : assignments) draft.assign(assignment, "--set");
  return draft.finish();
}

std::vector<std::string> machine_names() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(configs_folder())) {
    if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace traxlab::sim
