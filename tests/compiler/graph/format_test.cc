#include "compiler/graph/types.hpp"
#include "tests/compiler/graph/fixture.hpp"

namespace traxlab::graph {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using GraphFormat = GraphTest;

TEST_F(GraphFormat, ReadsEachTypeOfAttribute) {
  folder_.write("maps/my wall (1).png", "");
  const Graph graph = load(R"(
inputs:
  number: 0.5
  count: {int: 3}
  flag: true
  point: [1, 2, 3]
  cells: {int4: [1, 2, 3, 4]}
  grey: {color: 0.25}
  orange: "#ff8000"
  rgba: {float4: [1, 2, 3]}
  matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [5, 6, 7, 1]]
  wall: {texture_2d: {file: maps/my wall (1).png, gamma: linear}}
  computed: {float2: 'float2(math::PI, 2 * 3)'}
nodes:
  moved: {type: transform_point, value: $point, matrix: $matrix}
)");
  EXPECT_EQ(graph.value(graph.port("count")), ir::Value::of_int(3));
  EXPECT_EQ(graph.value(graph.port("flag")), ir::Value::of_bool(true));
  EXPECT_EQ(graph.port("cells").type()->name, "int4");
  EXPECT_THAT(numbers(graph, "grey"), NumbersAre({0.25, 0.25, 0.25}));
  EXPECT_THAT(numbers(graph, "orange"), NumbersAre({1, 0.21586, 0}));
  EXPECT_THAT(numbers(graph, "rgba"), NumbersAre({1, 2, 3, 1}));
  EXPECT_THAT(numbers(graph, "computed"), NumbersAre({3.14159, 6}));
  EXPECT_THAT(numbers(graph, "moved"), NumbersAre({6, 8, 10}));
  const ir::Value wall = graph.value(graph.port("wall"));
  EXPECT_EQ(wall.as_resource().file, folder_ / "maps/my wall (1).png");
  EXPECT_EQ(wall.as_resource().gamma, ir::Gamma::kLinear);
}

TEST_F(GraphFormat, ConnectsWholeByComponentAndSwizzled) {
  const Graph graph = load(R"(
inputs: {v: [1, 2, 3], c: {color: [4, 5, 6]}, n: {int: 7}}
nodes:
  whole: {type: negate, value: $v}
  swizzled: {type: negate, value: $c.bgr}
  padded: {type: negate, value: $v.zx01}
  listed: {type: negate, value: [$n, $v.yz, 9]}
  crossed: {type: negate, value: $v, value.grb: $c.rbg}
  one: {type: cross, a: [1, 0, 0], b.y: $n}
  kept: {type: make_transform, scale.z: 3}
  read: {type: add, a: $swizzled.value.r, b: $one.in.b.y}
  placed: {type: add, a: {type: multiply, a: $v, b: 2}, b: $|v.x$ + 10}
)");
  EXPECT_THAT(numbers(graph, "whole"), NumbersAre({-1, -2, -3}));
  EXPECT_THAT(numbers(graph, "swizzled"), NumbersAre({-6, -5, -4}));
  EXPECT_THAT(numbers(graph, "padded"), NumbersAre({-3, -1, 0, -1}));
  EXPECT_THAT(numbers(graph, "listed"), NumbersAre({-7, -2, -3, -9}));
  EXPECT_THAT(numbers(graph, "crossed"), NumbersAre({-6, -4, -5}));
  EXPECT_THAT(numbers(graph, "one"), NumbersAre({0, 0, 7}));
  EXPECT_THAT(numbers(graph, "kept.scale"), NumbersAre({1, 1, 3}));
  EXPECT_THAT(numbers(graph, "read"), NumbersAre({13}));
  EXPECT_THAT(numbers(graph, "placed"), NumbersAre({13, 15, 17}));
  EXPECT_THAT(numbers(graph, "placed/a"), NumbersAre({2, 4, 6}));
}

TEST_F(GraphFormat, ChoosesTheOverloadThatFits) {
  const Graph graph = load(R"(
inputs: {n: {int: 7}, c: "#fff", v: [1, 2]}
nodes:
  reals: {type: divide, a: 7, b: 2}
  ints: {type: divide, a: $n, b: 2}
  widened: {type: divide, a: $n, b: 2.0}
  colour: {type: mix, a: [1, 0, 0], b: $c}
  spread: {type: multiply, a: 2, b: $v}
  total: {type: sum, values: [$v, 1, [3, 4]]}
)");
  EXPECT_EQ(graph.value(graph.port("reals")), ir::Value::of_float(3.5));
  EXPECT_EQ(graph.value(graph.port("ints")), ir::Value::of_int(3));
  EXPECT_EQ(graph.value(graph.port("widened")), ir::Value::of_float(3.5));
  EXPECT_EQ(graph.port("colour").type(), ir::color_type());
  EXPECT_THAT(numbers(graph, "spread"), NumbersAre({2, 4}));
  EXPECT_THAT(numbers(graph, "total"), NumbersAre({5, 7}));
}

TEST_F(GraphFormat, TakesAnyMdlFunctionAsANode) {
  folder_.write("mine.mdl", R"(mdl 1.7;
    export struct span { float low; float high = 9.0; };
    export span widen(span s, float by = s.low * 2.0, int type = 0) {
      return span(s.low - by, s.high + by + float(type));
    }
    export float noise() { return 42.0; })");
  const Graph graph = load(R"(
import: mine.mdl
nodes:
  wide: {type: widen, s: {low: $hidden}, type_: 1}
  hidden: {type: noise}
  first: {type: negate, value: $wide}
  coded: {code: "widen($|wide$, 1.0).high"}
  lobe: {type: "::df::diffuse_reflection_bsdf", tint: 0.5}
  mixed: {type: "df::normalized_mix", components: [{weight: 0.5, component: $lobe}]}
  whole: {type: surface, scattering: $mixed}
output: whole
)");
  EXPECT_THAT(numbers(graph, "wide"), NumbersAre({-42, 94}));
  EXPECT_THAT(numbers(graph, "first"), NumbersAre({42}));
  EXPECT_THAT(numbers(graph, "coded"), NumbersAre({95}));
  EXPECT_TRUE(graph.lower(graph.output())
                  .material.at("surface.scattering.components.0.component")
                  ->calls("::df::diffuse_reflection_bsdf"));
}

TEST_F(GraphFormat, RunsCodeThatReadsAnyAttribute) {
  const Graph graph = load(R"(
nodes:
  place: {type: make_transform, translate: [1, 2, 3], scale: $size}
  size: {code: "length($|place.translate.xy$) // not $|nothing$"}
  loop:
    count: {type: to_int, value: 4.5}
    returns: color
    code: |
      float total = 0.0; /* return $ */
      for (int i = 0; i < count; ++i) total += $|place.translate$.z;
      return color(total, $|place.rotate.x$, $| place.translate.y $);
  paint: {code: 'material(ior: $|loop$)'}
  again: {code: "$|paint$.ior"}
)");
  EXPECT_THAT(numbers(graph, "place.scale.x"), NumbersAre({2.23607}));
  EXPECT_THAT(numbers(graph, "loop"), NumbersAre({12, 0, 2}));
  EXPECT_THAT(numbers(graph, "again"), NumbersAre({12, 0, 2}));
}

constexpr const char* kTunable = R"(
inputs: {gain: 2}
nodes:
  ripple: {type: wave, value: $gain, frequency: 0.125, shape: wave_sawtooth}
  tint: {type: multiply, a: 'color(1, 2, 4)', b: $ripple}
)";

TEST_F(GraphFormat, MakesArgumentsOfValuesButNotOfVariations) {
  const auto lowered = [&](const std::vector<std::string>& settings) {
    const Graph graph = load(kTunable, settings);
    return graph.lower(graph.output());
  };
  const Lowered first = lowered({});
  EXPECT_THAT(argument_paths(first), ElementsAre("tint.a", "gain", "ripple.frequency"));
  const Lowered changed =
      lowered({"gain=3", "tint.a=#fff", "ripple.frequency={keys: {0: 0.25, 1: 2}}"});
  EXPECT_EQ(changed.material.hash(), first.material.hash());
  EXPECT_THAT(numbers_in(*material::evaluate(first.material.root(), changed.material.arguments())),
              NumbersAre({0.75, 0.75, 0.75}));
  EXPECT_NE(lowered({"ripple.shape=wave_square"}).material.hash(), first.material.hash());
}

TEST_F(GraphFormat, ASettingAddsANodeAndLeavesTheOutput) {
  const Graph graph = load(kTunable, {"+twice={type: multiply, a: $gain, b: 2}", "gain=3"});
  EXPECT_EQ(graph.value(graph.port("twice")).as_float(), 6);
  EXPECT_EQ(graph.output().node->name, load(kTunable).output().node->name);
  EXPECT_THAT([&] { load(kTunable, {"+tint={type: noise}"}); },
              test::RefusesWith("there is a node 'tint' already"));
}

TEST_F(GraphFormat, FoldsOrKeepsValuesAsAsked) {
  const Graph graph = load(kTunable);
  EXPECT_TRUE(graph.lower(graph.output(), {.compile = {}}).material.root()->is_constant());
  EXPECT_THAT(argument_paths(graph.lower(graph.output(), {{material::Mode::kClass, {"ripple"}}})),
              ElementsAre("tint.a", "gain"));
  EXPECT_THAT(argument_paths(graph.lower(graph.output(), {.keep_defaults = true})),
              testing::Contains("ripple.phase"));
  const auto misspelt = [&] { graph.lower(graph.output(), {{material::Mode::kClass, {"gian"}}}); };
  EXPECT_THAT(misspelt, test::RefusesWith("did you mean 'gain'"));
  const Lowered lowered = graph.lower(graph.output());
  EXPECT_EQ(material::compile(as_instance(lowered), {material::Mode::kClass}).hash(),
            lowered.material.hash());
}

TEST_F(GraphFormat, KnowsWhereEachNodeAndValueStands) {
  const Graph graph = load(
      "nodes: # é\r\n  a: {type: add, a: &v [1, 2] , b: '$b', at: [3, 4]}\r\n"
      "  b:\r\n    code: >\r\n      1.0 +\r\n      2.0\r\n");
  const auto text = [](const Place& place) {
    return place.location.file->text.substr(place.begin, place.end - place.begin);
  };
  const Node& a = *graph.find("a");
  EXPECT_EQ(text(a.place), "a: {type: add, a: &v [1, 2] , b: '$b', at: [3, 4]}");
  EXPECT_EQ(text(place_of(a.port("a"))), "&v [1, 2]");
  EXPECT_EQ(text(place_of(a.port("b"))), "'$b'");
  EXPECT_EQ(text(graph.find("b")->place), "b:\r\n    code: >\r\n      1.0 +\r\n      2.0");
  EXPECT_EQ(graph.find("b")->place.location.line, 4U);
  EXPECT_THAT(*a.position, ElementsAre(3, 4));
  EXPECT_THAT(nodes_read_by(a), ElementsAre(graph.find("b")));
  EXPECT_EQ(graph.output().node, &a);
}

TEST_F(GraphFormat, WarnsOfMissingFilesAndValuesOutOfRange) {
  const Graph graph =
      load("nodes:\n  a: {type: image, texture: gone.png}\n  b: {type: metal, roughness: 2}");
  ASSERT_EQ(graph.warnings().size(), 2U);
  EXPECT_THAT(to_string(graph.warnings()[0]),
              testing::ContainsRegex("g.yaml:3:29: warning: .*gone.png"));
  EXPECT_THAT(to_string(graph.warnings()[1]), HasSubstr("outside its hard range"));
}

TEST_F(GraphFormat, LeavesHostedNodesToTheHost) {
  folder_.write("host.mdl", R"(mdl 1.7;
    import ::traxlab::node::hosted;
    export texture_2d draw(float4 shader = float4(1.0), int size = 8,
                           texture_2d[<N>] after = texture_2d[]()) [[ traxlab::node::hosted() ]] {
      return texture_2d();
    })");
  const Graph graph = load(R"(
import: host.mdl
nodes:
  off: {type: draw, state: blocking}
  grey: {type: draw, shader: {code: "float($|grey.size$) / 16.0"}}
  echo: {type: draw, shader: {type: image, texture: $echo@previous}, after: [$grey, $off, $grey]}
)");
  EXPECT_THAT(numbers(graph, "grey.shader"), NumbersAre({0.5, 0.5, 0.5, 1}));
  const Lowered shader = graph.lower(graph.port("echo.shader"), {.compile = {}});
  ASSERT_EQ(shader.host_inputs.size(), 1U);
  EXPECT_TRUE(shader.host_inputs[0].previous);
  EXPECT_THAT(argument_paths(shader), ElementsAre("echo@previous"));
  const auto grey = testing::Field(&Port::node, graph.find("grey"));
  EXPECT_THAT(graph.links(graph.port("echo.after")), ElementsAre(grey, grey));
  EXPECT_THAT([&] { graph.value(graph.port("echo.shader")); },
              test::RefusesWith("reads the output of 'echo'"));
  EXPECT_THAT(error_of("import: host.mdl\nnodes:\n  echo: {type: draw, after: $echo}"),
              HasSubstr("read $echo@previous"));
}

TEST(GraphTypes, SayWhetherAConnectionCanBeMade) {
  const ir::Type* float2 = ir::vector_type(ir::float_type(), 2);
  EXPECT_EQ(connection_problem(ir::int_type(), ir::color_type()), "");
  EXPECT_THAT(connection_problem(float2, ir::color_type()), HasSubstr("add the swizzle .xy0"));
  EXPECT_THAT(connection_problem(ir::float_type(), ir::int_type()), HasSubstr("to_int"));
}

}  // namespace
}  // namespace traxlab::graph
