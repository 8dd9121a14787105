#include <fmt/core.h>

#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/native_code.hpp"
#include "tests/compiler/graph/fixture.hpp"

namespace traxlab::graph {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Subgraphs = GraphTest;

TEST_F(Subgraphs, AreUsedManyTimesAndFromOtherFiles) {
  folder_.write("parts/twice.mdl", "mdl 1.7; export float twice(float v) { return 2.0 * v; }");
  folder_.write("parts/line.yaml", R"(
format: 1
import: twice.mdl
subgraphs:
  doubled: {inputs: {v: float}, nodes: {d: {type: twice, v: $v}}}
inputs: {v: float, slope: 3, shift: {float: $slope}}
nodes:
  scaled: {type: multiply, a: $v, b: $slope}
  shifted: {type: add, a: $scaled, b: $shift}
)");
  const std::string text = R"(
import: parts/line.yaml
inputs: {outside: 100}
subgraphs:
  lifted:
    inputs: {v: 1}
    nodes:
      inner: {type: line, v: $v, shift: 5}
    output: [$inner, $outside]
nodes:
  a: {type: line, v: 2}
  b: {type: line, v: $a, slope: 10}
  c: {type: lifted, v: {type: doubled, v: $b}}
  d: {code: $|c|inner|scaled$ + $|b.shift$}
)";
  const Graph graph = load(text);
  EXPECT_THAT(numbers(graph, "a"), NumbersAre({9}));
  EXPECT_THAT(numbers(graph, "b"), NumbersAre({100}));
  EXPECT_THAT(numbers(graph, "c"), NumbersAre({605, 100}));
  EXPECT_THAT(numbers(graph, "d"), NumbersAre({610}));
  EXPECT_EQ(graph.find("c|inner|scaled")->parent, graph.find("c|inner"));
  EXPECT_THAT(numbers(load(text, {"lifted|inner.shift=0"}), "c.x"), NumbersAre({600}));
  EXPECT_THAT(error_of("import: parts/line.yaml\nnodes: {a: {type: line}}"),
              HasSubstr("g.yaml:3:9: error: 'a' needs a float for 'v'"));
  EXPECT_THAT(error_of("subgraphs: {unused: {nodes: {a: {type: nosie}}}}"), HasSubstr("'noise'"));
}

/// Level k applies level k - 1 twice, in the nodes of `twice`.
std::string doubling(int levels, const std::string& type, const std::string& leaf,
                     const std::string& twice) {
  std::string text =
      fmt::format("subgraphs:\n  level0: {{inputs: {{v: {}}}, nodes: {{n: {}}}}}\n", type, leaf);
  for (int k = 1; k <= levels; ++k) {
    text += fmt::format("  level{}: {{inputs: {{v: {}}}, nodes: {{{}}}}}\n", k, type,
                        fmt::format(fmt::runtime(twice), k - 1));
  }
  return text;
}

constexpr const char* kInTurn = "a: {{type: level{0}, v: $v}}, b: {{type: level{0}, v: $a}}";

std::string counter(int levels) {
  return doubling(levels, "float", "{type: add, a: $v, b: $step}", kInTurn) +
         fmt::format("inputs: {{step: 0.5}}\nnodes: {{top: {{type: level{}, v: 3}}}}", levels);
}

TEST_F(Subgraphs, NestWithoutExponentialCode) {
  const auto code_bytes = [&](int levels) {
    const Graph graph = load(counter(levels));
    backend::LinkUnit unit({.line_directives = false});
    unit.add(graph.lower(graph.output()).material, "");
    return unit.generate(backend::Language::kCpp).source.size();
  };
  const std::size_t twenty = code_bytes(20);
  EXPECT_LT(code_bytes(60) - code_bytes(40), (code_bytes(40) - twenty) * 3 / 2);
  EXPECT_THAT(error_of(counter(70)), HasSubstr("nested more than 64 deep"));
}

TEST_F(Subgraphs, ComputeTheSameWhenTheyAreShared) {
  const Graph graph = load(counter(16));
  const material::CompiledMaterial compiled = graph.lower(graph.output()).material;
  EXPECT_THAT(argument_paths(graph.lower(graph.output())),
              testing::UnorderedElementsAre("top.v", "step"));
  backend::LinkUnit unit;
  const std::string name = unit.add(compiled, "").name;
  const backend::NativeCode code(unit.generate(backend::Language::kCpp));
  material::ArgumentBlock block = compiled.argument_block(unit.resources());
  block.set("step", ir::Value::of_float(2));
  float result = 0;
  MdlState state = {};
  code.function(name)(&result, &state, nullptr, block.words().data(), nullptr);
  EXPECT_EQ(result, 3 + 2 * 65'536);
  EXPECT_THAT(numbers(load(counter(8)), "top"), NumbersAre({3 + 128}));
}

TEST_F(Subgraphs, OfMaterialsShareWhatIsEqual) {
  const std::string twice =
      "a: {{type: level{0}, v: $v}}, b: {{type: level{0}, v: $v}}, m: {{type: mix_materials, a: "
      "$a, b: $b}}";
  const Graph graph = load(doubling(40, "color", "{type: diffuse, tint: $v}", twice) +
                           "nodes: {top: {type: level40, v: 0.5}}");
  EXPECT_LT(material::post_order(graph.lower(graph.output()).material.root()).size(), 100U);
}

TEST_F(Subgraphs, ChainsOfAnyLengthShareTheirNodes) {
  constexpr int kLength = 3000;
  std::string text = "nodes:\n";
  for (int i = kLength; i > 1; --i)
    text += fmt::format("  n{}: {{type: maximum, a: $n{}, b: $n{}}}\n", i, i - 1, i - 2);
  const Graph graph = load(text + "  n1: {type: add, a: 5}\n  n0: {type: add, a: 7}");
  const material::CompiledMaterial compiled = graph.lower(graph.output()).material;
  EXPECT_LT(material::post_order(compiled.root()).size(), kLength + 10U);
  EXPECT_EQ(material::evaluate(compiled.root(), compiled.arguments()), ir::Value::of_float(7));
  EXPECT_THAT(argument_paths(graph.lower(graph.output())), ElementsAre("n1.a", "n0.a"));
}

}  // namespace
}  // namespace traxlab::graph
