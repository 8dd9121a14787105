// `traxlab material render` on its ball.
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/data_directory.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/mdl_corpus.hpp"
#include "tests/workloads/tracer/stage.hpp"

namespace traxlab::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// Its base has a dear tint, which needs an array of 4,000 bytes on the stack.
constexpr const char* kCoated = R"(mdl 1.6; import ::df::*; import ::math::*; import ::state::*;
color dear(float3 at) {
  float[1000] table;
  for (int i = 0; i < 1000; ++i) table[i] = math::frac(at.x * i);
  return color(table[int(at.y * 999)]);
}
export material coated() = material(surface: material_surface(df::fresnel_layer(1.5,
    layer: df::microfacet_ggx_smith_bsdf(0.2),
    base: df::diffuse_reflection_bsdf(dear(state::texture_coordinate(0))))));
)";

class Ball : public testing::Test {
 protected:
  Ball() { folder_.write("coated.mdl", kCoated); }

  ProcessResult render(const std::string& options, const std::vector<std::string>& more = {}) {
    return run_traxlab(folder_, words("material render --image a.exr " + options, more));
  }

  json record(const std::string& options, const std::vector<std::string>& more = {}) {
    const ProcessResult result = render("--json - " + options, more);
    if (!result.status.ok()) throw std::runtime_error(result.errors);
    return json::parse(result.output);
  }

  scene::Picture picture() { return scene::read_image(folder_ / "a.exr"); }

  ScratchFolder folder_;
};

TEST_F(Ball, TheCostAgreesWithTheProfileAndTheMachine) {
  const json run = record("coated.mdl --size 8 --num-samples 1 --profile");
  const json& cost = run["material_cost"];
  std::map<std::string, double> totals;
  for (const json& each : run["profile"]["functions"]) {
    totals[each["name"]] += each["total"]["thread_cycles"].get<double>();
  }
  for (int i = 0; const std::string name : {"init", "evaluate", "sample", "pdf"}) {
    const json& function = cost["functions"][i++];
    EXPECT_EQ(function["name"], name);
    EXPECT_GT(function["calls"], 0);
    EXPECT_LT(function["code_bytes"], cost["code_bytes"]);
  }
  EXPECT_EQ(cost["functions"][0]["thread_cycles"], totals["coated_init"]);
  EXPECT_EQ(cost["functions"][3]["thread_cycles"], totals["coated_bsdf_pdf"]);
  EXPECT_NEAR(
      cost["thread_cycles"].get<double>() / run["materials"][0]["thread_cycles"].get<double>(),
      0.995, 0.005)
      << "by the program's own clock, which also sees the calls";
  for (const json& layer : run["profile"]["layers"])
    totals[layer["material"]] += layer["thread_cycles"].get<double>();
  EXPECT_EQ(cost["thread_cycles"], totals["coated"]);
  EXPECT_EQ(cost["functions"][0]["calls"], cost["points"]);
  EXPECT_GT(cost["functions"][0]["cycles_per_call"], 5000);
  EXPECT_LT(cost["functions"][1]["cycles_per_call"], 2000) << "the tint is computed once";
  EXPECT_THAT(cost["stack_bytes"].get<int>(), testing::AllOf(testing::Ge(4000), testing::Le(4200)));

  const json roomy = record("coated.mdl --size 8 --num-samples 1 --set tm.icache.size=64KiB");
  EXPECT_LT(roomy["material_cost"]["icache_miss_cycles"], cost["icache_miss_cycles"]);
  EXPECT_LT(roomy["material_cost"]["icache_misses"], cost["icache_misses"]);
}

TEST_F(Ball, TheProfileHasTheLinesAndTheLayers) {
  const ProcessResult shown = render("coated.mdl --size 8 --profile --json - --report r.html");
  EXPECT_THAT(shown.errors, testing::ContainsRegex("Lines [^\n]*\n +coated.mdl:4 "));
  EXPECT_THAT(shown.errors,
              testing::ContainsRegex("layer: microfacet_ggx_smith_bsdf .*coated.mdl:8"));
  const json layers = json::parse(shown.output)["profile"]["layers"];
  ASSERT_GE(layers.size(), 3);
  EXPECT_EQ(layers[0]["function"], "fresnel_layer");
  double sum = 0;
  for (int i = 0; i < 3; ++i) {
    EXPECT_GT(layers[i]["thread_cycles"], 0);
    sum += layers[i]["thread_cycles"].get<double>();
  }
  EXPECT_EQ(layers[0]["total"]["thread_cycles"], sum);

  BrowserPage page(folder_ / "r.html");
  for (const char* text : {"What coated costs", "Share of the frame", "base: diffuse_reflection"}) {
    EXPECT_THAT(page.text(), HasSubstr(text));
  }
  EXPECT_THAT(page.text(), testing::Not(testing::ContainsRegex("NaN|undefined|Infinity")));
  EXPECT_THAT(page.errors(), testing::IsEmpty());
}

TEST_F(Ball, UnderAnEvenSkyItShowsTheAlbedo) {
  folder_.write("paint.mdl", R"(mdl 1.6; import ::df::*; export material paint() =
      material(surface: material_surface(df::diffuse_reflection_bsdf(color(0.2, 0.5, 0.9))));)");
  record("paint.mdl --native --background 1 1 1 --param floor=0 --size 5 --num-samples 1024");
  const std::vector<float> rgb = picture().rgb;
  EXPECT_THAT((Vec3{rgb[36], rgb[37], rgb[38]}), IsColor({0.2F, 0.5F, 0.9F}, 0.01F));
  EXPECT_EQ(rgb[0], 1);
}

TEST_F(Ball, OmniPbrAndTheGltfMaterialFitTheDefaultMachine) {
  SKIP_WITHOUT_MDL_CORPUS();
  for (const auto& [folder, name] :
       {std::pair{"gatling/src/gi/mdl", "::OmniPBR"},
        {"sdk/examples/mdl", "::nvidia::sdk_examples::gltf_support::gltf_material"}}) {
    const json run = record("--size 8 --mdl-path", {mdl_corpus() / folder, name});
    EXPECT_GT(run["material_cost"]["points"], 100) << name;
    EXPECT_GT(mean_color(picture()).x, 0.1F) << name;
  }
}

}  // namespace
}  // namespace traxlab::test
