#include <fmt/core.h>

#include "app/console/commands.hpp"
#include "app/console/terminal.hpp"
#include "app/workload/workload.hpp"
#include "isa/disassembler.hpp"
#include "isa/target/trax_layout.h"

namespace traxlab::app {
namespace {

constexpr const char* kDisassembleIntroduction = R"(Usage: traxlab disassemble PROGRAM... [OPTIONS]

Compiles a program as `traxlab run` does, and lists its instructions under their functions. Where
the source line changes, it stands beside the instruction.
)";

constexpr const char* kDisassembleExamples = R"(  traxlab disassemble spheres | less
  traxlab disassemble my_tracer.cc -O1 -D SHADOWS=0
)";

std::string source_line(const isa::SourceFrame& frame) {
  if (frame.line == 0) return "";
  return fmt::format("{}:{}", std::filesystem::path(frame.file).filename().string(), frame.line);
}

void list(const isa::Program& program, const isa::DebugInfo& debug_info) {
  const Style style = Style::of(stdout);
  std::string function;
  std::string place;
  for (std::uint32_t index = 0; index < program.instruction_count; ++index) {
    const std::uint32_t word = program.words[index];
    const std::uint32_t address = TRAX_PROGRAM_BASE + index * sizeof(word);
    const std::vector<isa::SourceFrame> frames = debug_info.frames_at(address);
    if (frames.back().function != function) {
      function = frames.back().function;
      print(stdout, fmt::format("{}{}:\n", index == 0 ? "" : "\n", style.bold(function)));
    }
    std::string line =
        fmt::format("  {:08x}  {:08x}  {}", address, word, isa::disassemble(word, address));
    if (const std::string here = source_line(isa::user_frame(frames));
        here != place && !here.empty()) {
      place = here;
      line = fmt::format("{:<62} {}", line, style.green(place));
    }
    print(stdout, line + "\n");
  }
}

}  // namespace

Exit disassemble_command(const Arguments& arguments) {
  ProgramOptions options;
  CommandLine line(kDisassembleIntroduction, kDisassembleExamples);
  line.suggest("FILE", bundled_names);
  add_options(line, options);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  options.names = *names;
  const std::filesystem::path executable = build_program(options).executable;
  list(isa::load_program(executable), isa::DebugInfo(executable));
  return Exit::kDone;
}

}  // namespace traxlab::app
