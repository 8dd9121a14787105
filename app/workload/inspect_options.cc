#include "app/workload/inspect_options.hpp"

#include "sim/config/machine.hpp"
#include "support/error.hpp"

namespace traxlab::app {
namespace {

sim::PipelineSpan parse_pipeline_span(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string cycles = colon == std::string::npos ? text : text.substr(colon + 1);
  const std::size_t dash = cycles.find('-');
  if (dash == std::string::npos) {
    throw InputError(fmt::format("expected [TM:]FIRST-LAST, such as 0:500-540, not '{}'", text));
  }
  sim::PipelineSpan span;
  if (colon != std::string::npos) {
    span.tm = parse_whole(text.substr(0, colon), 0, sim::Machine::kMaxTms - 1);
  }
  span.begin = parse_whole(cycles.substr(0, dash), 0, sim::kNever - 1);
  span.end = parse_whole(cycles.substr(dash + 1), 0, sim::kNever - 1) + 1;
  if (span.end <= span.begin) throw InputError(fmt::format("{} ends before it begins", cycles));
  return span;
}

}  // namespace

std::vector<std::pair<std::string, std::filesystem::path>> InspectOptions::files() const {
  return {{"--report", report},
          {"--callgrind", callgrind},
          {"--folded", folded},
          {"--perfetto", perfetto},
          {"--vcd", vcd}};
}

void add_options(CommandLine& line, InspectOptions& options) {
  line.add(
      "Where the cycles go",
      {{"--report", "FILE.html", "one page with all of it, for a browser", store(options.report)},
       {"--profile", "", "thread-cycles by line, function and call chain",
        set_true(options.profile)},
       {"--annotate", "", "the source, with each line's cost", set_true(options.annotate)},
       {"--disassemble", "", "the instructions that ran, with each one's cost",
        set_true(options.disassemble)},
       {"--waited-for", "", "charge data dependence to the line waited for",
        set_true(options.waited_for)},
       {"--advise", "", "simulate the most promising changes to the machine",
        set_true(options.advise)},
       {"--pipeline", "TM:FIRST-LAST", "what each thread of a TM did in those cycles",
        [&options](const std::string& text) { options.pipeline = parse_pipeline_span(text); }},
       {"--callgrind", "FILE", "the profile, for KCachegrind", store(options.callgrind)},
       {"--folded", "FILE", "the profile, for flame-graph tools", store(options.folded)},
       {"--perfetto", "FILE", "the pipeline and the chip's rates, for Perfetto",
        store(options.perfetto)},
       {"--vcd", "FILE", "the pipeline, for a waveform viewer", store(options.vcd)}});
}

}  // namespace traxlab::app
