// The compile cache, where the world changes under it. compile_test.cc has edits between builds.
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <thread>

#include "compiler/toolchain/build_cache.hpp"
#include "compiler/toolchain/installation.hpp"
#include "support/files.hpp"
#include "tests/support/run_traxlab.hpp"

namespace traxlab::toolchain {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class Cache : public testing::Test {
 protected:
  void SetUp() override { setenv("TRAXLAB_CACHE", (folder_ / "cache").c_str(), 1); }
  void TearDown() override { setenv("TRAXLAB_CACHE", usual_cache_.c_str(), 1); }

  /// A step that copies the header, and then does `meanwhile`.
  fs::path build(
      const std::string& key = "", const std::function<void()>& meanwhile = [] {}) {
    const auto step = [&](const fs::path& output) {
      write_file(output, key + read_file(header_));
      meanwhile();
      ++steps_;
      return BuildCache::Outcome{"", {header_}};
    };
    Installation tools;
    tools.clang = clang_;
    return BuildCache(tools.identity()).get({key}, step).output;
  }

  std::string usual_cache_ = std::getenv("TRAXLAB_CACHE");
  test::ScratchFolder folder_;
  fs::path header_ = folder_.write("a.h", "old");
  fs::path clang_ = folder_.write("clang", "14");
  int steps_ = 0;
};

TEST_F(Cache, RemembersNothingOfAStepWhoseInputChangedMeanwhile) {
  const auto edit = [&] {
    std::this_thread::sleep_for(20ms);  // past the tick of the kernel's clock for files
    write_file(header_, "new");
  };
  EXPECT_EQ(read_file(build("", edit)), "old");
  EXPECT_EQ(read_file(build()), "new");
}

TEST_F(Cache, BuildsAgainForAnotherClang) {
  build();
  build();
  EXPECT_EQ(steps_, 1);
  fs::last_write_time(clang_, fs::last_write_time(clang_) - 1h);
  build();
  EXPECT_EQ(steps_, 2);
}

TEST_F(Cache, KeepsTheNewestGibibyteAndAllOfToday) {
  const auto age = [](const fs::path& file, std::chrono::hours by) {
    fs::last_write_time(file, fs::file_time_type::clock::now() - by);
    return file;
  };
  const auto large = [&](const std::string& key, std::chrono::hours by) {
    const fs::path file = build(key);
    fs::resize_file(file, 600 << 20);  // with no blocks
    return age(file, by);
  };
  const fs::path newer = large("a", 48h), older = large("b", 72h), files = newer.parent_path();
  const auto clean = [&] {
    age(files / "last-cleaned", 25h);
    build(std::to_string(steps_));
  };
  fs::create_directory(files / "work-killed");
  age(files / "work-killed", 25h);
  fs::create_directory(files / "work-running");
  clean();
  EXPECT_TRUE(exists(newer) && exists(files / "work-running"));
  EXPECT_FALSE(exists(older) || exists(files / "work-killed"));

  const fs::path today[] = {large("c", 1h), large("d", 2h)};
  clean();
  EXPECT_TRUE(exists(today[0]) && exists(today[1]));
  EXPECT_FALSE(exists(newer));
}

TEST_F(Cache, SaysThatItsDiskIsFullAndRecovers) {
  const auto fail = [] { throw InputError(std::string("IO failure: ") + std::strerror(ENOSPC)); };
  EXPECT_THAT([&] { build("", fail); },
              test::RefusesWith("no space is left for compiled programs"));
  EXPECT_EQ(read_file(build()), "old");
}

TEST_F(Cache, AChangedImportGivesNewCode) {
  folder_.write("a.mdl", "mdl 1.7; import .::b::*; export int a() = b::level();");
  for (const std::string level : {"12345", "54321", "12345"}) {
    folder_.write("b.mdl", "mdl 1.7; export int level() = " + level + ";");
    const ProcessResult result =
        test::run_traxlab(folder_, test::words("material compile a.mdl::a --target llvm -o a.ll"));
    ASSERT_TRUE(result.status.ok()) << result.errors;
    EXPECT_THAT(read_file(folder_ / "a.ll"), testing::HasSubstr("i32 " + level));
  }
}

}  // namespace
}  // namespace traxlab::toolchain
