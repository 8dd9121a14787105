// `traxlab new` and `traxlab examples`

#include <nlohmann/json.hpp>

#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/app/programs.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

using testing::HasSubstr;

class New : public InAFolder {
 protected:
  ProcessResult clangd(const std::string& file) const {
    return run_process({{"clangd", "--check=" + (folder_ / file).string()}});
  }
};

TEST_F(New, TheStarterDrawsItsSphere) {
  ASSERT_TRUE(traxlab("new course/first").status.ok());
  const std::string run = "course/first --config course/first/machine.yaml --width 9 --height 9";
  EXPECT_EQ(run_for_record(folder_, words(run))["counters"]["rays"], 81);
  const std::vector<float> rgb = scene::read_image(folder_ / "out.png").rgb;
  EXPECT_NEAR(rgb[3 * 40], 0.2 + 0.8 * 0.6, 0.005);  // the middle faces the eye
  EXPECT_GT(rgb[2], 0.9);                            // the sky
  EXPECT_THAT(traxlab("run course/first --width 1").errors, testing::IsEmpty());
}

TEST_F(New, TheExamplesBuildWhereTheyAreCopiedAndKeepEdits) {
  folder_.write("my tour/materials/marble.mdl", "mine");
  EXPECT_THAT(run_traxlab(folder_, {"examples", "my tour"}).output, HasSubstr("kept 1 file\n"));
  EXPECT_EQ(read_file(folder_ / "my tour/materials/marble.mdl"), "mine");
  EXPECT_TRUE(exists("my tour/programs/material/path_tracer.cc"));
  EXPECT_EQ(run_for_record(folder_, words("--size 4", {"my tour/labs/acne.cc"}))["partial"], false);

  const ProcessResult inside =
      run_traxlab(folder_, {"examples", data_directory() / "workloads/programs/copy"});
  EXPECT_THAT(inside.errors, HasSubstr("among the examples themselves"));
}

TEST_F(New, AnEditorSeesTheChipsHeaders) {
  ASSERT_TRUE(traxlab("new p").status.ok());
  folder_.write("p/more.h",
                "#pragma once\n#include <algorithm>\n#include <cmath>\n#include <trax.hpp>\n"
                "static_assert(TRAX == 1 && sizeof(void*) == 4);\n"
                "using Pixels = decltype(std::max(GetXRes(), 1));\n");
  for (const char* file : {"p/tracer.cc", "p/more.h"}) {
    EXPECT_THAT(clangd(file).errors, HasSubstr("All checks completed, 0 errors"));
  }
  std::filesystem::remove(folder_ / "p/compile_flags.txt");
  EXPECT_THAT(clangd("p/tracer.cc").errors, HasSubstr("'trax.hpp' file not found"));
}

TEST_F(New, NothingIsOverwritten) {
  folder_.write("p/README.md", "mine");
  std::filesystem::create_symlink("../elsewhere", folder_ / "p/machine.yaml");
  EXPECT_THAT(traxlab("new p").output, testing::ContainsRegex("kept +README.md"));
  EXPECT_EQ(read_file(folder_ / "p/README.md"), "mine");
  EXPECT_FALSE(exists("elsewhere"));
  EXPECT_TRUE(exists("p/tracer.cc"));

  // A second trax_main would break the program that is there.
  EXPECT_TRUE(traxlab("new .").status.ok());
  EXPECT_TRUE(exists("compile_flags.txt"));
  EXPECT_FALSE(exists("tracer.cc"));
  EXPECT_THAT(traxlab("run . --width 1").output, testing::StartsWith("gradient.cc, 1x128"));

  for (const char* line : {"new", "new a b", "new gradient.cc"}) {
    EXPECT_EQ(traxlab(line).status.code, 2) << line;
  }
  EXPECT_EQ(read_file(folder_ / "gradient.cc"), kGradient);
}

}  // namespace
}  // namespace traxlab::test
