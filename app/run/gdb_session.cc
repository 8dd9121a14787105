#include "app/run/gdb_session.hpp"

#include <fmt/core.h>

#include "app/record/summary.hpp"
#include "app/workload/progress.hpp"
#include "sim/gdb/stub.hpp"

namespace traxlab::app {
namespace {

constexpr std::uint16_t kUsualGdbPort = 1234;  // QEMU's too

std::string summary_so_far(const RecordInputs& inputs, const sim::Machine& machine,
                           const sim::Statistics& statistics) {
  Record record;
  record.machine = machine;
  record.inputs = inputs;
  record.ending = sim::Ending::kInterrupted;
  record.area_mm2 = sim::area_mm2(machine);
  record.whole = {statistics, sim::energy(machine, statistics)};
  return summary(record, {}, false);
}

void invite_gdb(std::uint16_t port, const RecordInputs& inputs) {
  const bool is_optimized = inputs.options.at("optimization") != OptionValue(std::string("0"));
  print(stderr,
        fmt::format("Waiting for GDB. In another terminal:\n"
                    "  gdb-multiarch -ex 'target remote 127.0.0.1:{}' -ex 'advance trax_main'\n{}",
                    port, is_optimized ? "With -O0, GDB can show every variable.\n" : ""));
}

}  // namespace

void add_gdb_option(CommandLine& line, std::optional<std::uint16_t>& port) {
  const auto take_port = [&port](const std::string& text) {
    port = text.empty() ? kUsualGdbPort : parse_whole(text, 0, UINT16_MAX);
  };
  line.add("Simulation",
           {{"--gdb", "[PORT]", "wait for GDB on 127.0.0.1; port 0 takes any (1234)", take_port}});
}

Outcome simulate_under_gdb(std::uint16_t port, Workload& workload, const sim::Machine& machine,
                           const SimulationOptions& options, Watchers watchers) {
  sim::gdb::Connection connection(port, InterruptCatcher::flag());
  sim::gdb::Stub stub(connection, machine, workload.program, workload.compiled.executable,
                      [&](const sim::Statistics& statistics) {
                        return summary_so_far(workload.inputs, machine, statistics);
                      });
  invite_gdb(connection.port(), workload.inputs);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what was printed shows at a stop, even in a pipe
  watchers.debugger = &stub;
  watchers.on_progress = {};  // its time left would count the time spent stopped
  Outcome outcome = simulate(workload, machine, options, watchers);
  stub.finish(outcome.record.ending);
  return outcome;
}

}  // namespace traxlab::app
