// `traxlab run --gdb`, driven by the real GDB.

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/app/programs.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kDebugged = R"(#include "trax.hpp"
struct Color { float red, green; };
int drawn = 0;
__attribute__((noinline)) float shade(int pixel, float scale) {
  const float level = pixel * scale;
  return level + 0.25f;
}
void trax_main() {
  for (int pixel = atomicinc(0); pixel < 64; pixel = atomicinc(0)) {
    Color color = {shade(pixel, 0.5f), 1};
    storef(color.red, GetFrameBuffer() + 3 * pixel);
    ++drawn;
  }
  barrier(1);
}
__attribute__((used)) void show(int number) { printf("shown %d\n", number); }
)";

/// A run that waits for GDB, on a port of the system's choosing.
class WaitingRun {
 public:
  WaitingRun(const ScratchFolder& folder, const std::string& arguments)
      : folder_(folder), process_(start(arguments)) {
    const std::string invitation = read_until("' -ex");
    const std::size_t at = invitation.find("127.0.0.1:");
    if (at == std::string::npos) throw std::runtime_error(invitation);
    port_ = std::to_string(std::stoi(invitation.substr(invitation.find(':', at) + 1)));
  }

  const std::string& port() const { return port_; }
  Process& process() { return process_; }

  /// `commands` are one a line.
  Command gdb(const std::string& commands) const {
    const auto script = folder_.write(
        "commands.gdb", fmt::format("target remote 127.0.0.1:{}\n{}\n", port_, commands));
    return {{"gdb-multiarch", "-nx", "-batch", "-x", script}, {{"DEBUGINFOD_URLS", ""}}};
  }

  /// What GDB prints for them.
  std::string debug(const std::string& commands) const {
    const ProcessResult result = run_process(gdb(commands));
    return result.output + result.errors;
  }

  /// What traxlab prints next.
  std::string read_until(const std::string& end) const {
    std::string text;
    for (char byte = 0; !text.ends_with(end) && read(pipe_.first.number(), &byte, 1) == 1;) {
      text += byte;
    }
    return text;
  }

 private:
  Process start(const std::string& arguments) {
    const FileDescriptor theirs = std::move(pipe_.second);
    return Process(
        traxlab_command(folder_, words("run --gdb 0 --quiet --json r.json " + arguments)),
        {STDIN_FILENO, theirs.number(), theirs.number()});
  }

  const ScratchFolder& folder_;
  std::pair<FileDescriptor, FileDescriptor> pipe_ = FileDescriptor::pipe();
  Process process_;
  std::string port_;
};

class Gdb : public InAFolder {
 protected:
  Gdb() { folder_.write("a.cc", kDebugged); }

  /// The commands must let the program finish. Its record must be that of a run with no GDB.
  std::string debug_unseen(const std::string& arguments, const std::string& commands) const {
    const std::string line = "a.cc --width 8 --height 8 " + arguments;
    WaitingRun run(folder_, line);
    std::string shown = run.debug(commands);
    EXPECT_TRUE(run.process().wait().ok()) << shown;
    nlohmann::json plain = run_for_record(folder_, words(line)), debugged = record();
    plain.erase("host");
    debugged.erase("host");
    EXPECT_EQ(nlohmann::json::diff(plain, debugged).dump(), "[]");
    return shown;
  }

  nlohmann::json record() const { return nlohmann::json::parse(read_file(folder_ / "r.json")); }
};

TEST_F(Gdb, ShowsThreadsFramesAndVariables) {
  const std::string shown = debug_unseen("-O0 --set tms_per_l2=2 --set tm.threads=4", R"(
    info threads
    tbreak shade if pixel == 21
    continue
    backtrace
    next
    print level
    finish
    print $fa0
    next
    print color
    print drawn >= 1
    print *(int*)0x80000004
    monitor word 1
    monitor globals
    monitor stats
    continue)");
  for (const char* part :
       {"\"TM 1 thread 3\"", "shade (pixel=21, scale=0.5) at", "in trax_main () at", "$1 = 10.5\n",
        "$2 = 10.75\n", "$3 = 10.75\n", "$4 = {red = 10.75, green = 1}", "$5 = true", "$6 = 8\n",
        "word 1 at 0x80000004: int 8", "global register 7 = 0", "Issue rate", "exited normally"}) {
    EXPECT_THAT(shown, HasSubstr(part));
  }
}

TEST_F(Gdb, StopsAtALineOfAGraph) {
  folder_.write("m.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
  folder_.write(
      "g.yaml",
      "format: 1\nnodes:\n  grit: {type: noise}\n  paint: {type: diffuse, tint: $grit}\n");
  WaitingRun run(folder_, "pathtracer --model m.obj --material *=g.yaml --size 4");
  const std::string shown = run.debug("tbreak g.yaml:3\ncontinue\nlist g.yaml:3,3\ndetach");
  EXPECT_TRUE(run.process().wait().ok()) << shown;
  EXPECT_THAT(shown,
              AllOf(HasSubstr("hit Temporary breakpoint"), HasSubstr("grit: {type: noise}")));
}

// Threads come to a breakpoint together, and while GDB has it out to step another past it.
TEST_F(Gdb, NoThreadSlipsPastABreakpointOrAWatchpoint) {
  for (const char* level : {"-O0", "-O3"}) {
    const std::string shown =
        debug_unseen(std::string(level) + " --set tms_per_l2=2 --set tm.threads=8", R"(
      break *shade
      break *shade + 4
      rwatch *(int*)(0x80000000 + 4 * 7)
      ignore 1 1000
      ignore 2 1000
      ignore 3 1000
      continue
      info breakpoints)");
    EXPECT_THAT(shown, ContainsRegex("(already hit 64 times.*){3}")) << level;
  }
}

TEST_F(Gdb, WatchpointsSeeGlobalMemoryAndOneThreadsOwnVariables) {
  const std::string shown = debug_unseen("-O0 --set tm.threads=8", R"(
    watch *(float*)(0x80000000 + 4 * (42 + 3 * 10))
    continue
    delete
    thread 6
    watch drawn
    continue
    continue
    printf "now in %d\n", $_thread
    continue
    printf "still in %d\n", $_thread
    delete
    continue)");
  EXPECT_THAT(shown, AllOf(HasSubstr("Old value = 0\nNew value = 5.25\n"),
                           HasSubstr("Old value = 2\nNew value = 3\n"), HasSubstr("now in 6"),
                           HasSubstr("still in 6")));
}

// The other threads hit the breakpoint too, and GDB steps each past it in the middle of a `next`.
TEST_F(Gdb, OneThreadCanBeFollowedThroughACrowd) {
  const std::string shown = debug_unseen("-O0 --set tms_per_l2=2", R"(
    break a.cc:10 thread 1
    break shade thread 64 if pixel < 0
    continue
    next
    next
    next
    printf "in %d\n", $_thread
    delete
    continue)");
  // With Debian 13's tools, GDB names the function again after the inlined storef.
  EXPECT_THAT(shown, ContainsRegex("a.cc:10\n10\t[^\n]*\n11\t[^\n]*\n(trax_main [^\n]*\n)?"
                                   "12\t[^\n]*\n13\t[^\n]*\nin 1\n"));
}

TEST_F(Gdb, StepsByInstructionAndStopsAtACycle) {
  const std::string shown = debug_unseen("-O0 --set tm.threads=4", R"(
    set $start = $pc
    stepi 2
    print (long)$pc - (long)$start
    monitor until 1000
    continue
    monitor cycle
    monitor until 5
    set scheduler-locking step
    tbreak a.cc:14 thread 2
    continue
    next
    next
    stepi 100
    detach)");
  EXPECT_THAT(shown, AllOf(HasSubstr("$1 = 8\n"), HasSubstr("cycle 1000\ncycle 1000\n"),
                           HasSubstr("It is cycle 1000 already"), HasSubstr("detached")));
}

TEST_F(Gdb, CallsFunctionsOffTheClock) {
  folder_.write("a.cc",
                std::string(kDebugged) + "auto* volatile keep = show; int seen = keep != 0;");
  const std::string shown = debug_unseen("-O0", R"(
    tbreak a.cc:11 thread 3
    continue
    print shade(3, 2)
    call show(42)
    call trax_main()
    backtrace
    continue)");
  EXPECT_THAT(shown, AllOf(HasSubstr("$1 = 6.25\n"), HasSubstr("shown 42\n"),
                           HasSubstr("needed the chip itself"), Not(HasSubstr("called from gdb"))));
}

TEST_F(Gdb, ChangesVariablesAndRegisters) {
  WaitingRun run(folder_, "a.cc -O0 --width 8 --height 8 --image a.exr");
  run.debug(R"(
    tbreak a.cc:11 if pixel == 1
    continue
    set var color.red = 7
    tbreak *shade if $a0 == 40
    continue
    set var $fa0 = 2
    set var *(float*)(0x80000000 + 4 * 43) = 3
    continue)");
  ASSERT_TRUE(run.process().wait().ok());
  const std::vector<float> rgb = scene::read_image(folder_ / "a.exr").rgb;
  EXPECT_EQ(rgb[3], 7);
  EXPECT_EQ(rgb[3 * 40], 80.25);
  EXPECT_EQ(rgb[1], 3);
}

TEST_F(Gdb, StopsAtAFaultAndAtADeadlock) {
  folder_.write("bad.cc", R"(#include "trax.hpp"
    void trax_main() {
      const int word = trax_thread_id() == 5 ? trax_param_int("word", 50) : 50;
      storei(1, word);
      if (trax_thread_id() != 0) barrier(1);
    })");
  WaitingRun wild(folder_, "bad.cc -O0 --param word=-9");
  EXPECT_THAT(wild.debug("continue\nup\nprint word\ncontinue"),
              AllOf(ContainsRegex("TM 0 thread 5 faulted at cycle [0-9]+: wild address"),
                    HasSubstr("\"TM 0 thread 5\" received signal SIGSEGV"), HasSubstr("$1 = -9"),
                    HasSubstr("terminated with signal SIGSEGV")));
  EXPECT_EQ(wild.process().wait().code, 1);
  EXPECT_EQ(record()["ending"], "fault");

  WaitingRun stuck(folder_, "bad.cc -O0");
  EXPECT_THAT(stuck.debug("continue\ninfo threads\nthread 1\nstep"),
              AllOf(HasSubstr("deadlock"), HasSubstr("thread 0\" (ended)"),
                    ContainsRegex("\\(waiting\\) +[0-9a-fx in]*trax_barrier")));
  EXPECT_EQ(stuck.process().wait().code, 1);
}

TEST_F(Gdb, CtrlCStopsAnEndlessLoopAndQuittingKeepsTheResults) {
  folder_.write("loop.cc", R"(#include "trax.hpp"
    void trax_main() {
      printf("looping\n");
      for (;;) atomicinc(0);
    })");
  WaitingRun run(folder_, "loop.cc --config tiny");
  const FileDescriptor shown = FileDescriptor::memory_file();
  Process gdb(run.gdb("continue\nbacktrace"), {STDIN_FILENO, shown.number(), shown.number()});
  run.read_until("looping\n");
  kill(gdb.id(), SIGINT);
  gdb.wait();
  EXPECT_THAT(shown.contents(),
              AllOf(HasSubstr("received signal SIGINT"), HasSubstr("trax_main ()")));
  EXPECT_EQ(run.process().wait().code, 1);
  EXPECT_EQ(record()["ending"], "interrupted");
}

TEST_F(Gdb, APortInUseIsRefusedAndWaitingCanBeInterrupted) {
  WaitingRun run(folder_, "a.cc");
  const ProcessResult second = traxlab("run a.cc --gdb " + run.port());
  EXPECT_EQ(second.status.code, 2);
  EXPECT_THAT(second.errors, HasSubstr("cannot listen for GDB on port " + run.port()));
  kill(run.process().id(), SIGINT);
  EXPECT_EQ(run.process().wait().code, 1);

  EXPECT_THAT(traxlab("run a.cc --gdb 70000").errors, HasSubstr("--gdb: expected a whole number"));
  // What follows it is the program, and no port.
  EXPECT_THAT(traxlab("run --native --gdb a.cc").errors, HasSubstr("cannot go with --native"));
}

}  // namespace
}  // namespace traxlab::test
