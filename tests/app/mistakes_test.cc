// What a newcomer gets wrong, and what the command then says.

#include <fmt/core.h>

#include <algorithm>

#include "tests/app/programs.hpp"

namespace traxlab::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kFlawed = R"(#include "trax.hpp"
void trax_main() {
  const int flaw = trax_param_int("flaw", 0);
  for (int i = flaw == 1 ? 0 : atomicinc(0); i < 3 * 4 * 4; i = flaw == 1 ? i + 1 : atomicinc(0)) {
    const int address = GetFrameBuffer() + i;
    if (flaw == 2) storef(address, 0.5f);
    else if (flaw == 3) storei(200, address);
    else if (flaw == 4) storef(200, address);
    else storef(flaw == 5 && i == 3 * 9 ? sqrt(float(-i)) : 0.5f, address);
  }
  if (flaw == 6) printf("%f\n", float(flaw));
})";

class Mistakes : public InAFolder {};

TEST_F(Mistakes, AWrongPictureGetsANoteWithItsCause) {
  folder_.write("flawed.cc", kFlawed);
  const auto said = [&](int flaw) {
    return traxlab(fmt::format("run flawed.cc --size 4 --param flaw={}", flaw)).output;
  };
  EXPECT_THAT(said(0), Not(HasSubstr("Note")));
  EXPECT_THAT(said(1), HasSubstr("stored 32 times"));
  EXPECT_THAT(said(2), testing::AllOf(HasSubstr("is black"), HasSubstr("takes the value first")));
  EXPECT_THAT(said(3), HasSubstr("hold integers"));
  EXPECT_THAT(said(4), HasSubstr("not to 255"));
  EXPECT_THAT(said(5), HasSubstr("is in 1 pixel; the first is x = 1, y = 2"));
  EXPECT_THAT(said(6), Not(HasSubstr("Note")));
}

TEST_F(Mistakes, DoublesGetANote) {
  folder_.write(
      "a.cc",
      "#include \"trax.hpp\"\nvoid trax_main() { storef(GetInvXRes() * 0.3, GetFrameBuffer()); }");
  EXPECT_THAT(traxlab("run a.cc --size 4").output, HasSubstr("arithmetic on doubles"));
}

TEST_F(Mistakes, AnEditedMachineThatIsNotUsedGetsAWarning) {
  ASSERT_TRUE(traxlab("new p").status.ok());
  folder_.write("p/machine.yaml", "tm: {threads: 8}");
  EXPECT_THAT(traxlab("run p --size 1").errors, HasSubstr("add --config p/machine.yaml"));
  EXPECT_EQ(traxlab("run p --size 1 --config p/machine.yaml").errors, "");
}

TEST_F(Mistakes, IostreamGetsOneErrorAtItsLine) {
  folder_.write("a.cc", "\n#include <iostream>\nvoid trax_main() {}");
  const std::string errors = traxlab("run a.cc").errors;
  EXPECT_THAT(errors, testing::AllOf(HasSubstr("a.cc:2:"), HasSubstr("use printf")));
  EXPECT_EQ(std::ranges::count(errors, '\n'), 3) << errors;
}

TEST_F(Mistakes, AssemblyOfOnlyInsnLinesRunsOrSaysWhyNot) {
  folder_.write("a.S", ".globl _start\n_start: .insn r 0x5b, 2, 2, zero, zero, zero\n");
  const ProcessResult result = traxlab("run a.S");
  if (result.status.ok()) GTEST_SKIP() << "this clang can assemble it";
  EXPECT_THAT(result.errors, HasSubstr("add an ordinary instruction"));
}

TEST_F(Mistakes, WhatOtherToolsWouldTakeWorks) {
  EXPECT_TRUE(traxlab("run gradient.cc --size 1 -o mine.png").status.ok());
  EXPECT_TRUE(exists("mine.png") && !exists("out.png"));
  EXPECT_THAT(traxlab("material inspect ::traxlab::surfaces").errors,
              HasSubstr("Choices: polished_metal"));
  EXPECT_THAT(traxlab("material inspect ::none::such").errors, HasSubstr("module '::none'"));
}

TEST_F(Mistakes, WhatBelongsToAnotherCommandIsSentThere) {
  for (const char* file : {"a.obj", "a.mdl", "a.yaml"}) folder_.write(file, "");
  for (const auto& [words, advice] : {std::pair{"a.obj", "--model"},
                                      {"a.mdl", "material render"},
                                      {"a.yaml", "--config"},
                                      {"spheres --vary l2s=1,2", "traxlab sweep"}}) {
    EXPECT_THAT(traxlab(fmt::format("run {}", words)).errors, HasSubstr(advice));
  }
}

}  // namespace
}  // namespace traxlab::test
