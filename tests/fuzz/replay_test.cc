// Every fuzzing target on its seeds, on a few altered copies of them, and on its past findings.
#include <gtest/gtest.h>

#include "support/data_directory.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/target.hpp"

namespace traxlab::fuzz {

void PrintTo(const Target& target, std::ostream* out) { *out << target.name; }

namespace {

using Replay = testing::TestWithParam<Target>;

TEST_P(Replay, AcceptsItsSeedsAndSurvivesItsFindings) {
  const Target& target = GetParam();
  const Seeds seeds = target.seeds();
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) {
    SCOPED_TRACE(seed.substr(0, 100));
    target.read(seed);  // or the fuzzer would start outside the format
    accepts(target, seed.substr(0, seed.size() / 2));
    accepts(target, mutate_text(seed, seed.size()));
  }
  const std::string findings = "tests/fuzz/findings/" + target.name;
  if (!exists(data_directory() / findings)) return;
  for (const std::string& finding : project_files({findings})) {
    SCOPED_TRACE(finding.substr(0, 100));
    accepts(target, finding);
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Replay, testing::ValuesIn(all_targets()));

}  // namespace
}  // namespace traxlab::fuzz
