// `traxlab material compile` and `traxlab material render`, as a user runs them.
#include <nlohmann/json.hpp>
#include <set>

#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/support/run_traxlab.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kPaint = R"(mdl 1.6;
import ::df::*; import ::math::*; import ::state::*;
color ramp(float strength) {
  float3 uv = state::texture_coordinate(0);
  float wave = math::pow(uv.x, math::exp(uv.y));
  return color(uv.x * strength, uv.y, wave);
}
export material paint(float strength = 1.0) =
    material(surface: material_surface(scattering: df::diffuse_reflection_bsdf(ramp(strength))));
)";

class MaterialCode : public testing::Test {
 protected:
  MaterialCode() { folder_.write("paint.mdl", kPaint); }

  std::string succeed(const std::string& line, const std::vector<std::string>& more = {}) {
    const ProcessResult result = run_traxlab(folder_, words(line, more));
    EXPECT_TRUE(result.status.ok()) << line << ": " << result.errors;
    return result.output;
  }

  std::string complaint(const std::string& line) {
    const ProcessResult result = run_traxlab(folder_, words(line));
    EXPECT_EQ(result.status.code, 2) << line;
    return result.errors;
  }

  nlohmann::json render(const std::string& options) {
    return nlohmann::json::parse(succeed(
        "material render paint.mdl --class --path surface.scattering.tint --json - " + options));
  }

  scene::Picture picture(const std::string& name) { return scene::read_image(folder_ / name); }

  ScratchFolder folder_;
};

TEST_F(MaterialCode, RenderShowsTheFunctionAndOnlyScreensGetSrgb) {
  render("--width 2 --height 2 --image a.exr");
  const std::vector<float> rgb = picture("a.exr").rgb;
  EXPECT_THAT(std::vector(rgb.begin() + 3, rgb.begin() + 5), ElementsAre(0.75F, 0.25F));
  EXPECT_NEAR(rgb[5], std::pow(0.75, std::exp(0.25)), 1e-6);
  render("--width 1 --height 1 --image a.png");
  EXPECT_EQ(scene::to_bytes(picture("a.png"))[0], 188);
}

TEST_F(MaterialCode, RenderGivesTheSameBitsNatively) {
  const fs::path textured = data_directory() / "workloads/examples/materials/textured.mdl";
  const std::string line =
      "material render --size 24x16 --path surface.scattering.tint --param shape=ball --image ";
  succeed(line + "chip.exr", {textured});
  succeed(line + "host.exr --native", {textured});
  EXPECT_EQ(picture("chip.exr"), picture("host.exr"));
}

TEST_F(MaterialCode, TheProfileChargesTheLibraryToTheLineThatCallsIt) {
  const std::string text =
      succeed("material render paint.mdl --param shape=square --size 32 --profile");
  EXPECT_THAT(text, testing::ContainsRegex("Lines [^\n]*\n +paint.mdl:5 "));
}

TEST_F(MaterialCode, TheProfileNamesOnlyWhatTheShaderWriterWrote) {
  folder_.write("rings.mdl", R"(mdl 1.6; import ::math::*; import ::state::*;
    float waves(float x) {
      for (int i = 0; i < 3; ++i) x += math::sin(x * 1e6);
      return x;
    }
    export float2 rings() = float2(waves(state::position().x));)");
  const nlohmann::json profile = nlohmann::json::parse(succeed(
      "material render rings.mdl::rings --width 8 --height 8 --profile --json -"))["profile"];
  std::set<std::string> files, functions;
  for (const nlohmann::json& line : profile["lines"]) {
    if (line["file"].get<std::string>().ends_with(".mdl")) files.insert(line["file"]);
  }
  for (const nlohmann::json& function : profile["functions"]) {
    if (function["file"].get<std::string>().ends_with(".mdl")) functions.insert(function["name"]);
  }
  EXPECT_THAT(files, ElementsAre("rings.mdl"));
  // The sine of a large angle calls a function of the library that is never inlined.
  EXPECT_THAT(functions, ElementsAre("reduce_large", "rings_value", "waves"));
}

TEST_F(MaterialCode, ChangingAnArgumentCompilesNothing) {
  const auto cached_after = [&](const std::string& strength) {
    Command command = traxlab_command(
        folder_,
        words("material render paint.mdl --class --param shape=square --size 1 --image a.exr --arg",
              {"strength=" + strength}));
    command.environment["TRAXLAB_CACHE"] = folder_ / "cache";
    EXPECT_TRUE(run_process(command).status.ok());
    return std::distance(fs::recursive_directory_iterator(folder_ / "cache"), {});
  };
  const auto files = cached_after("1.0");
  EXPECT_EQ(cached_after("3.0"), files);
  EXPECT_EQ(picture("a.exr").rgb[0], 1.5F);
}

TEST_F(MaterialCode, CompileWritesEachTarget) {
  const std::string line =
      "material compile paint.mdl --path tint=surface.scattering.tint --target ";
  EXPECT_THAT(succeed(line + "glsl"), HasSubstr("vec3 tint(MdlState state)"));
  EXPECT_THAT(succeed(line + "hlsl"), HasSubstr("float3 tint(MdlState state)"));
  EXPECT_THAT(succeed(line + "ptx"), HasSubstr(".visible .func tint("));
  EXPECT_THAT(complaint(line + "native"), HasSubstr("-o FILE.so"));
  succeed(line + "native -o paint.so");
  EXPECT_THAT(read_file(folder_ / "paint.so"), testing::StartsWith("\177ELF"));
}

TEST_F(MaterialCode, AssemblyAndLlvmIrLinkIntoAUsersProgram) {
  fs::copy(data_directory() / "compiler/backend/target/mdl_types.h", folder_.path());
  folder_.write("main.cc", R"(#include "mdl_types.h"
    extern "C" MdlFunction tint;
    extern "C" int printf(const char*, ...);
    void trax_main() {
      const MdlFloat3 uv = {0.25F, 0, 0};
      const MdlState state = {.text_coords = &uv};
      const float strength = 8;
      MdlFloat3 color;
      tint(&color, &state, nullptr, &strength, nullptr);
      printf("%g %g\n", color.x, color.z);
    }
    int main() { trax_main(); })");
  const std::string line = "material compile paint.mdl --class --path tint=surface.scattering.tint";
  succeed(line + " -o paint.s");
  succeed(line + " -o paint.s");  // it may replace its own output
  const ProcessResult ran = run_traxlab(folder_, words("run main.cc paint.s --set tm.threads=1"));
  EXPECT_THAT(ran.output, HasSubstr("2 0.25\n"));
  EXPECT_EQ(ran.errors, "");
  succeed(line + " --target llvm -o paint.ll");
  run_process({{"clang", "-std=c++20", "main.cc", "paint.ll"}, {}, folder_.path()});
  EXPECT_EQ(run_process({{folder_ / "a.out"}}).output, "2 0.25\n");
}

TEST_F(MaterialCode, TheManifestDescribesALinkUnitOfSeveralMaterials) {
  const nlohmann::json manifest = nlohmann::json::parse(
      succeed("material compile --class --target glsl --json - --arguments blocks paint.mdl",
              {data_directory() / "workloads/examples/materials/textured.mdl"}));
  EXPECT_EQ(manifest["materials"][0]["functions"][1]["name"], "paint_surface_scattering_tint");
  EXPECT_EQ(manifest["materials"][1]["first_argument_word"], 1);
  EXPECT_THAT(manifest["textures"][0]["file"].get<std::string>(), testing::EndsWith("grid.png"));
  EXPECT_EQ(read_file(folder_ / "blocks").substr(0, 8), std::string("\0\0\x80\x3f\1\0\0\0", 8));
}

TEST_F(MaterialCode, CompileGivesDistributionFunctionsOnlyWhenAsked) {
  const std::string line = "material compile paint.mdl --target hlsl ";
  EXPECT_THAT(succeed(line), testing::Not(HasSubstr("_sample")));
  EXPECT_THAT(succeed(line + "--path paint=surface.scattering"),
              HasSubstr("void paint_sample(inout MdlBsdfSampleData data, MdlState state)"));
  const nlohmann::json material = nlohmann::json::parse(
      succeed(line + "--surface --path ior --text-results 2 --json -"))["materials"][0];
  EXPECT_EQ(material["functions"].size(), 1);
  const nlohmann::json &bsdf = material["distributions"][0], &edf = material["distributions"][1];
  EXPECT_EQ(bsdf["evaluate"], "paint_bsdf_evaluate");
  EXPECT_EQ(bsdf["init"], edf["init"]);
  EXPECT_EQ(bsdf["text_results_wanted"], 2) << "a tint and a normal";
  EXPECT_EQ(bsdf["parts"][0]["function"], "diffuse_reflection_bsdf");
  EXPECT_EQ(bsdf["parts"][0]["line"], 9);
  EXPECT_EQ(edf["black"], true);
  EXPECT_THAT(complaint(line + "--text-results 5000"), HasSubstr("4096"));
  EXPECT_THAT(complaint(line + "--path a_pdf=ior --path a=surface.scattering"),
              HasSubstr("two functions are named a_pdf"));
}

TEST_F(MaterialCode, BadInputIsExplainedAndLosesNothing) {
  folder_.write("lost.mdl", R"(mdl 1.6; import ::base::*;
    export color lost() { return base::file_texture(texture_2d("./absent.png")).tint; })");
  EXPECT_THAT(complaint("material render lost.mdl::lost"),
              HasSubstr("cannot be shown: cannot find \"./absent.png\": looked in"));
  EXPECT_THAT(complaint("material render paint.mdl --path surface.scattering.tnit"),
              HasSubstr("'tint'"));
  EXPECT_THAT(complaint("material compile paint.mdl --target metal"), HasSubstr("glsl"));
  EXPECT_THAT(complaint("material compile paint.mdl --target glsl -o paint.mdl"), HasSubstr("-o"));
  EXPECT_THAT(complaint("material render paint.mdl --json paint.mdl"), HasSubstr("--json"));
  EXPECT_EQ(read_file(folder_ / "paint.mdl"), kPaint);
}

}  // namespace
}  // namespace traxlab::test
