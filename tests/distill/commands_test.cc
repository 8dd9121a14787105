// The commands and the GLSL example, as users run them.
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tests/compiler/material/material_fixture.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/run_traxlab.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class FormCommands : public testing::Test {
 protected:
  FormCommands() {
    for (const char* name : {"layered.mdl", "marble.mdl"}) {
      folder_.write(name, read_file(example_materials() / name));
    }
  }

  std::string output_of(const std::string& line) {
    const ProcessResult result = run_traxlab(folder_, words("material " + line));
    EXPECT_TRUE(result.status.ok()) << line << '\n' << result.errors;
    return result.output;
  }

  std::string refusal_of(const std::string& line) {
    const ProcessResult result = run_traxlab(folder_, words("material " + line));
    EXPECT_EQ(result.status.code, 2) << line;
    return result.errors;
  }

  ScratchFolder folder_;
};

TEST_F(FormCommands, DistilAnalyseAndBakeFromTheConsole) {
  EXPECT_THAT(
      output_of("distill layered.mdl --to ue4 --trace --size 16 -o out"),
      AllOf(HasSubstr("df::specular_bsdf"), HasSubstr("layered.mdl:23"),
            testing::ContainsRegex("metallic +surface.scattering.weight +varies with the texture"),
            HasSubstr("out/layered_base_color-metallic.png  RGB of 16 x 16, sRGB"),
            HasSubstr("out/layered_base_color-metallic.png  A of 16 x 16, linear")));
  EXPECT_THAT(output_of("distill out/layered.mdl --to ue4"),
              HasSubstr("whose shape it has already"));
  EXPECT_THAT(refusal_of("bake out/layered.mdl --to ue4 --size 4 -o out"),
              HasSubstr("it is an input"));
  output_of("bake layered.mdl --to ue4 --size 16 --separate -o out");
  EXPECT_EQ(scene::read_image(folder_ / "out/layered_metallic.png").width, 16U);
  EXPECT_THAT(output_of("bake marble.mdl --to ue4 --path metallic -o m.exr"),
              HasSubstr("the constant 0"));
}

TEST_F(FormCommands, AModelsMaterialIsBakedWithItsNormalMap) {
  output_of("bake marble.mdl --size 8 -o stone.glb");
  EXPECT_THAT(output_of("distill stone.glb --to ue4 --size 8 -o out"),
              testing::ContainsRegex("out/marble_normal.png +8 x 8, in tangent space"));
  EXPECT_THAT(refusal_of("distill stone.glb --to ue4 -o a.mdl"), HasSubstr("inside a model"));
  EXPECT_THAT(refusal_of("distill stone.glb::marbel --to ue4"), HasSubstr("did you mean 'marble'"));
}

TEST_F(FormCommands, BadUsageIsRefused) {
  const std::pair<const char*, const char*> kCases[] = {
      {"distill marble.mdl", "choose a model"},
      {"distill marble.mdl --to ue4 -o marble.mdl", "it is an input"},
      {"distill layered.mdl::stripes --to ue4", "only a material"},
      {"distill marble.mdl --to ue4 --rules none.rules", "none.rules"},
      {"bake marble.mdl -o a.png", "--path"},
      {"bake marble.mdl --path surface -o a.png", "is a material_surface"},
      {"bake marble.mdl --uv-range 1 0 0 1 -o a", "lower left corner"},
      {"bake marble.mdl --format exr -o a.glb", "no EXR"},
      {"compare marble.mdl --budget 2", "such as 0.02 or 2%"}};
  for (const auto& [line, cause] : kCases) EXPECT_THAT(refusal_of(line), HasSubstr(cause));
}

TEST_F(FormCommands, CompareChoosesTheCheapestFormWithinTheBudget) {
  folder_.write("noise.mdl", R"(mdl 1.6; import ::base::*; import ::df::*;
      export material noise() = material(surface: material_surface(df::diffuse_reflection_bsdf(
          base::perlin_noise_texture(size: 0.5, noise_levels: 6).tint)));)");
  EXPECT_THAT(
      output_of("compare noise.mdl --to diffuse --size 24 --num-samples 4 --texture-size 32 "
                "--budget 3% --json a.json --report a.html -o cheap.mdl"),
      HasSubstr("within 3.00% is 'baked'"));
  const nlohmann::json forms = nlohmann::json::parse(read_file(folder_ / "a.json")).at("forms");
  ASSERT_EQ(forms.size(), 5U);
  EXPECT_EQ(forms[1]["name"], "class");
  EXPECT_LT(forms[1]["error"], 1e-6);
  EXPECT_GT(forms[2]["error"], 1e-4);
  EXPECT_GT(forms[2]["texture_bytes"], 32 * 32 * 4);
  EXPECT_LT(forms[2]["cycles_per_point"], forms[0]["cycles_per_point"]);
  EXPECT_THAT(read_file(folder_ / "cheap.mdl"), HasSubstr("cheap_surface_scattering_tint.png"));

  BrowserPage page(folder_ / "a.html");
  EXPECT_EQ(page.evaluate("document.querySelector('.chosen b').textContent"), "baked");
  EXPECT_EQ(page.evaluate("const input = document.querySelector('.budget'); input.value = 0;"
                          "input.oninput(); document.querySelector('.chosen b').textContent"),
            "original");
  EXPECT_THAT(page.errors(), testing::IsEmpty());
}

// OpenGL and the path tracer share nothing but the parameters' expressions.
TEST_F(FormCommands, TheGlslSphereLooksLikeThePathTracedBall) {
  const ProcessResult drawn =
      run_process({{TRAXLAB_DISTILLING_GLSL, folder_ / "marble.mdl", folder_ / "gl.exr", "32"},
                   {{"LSAN_OPTIONS", "detect_leaks=0"}}});  // Mesa's driver leaks as it is unloaded
  ASSERT_TRUE(drawn.status.ok()) << drawn.errors;
  output_of(
      "render marble.mdl --native --size 32 --num-samples 256 --param floor=0 --param light=0 "
      "--image ball.exr");
  const scene::Picture sphere = scene::read_image(folder_ / "gl.exr");
  const scene::Picture ball = scene::read_image(folder_ / "ball.exr");
  double difference = 0, sum = 0;
  for (std::size_t i = 0; i < ball.rgb.size(); ++i) {
    difference += std::abs(sphere.rgb[i] - ball.rgb[i]);
    sum += ball.rgb[i];
  }
  RecordProperty("difference", std::to_string(difference / sum));
  EXPECT_LT(difference / sum, 0.05);
}

}  // namespace
}  // namespace traxlab::test
