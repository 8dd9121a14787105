#include "tests/compiler/graph/fixture.hpp"

namespace traxlab::graph {
namespace {

using testing::ElementsAre;
using GraphTime = GraphTest;

TEST_F(GraphTime, InterpolatesBetweenKeys) {
  const Graph graph = load(R"(
inputs:
  linear: {keys: {1: 10, 3: 30}}
  step: {keys: {1: 10, 3: 30}, interpolation: step}
  smooth: {keys: {1: 10, 3: 30}, interpolation: smooth}
  square: {keys: {0: 0, 1: 1, 2: 4, 3: 9}, interpolation: spline}
  line: {keys: {0: 0, 1: 2, 5: 10, 5.5: 11}, interpolation: spline}
  loop: {keys: {1: 10, 3: 30}, repeat: loop}
  mirror: {keys: {1: 10, 3: 30}, repeat: mirror}
  vector: {keys: {0: 0, 2: [2, 4, 6]}}
  count: {int: {keys: {0: 0, 1: 10}}}
  flag: {keys: {0: false, 1: true}}
)");
  const auto at = [&](const std::string& path, const std::vector<double>& times) {
    std::vector<float> values;
    values.reserve(times.size());
    for (const double time : times) values.push_back(numbers(graph, path, time).back());
    return values;
  };
  EXPECT_THAT(at("linear", {0, 1, 1.5, 3, 9}), NumbersAre({10, 10, 15, 30, 30}));
  EXPECT_THAT(at("step", {0, 2.9, 3}), NumbersAre({10, 10, 30}));
  EXPECT_THAT(at("smooth", {1.5, 2}), NumbersAre({13.125, 20}));
  // Such a spline gives back a parabola between evenly spaced inner keys, and any line.
  EXPECT_THAT(at("square", {1, 1.25, 1.5}), NumbersAre({1, 1.5625, 2.25}));
  EXPECT_THAT(at("line", {0.25, 2, 5.25}), NumbersAre({0.5, 4, 10.5}));
  EXPECT_THAT(at("loop", {0.5, 3.5, 7.5}), NumbersAre({25, 15, 15}));
  EXPECT_THAT(at("mirror", {0.5, 3.5, 5.5}), NumbersAre({15, 25, 15}));
  EXPECT_THAT(numbers(graph, "vector", 1), NumbersAre({1, 2, 3}));
  EXPECT_THAT(at("count", {0.26}), NumbersAre({3}));
  EXPECT_THAT(at("flag", {0.9, 1}), NumbersAre({0, 1}));
}

TEST_F(GraphTime, ChangesOnlyTheArguments) {
  const Graph graph =
      load("nodes: {a: {type: multiply_add, a: $time, b: {keys: {0: 0, 4: 8}}, c: 1}}");
  const Lowered lowered = graph.lower(graph.output());
  EXPECT_EQ(graph.lower(graph.output(), {.time = 3}).material.hash(), lowered.material.hash());
  EXPECT_EQ(material::evaluate(lowered.material.root(), *lowered.arguments_at(3)),
            ir::Value::of_float(19));
  EXPECT_FALSE(graph.lower(graph.output(), {.compile = {}}).arguments_at(3));
}

constexpr const char* kSwitched = R"(
nodes:
  clock: {type: multiply, a: $time, b: 10}
  held:
    type: add
    a: $clock
    b: {keys: {0: 0, 10: 10}}
    state: {keys: {0: normal, 2: hasNoEffect, 5: normal, 6: blocking, 7: hasNoEffect}}
  both: {type: multiply_add, a: $held, b: 1000, c: $clock}
  never: {type: add, a: $clock, b: 1, state: hasNoEffect}
  stored: {type: noise, state: hasNoEffect, last: 0.25}
)";

TEST_F(GraphTime, ANodeWithNoEffectKeepsItsLastOutput) {
  const Graph graph = load(kSwitched);
  EXPECT_THAT(numbers(graph, "both", 1), NumbersAre({11'010}));
  EXPECT_THAT(numbers(graph, "both", 4), NumbersAre({22'040}));
  EXPECT_THAT(numbers(graph, "both", 5), NumbersAre({55'050}));
  EXPECT_THAT(numbers(graph, "held", 8), NumbersAre({66}));
  EXPECT_THAT(numbers(graph, "never", 4), NumbersAre({1}));
  EXPECT_THAT(numbers(graph, "stored", 4), NumbersAre({0.25}));

  const Lowered lowered = graph.lower(graph.port("both"), {.time = 3});
  EXPECT_EQ(material::evaluate(lowered.material.root(), *lowered.arguments_at(4)),
            ir::Value::of_float(22'040));
  EXPECT_FALSE(lowered.arguments_at(1));
  EXPECT_FALSE(lowered.arguments_at(8));
}

TEST_F(GraphTime, ABlockingNodeIsCutOff) {
  const Graph graph = load(R"(
nodes:
  cut: {type: noise, scale: 7, state: blocking}
  whole: {type: multiply, a: $cut, b: 3}
  none: {type: negate, value: $cut}
  part: {type: make_transform, scale.y: $cut, translate: [1, $cut, $cut.scale]}
  paint: {type: diffuse, state: blocking}
  coat: {type: clear_coat, base: $paint}
)");
  EXPECT_THAT(numbers(graph, "whole"), NumbersAre({3}));
  EXPECT_THAT(numbers(graph, "none"), NumbersAre({0}));
  EXPECT_THAT(numbers(graph, "part.scale"), NumbersAre({1, 1, 1}));
  EXPECT_THAT(numbers(graph, "part.translate"), NumbersAre({1, 0, 7}));
  EXPECT_THAT(argument_paths(graph.lower(graph.port("whole"))), ElementsAre("whole.b"));
  const material::CompiledMaterial coat = graph.lower(graph.port("coat")).material;
  EXPECT_TRUE(coat.at("surface.scattering.base")->is_constant());
  EXPECT_EQ(coat.at("geometry.cutout_opacity")->value, ir::Value::of_float(1));
}

}  // namespace
}  // namespace traxlab::graph
