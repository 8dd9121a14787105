// Machines, programs, and GDB's packets.
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cmath>
#include <numeric>
#include <thread>

#include "compiler/toolchain/compile.hpp"
#include "compiler/toolchain/program_inputs.hpp"
#include "isa/disassembler.hpp"
#include "isa/elf/call_graph.hpp"
#include "isa/elf/debug_info.hpp"
#include "sim/chip/simulation.hpp"
#include "sim/config/machine_draft.hpp"
#include "sim/config/machine_text.hpp"
#include "sim/cost/cost.hpp"
#include "sim/gdb/stub.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/assembly.hpp"

namespace traxlab::fuzz {
namespace {

/// An accepted machine has an area, and is read back as it is written.
void use_machine(const sim::Machine& machine) {
  require(std::isfinite(sim::area_mm2(machine).total()), "the area is not finite");
  const std::string written = sim::machine_to_yaml(machine);
  try {
    require(sim::machine_to_yaml(sim::load_machine(as_file("again.yaml", written))) == written,
            "the machine is read back as another");
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

Seeds machine_seeds() {
  Seeds seeds = project_files({"configs"});
  seeds.push_back(sim::machine_to_yaml({}));
  return seeds;
}

constexpr const char* kSimtraxConfig = R"(FPADD 2 8
FPMIN 1 32
FPCMP 1 32
INTADD 1 32
FPMUL 2 8 0.02 0.01
INTMUL 1 2
FPINV 20 1
CONV 1 32
BLT 1 32
BITWISE 1 32
DEBUG 1 100
MEMORY 100 536870912 8
L2 3 131072 16 4
L1 1 8192 4 4 0.2 0.1
)";

constexpr const char* kSettings = R"(tm.threads=16
clock=1.5GHz
tm.l1.size = 16KiB
l2.ways=4
dram.model=fixed
tm.units.fpmul.count=4
cost.l2.area_mm2=0.5
memory=64MiB
)";

Seeds elf_seeds() {
  const char* const source = R"(#include "trax.hpp"
TRAX_TABLE const int kTable[] = {1, 2};
int calls = 1;
static inline int twice(int x) { return 2 * loadi(x); }
[[gnu::noinline]] int deep(int n) { return ++calls + (n > 0 ? twice(deep(n - 1)) : kTable[calls]); }
void trax_main() {
  storei(deep(trax_param_int("depth", 3) + trax_param_choice("way", 0, "in", "out")), 100);
})";
  return {read_file(toolchain::compile({{as_file("seed.cc", source)}}).executable)};
}

void read_elf(std::string_view input) {
  const std::filesystem::path file = as_file("a.elf", input);
  const isa::Program program = isa::load_program(file);
  const isa::CallGraph calls(file, program);
  calls.stack_bytes(calls.function_at(program.entry));
  calls.code_bytes({calls.find("_Z9trax_mainv")});
  const isa::DebugInfo debug(file);
  std::vector<std::uint8_t> stack;
  while (stack.size() < 256) {  // of return addresses
    for (int byte = 0; byte < 4; ++byte)
      stack.push_back((program.entry + stack.size() / 4 * 4) >> 8 * byte);
  }
  std::array<std::uint32_t, 64> registers{0, program.entry + 64, TRAX_LOCAL_DATA_BASE - 256};
  for (std::uint32_t i = 0; i < std::min(program.instruction_count, 128U); i += 3) {
    const std::uint32_t address = TRAX_PROGRAM_BASE + 4 * i;
    isa::disassemble(program.words[i], address);
    isa::describe(isa::user_frame(debug.backtrace(address, registers, stack)));
  }
  const toolchain::ProgramInputs inputs(file, {"depth=2", "way=out"}, {});
}

/// Each line is a packet, or "monitor COMMAND", or after a '!' the bytes themselves.
std::string as_packets(std::string_view input) {
  std::string bytes;
  for (std::string line : lines_of(input)) {
    if (line.starts_with("monitor ")) line = "qRcmd," + sim::gdb::to_hex(line.substr(8));
    bytes +=
        line.starts_with('!')
            ? line.substr(1)
            : fmt::format("${}#{:02x}", line, std::accumulate(line.begin(), line.end(), 0) & 255);
  }
  return bytes;
}

/// Sends it all, and then takes the answers until the stub hangs up.
void play_gdb(std::uint16_t port, const std::string& bytes) {
  const FileDescriptor client(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket");
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  require(
      connect(client.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
      "cannot reach the stub");
  send(client.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  shutdown(client.number(), SHUT_WR);
  std::array<char, 4096> answers;
  while (recv(client.number(), answers.data(), answers.size(), 0) > 0) continue;
}

void serve_gdb(std::string_view input) {
  using enum isa::Op;
  using test::x;
  sim::Machine machine =
      sim::load_machine("default", {"tm.threads=2", "tms_per_l2=2", "l2.size=4KiB",
                                    "tm.local_store=1KiB", "dram.model=fixed", "dram.latency=4"});
  test::Assembly code;
  code.constant(x(5), 3).store(kSw, x(5), x(2), -4).imm(kLw, x(6), x(2), -4);
  code.imm(kAddi, x(5), x(5), -1).jump(kBne, 1, x(5)).halt();
  const isa::Program program = code.program();
  isa::MemoryImage image;
  image.words.resize(256);

  const std::atomic<bool> never = false;
  sim::gdb::Connection connection(0, never);
  sim::gdb::Stub stub(connection, machine, program, "a.elf",
                      [](const sim::Statistics&) { return "statistics\n"; });
  const std::jthread gdb(play_gdb, connection.port(), as_packets(input));
  sim::LaunchOptions options;
  options.max_cycles = 300;
  options.debugger = &stub;
  stub.finish(sim::Simulation(machine, image).launch(program, options).ending);
}

Seeds gdb_seeds() {
  const std::uint32_t code = TRAX_PROGRAM_BASE, stack = TRAX_LOCAL_DATA_BASE - 4;
  return {
      "qSupported:swbreak+\nQStartNoAckMode\nqXfer:features:read:target.xml:0,40\n"
      "qXfer:threads:read::0,fff\nqXfer:exec-file:read:1:0,9\nqAttached\nqC\n?\nHg2\ng\nT3\nD\n",
      fmt::format("Z0,{0:x},4\nvCont;c\nm{0:x},10\nM{1:x},2:abcd\nP5=01000000\nz0,{0:x},4\n"
                  "Z2,{1:x},4\nvCont;c\nZ4,{1:x},4\nvCont;s:2\nvCont;S05:1;c\nk\n",
                  code + 8, stack),
      fmt::format("Z0,{:x},4\nP1={}\nP20={}\nP2=00000000\nvCont;c:1\n?\nvCont;c\n", stack - 12,
                  sim::gdb::to_hex({reinterpret_cast<const char*>(&stack), 4}),
                  sim::gdb::to_hex({reinterpret_cast<const char*>(&code), 4})),
      "monitor word 3 2\nmonitor globals\nmonitor stats\nmonitor until 20\nvCont;c\n!+\3$g#00\n"};
}

}  // namespace

std::vector<Target> chip_targets() {
  const auto machine_file = [](const char* name) {
    return [name](std::string_view input) { use_machine(sim::load_machine(as_file(name, input))); };
  };
  return {
      {"machine", machine_file("a.yaml"), machine_seeds},
      {"config", machine_file("a.config"), [] { return Seeds{kSimtraxConfig}; }},
      {"set",
       [](std::string_view input) { use_machine(sim::load_machine("default", lines_of(input))); },
       [] { return Seeds{kSettings}; }},
      {"elf", read_elf, elf_seeds},
      {"gdb", serve_gdb, gdb_seeds}};
}

}  // namespace traxlab::fuzz
