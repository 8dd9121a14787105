// Every command that writes, cut short in the middle of each of its files. A limit on the size of
// files does that exactly: its signal is a kill, and with that ignored, it is a full disk.
#include <gtest/gtest.h>

#include <csignal>
#include <map>
#include <set>

#include "support/files.hpp"
#include "tests/support/run_traxlab.hpp"

namespace traxlab::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Files = std::map<fs::path, std::string>;

struct Writer {
  const char* name;
  const char* command;  ///< it writes only under out/
  bool replaces_all_or_none = true;
};

void PrintTo(const Writer& writer, std::ostream* out) { *out << writer.name; }

class CutShort : public testing::TestWithParam<Writer> {
 protected:
  void SetUp() override {
    folder_.write(
        "a.cc",
        "#include \"trax.hpp\"\nvoid trax_main() { storei(loadi(64 * trax_thread_id()), 50); }");
    folder_.write("a.mdl", R"(mdl 1.7; import ::df::*, ::state::*;
        export material a() = material(surface: material_surface(df::diffuse_reflection_bsdf(
            color(state::texture_coordinate(0)), state::texture_coordinate(0).x)));)");
    folder_.write("a.ppm", "P6 4 2 255\n" + std::string(24, 'a'));
    fs::create_directory(folder_ / "out");
    for (const char* line : {"run a.cc --size 2 --no-image --json a.json", GetParam().command}) {
      const ProcessResult result = run_traxlab(folder_, words(line));
      ASSERT_TRUE(result.status.ok()) << result.errors;
    }
  }

  /// Other than a sweep's points, which the tests of sweeps kill.
  Files outputs() const {
    Files files;
    for (const fs::path& file : fs::directory_iterator(folder_ / "out")) {
      if (is_regular_file(file) && file.filename() != "sweep-format") files[file] = read_file(file);
    }
    return files;
  }

  ProcessResult run_within(std::size_t bytes, bool is_killed) const {
    Command command = traxlab_command(folder_, words(GetParam().command));
    const std::string script =
        fmt::format("trap {} XFSZ; exec prlimit --core=0 --fsize={} \"$@\" >/dev/null",
                    is_killed ? "-" : "''", bytes);
    command.arguments.insert(command.arguments.begin(), {"sh", "-c", script, "sh"});
    return run_process(command);
  }

  ScratchFolder folder_;
};

TEST_P(CutShort, LeavesEachFileOldOrWhole) {
  constexpr std::size_t kDrift = 64;  // a record or page holds the host's times
  const Files whole = outputs();
  std::set<std::size_t> limits;
  for (const auto& [file, bytes] : whole) limits.insert(bytes.size() / 2);
  ASSERT_FALSE(limits.empty());
  for (const std::size_t limit : limits) {
    for (const bool is_killed : {false, true}) {
      SCOPED_TRACE(fmt::format("{} at {} bytes", is_killed ? "killed" : "full", limit));
      for (const auto& [file, bytes] : whole) write_file(file, "old");
      const ProcessResult result = run_within(limit, is_killed);
      EXPECT_EQ(result.status.signal, is_killed ? SIGXFSZ : 0);
      EXPECT_EQ(result.status.code, is_killed ? 0 : 2);
      if (!is_killed && limit > 1000) {
        EXPECT_THAT(result.errors, HasSubstr("cannot write: File too large"));
      }
      for (const auto& [file, bytes] : outputs()) {
        if (is_killed && file.extension() == ".part") {
          fs::remove(file);
        } else if (bytes != "old") {
          EXPECT_FALSE(GetParam().replaces_all_or_none) << file;
          EXPECT_LT(bytes.size(), limit) << file;
          EXPECT_NEAR(bytes.size(), whole.at(file).size(), kDrift) << file;
        }
      }
    }
  }
}

constexpr Writer kWriters[] = {
    {"run",
     "run a.cc --size 8 --image out/a.exr --json out/a.json --write-memory out/a.bin --report "
     "out/a.html "
     "--callgrind out/a.out --folded out/a.txt --perfetto out/b.json",
     false},
    {"trace", "run a.cc --size 8 --no-image --memory-trace out/a.txt"},
    {"sweep", "sweep a.cc --size 2 --vary tm.threads=1,2 --out out"},
    {"optimize", "optimize a.cc --size 2 --vary tm.threads=1,2 --out out"},
    {"compare", "compare a.json a.json --report out/a.html"},
    {"compile", "material compile a.mdl --target glsl -o out/a.glsl --json out/a.json"},
    {"distill", "material distill a.mdl --to diffuse -o out/b.mdl"},
    {"bake", "material bake a.mdl --size 8 -o out/b.mdl"},
    {"gltf", "material bake a.mdl --size 8 -o out/b.gltf"},
    {"maps", "material maps a.ppm --size 16 -o out"}};

INSTANTIATE_TEST_SUITE_P(Commands, CutShort, testing::ValuesIn(kWriters));

TEST(Writing, AKilledNewProjectIsFinishedByTheNextTry) {
  const ScratchFolder folder;
  Command command = traxlab_command(folder, {"new", "mine"});
  command.arguments.insert(command.arguments.begin(), {"prlimit", "--core=0", "--fsize=100"});
  ASSERT_EQ(run_process(command).status.signal, SIGXFSZ);
  for (const char* name : {"mine", "clean"})
    ASSERT_TRUE(run_traxlab(folder, {"new", name}).status.ok());
  for (const fs::path& file : fs::directory_iterator(folder / "clean")) {
    EXPECT_EQ(read_file(folder / "mine" / file.filename()), read_file(file));
  }
}

TEST(Writing, AFullStandardOutputIsAnError) {
  const ScratchFolder folder;
  Command command = traxlab_command(folder, {"machines"});
  command.arguments.insert(command.arguments.begin(), {"sh", "-c", "exec \"$@\" >/dev/full", "sh"});
  const ProcessResult result = run_process(command);
  EXPECT_EQ(result.status.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("cannot write to standard output: No space left"));
}

TEST(Writing, APrivateFileStaysPrivate) {
  const ScratchFolder folder;
  const fs::path file = folder.write(std::string(255, 'a'), "old");
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file, kPrivate);
  write_file(file, "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), kPrivate);
}

}  // namespace
}  // namespace traxlab::test
