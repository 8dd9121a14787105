#include "sim/chip/crew.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace traxlab::test {
namespace {

bool nothing_to_do(unsigned /*task*/) { return false; }

TEST(Crew, DoesEachTaskOnceARoundAndSeesWhatCameBefore) {
  int round = 0;
  std::vector<int> sums(7);
  sim::Crew crew(
      sums.size(), [&](unsigned task) { sums[task] += round; }, nothing_to_do);
  for (round = 1; round <= 2000; ++round) {
    crew.run_round();
    ASSERT_EQ(sums, std::vector(sums.size(), round * (round + 1) / 2));
  }
}

// Plain counters, so that ThreadSanitizer sees two threads at one task.
TEST(Crew, NeverWorksAheadOnATaskThatIsBeingDoneOrLookedAt) {
  constexpr int kRounds = 2000;
  std::vector<int> given(3);
  std::vector<int> left(3);
  std::vector<int> done_early(3);
  const auto work_ahead = [&](unsigned task) {
    if (left[task] == 0) return false;
    --left[task];
    ++done_early[task];
    return true;
  };
  sim::Crew crew(
      3, [&](unsigned task) { left[task] += 5, given[task] += 5; }, work_ahead);
  for (int round = 1; round <= kRounds; ++round) {
    crew.run_round();
    if (round % 10 != 0) continue;
    crew.await_rest();
    for (unsigned task = 0; task < 3; ++task) {
      ASSERT_EQ(given[task], 5 * round);
      ASSERT_EQ(left[task] + done_early[task], given[task]);
    }
  }
}

TEST(Crew, PassesOnWhatATaskThrows) {
  sim::Crew crew(
      2,
      [](unsigned task) {
        if (task == 1) throw std::length_error("task");
      },
      nothing_to_do);
  EXPECT_THROW(crew.run_round(), std::length_error);
}

}  // namespace
}  // namespace traxlab::test
