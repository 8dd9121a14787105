#include "app/sweep/study_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/parsers.hpp>
#include <boost/token_functions.hpp>

#include "app/console/output_files.hpp"
#include "app/sweep/folder.hpp"
#include "app/sweep/study_file.hpp"
#include "app/workload/simtrax_flags.hpp"
#include "app/workload/workload.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

Arguments split_words(const std::string& text) {
  try {
    return boost::program_options::split_unix(text);
  } catch (const boost::escaped_list_error& error) {
    throw InputError(fmt::format("{} in '{}'", error.what(), text));
  }
}

/// "cornell=pathtracer --model cornell.obj"; with no name, the whole text is its name.
NamedWorkload parse_workload(const std::string& text) {
  const std::size_t end = text.find_first_of("= ");
  const bool named = end != std::string::npos && end > 0 && text[end] == '=' && text[0] != '-';
  const auto change = [words = split_words(named ? text.substr(end + 1) : text)](Job& job) {
    CommandLine line("", "");
    add_options(line, job);
    const Arguments names = line.parse(words).value_or(Arguments{});
    if (!names.empty()) job.workload.program.names = names;
  };
  Job trial;
  change(trial);
  return {named ? text.substr(0, end) : text, change};
}

void add_study_options(CommandLine& line, StudyOptions& options) {
  Study& study = options.study;
  line.add(
      "Study",
      {{"--vary", "KEY=A,B,C", "a key and its values; A..B, A..B:STEP and A..B:x2 are ranges",
        [&study](const std::string& text) { study.add_axis(parse_axis(text, "--vary")); },
        machine_key_starts},
       {"--workload", "NAME=ARGUMENTS", "one of several programs, with options of its own",
        [&study](const std::string& text) { study.workloads.push_back(parse_workload(text)); }},
       {"--title", "TEXT", "of the page", store(study.title)},
       {"--out", "DIR", "the folder of results; what it holds already is reused (sweep)",
        store(options.out)},
       {"--json", "FILE", "every point with its record, as one file; - is standard output",
        store(options.json)},
       {"--report", "FILE.html", "a copy of the folder's page", store(options.report)},
       {"--images", "", "keep each point's picture", set_true(options.pictures)},
       {"--profile", "", "keep each point's profile in its record, for `traxlab compare`",
        set_true(study.profile)},
       {"--no-image", "", "", [&options](const std::string&) { options.pictures = false; }},
       {"--quiet", "", "print no table", set_true(options.quiet)},
       {"--verbose", "", "print every row of a long table", set_true(options.verbose)}});
}

void add_native_option(CommandLine& line, StudyOptions& options) {
  line.add("Study",
           {{"--native", "", "run each point on this computer, for its picture and counters",
             [&options](const std::string&) {
               options.study.job.workload.program.compile.target = toolchain::Target::kNative;
               options.pictures = true;
             }}});
}

void check_study_outputs(const StudyOptions& options, const Arguments& names) {
  if (is_standard_output(options.report)) throw InputError("--report needs a file's name");
  OutputFiles outputs;
  const auto add = [&](const std::string& option, const fs::path& file) {
    // The folder itself is made later.
    const bool is_inside = fs::weakly_canonical(fs::absolute(file.parent_path() / "a")) ==
                           fs::weakly_canonical(fs::absolute(options.out / "a"));
    if (is_inside && SweepFolder::is_own_name(file.filename())) {
      throw InputError(option, "the folder has a file of its own by that name");
    }
    if (!is_inside || fs::exists(options.out)) outputs.add(option, file);
  };
  add("--json", options.json);
  add("--report", options.report);
  const Study& study = options.study;
  std::vector<fs::path> inputs = {study.machine.config, study.job.workload.scene.model};
  inputs.insert(inputs.end(), names.begin(), names.end());
  for (const Axis& axis : study.axes)
    inputs.insert(inputs.end(), axis.values.begin(), axis.values.end());
  std::erase(inputs, fs::path());
  outputs.protect(inputs);
}

void check_native_study(const StudyOptions& options) {
  for (const Axis& axis : options.study.axes) {
    if (!axis.changes_machine()) continue;
    throw InputError(fmt::format("--native simulates no machine, so {} cannot vary", axis.name()));
  }
  if (options.study.profile) throw InputError("--native has no cycles, so there is no --profile");
}

void add_slurm_options(CommandLine& line, SlurmOptions& slurm) {
  line.add("Cluster",
           {{"--slurm", "", "simulate in a Slurm job array, with --jobs cores for each task",
             set_true(slurm.enabled)},
            {"--slurm-option", "NAME=VALUE", "for sbatch, such as partition=short or time=2:00:00",
             append(slurm.sbatch_options)},
            {"--slurm-tasks", "N", "the most tasks in the array (100)", store(slurm.most_tasks, 1)},
            {"--slurm-detach", "", "submit and leave; the same command gathers the results later",
             set_true(slurm.detach)},
            {"--slurm-task-file", "FILE", "", store(slurm.task_file)}});
}

/// Run's remaining options are known, so that they can be answered with what to do.
void refuse_options_of_one_run(CommandLine& line) {
  RunOptions unused;
  CommandLine of_run("", "");
  add_options(of_run, unused.output);
  add_options(of_run, unused.inspect);
  std::vector<Option> options = {{"--gdb", "[PORT]", "", {}}};
  if (line.find("--native") == nullptr) options.push_back({"--native", "", "", {}});
  for (const std::string& name : of_run.names()) {
    if (line.find(name) == nullptr) options.push_back({name, of_run.find(name)->values, "", {}});
  }
  for (Option& option : options) {
    option.action = [](const std::string&) {
      throw InputError(
          "this is for one run. A study writes a page, a table and each point's record (and its "
          "picture, with --images); `traxlab run --config RECORD.json` runs on a point's machine");
    };
  }
  line.add("Study", std::move(options));
}

/// It refers to `options`.
CommandLine study_line(const StudyCommand& command, StudyOptions& options) {
  CommandLine line(command.introduction, command.examples);
  line.suggest("FILE", bundled_names);
  add_study_options(line, options);
  if (command.add_options) command.add_options(line);
  if (command.name == "sweep") add_native_option(line, options);
  add_options(line, options.study.job);
  add_options(line, options.study.machine);
  add_slurm_options(line, options.slurm);
  add_simtrax_flags(line, options.study.machine);
  refuse_options_of_one_run(line);
  return line;
}

bool is_study_file(const fs::path& name) {
  const std::string extension = lower_case(name.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

std::string default_title(const Study& study) {
  std::vector<std::string> names;
  for (const NamedWorkload& workload : study.workloads) names.push_back(workload.name);
  if (names.empty()) {
    for (const fs::path name : study.job.workload.program.names) names.push_back(name.filename());
  }
  return names.empty() ? "Study" : fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

std::FILE* StudyOptions::text_stream() const { return is_standard_output(json) ? stderr : stdout; }

std::optional<StudyOptions> parse_study(const StudyCommand& command, const Arguments& arguments) {
  StudyOptions unused;  // this first reading only finds the study file
  std::optional<Arguments> names = study_line(command, unused).parse(arguments);
  if (!names) return std::nullopt;
  if (std::ranges::count_if(*names, is_study_file) > 1) throw InputError("give one study file");

  const Arguments inputs = *names;
  StudyOptions options;
  options.out = "sweep";
  Study& study = options.study;
  const CommandLine line = study_line(command, options);
  if (const auto file = std::ranges::find_if(*names, is_study_file); file != names->end()) {
    read_study_file(*file, line, study);
    names->erase(file);
  }
  line.parse(arguments);
  if (!names->empty()) study.job.workload.program.names = *names;
  if (study.title.empty()) study.title = default_title(study);
  study.complete();
  check_study_outputs(options, inputs);
  if (study.is_native()) check_native_study(options);

  SlurmOptions& slurm = options.slurm;
  slurm.enabled |= slurm.detach;
  slurm.command = arguments;
  slurm.command.insert(slurm.command.begin(), command.name);
  return options;
}

}  // namespace traxlab::app
