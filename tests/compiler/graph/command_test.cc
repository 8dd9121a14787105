#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/data_directory.hpp"
#include "support/files.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/run_traxlab.hpp"

namespace traxlab {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class GraphCommands : public testing::Test {
 protected:
  ProcessResult traxlab(const std::string& line, const std::vector<std::string>& more = {}) {
    return test::run_traxlab(folder_, test::words(line, more));
  }

  /// The record; the picture is p.ppm.
  json render(const std::string& file, const std::string& options) {
    const ProcessResult result =
        traxlab("material render --json r.json --image p.ppm " + options, {file});
    EXPECT_EQ(result.status.code, 0) << result.errors;
    printed_ = result.output;
    return json::parse(read_file(folder_ / "r.json"));
  }

  static std::map<std::string, json> parts_of(const json& record) {
    std::map<std::string, json> parts;
    std::uint64_t sum = 0;
    for (const json& part : record["profile"]["parts"]) {
      parts[part["name"]] = part;
      sum += part["thread_cycles"].get<std::uint64_t>();
    }
    EXPECT_EQ(sum, record["cycles"].get<std::uint64_t>() * record["threads"].get<std::uint64_t>());
    return parts;
  }

  test::ScratchFolder folder_;
  std::string printed_;
};

TEST_F(GraphCommands, AGraphAndItsMdlGiveOnePictureAndCost) {
  const std::string stem = data_directory() / "tests/compiler/graph/same";
  for (const char* options : {"--size 16 --num-samples 1 --profile",
                              "--size 32 --class --path surface.scattering.base.tint --profile"}) {
    const double cycles = render(stem + ".mdl", options)["cycles"];
    const std::string picture = read_file(folder_ / "p.ppm");
    const json record = render(stem + ".yaml", options);
    EXPECT_EQ(read_file(folder_ / "p.ppm"), picture) << options;
    EXPECT_NEAR(record["cycles"].get<double>() / cycles, 1, 0.02) << options;
    EXPECT_GT(parts_of(record).at("ripple")["thread_cycles"], 0);
  }
}

constexpr const char* kPlanted = R"(format: 1
subgraphs:
  cloud: {nodes: {n: {type: noise, detail: 6}}}
nodes:
  dear: {type: cloud}
  cheap: {type: noise, scale: 9, detail: 2}
  twin: {type: noise, scale: 9, detail: 2}
  constant: {type: sine, angle: 2}
  unused: {type: marble}
  total: {code: ($|dear$ + $|cheap$ * $|twin$) * $|constant$}
)";

TEST_F(GraphCommands, ChargeCyclesToNodes) {
  const json record =
      render(folder_.write("g.yaml", kPlanted), "--size 16 --profile --report r.html");
  std::map<std::string, json> parts = parts_of(record);
  const auto self = [&](const char* name) { return parts.at(name)["thread_cycles"].get<double>(); };
  const auto issued = [&](const char* name) {
    return parts.at(name)["activities"]["issued"].get<double>();
  };
  EXPECT_NEAR(issued("dear|n") / issued("cheap"), 3, 0.3);
  EXPECT_EQ(parts["dear"]["total"]["thread_cycles"], self("dear|n"));
  EXPECT_EQ(self("twin") + self("constant") + self("unused") + self("dear"), 0);
  EXPECT_EQ(parts["total"]["inputs"], json({"dear", "cheap", "twin", "constant"}));
  EXPECT_THAT(printed_, testing::ContainsRegex("dear\\|n .*% +noise +g.yaml:3"));

  test::BrowserPage page(folder_ / "r.html");
  const std::string boxes = "[...document.querySelectorAll('.node')]";
  EXPECT_EQ(
      page.evaluate(boxes + ".filter(n => n.style.background).map(n => n.firstChild.textContent)"),
      R"(["dear","cheap","total"])");
  EXPECT_EQ(page.evaluate("document.querySelectorAll('.graph path').length"), "4");
  page.evaluate("document.querySelector('.node.opens').click()");
  EXPECT_EQ(page.evaluate(boxes + ".map(n => n.firstChild.textContent)"), R"(["n"])");
  EXPECT_THAT(page.errors(), testing::IsEmpty());
}

TEST_F(GraphCommands, ChargeCheapNodesOfAValueThatIsShownAlone) {
  const json record = render(data_directory() / "workloads/examples/graphs/wall.yaml",
                             "--param shape=square --size 8 --profile");
  std::map<std::string, int> cycles;
  for (const json& part : record["profile"]["parts"]) cycles[part["name"]] = part["thread_cycles"];
  for (const char* node : {"wall", "firing", "clay|shade"}) EXPECT_GE(cycles[node], 64) << node;
}

TEST_F(GraphCommands, CostEveryMaterialOfAFolderThatCanBe) {
  folder_.write("all/a.mdl", R"(mdl 1.7; import ::df::*;
    export material matte() = material(surface: material_surface(df::diffuse_reflection_bsdf()));
    export material unfinished(float needed) = material();)");
  folder_.write("all/b.yaml", "format: 1\nnodes: {m: {type: plastic}}");
  folder_.write("all/broken.mdl", "mdl 1.7; export");
  folder_.write("all/frame.yaml", "format: 1\nnodes: {eye: {type: camera}}");
  const ProcessResult result = traxlab("material cost all --csv -");
  EXPECT_EQ(result.status.code, 2);
  EXPECT_THAT(result.errors,
              testing::AllOf(HasSubstr("broken.mdl:1"), HasSubstr("a.mdl::unfinished: ")));

  const json cost = render("all/a.mdl::matte", "--size 24 --num-samples 1")["material_cost"];
  const double cycles = cost["thread_cycles"].get<double>() / cost["points"].get<double>();
  EXPECT_THAT(result.output, testing::MatchesRegex(fmt::format(
                                 "material,cycles_per_point,[a-z_,]+\nall/b.yaml,[0-9,]+\nall/"
                                 "a.mdl::matte,{:.0f},[0-9,]+,{},{}\n",
                                 cycles, cost["code_bytes"].dump(), cost["stack_bytes"].dump())));
}

TEST_F(GraphCommands, ChargeASharedSubgraphToEachUse) {
  std::string text =
      "format: 1\nsubgraphs:\n  long:\n    inputs: {n0: float, detail: int}\n    nodes:\n";
  for (int i = 1; i <= 40; ++i)
    text += fmt::format("      n{}: {{type: multiply_add, a: $n{}, b: 0.9, c: 0.1}}\n", i, i - 1);
  text += R"(      last: {type: noise, position: $n40, detail: $detail}
nodes:
  a: {type: long, n0: {code: uv().x}, detail: 8}
  b: {type: long, n0: $a, detail: 1}
)";
  std::map<std::string, json> parts =
      parts_of(render(folder_.write("g.yaml", text), "--size 8 --profile"));
  const auto total = [&](const char* name) {
    return parts.at(name)["total"]["thread_cycles"].get<double>();
  };
  EXPECT_GT(total("a"), 3 * total("b"));
  EXPECT_GT(total("long|last"), total("a"));
  EXPECT_GT(total("a") + total("b"), total("long|last"));
}

TEST_F(GraphCommands, ShowAnyAttributeAndCompileNothingForANewValue) {
  const std::string file = folder_.write("g.yaml", R"(format: 1
nodes:
  paint: {type: plastic, roughness: {keys: {0: 0, 2: 1}}, normal: [1, 0, 1]}
)");
  const auto last_pixel = [&] {
    const std::string picture = read_file(folder_ / "p.ppm");
    return picture.substr(picture.size() - 3);
  };
  const json first = render(file, "--size 2 --class --show paint.roughness --time 1");
  EXPECT_EQ(last_pixel(), "\xbc\xbc\xbc");  // 0.5 in sRGB
  const json second =
      render(file, "--size 2 --class --show paint.roughness --arg paint.roughness=1");
  EXPECT_EQ(last_pixel(), "\xff\xff\xff");
  EXPECT_EQ(first["inputs"]["hashes"].at("generated:code"),
            second["inputs"]["hashes"].at("generated:code"));
  render(file, "--size 2 --show paint.normal.xy");
  EXPECT_EQ(last_pixel(), std::string("\xff\0\0", 3));
}

TEST_F(GraphCommands, CheckInspectAndCompileTheExamples) {
  const std::string examples = data_directory() / "workloads/examples/graphs/";
  EXPECT_THAT(traxlab("material check --strict",
                      {examples + "wood.yaml", examples + "wall.yaml", examples + "inlay.yaml"})
                  .output,
              HasSubstr("3 of 3 files passed"));
  EXPECT_THAT(traxlab("material inspect --class", {examples + "wall.yaml::clay"}).output,
              HasSubstr("parameter mottled|grit.detail"));
  EXPECT_THAT(
      traxlab("material compile --target glsl --surface -o -", {examples + "inlay.yaml"}).output,
      HasSubstr("inlay_bsdf_sample"));
  const ProcessResult bad = traxlab(
      "material check", {folder_.write("bad.yaml", "format: 1\nnodes: {a: {type: nosie}}")});
  EXPECT_EQ(bad.status.code, 2);
  EXPECT_THAT(bad.errors, HasSubstr("bad.yaml:2:19: error"));
}

TEST_F(GraphCommands, BindAGraphToAModel) {
  folder_.write("m.mtl", "newmtl skin\nKd 1 1 1\n");
  folder_.write("m.obj", "mtllib m.mtl\nusemtl skin\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
  folder_.write("g.yaml", "format: 1\nnodes: {glow: {type: emission, tint: [0, 9, 0]}}");
  const ProcessResult result = traxlab(
      "run pathtracer --model m.obj --material skin=g.yaml --native --size 8 --image p.ppm");
  ASSERT_TRUE(result.status.ok()) << result.errors;
  EXPECT_THAT(read_file(folder_ / "p.ppm"), HasSubstr(std::string("\0\xff\0", 3)));
  EXPECT_EQ(traxlab("material inspect g.yaml -o g.yaml").status.code, 2);
}

TEST_F(GraphCommands, WarnOnceOfAGraphThatIsBoundToManyMaterials) {
  folder_.write("m.mtl", "newmtl a\nnewmtl b\n");
  folder_.write("m.obj",
                "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 3 2 1\n");
  folder_.write("g.yaml",
                "format: 1\nnodes: {m: {type: diffuse, tint: {type: image, texture: lost.png}}}");
  const std::string errors = traxlab("run pathtracer --model m.obj --material *=g.yaml").errors;
  EXPECT_THAT(errors, testing::ContainsRegex("g.yaml:2:[0-9]+: warning"));
  EXPECT_EQ(errors.find("warning"), errors.rfind("warning")) << errors;
}

TEST_F(GraphCommands, CheckTheGraphsOfAFolderAndNoOtherYaml) {
  folder_.write("good.yaml", "format: 1\nnodes: {n: {type: noise}}");
  folder_.write("wrong.YML", "format: 1\nnodes: {n: {type: nose}}");
  folder_.write("broken.yaml", "format: 1\nnodes: {n: {");
  folder_.write("machine.yaml", "tms_per_l2: 2");
  const ProcessResult result = traxlab("material check .");
  EXPECT_EQ(result.status.code, 2);
  EXPECT_THAT(result.output, HasSubstr("good.yaml: ok"));
  EXPECT_THAT(result.output, HasSubstr("1 of 3 files passed"));
}

TEST_F(GraphCommands, ListTheNodesAsTheReferenceHasThem) {
  EXPECT_TRUE(traxlab("nodes --markdown").output == read_file(data_directory() / "docs/nodes.md"))
      << "run: traxlab nodes --markdown > docs/nodes.md";
  EXPECT_THAT(traxlab("nodes bricks").output, testing::ContainsRegex("mortar +float +0.01"));
  EXPECT_THAT(traxlab("nodes perlin").output, HasSubstr("noise"));
  EXPECT_THAT(traxlab("nodes brikcs").errors, HasSubstr("did you mean 'bricks'"));
}

}  // namespace
}  // namespace traxlab
