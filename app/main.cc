#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <new>

#include "app/console/command_table.hpp"
#include "app/console/completion.hpp"
#include "app/console/help.hpp"
#include "app/console/terminal.hpp"
#include "app/console/version.hpp"
#include "app/studio/preview/worker.hpp"
#include "support/error.hpp"

// The SystemC library refers to this, but only its own main() would call it.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace traxlab::app {
namespace {

constexpr NamedCommand kCommands[] = {
    {"new", "start a project: a first ray tracer, with completion in the editor", new_command},
    {"examples", "copy the manual's materials, graphs, scenes and labs", examples_command},
    {"run", "compile a program, run it on a chip, and report where the cycles went", run_command},
    {"sweep", "run a program on a grid of machines, scenes and settings", sweep_command},
    {"optimize", "search for the best machine within limits on area and power", optimize_command},
    {"material", "check, inspect, compile and render MDL materials", material_command},
    {"nodes", "list the nodes that graphs are made of, or show one", nodes_command},
    {"render", "render a graph of objects, lights and passes, and cost each pass", render_command},
    {"studio", "edit a graph in the browser, beside its picture and its cost", studio_command},
    {"compare", "show what differs between runs, or grade pictures and records", compare_command},
    {"machines", "list the named machines, or print one with its area", machines_command},
    {"disassemble", "list a program's instructions beside their source lines", disassemble_command},
    {"completion", "print the script that completes all this in a shell", completion_command},
};

constexpr const char* kTraxlabIntroduction = R"(Usage: traxlab COMMAND [ARGUMENTS]
       traxlab COMMAND --help
       traxlab --version

traxlab simulates the TRaX ray-tracing processor, cycle by cycle.

Exit status: 0 done, 1 the simulated program faulted or was stopped, 2 bad input or usage.

  NO_COLOR              turns colour off
  TRAXLAB_CACHE         the folder for compiled programs (~/.cache/traxlab)
  TRAXLAB_RISCV_PREFIX  where picolibc and the RISC-V libgcc are installed (/usr)
)";

constexpr const char* kTraxlabExamples = R"(  traxlab run spheres
  traxlab new my-tracer && traxlab run my-tracer
  traxlab run my_tracer.cc --config chip-20 --model scene.obj --json result.json
)";

Exit dispatch(Arguments words) {
  const std::string first = words.empty() ? "" : words.front();
  if (first == studio::kWorkerCommand) {
    return studio::worker_command({words.begin() + 1, words.end()});
  }
  if (first == "--version") {
    print(stdout, fmt::format("traxlab {}\n", traxlab_version()));
    return Exit::kDone;
  }
  if (first == kCompletionRequest && words.size() == 2 && words[1].starts_with('-')) {
    offer(words[1], "--version", "print the version");
  } else if (first == kManualRequest) {
    words.insert(words.end(), {"traxlab", "simulate the TRaX ray-tracing processor"});
  }
  return CommandTable{kTraxlabIntroduction, kCommands, kTraxlabExamples}.dispatch(words);
}

Exit dispatch_and_report(const Arguments& words) {
  try {
    const Exit status = dispatch(words);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw InputError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    }
    return status;
  } catch (const std::bad_alloc&) {
    print_error(
        "this computer has too little memory for that job; try a smaller input, picture or "
        "machine");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return Exit::kBadInput;
}

}  // namespace
}  // namespace traxlab::app

int main(int argc, char** argv) {
  return static_cast<int>(traxlab::app::dispatch_and_report({argv + 1, argv + argc}));
}
