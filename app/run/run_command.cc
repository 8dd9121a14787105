#include "app/run/run_command.hpp"

#include <fmt/format.h>

#include <sstream>

#include "app/advice/advise.hpp"
#include "app/advice/remarks.hpp"
#include "app/console/commands.hpp"
#include "app/console/output_files.hpp"
#include "app/console/text_table.hpp"
#include "app/inspect/inspection.hpp"
#include "app/profile/material_text.hpp"
#include "app/record/record_json.hpp"
#include "app/record/summary.hpp"
#include "app/run/gdb_session.hpp"
#include "app/workload/material_scene.hpp"
#include "app/workload/progress.hpp"
#include "app/workload/simtrax_flags.hpp"
#include "app/workload/simulate.hpp"
#include "compiler/backend/print/lines.hpp"
#include "sim/config/machine_text.hpp"
#include "support/error.hpp"
#include "support/file_draft.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIntroduction = R"(Usage: traxlab run PROGRAM... [OPTIONS]

Compiles a program, runs it on a simulated chip, writes its picture, and reports where every
thread-cycle went and what the chip costs. PROGRAM is .cc files, a folder of them, an ELF file,
or the name of a bundled program, such as spheres or pathtracer. Defaults are in parentheses.
)";

constexpr const char* kExamples = R"(  traxlab run spheres
  traxlab run spheres --set tm.icache.count=1 --set tm.icache.banks=4
  traxlab run my_tracer.cc --config chip-20 --model sponza.obj --json result.json
  traxlab run my_tracer.cc --native --sanitize address,undefined
)";

bool is_native(const RunOptions& options) {
  return options.workload.program.compile.target == toolchain::Target::kNative;
}

void add_native_options(CommandLine& line, toolchain::CompileOptions& compile) {
  line.add("Program",
           {{"--native", "", "run it on this computer: the same picture, with no timing",
             [&compile](const std::string&) { compile.target = toolchain::Target::kNative; }},
            {"--sanitize", "LIST", "with --native: clang's sanitizers, such as address,undefined",
             store(compile.sanitizers)}});
}

void check_combination(const RunOptions& options) {
  const SimulationOptions& simulation = options.simulation;
  if (!is_native(options)) {
    if (!options.workload.program.compile.sanitizers.empty()) {
      throw InputError("--sanitize needs --native");
    }
    if (simulation.warm_up_cycles >= simulation.max_cycles) {
      throw InputError("--warm-up must be less than --max-cycles");
    }
  } else if (options.gdb_port) {
    throw InputError("--gdb debugs the simulated chip, so it cannot go with --native");
  } else if (!options.output.memory_trace.empty()) {
    throw InputError("--native simulates no memory, so there can be no --memory-trace");
  } else if (simulation.max_cycles != sim::kNever || simulation.warm_up_cycles > 0 ||
             simulation.warm_up_frames > 0) {
    print_warning("--native has no cycles, so --max-cycles and warming up do not apply");
  }
}

OutputFiles check_outputs(const RunOptions& options) {
  const OutputOptions& output = options.output;
  if (!output.image.empty()) scene::image_format(output.image);
  if (is_standard_output(output.memory_dump) || is_standard_output(output.memory_trace)) {
    throw InputError("only --json can go to standard output");
  }
  OutputFiles files;
  files.add("--image", output.image);
  files.add("--json", output.json);
  files.add("--write-memory", output.memory_dump);
  files.add("--memory-trace", output.memory_trace);
  for (const auto& [option, path] : options.inspect.files()) files.add(option, path);
  return files;
}

/// The frame buffer and the depth buffer, which take four words a pixel, are usually what is too
/// large; this says so without compiling or allocating.
void check_picture_fits(const scene::LayoutOptions& layout, const sim::Machine& machine) {
  const std::uint64_t bytes = std::uint64_t{layout.width} * layout.height * 4 * sizeof(float);
  if (bytes > machine.memory_bytes) {
    const sim::MachineKey& memory = sim::machine_key("memory");
    throw InputError(fmt::format("a {}x{} picture needs {} bytes, and the machine's memory is {}",
                                 layout.width, layout.height, with_commas(bytes),
                                 memory.format(memory.get(machine))));
  }
}

/// Written as the run goes, since it can be larger than the host's memory. If the disk fills up,
/// the trace gives its space back, and the run goes on to write its other files.
class TraceFile {
 public:
  TraceFile(const OutputOptions& output, const sim::Machine& machine)
      : draft_(output.memory_trace), writer_(lines_, output.trace_format, machine) {}

  void add(const sim::DramAccess& access) {
    constexpr std::streamoff kBlockBytes = 1 << 16;
    writer_(access);
    if (lines_.tellp() >= kBlockBytes) pass_on();
  }

  void finish() {
    pass_on();
    if (!draft_) std::rethrow_exception(failure_);
    draft_->commit();
  }

 private:
  void pass_on() {
    try {
      if (draft_) draft_->append(lines_.view());
    } catch (const InputError&) {
      failure_ = std::current_exception();
      draft_.reset();
    }
    lines_.str("");
  }

  std::optional<FileDraft> draft_;
  std::exception_ptr failure_;
  std::ostringstream lines_;
  sim::DramTraceWriter writer_;
};

/// What is meant for people moves aside when the record goes to standard output.
std::FILE* text_stream(const OutputOptions& output) {
  return is_standard_output(output.json) ? stderr : stdout;
}

/// Leaves it encoded, for the report.
void write_picture(scene::Picture& picture, const fs::path& file, const OutputOptions& output) {
  const bool wanted = !file.empty();
  const bool as_it_is = wanted && scene::image_format(file) == scene::ImageFormat::kExr;
  if (as_it_is) scene::write_image(file, picture);
  if (output.encode_picture) output.encode_picture(picture);
  if (wanted && !as_it_is) scene::write_image(file, picture);
}

/// A run on the host uses the workload up.
Outcome run_watched(Workload& workload, const sim::Machine& machine, const RunOptions& options,
                    std::optional<TraceFile>& trace) {
  ProgressBar bar;
  Watchers watchers{.interrupt = &InterruptCatcher::flag()};
  watchers.on_line = [&](sim::ThreadId thread, std::string_view line) {
    bar.erase();
    print(text_stream(options.output), fmt::format("[{}] {}\n", thread_name(thread), line));
  };
  if (const OutputOptions& output = options.output; output.frame_image) {
    watchers.on_frame = [&output](std::uint32_t frame, scene::Picture picture) {
      write_picture(picture, output.frame_image(frame), output);
    };
  }
  if (is_native(options)) {
    return run_on_host(std::move(workload), machine, options.simulation.jobs, watchers);
  }
  if (is_terminal(stderr)) {
    watchers.on_progress = [&](double fraction, sim::Cycle cycle) {
      bar.update(fraction, "cycle " + with_commas(cycle));
    };
  }
  if (trace) watchers.on_dram_access = [&](const sim::DramAccess& access) { trace->add(access); };
  watchers.observe = what_to_observe(options.inspect, workload.frame);
  if (options.gdb_port) {
    return simulate_under_gdb(*options.gdb_port, workload, machine, options.simulation, watchers);
  }
  return simulate(workload, machine, options.simulation, watchers);
}

std::string closing_line(const Record& record, const RunOptions& options) {
  const OutputOptions& output = options.output;
  std::vector<std::string> files;
  for (const fs::path& path :
       {output.image, output.json, output.memory_dump, output.memory_trace}) {
    if (!path.empty() && !is_standard_output(path)) files.push_back(path);
  }
  for (const auto& [option, path] : options.inspect.files()) {
    if (!path.empty()) files.push_back(path);
  }
  return fmt::format("\n{} in {}.{}\n", record.native ? "Ran" : "Simulated",
                     with_prefix(record.host.simulate_seconds, "s"),
                     files.empty() ? "" : fmt::format(" Wrote {}", fmt::join(files, ", ")));
}

/// They are for a program of the user's own that draws a picture.
bool wants_remarks(const RunOptions& options, const Record& record) {
  const OutputOptions& output = options.output;
  return !output.quiet && !output.image.empty() && !record.partial() &&
         !options.workload.generated && !find_program(options.workload.program).is_bundled;
}

/// `traxlab new` writes one, and it is easy to edit and then forget.
void warn_of_unused_machine(const RunOptions& options) {
  const Arguments& names = options.workload.program.names;
  if (names.empty() || is_native(options) || options.machine.config != MachineOptions().config)
    return;
  const fs::path first = names.front();
  if (find_program(options.workload.program).is_bundled || options.workload.generated) return;
  const fs::path file = (fs::is_directory(first) ? first : first.parent_path()) / "machine.yaml";
  try {
    if (!fs::exists(file) || sim::machine_to_yaml(sim::load_machine(file)) ==
                                 sim::machine_to_yaml(sim::load_machine(options.machine.config))) {
      return;
    }
  } catch (const InputError&) {
    // It has been edited, then, and --config will say what is wrong.
  }
  print_warning(fmt::format("this runs the default machine; to use {0}, add --config {0}",
                            file.lexically_normal().string()));
}

/// The summary comes first, so that a disk that has filled up meanwhile does not lose the run.
void report(Workload& workload, Outcome& outcome, const RunOptions& options,
            const Stopwatch& stopwatch) {
  const OutputOptions& output = options.output;
  std::FILE* const text = text_stream(output);
  Record record = outcome.record;
  if (!output.quiet) print(text, summary(record, Style::of(text), output.verbose));
  if (!output.quiet || options.inspect.profile) {
    print(text, materials_text(record, Style::of(text), output.verbose));
  }
  warn_of_broken_pixels(record);
  const std::string remarks = wants_remarks(options, record) ? remarks_text(workload, outcome) : "";
  write_picture(outcome.picture, output.image, output);
  const Inspection inspection(options.inspect, workload, outcome);
  print(text, inspection.text(Style::of(text), output.verbose));
  if (options.inspect.advise) record.advice = advise(workload, record, options.simulation);
  print(text, advice_text(record, Style::of(text)));
  record.profile = inspection.profile_record();
  record.host.seconds = stopwatch.seconds();
  if (!output.json.empty()) write_output(output.json, record_text(record));
  inspection.write_files(record);
  if (!output.quiet) print(text, remarks + closing_line(record, options));
  if (record.partial()) print_error(ending_message(record));
}

/// With no program, as SimTRaX's --write-mem-file is used.
Exit only_write_memory(const RunOptions& options, const sim::Machine& machine,
                       const std::optional<scene::Scene>& scene) {
  Workload workload;
  workload.image = lay_out_memory(options.workload, scene);
  workload.most_free_words = workload.image.free_words;
  fit_to_machine(workload, machine);
  scene::write_memory_dump(options.output.memory_dump, workload.image.words);
  if (!options.output.quiet)
    print(stdout, fmt::format("Wrote {}\n", options.output.memory_dump.string()));
  return Exit::kDone;
}

}  // namespace

void add_run_options(CommandLine& line, RunOptions& options) {
  add_options(line, options.workload);
  add_native_options(line, options.workload.program.compile);
  add_options(line, options.machine);
  add_options(line, options.simulation);
  add_gdb_option(line, options.gdb_port);
  add_options(line, options.output);
  line.add("Output", {{"-o", "FILE", "the same as --image", store(options.output.image)}});
  add_options(line, options.inspect);
  add_simtrax_flags(line, options.machine);
}

Exit run(RunOptions options, const Stopwatch& stopwatch) {
  if (options.output.no_image) options.output.image.clear();
  const OutputOptions& output = options.output;
  const bool only_memory = options.workload.program.names.empty() && !output.memory_dump.empty();
  if (!only_memory) find_program(options.workload.program);
  check_combination(options);
  warn_of_unused_machine(options);
  const sim::MachineDraft draft = options.machine.draft();
  const sim::Machine machine = draft.finish();
  check_picture_fits(options.workload.layout, machine);
  check_inspection(options.inspect, machine, is_native(options));
  const OutputFiles outputs = check_outputs(options);
  std::optional<scene::Scene> scene = load_scene(options.workload);
  if (shades_with_mdl(options.workload)) {
    default_to_path_tracing(options.workload);
    use_linked_scene(link_scene(options.workload, scene), options.workload);
  }
  if (options.gdb_port && !options.inspect.needs_profile()) {
    std::string& generated = options.workload.program.compile.generated;
    generated = backend::without_parts(generated);
  }
  outputs.protect(draft.files());
  outputs.protect(input_files(options.workload, scene));
  if (only_memory) return only_write_memory(options, machine, scene);

  Workload workload = prepare_workload(options.workload, scene);
  options.workload.generated.reset();
  if (workload.materials.is_linear) options.output.encode_picture = encode_as_srgb;
  scene.reset();
  for (const auto& [source, hash] : workload.compiled.input_hashes) outputs.protect({source});
  fit_to_machine(workload, machine);
  if (!output.memory_dump.empty())
    scene::write_memory_dump(output.memory_dump, workload.image.words);
  std::optional<TraceFile> trace;
  if (!output.memory_trace.empty()) trace.emplace(output, machine);

  const InterruptCatcher catcher;
  Outcome outcome = run_watched(workload, machine, options, trace);
  const Record& record = outcome.record;
  if (options.simulation.warm_up_cycles > 0 && !record.measured && !record.partial() &&
      !record.native) {
    print_warning("the program ended within --warm-up, so these figures cover the whole run");
  }
  report(workload, outcome, options, stopwatch);
  if (trace) trace->finish();
  return record.partial() ? Exit::kProgramStopped : Exit::kDone;
}

Exit run_command(const Arguments& arguments) {
  RunOptions options;
  CommandLine line(kIntroduction, kExamples);
  line.suggest("FILE", bundled_names);
  add_run_options(line, options);
  const auto refuse = [](const std::string&) {
    throw InputError("`traxlab sweep` varies keys; --set gives one a value");
  };
  line.add("Machine", {{"--vary", "KEY=A,B,C", "", refuse}});
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  options.workload.program.names = *names;
  return run(std::move(options), Stopwatch());
}

}  // namespace traxlab::app
