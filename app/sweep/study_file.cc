#include "app/sweep/study_file.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/named_file.hpp"
#include "support/text.hpp"
#include "support/yaml_document.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr int kStudyFormat = 1;
/// Aliases let a small file hold far more.
constexpr std::size_t kMaxStudyValues = 1'000'000;

/// One `name: value` of a map.
struct StudyEntry {
  std::string name;
  YAML::Node value;
  std::size_t line;
};

/// Each belongs to one command and is passed over by the other, so that one file can be both
/// searched and swept.
bool is_for_one_command(std::string name) {
  std::ranges::replace(name, '_', '-');
  constexpr std::string_view kNames[] = {"objective", "max-area", "max-power", "seed",
                                         "batch",     "budget",   "columns"};
  return std::ranges::count(kNames, lower_case(name)) > 0;
}

class StudyReader {
 public:
  explicit StudyReader(fs::path file) : file_(std::move(file)) {}

  void read(const CommandLine& line, Study& study) {
    const YAML::Node root = parse_yaml_document(file_, read_text_file(file_, kYamlFile), "study");
    for (const StudyEntry& entry : entries({"a study", root, line_of(root.Mark())})) {
      const std::string name = lower_case(entry.name);
      if (name == "format") {
        check_format(entry);
      } else if (name == "vary") {
        for (const StudyEntry& axis : leaves(entry)) read_axis(axis, study);
      } else if (name == "set") {
        for (const StudyEntry& setting : leaves(entry)) read_setting(setting, study.machine);
      } else if (name == "workloads") {
        read_workloads(entries(entry), study);
      } else if (!is_for_one_command(name) || find_option_for(line, name) != nullptr) {
        read_option(entry, line, study.job);
      }
    }
  }

 private:
  /// Calls `action`, and puts the entry's place before the message of any InputError.
  template <class Action>
  void within(const StudyEntry& entry, const Action& action) const {
    try {
      action();
    } catch (const InputError& error) {
      throw InputError(file_, entry.line, error.what());
    }
  }

  std::string origin(const StudyEntry& entry) const {
    return fmt::format("{}:{}", file_.string(), entry.line);
  }

  void count_values(const StudyEntry& entry) {
    values_ += entry.value.size();
    if (values_ <= kMaxStudyValues) return;
    throw InputError(file_, entry.line,
                     fmt::format("a study may hold at most {} values", kMaxStudyValues));
  }

  std::vector<StudyEntry> entries(const StudyEntry& map) {
    if (!map.value.IsMap() && !map.value.IsNull()) {
      throw InputError(file_, map.line, fmt::format("{} needs 'key: value' lines", map.name));
    }
    count_values(map);
    std::vector<StudyEntry> found;
    std::map<std::string, std::size_t> lines;
    for (const auto& member : map.value) {
      found.push_back({member.first.Scalar(), member.second, line_of(member.first.Mark())});
      const StudyEntry& entry = found.back();
      if (const auto [first, is_new] = lines.emplace(entry.name, entry.line); !is_new) {
        throw InputError(file_, entry.line,
                         fmt::format("{} is repeated from line {}", entry.name, first->second));
      }
    }
    return found;
  }

  /// Nested maps give dotted names, as they do in a machine's file.
  std::vector<StudyEntry> leaves(const StudyEntry& map, const std::string& prefix = "") {
    std::vector<StudyEntry> found;
    for (const StudyEntry& member : entries(map)) {
      const StudyEntry entry{prefix + member.name, member.value, member.line};
      if (entry.value.IsMap() && (prefix.empty() || sim::is_key_group(entry.name))) {
        for (const StudyEntry& leaf : leaves(entry, entry.name + ".")) found.push_back(leaf);
      } else {
        found.push_back(entry);
      }
    }
    return found;
  }

  std::string text(const StudyEntry& entry) const {
    if (entry.value.IsScalar() && !entry.value.Scalar().empty()) return entry.value.Scalar();
    throw InputError(file_, entry.line, fmt::format("{} needs a plain value here", entry.name));
  }

  /// One value, a list of them, or a map, which gives NAME=VALUE.
  std::vector<std::string> texts(const StudyEntry& entry) {
    std::vector<std::string> found;
    if (entry.value.IsMap()) {
      for (const StudyEntry& each : entries(entry)) found.push_back(each.name + "=" + text(each));
    } else if (entry.value.IsSequence()) {
      count_values(entry);
      for (const auto& item : entry.value) found.push_back(text({entry.name, item, entry.line}));
    } else {
      found.push_back(text(entry));
    }
    return found;
  }

  fs::path beside(const std::string& name) const { return named_file(file_.parent_path(), name); }

  /// For what may be the name of a bundled program or machine.
  std::string name_or_file(const std::string& name) const {
    std::error_code ignored;
    const fs::path given = name;
    const bool is_bare = !given.has_parent_path() && !given.has_extension();
    return is_bare && !fs::exists(beside(name), ignored) ? name : beside(name).string();
  }

  /// `form` is how --help shows the value.
  std::string located(const std::string& value, std::string_view form) const {
    if (form == "FILE" || form == "DIR") return beside(value);
    if (form == "NAME|FILE") return name_or_file(value);
    if (form != "NAME=FILE") return value;
    const std::size_t start = value.find('=') + 1;
    return value.substr(0, start) + beside(value.substr(start)).string();
  }

  void check_format(const StudyEntry& entry) const {
    if (parse_number<int>(text(entry)) == kStudyFormat) return;
    throw InputError(file_, entry.line,
                     fmt::format("this release reads studies of format {}, not '{}'", kStudyFormat,
                                 text(entry)));
  }

  void read_setting(const StudyEntry& entry, MachineOptions& machine) const {
    machine.changes.emplace_back([key = entry.name, value = text(entry), at = origin(entry)](
                                     sim::MachineDraft& draft) { draft.set(key, value, at); });
  }

  static std::string form_of_axis(const std::string& key) {
    if (key == "program" || key == "config") return "NAME|FILE";
    if (key.starts_with("data.")) return "FILE";
    Job job;
    CommandLine line("", "");
    add_options(line, job);
    const Option* const option = find_option_for(line, key);
    return option != nullptr ? option->values : "";
  }

  void read_axis(const StudyEntry& entry, Study& study) {
    const std::vector<std::string> items =
        entry.value.IsSequence() ? texts(entry) : split_values(text(entry));
    within(entry, [&] {
      Axis axis = make_axis(entry.name, items, origin(entry));
      const std::string form = form_of_axis(axis.keys.front());
      for (std::string& value : axis.values) value = located(value, form);
      study.add_axis(std::move(axis));
    });
  }

  [[noreturn]] void refuse_key(const StudyEntry& entry, const CommandLine& line) const {
    std::vector<std::string> names = {"program", "define", "include", "optimization"};
    if (line.find("--vary") != nullptr) names.emplace_back("workloads");
    for (const std::string& name : line.names()) {
      if (name.starts_with("--") && !line.find(name)->help.empty()) names.push_back(name.substr(2));
    }
    throw InputError(file_, entry.line, unknown_choice_message("key", entry.name, names));
  }

  void read_option(const StudyEntry& entry, const CommandLine& line, Job& job) {
    const bool is_program = lower_case(entry.name) == "program";
    const Option* const option = find_option_for(line, entry.name);
    if (!is_program && option == nullptr) refuse_key(entry, line);
    std::vector<std::string> values = texts(entry);
    if (is_program) {
      for (std::string& name : values) name = name_or_file(name);
      job.workload.program.names = values;
      return;
    }
    if (option->values.find(' ') != std::string::npos) {
      values = {fmt::to_string(fmt::join(values, " "))};
    }
    within(entry, [&] {
      for (const std::string& value : values) give_value(*option, located(value, option->values));
    });
  }

  /// Each is read by a reader of its own, so their values are counted here, and first.
  void read_workloads(const std::vector<StudyEntry>& workloads, Study& study) {
    for (const StudyEntry& each : workloads) {
      for (const StudyEntry& setting : entries(each)) count_values(setting);
    }
    for (const StudyEntry& each : workloads) study.workloads.push_back(workload(each));
  }

  NamedWorkload workload(const StudyEntry& entry) {
    const auto change = [file = file_, settings = entries(entry)](Job& job) {
      CommandLine line("", "");
      add_options(line, job);
      for (const StudyEntry& setting : settings) StudyReader(file).read_option(setting, line, job);
    };
    Job trial;
    change(trial);
    return {entry.name, change};
  }

  fs::path file_;
  std::size_t values_ = 0;
};

}  // namespace

void read_study_file(const fs::path& file, const CommandLine& line, Study& study) {
  StudyReader(file).read(line, study);
}

}  // namespace traxlab::app
