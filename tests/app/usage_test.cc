// The command line: help, bad input, SimTRaX's flags, and the smaller commands.

#include <sstream>

#include "app/workload/simtrax_flags.hpp"
#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/app/programs.hpp"

namespace traxlab::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Usage : public InAFolder {
 protected:
  void expect_refused(const std::string& line, const std::string& message) const {
    const ProcessResult result = traxlab(line);
    EXPECT_EQ(result.status.describe(), "exit status 2") << line;
    EXPECT_THAT(result.errors, HasSubstr(message)) << line;
    EXPECT_EQ(result.output, "") << line;
  }
};

TEST_F(Usage, HelpAndVersion) {
  EXPECT_THAT(traxlab("--version").output, ContainsRegex("^traxlab [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  for (const std::string command : {"run", "machines", "disassemble"}) {
    EXPECT_THAT(traxlab("--help").output, HasSubstr("\n  " + command + " "));
    const ProcessResult help = traxlab(command + " --help");
    EXPECT_TRUE(help.status.ok());
    EXPECT_THAT(help.output, HasSubstr("Examples\n  traxlab " + command));
  }
  expect_refused("", "Usage: traxlab COMMAND");
  expect_refused("runn", "did you mean 'run'?");
  expect_refused("--num-TMs 4", "a command comes first");
}

TEST_F(Usage, TheManualHasEveryOptionOfRun) {
  EXPECT_THAT(read_file(data_directory() / "docs/simtrax.md"),
              HasSubstr(app::simtrax_flags_markdown()));
  std::string manual;
  for (const auto& page : std::filesystem::directory_iterator(data_directory() / "docs")) {
    if (page.path().extension() == ".md") manual += read_file(page);
  }
  std::istringstream help(traxlab("run --help").output);
  for (std::string line; std::getline(help, line);) {
    if (line.starts_with("  -")) {
      EXPECT_NE(manual.find("`" + words(line).front()), std::string::npos) << line;
    }
  }
}

// The program does not compile, so each refusal shows that it came before the compiler.
TEST_F(Usage, BadInputIsRefusedBeforeCompiling) {
  folder_.write("broken.cc", "not C++");
  folder_.write("chip.yaml", "tm:\n  l1: {bnaks: 4}\n");
  folder_.write("chip.config", "FPADD 2 2\n\nL1 1 8192 3 4\nL2 3 8192 4 4\nMEMORY 1 9999\n");
  folder_.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
  folder_.write("good.obj", kTriangle);
  folder_.write("short.view", "1 2 3\n");
  const std::pair<std::string, std::string> cases[] = {
      {"--widht 4", "unknown option '--widht'; did you mean '--width'?"},
      {"--wid 4", "unknown option '--wid'"},
      {"--vi-files a", "unknown option '--vi-files'; did you mean '--view-file'?"},
      {"--width", "--width"},
      {"--width --height 4", "--width: expected N, not the option '--height'"},
      {"--width 0", "--width: expected a whole number from 1 to 65536, not '0'"},
      {"--width 12px", "--width: expected a whole number"},
      {"--jobs -1", "--jobs: expected a whole number"},
      {"--epsilon nan", "--epsilon: expected a number"},
      {"--background 1 1 blue", "--background: expected a number, not 'blue'"},
      {"--width 60000 --height 60000", "the machine's memory is 2GiB"},
      {"--set memory=64KiB", "a 128x128 picture needs 262,144 bytes"},
      {"--param blue", "--param: expected NAME=VALUE"},
      {"--data a=missing.bin", "missing.bin: cannot read"},
      {"missing.cc", "missing.cc: cannot read"},
      {"--config chip-81", "did you mean 'chip-80'?"},
      {"--config chip.yaml", "chip.yaml:2: unknown key 'tm.l1.bnaks'; did you mean 'tm.l1.banks'?"},
      {"--config-file chip.config", "chip.config:3: tm.l1.banks must be a power of two"},
      {"--set tm.threads=0", "--set: tm.threads must be"},
      {"--num-icache-banks 3", "--num-icache-banks: tm.icache.banks must be a power of two"},
      {"--model bad.obj", "bad.obj:2:"},
      {"--model good.obj --view-file short.view", "short.view"},
      {"--light-file a.light", "need a --model"},
      {"--image picture.jpg", "must end in .png, .ppm or .exr"},
      {"--image missing/a.png", "missing/a.png: cannot write"},
      {"--output-prefix missing/a", "missing/a.ppm: cannot write"},
      {"--json .", "cannot write: Is a directory"},
      {"--memory-trace missing/t", "missing/t: cannot write"},
      {"--memory-trace t --memory-trace-format usimm", "Choices: dramsim3, ramulator"},
      {"--json ./out.png", "both --image and --json would write it"},
      {"--sanitize address", "--sanitize needs --native"},
      {"--native --memory-trace t", "no --memory-trace"},
      {"--warm-up 10 --max-cycles 10", "--warm-up must be less than --max-cycles"},
      {"", "the program did not build:\nbroken.cc:1:"},
  };
  for (const auto& [options, message] : cases) expect_refused("run broken.cc " + options, message);
  expect_refused("run", "name a program");
  expect_refused("run sphere", "did you mean 'spheres'?");
  expect_refused("run gradient.cc --param bleu=1", "blue");
  EXPECT_FALSE(exists("out.png"));
}

TEST_F(Usage, NoOutputOverwritesAnInput) {
  const std::string machine = "{\"l2s\": 1}";
  folder_.write("machine.json", machine);
  folder_.write("out.png", "a table");
  folder_.write("table.inc", "1");
  folder_.write("table.cc", "void trax_main() {}\nint table[] = {\n#include \"table.inc\"\n};");
  std::filesystem::create_symlink("machine.json", folder_ / "link.json");
  expect_refused("run gradient.cc --config machine.json --json link.json",
                 "--json would overwrite it");
  expect_refused("run gradient.cc --data table=out.png", "--image would overwrite it");
  expect_refused("run table.cc --memory-trace table.inc", "--memory-trace would overwrite it");
  expect_refused("run --json table.cc gradient.cc", "--json would overwrite");
  EXPECT_EQ(read_file(folder_ / "machine.json"), machine);
  EXPECT_EQ(read_file(folder_ / "out.png"), "a table");
  EXPECT_EQ(read_file(folder_ / "table.inc"), "1");
}

TEST_F(Usage, AFullDiskIsReportedAndTheSummaryKept) {
  for (const std::string option : {"--json", "--memory-trace"}) {
    const ProcessResult result = traxlab("run gradient.cc --width 4 " + option + " /dev/full");
    EXPECT_EQ(result.status.code, 2);
    EXPECT_THAT(result.errors, HasSubstr("/dev/full: cannot write: No space left"));
    EXPECT_THAT(result.output, HasSubstr("Issue rate"));
  }
}

TEST_F(Usage, SimtraxFlagsSpellOurMachineKeys) {
  const std::string theirs =
      "--threads-per-proc 16 --num-thread-procs 4 --num-TMs 3 --num-l2s 2 --num-icaches 4 "
      "--num-icache-banks 8 --num-globals 16 --l1-off --l2-off --l1-read-copy --disable-usimm "
      "--ignore-dcache-area --simd-width 1 --config-file bigcache";
  std::string ours = "bigcache";
  for (const char* setting :
       {"tm.threads=64", "tm.threads_per_processor=16", "tms_per_l2=3", "l2s=2",
        "tm.icache.count=4", "tm.icache.banks=8", "global_registers.count=16",
        "tm.l1.enabled=false", "l2.enabled=false", "tm.l1.broadcast=true", "dram.model=fixed",
        "cost.l1.area_mm2=0", "cost.l2.area_mm2=0"}) {
    ours += std::string(" --set ") + setting;
  }
  EXPECT_THAT(
      traxlab("machines " + theirs).output,
      AllOf(HasSubstr("6 TMs x 64 threads"), testing::Eq(traxlab("machines " + ours).output)));
  EXPECT_THAT(traxlab("machines --threads-per-proc 2").output, HasSubstr("x 64 threads"));
}

TEST_F(Usage, SimtraxFlagsNameTheOutputs) {
  const std::string run = "run gradient.cc --width 4 --height 4 --no-scene --serial-execution ";
  EXPECT_EQ(traxlab(run + "--no-png --output-prefix none --no-cpi").output, "");
  traxlab(run + "--output-prefix a");
  traxlab(run + "--use-png-ext --output-prefix b.1");
  traxlab(run + "--output-prefix c.png --use-png-ext --write-mem-file --simulation-threads 2");
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
    files.push_back(entry.path().filename());
  }
  EXPECT_THAT(files, testing::UnorderedElementsAre("gradient.cc", "a.ppm", "b.1.png", "c.png",
                                                   "memory.mem"));
}

TEST_F(Usage, EverySimtraxFlagIsKnown) {
  for (const std::string& flag : words(
           "num-thread-procs num-TMs num-cores num-l2s num-icaches num-icache-banks num-regs "
           "num-globals threads-per-proc scheduling simd-width l1-off l2-off l1-read-copy "
           "cache-snoop disable-usimm wait-usimm ignore-dcache-area load-assembly config-file "
           "model "
           "view-file light-file dcacheparams icacheparams usimm-config vi-file width height "
           "num-samples ray-depth epsilon background far-value subtree-size no-scene "
           "store-parent-pointers triangles-store-edges pack-split-axis output-prefix use-png-ext "
           "no-png no-cpi verbose profile write-dot write-mem-file load-mem-file mem-file "
           "simulation-threads serial-execution stop-cycle debug issue-verbosity atominc-report "
           "print-instructions print-symbols num-frames first-keyframe rebuild-every tile-width "
           "tile-height memory-trace usegrid")) {
    EXPECT_THAT(traxlab("run missing.cc --" + flag).errors,
                AllOf(HasSubstr("traxlab: "), Not(HasSubstr("unknown option"))))
        << flag;
  }
  expect_refused("run --load-assembly rt.s", "give the program's .cc files");
  expect_refused("run gradient.cc --simd-width 4", "--simd-width: traxlab does not have this flag");
}

TEST_F(Usage, MachinesListsAndPrintsMachines) {
  EXPECT_THAT(traxlab("machines").output, ContainsRegex("chip-80 +80 +2,560 +[0-9.]+  Eighty"));
  EXPECT_THAT(traxlab("machines --keys").output, HasSubstr("| `tm.l1.size` | 32KiB |"));
  const std::string printed = traxlab("machines mimd-147 --set tm.l1.ways=2").output;
  folder_.write("saved.yaml", printed);
  EXPECT_THAT(printed,
              AllOf(HasSubstr("80 TMs"), testing::Eq(traxlab("machines saved.yaml").output)));
}

TEST_F(Usage, DisassembleShowsSourceLines) {
  EXPECT_THAT(traxlab("disassemble gradient.cc").output,
              AllOf(HasSubstr("trax_main():\n"), HasSubstr("fdiv.s"), HasSubstr("gradient.cc:7")));
}

}  // namespace
}  // namespace traxlab::test
