#include "support/process.hpp"

#include <csignal>

#include "support/hash.hpp"
#include "support/recent_work.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab {
namespace {

TEST(Hash, MatchesTheValuePublishedWithXxHash) {
  EXPECT_EQ(content_hash(""), "99aa06d3014798d86001c324468d497f");
  EXPECT_NE(content_hash(std::string(1, '\0')), content_hash(""));
}

TEST(Process, PassesArgumentsAsText) {
  EXPECT_EQ(run_process({{"echo", "$HOME; *", "'"}}).output, "$HOME; * '\n");
}

TEST(Process, IsKilledByAnInterruptAndOnlyThen) {
  std::atomic<bool> interrupt = false;
  EXPECT_EQ(run_process({.arguments = {"echo", "a"}, .interrupt = &interrupt}).output, "a\n");
  interrupt = true;
  EXPECT_EQ(run_process({.arguments = {"sleep", "500"}, .interrupt = &interrupt}).status.signal,
            SIGKILL);
}

TEST(RecentWork, KeepsWhatWasLastUsedUpToItsSize) {
  std::string made;
  const auto use = [&](const std::string& keys) {
    for (const char key : keys) {
      const char got =
          recall([&] { return std::string(1, key); }, [&] { return (made += key).back(); },
                 [](char) { return Footprint{10}; });
      EXPECT_EQ(got, key);
    }
    return std::exchange(made, "");
  };
  EXPECT_EQ(use("aa"), "aa");
  keep_recent_work(25);
  EXPECT_EQ(use("abacab"), "abcb");
  keep_recent_work(0);
}

TEST(Process, KeepsItsStreamsApartWhateverTheirSize) {
  const std::string input(1 << 20, 'x');
  const ProcessResult result = run_process({{"sh", "-c", "cat; echo oops >&2; exit 3"}}, input);
  EXPECT_EQ(result.output, input);
  EXPECT_EQ(result.errors, "oops\n");
  EXPECT_EQ(result.status.describe(), "exit status 3");
}

TEST(Process, TakesAnEnvironmentAndAFolder) {
  const ProcessResult result = run_process({{"sh", "-c", "echo $A-$TRAXLAB_CACHE-; pwd"},
                                            {{"A", "b"}, {"TRAXLAB_CACHE", std::nullopt}},
                                            "/"});
  EXPECT_EQ(result.output, "b--\n/\n");
}

TEST(Process, ReportsASignalAndAMissingProgram) {
  EXPECT_EQ(run_process({{"sh", "-c", "kill -TERM $$"}}).status.signal, SIGTERM);
  EXPECT_THAT([] { run_process({{"/no/such/program"}}); }, test::RefusesWith("cannot run"));
  EXPECT_THAT(find_executables("no such program"), testing::IsEmpty());
}

TEST(Process, EndsWithItsOwner) {
  const pid_t id = Process({{"sleep", "100"}}).id();
  EXPECT_NE(kill(id, 0), 0);
}

}  // namespace
}  // namespace traxlab
