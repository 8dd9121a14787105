#include "compiler/toolchain/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <thread>

#include "compiler/toolchain/build_cache.hpp"
#include "compiler/toolchain/commands.hpp"
#include "compiler/toolchain/dependencies.hpp"
#include "compiler/toolchain/installation.hpp"
#include "isa/elf/local_data.hpp"
#include "support/choices.hpp"
#include "support/data_directory.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;
using Arguments = Commands::Arguments;

// ---- Checking the options ----------------------------------------------------------------------

/// Absolute, with no "." or "..", but with a link to a file left alone: headers lie beside the
/// link.
fs::path resolve(const fs::path& path) {
  return fs::is_directory(path) ? fs::canonical(path)
                                : fs::canonical(fs::absolute(path).parent_path()) / path.filename();
}

std::vector<fs::path> sources_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    // Editors and macOS leave hidden files such as ._tracer.cc.
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (!is_hidden && is_source(entry) && !entry.is_directory()) files.push_back(entry);
  }
  if (error) throw InputError(folder, "cannot read: " + error.message());
  if (files.empty()) throw InputError(folder, "this folder has no .cc, .cpp or .cxx file");
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> find_sources(const std::vector<fs::path>& given) {
  if (given.empty()) throw InputError("a program needs at least one source file");
  std::vector<fs::path> sources;
  for (const fs::path& path : given) {
    std::error_code unreadable;
    for (const fs::path& file :
         fs::is_directory(path, unreadable) ? sources_in(path) : std::vector{path}) {
      read_text_file(file, {"a source file", 64 << 20});  // for its clear refusals
      if (!is_source(file)) {
        throw InputError(file, "not a source file: its name must end in .cc, .cpp, .cxx, .S or .s");
      }
      if (std::ranges::count(sources, resolve(file)) == 0) sources.push_back(resolve(file));
    }
  }
  return sources;
}

bool starts_as_name(const std::string& text) {
  return std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_';
}

/// The options with each source named once, and every path absolute.
CompileOptions checked(CompileOptions options) {
  options.sources = find_sources(options.sources);
  for (fs::path& folder : options.include_directories) {
    std::error_code unreadable;
    if (!fs::is_directory(folder, unreadable)) throw InputError(folder, "-I needs a folder");
    folder = resolve(folder);
  }
  // As in traxlab's own code: #include "workloads/programs/bvh.hpp"
  options.include_directories.push_back(resolve(data_directory()));
  for (const std::string& define : options.defines) {
    if (!starts_as_name(define)) {
      throw InputError(fmt::format("-D {}: expected NAME or NAME=VALUE", define));
    }
  }
  const std::vector<std::string> levels = {"0", "1", "2", "3", "s", "z", "g"};
  if (std::ranges::count(levels, options.optimization) == 0) {
    throw InputError(unknown_choice_message("-O level", options.optimization, levels));
  }
  if (options.target == Target::kChip && !options.sanitizers.empty()) {
    throw InputError("sanitizers run only on the host: add --native");
  }
  const auto assembly = std::ranges::find_if(options.sources, is_assembly);
  if (options.target == Target::kNative && assembly != options.sources.end()) {
    throw InputError(*assembly, "assembly runs only on the chip, not under --native");
  }
  return options;
}

// ---- Running the tools -------------------------------------------------------------------------

/// The tools are given absolute paths, so that a result serves from any folder. Users know their
/// files by the short ones.
std::string shorten_paths(const std::string& diagnostics) {
  std::error_code no_folder;
  const std::string here = fs::current_path(no_folder) / "";
  return here.size() > 1 ? boost::erase_all_copy(diagnostics, here) : diagnostics;
}

ProcessResult run_tool(const Arguments& arguments, const std::atomic<bool>* interrupt = nullptr,
                       std::string_view input = {}) {
  // These would bring the host's headers to the chip, and change a result behind the cache's back.
  Command command = {arguments};
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    command.environment[name] = std::nullopt;
  }
  command.directory = "/";
  command.interrupt = interrupt;
  return run_process(command, input);
}

bool mentions(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

/// What to do about a complaint from deep in a library.
std::string_view advice_for(const std::string& errors) {
  if (mentions(errors, "Undefined temporary symbol")) {
    return "clang 14 cannot assemble a file that has only .insn lines; add an ordinary "
           "instruction.";
  }
  if (mentions(errors, "unable to find library -lc++")) {
    return "--native needs libc++'s libraries; on Debian: apt install libc++-dev libc++abi-dev";
  }
  if (mentions(errors, "cannot open") && mentions(errors, "libclang_rt.")) {
    return "--sanitize needs clang's run-time libraries; on Debian: apt install libclang-rt-dev";
  }
  if (mentions(errors, "duplicate symbol")) {
    return mentions(errors, "duplicate symbol: trax_main()")
               ? "The files given, or all those of a folder, make one program."
               : "A function or variable that is defined in a header must be marked `inline`.";
  }
  if (mentions(errors, "undefined symbol") && mentions(errors, ") in archive ")) {
    return "The chip has no operating system: for files use --data, and for time trax_clock().";
  }
  return {};
}

[[noreturn]] void refuse(const Arguments& command, const ProcessResult& result) {
  std::string message = shorten_paths(result.errors);
  if (mentions(message, "LIBCXX_ENABLE_LOCALIZATION") ||
      mentions(message, "incomplete type 'std::ios_base'")) {
    // Pages of errors follow from that one. Keep the way from the user's file to the library.
    message.erase(message.rfind('\n', message.find("/c++/v1/")) + 1);
    message += "error: the chip has no <iostream>, <sstream> or <locale>: use printf and snprintf";
  }
  message += advice_for(result.errors);
  if (result.status.signal != 0 || message.empty()) {
    message += fmt::format("{} ended with {}", command.front(), result.status.describe());
  }
  message.erase(message.find_last_not_of('\n') + 1);
  throw InputError(message);
}

/// Says what lld's complaint means, where that would puzzle someone who has never met a linker.
void explain_link_failure(const std::string& errors) {
  if (mentions(errors, "undefined symbol: trax_main()")) {
    throw InputError("the program does not define `void trax_main()`, which every thread runs");
  }
  if (mentions(errors, "cannot find entry symbol _start")) {
    throw InputError("a program in assembly must define `_start`, and make it `.globl`");
  }
  if (mentions(errors, "local data too large")) {
    throw InputError(fmt::format(
        "the program's variables and constants take more than {} MiB, and every thread has its "
        "own copy. Mark large constants TRAX_TABLE, and keep shared arrays in global memory.",
        isa::kMaxLocalDataBytes >> 20));
  }
}

/// For a command that reads `source` from its standard input.
BuildCache::Entry compile_text(BuildCache& cache, const Arguments& command,
                               const std::string& source,
                               const std::atomic<bool>* interrupt = nullptr) {
  Arguments key = command;
  key.push_back(content_hash(source));
  return cache.get(key, [&](const fs::path& output) {
    Arguments full = command;
    full.insert(full.end(), {"-o", output});
    const ProcessResult result = run_tool(full, interrupt, source);
    if (!result.status.ok()) refuse(command, result);
    return BuildCache::Outcome{result.errors, {}};
  });
}

class Build {
 public:
  explicit Build(const CompileOptions& options)
      : options_(checked(options)),
        installation_(find_installation(options_.target)),
        commands_(installation_, options_),
        system_folders_(commands_.system_folders()),
        cache_(installation_.identity()) {}

  CompiledProgram run();

 private:
  using Objects = std::vector<BuildCache::Entry>;
  struct Unit {
    fs::path source;  ///< empty for the generated one
    bool is_runtime = false;
  };

  std::vector<Unit> units() const;
  Unit runtime(const char* name) const { return {installation_.target_sources / name, true}; }
  std::vector<Unit> library_units(const Objects& objects) const;
  Objects compile_all(const std::vector<Unit>& units);
  BuildCache::Entry compile_one(const Unit& unit);
  BuildCache::Entry link(const Objects& objects);
  std::string clang_version();

  CompileOptions options_;
  Installation installation_;
  Commands commands_;
  std::vector<fs::path> system_folders_;
  BuildCache cache_;
};

std::vector<Build::Unit> Build::units() const {
  std::vector<Unit> units;
  if (!options_.generated.empty()) units.emplace_back();
  for (const fs::path& source : options_.sources) units.push_back({source});
  if (options_.target == Target::kNative) {
    units.push_back(runtime("native_runtime.cc"));
  } else if (!commands_.is_bare()) {
    units.insert(units.end(), {runtime("start.S"), runtime("chip_runtime.cc")});
  }
  return units;
}

/// Each takes longer to compile than most programs do, so those that cannot need it go without.
/// Bitcode holds the names of its symbols as plain text.
std::vector<Build::Unit> Build::library_units(const Objects& objects) const {
  if (options_.target != Target::kChip) return {};
  std::string code;
  for (const BuildCache::Entry& object : objects) code += read_file(object.output);
  std::vector<Unit> units;
  const auto is_used = [&](const char* name) { return mentions(code, name); };
  if (std::ranges::any_of(std::array{"basic_string", "__shared_", "__next_prime", "to_string"},
                          is_used)) {
    units.push_back(runtime("chip_cxx_library.cc"));
  }
  if (is_used("6__sortI")) units.push_back(runtime("chip_cxx_sort.cc"));
  return units;
}

Build::Objects Build::compile_all(const std::vector<Unit>& units) {
  Objects objects(units.size());
  std::vector<std::exception_ptr> errors(units.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < units.size();) {
      try {
        objects[i] = compile_one(units[i]);
      } catch (...) {
        errors[i] = std::current_exception();
        next = units.size();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    const auto jobs = std::min<std::size_t>(std::thread::hardware_concurrency(), units.size());
    while (helpers.size() + 1 < jobs) helpers.emplace_back(work);
    work();
  }
  // Units start in order, so the first that fails is the same on every run.
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return objects;
}

BuildCache::Entry Build::compile_one(const Unit& unit) {
  if (unit.source.empty()) {
    return compile_text(cache_, commands_.compile_program("-"), options_.generated,
                        options_.interrupt);
  }
  const Arguments command = unit.is_runtime ? commands_.compile_runtime(unit.source)
                                            : commands_.compile_program(unit.source);
  // With the content in the key, an edit that is undone is a hit.
  Arguments key = command;
  key.push_back(cache_.state_of(unit.source));
  return cache_.get(key, [&](const fs::path& output) {
    const fs::path rule = output.parent_path() / "rule";
    Arguments full = command;
    full.insert(full.end(), {"-o", output, "-MD", "-MV", "-MT", "object", "-MF", rule});
    const ProcessResult result = run_tool(full, options_.interrupt);
    if (!result.status.ok()) refuse(command, result);
    // A .s file is not preprocessed, and gets no rule.
    BuildCache::Outcome outcome = {result.errors, {unit.source}};
    if (fs::exists(rule)) outcome.files_read = parse_dependency_file(read_file(rule));
    if (!unit.is_runtime) {
      outcome.watched =
          find_shadowing_paths(outcome.files_read, options_.include_directories, system_folders_);
    }
    return outcome;
  });
}

BuildCache::Entry Build::link(const Objects& objects) {
  std::vector<fs::path> files;
  for (const BuildCache::Entry& object : objects) files.push_back(object.output);
  const Arguments command = commands_.link(files);
  return cache_.get(command, [&](const fs::path& output) {
    Arguments full = command;
    full.insert(full.end(), {"-o", output});
    ProcessResult result = run_tool(full, options_.interrupt);
    for (const BuildCache::Entry& object : objects) {  // the user knows each by its source
      if (object.files_read.empty()) continue;         // it was generated
      boost::replace_all(result.errors, object.output.native(), object.files_read.front());
    }
    explain_link_failure(result.errors);
    if (!result.status.ok()) refuse(command, result);
    return BuildCache::Outcome{result.errors, {commands_.linker_script()}};
  });
}

std::string Build::clang_version() {
  const Arguments command = {installation_.clang, "--version"};
  const BuildCache::Entry entry = cache_.get(command, [&](const fs::path& output) {
    const ProcessResult result = run_tool(command);
    if (!result.status.ok()) refuse(command, result);
    write_file(output, result.output.substr(0, result.output.find('\n')));
    return BuildCache::Outcome{};
  });
  return read_file(entry.output);
}

CompiledProgram Build::run() {
  Objects objects = compile_all(units());
  std::ranges::move(compile_all(library_units(objects)), std::back_inserter(objects));
  const BuildCache::Entry linked = link(objects);

  CompiledProgram program;
  program.executable = linked.output;
  for (const BuildCache::Entry& object : objects) {
    program.diagnostics += object.diagnostics;
    for (const std::string& file : object.files_read) {
      if (is_system_file(file, system_folders_)) continue;
      program.input_hashes[fs::path(file).lexically_normal()] = cache_.state_of(file);
    }
  }
  program.diagnostics = shorten_paths(program.diagnostics + linked.diagnostics);
  program.clang_version = clang_version();
  program.from_cache = !cache_.ran_a_step();
  return program;
}

}  // namespace

CompiledProgram compile(const CompileOptions& options) { return Build(options).run(); }

fs::path compile_library(const std::string& source, LibraryFormat format) {
  const bool for_chip =
      format == LibraryFormat::kChipAssembly || format == LibraryFormat::kChipObject;
  const CompileOptions options = {{}, for_chip ? Target::kChip : Target::kNative};
  const Installation installation = find_installation(options.target);
  BuildCache cache(installation.identity());
  const Commands commands(installation, options);
  return compile_text(cache, commands.compile_library(format), source).output;
}

bool is_source(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".cc" || extension == ".cpp" || extension == ".cxx" || is_assembly(file);
}

std::vector<fs::path> folders_read(Target target) {
  const Installation installation = find_installation(target);
  const CompileOptions options = {{}, target};
  std::vector<fs::path> folders = Commands(installation, options).system_folders();
  // On Debian 13, the kernel's headers in /usr/include are links to these.
  if (target == Target::kNative) folders.emplace_back("/usr/lib/linux/uapi");
  folders.push_back(BuildCache(installation.identity()).folder());
  return folders;
}

std::vector<std::string> editor_flags() {
  return Commands(find_installation(Target::kChip), {}).editor_flags();
}

}  // namespace traxlab::toolchain
