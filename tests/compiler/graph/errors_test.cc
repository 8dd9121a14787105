#include <fmt/core.h>

#include "tests/compiler/graph/fixture.hpp"

namespace traxlab::graph {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using GraphErrors = GraphTest;

struct Mistake {
  const char* nodes;
  const char* place;
  const char* cause;
};

TEST_F(GraphErrors, NameThePlaceAndTheNearestChoice) {
  const Mistake mistakes[] = {
      {"a: {type: nosie}", "3:13", "did you mean 'noise'"},
      {"a: {type: noise, scael: 2}", "3:20", "did you mean 'scale'"},
      {"a: {tpye: noise}", "3:7", "did you mean 'type'"},
      {"grain: {type: noise}\n  b: {type: sine, angle: $grian}", "4:26", "did you mean 'grain'"},
      {"a: {type: noise}\n  b: {type: sine, angle: $a.scael}", "4:26", "did you mean 'scale'"},
      {"a: {type: noise}\n  b: {type: sine, angle: a}", "4:26", "write $a"},
      {"a: {type: uv}\n  b: {type: noise, position: $a}", "4:30",
       "a float2 cannot be connected to a float3; add the swizzle .xy0"},
      {"a: {type: blackbody}\n  b: {type: noise, scale: $a}", "4:27", "'luminance'"},
      {"a: {type: uv}\n  b: {type: sine, angle: $a.z}", "4:26", "no components 'z'"},
      {"a: {type: mix}\n  b: {type: sine, angle: $a.b}", "4:26", "write a.in.b or a.out.b"},
      {"a: {type: wave, value: 1, shape: wave_sin}", "3:36", "did you mean 'wave_sine'"},
      {"a: {type: noise, detail: 2.5}", "3:28", "expected an int"},
      {"a: {type: noise, scale: 1e99}", "3:27", "expected a float"},
      {"a: {type: noise, position: [1, 2]}", "3:30", "a list of 3"},
      {"a: {type: noise, position: [$time, 2]}", "3:30", "has 3 components, and this list has 2"},
      {"a: {type: noise, position.w: 1}", "3:20", "unknown component 'w'"},
      {"a: {type: noise, position.xy: 1, position.y: 2}", "3:36", "sets a component twice"},
      {"a: {type: sine}", "3:3", "needs a float for 'angle'"},
      {"a:\n    type: diffuse\n    tint: #ff0000", "5:5", "needs quotes"},
      {"a: {type: diffuse, tint: color(1, 0, 0)}", "3:28", "needs quotes"},
      {"a: {type: noise, state: blockign}", "3:27", "did you mean 'blocking'"},
      {"a: {type: noise, scale: {keys: {1: 0, 0.5: 1}}}", "3:41", "later than the one before"},
      {"a: {type: noise, scale: {keys: {0: 1}, interpolation: liner}}", "3:57", "'linear'"},
      {"a: {type: noise, scale: 1, scale: 2}", "3:30", "'scale' is given twice"},
      {"a: {type: uv}\n  a: {type: uv}", "4:3", "the first is on line 3"},
      {"a-b: {type: uv}", "3:3", "cannot be a name"},
      {"time: {type: uv}", "3:3", "the graph's clock"},
      {"a: {type: glass, ior: {type: noise}}", "3:25", "must be uniform"},
      {"a: {type: sine, angle: $a@previous}", "3:26", "only the output of a pass"},
      {"a: {type: '::nowhere::f'}", "3:13", "nowhere"},
      {"a: {code: 'sin(1.0 + (2.0)'}", "3:17", "this '(' is never closed"},
      {"a: {code: 'if (true) { return 1; // }'}", "3:24", "this '{' is never closed"},
      {"a: {code: '1 + // 2'}", "3:16", "expected an expression after '+', but the code ends"},
      {"a: {code: '1 + $b'}", "3:18", "$|node$"},
      {"a: {type: uv}\noutput: b", "4:9", "unknown node 'b'"},
      {"a: {type: uv}\nouptut: a", "4:1", "did you mean 'output'"},
      {"a: {type: uv}\nimport: [gone.yaml]", "4:10", "gone.yaml"},
      {"a: {type: uv}\nimport: g.yaml", "4:9", "g.yaml -> g.yaml"},
      {"a: {type: uv}\ninputs: {b: {colour: 1}}", "4:14", "did you mean 'color'"},
  };
  for (const auto& [nodes, place, cause] : mistakes) {
    EXPECT_THAT(error_of(fmt::format("nodes:\n  {}\n", nodes)),
                AllOf(HasSubstr(fmt::format("g.yaml:{}: error", place)), HasSubstr(cause)))
        << nodes;
  }
}

TEST_F(GraphErrors, NameTheNodesOfACycle) {
  EXPECT_THAT(error_of(R"(nodes:
  before: {type: sine, angle: $a}
  a: {type: noise, scale: $b}
  b: {code: $|c$ + 1}
  c: {type: add, a: $a})"),
              HasSubstr(": a -> b -> c -> a"));
  EXPECT_THAT(error_of("nodes: {a: {type: noise, scale: $a}}"), HasSubstr(": a -> a"));
  EXPECT_THAT(error_of("nodes: {a: {type: metal, roughness: $a.roughness_v}}"), HasSubstr("cycle"));
  EXPECT_THAT(error_of(R"(subgraphs:
  hen: {nodes: {e: {type: egg}}}
  egg: {nodes: {h: {type: hen}}})"),
              HasSubstr("hen -> hen|e -> egg -> egg|h -> hen"));
}

TEST_F(GraphErrors, PointIntoCodeInEveryStyleOfScalar) {
  const std::string styles[] = {
      "$|time$ + WRONG",
      "1.0 +\n      $|time$ *\n\n      WRONG",
      "'$|time$ /* it''s é */ +\n      WRONG'",
      R"("$|time$ /* \"\u00e9\x41\\ */\t+\n\x20 WRONG")",
      "\"1.0 \\\n      \\ + WRONG\"",
      "| # WHY\n      float a = 1.0;\n\n      return a + WRONG;\n",
      "|2-\r\n        float a = $|time$;\r\n      return WRONG;\r\n",
      ">+\n      1.0 +\n      2.0 +\n\n        WRONG\n\n",
      "&name !!str 1.0 + WRONG",
  };
  for (const std::string& style : styles) {
    const std::string text = "nodes:\n  a:\n    code: " + style;
    const std::size_t at = text.find("WRONG");
    const auto line =
        2 + std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '\n');
    EXPECT_THAT(
        error_of(text),
        AllOf(HasSubstr(fmt::format("g.yaml:{}:{}: error", line, at - text.rfind('\n', at))),
              HasSubstr("'WRONG'")))
        << style;
  }
  EXPECT_THAT(
      error_of("nodes:\n  grain: {type: uv}\n  a:\n    code: |\n      1.0 +\n      $|grian.x$"),
      AllOf(HasSubstr("g.yaml:7:7:"), HasSubstr("did you mean 'grain'")));
  EXPECT_THAT(error_of("nodes:\n  a: {code: sin(1.0 +)}"), HasSubstr("g.yaml:3:22:"));
}

TEST_F(GraphErrors, ComeTogetherAndWithoutTheirConsequences) {
  try {
    load("nodes:\n  a: {type: nosie}\n  b: {type: sine, angle: $a}\n  c: {type: noise, scale: x}");
    FAIL();
  } catch (const mdl::CompileError& error) {
    EXPECT_THAT(error.diagnostics(),
                testing::ElementsAre(testing::Field(&mdl::Diagnostic::line, 3),
                                     testing::Field(&mdl::Diagnostic::line, 5)));
  }
}

TEST_F(GraphErrors, RefuseOtherFormatsAndBadSettings) {
  const auto loading = [&](const std::string& text) {
    return [&, text] { Graph::load("g.yaml", loader_, {.text = text}); };
  };
  EXPECT_THAT(loading("nodes: {}"), test::RefusesWith("begins with 'format: 1'"));
  EXPECT_THAT(loading("format: 2\nnews: 1"), test::RefusesWith("graphs of format 1, not '2'"));
  EXPECT_THAT(loading("- 1"), test::RefusesWith("expected a graph"));
  const std::string text = "nodes: {grain: {type: noise}}";
  EXPECT_THAT(error_of(text, {"grian.scale=2"}), HasSubstr("did you mean 'grain'"));
  EXPECT_THAT(error_of(text, {"grain.scael=2"}), HasSubstr("did you mean 'scale'"));
  EXPECT_THAT(error_of(text, {"grain.scale=big"}), HasSubstr("the command line:1:13"));
  EXPECT_THAT(error_of(text, {"grain.scale"}), HasSubstr("expected NODE.ATTRIBUTE=VALUE"));
}

TEST_F(GraphErrors, RefuseAliasBombsButNotAliases) {
  std::string bomb = "description:\n  - &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) bomb += fmt::format("  - &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(error_of(bomb), HasSubstr("aliases repeat this too often"));
  EXPECT_THAT(error_of("nodes: &a {a: *a}"), HasSubstr("hold itself"));
  const Graph graph = load("nodes: {a: &n {type: add, a: &v [1, 2], b: *v}, b: *n}");
  EXPECT_THAT(numbers(graph, "b"), NumbersAre({2, 4}));
}

}  // namespace
}  // namespace traxlab::graph
