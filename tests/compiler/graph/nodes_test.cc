// The library's nodes against values worked out from their definitions.
#include <fmt/core.h>

#include <map>

#include "tests/compiler/graph/fixture.hpp"

namespace traxlab::graph {
namespace {

using GraphNodes = GraphTest;

struct Known {
  const char* node;
  std::vector<float> output;
};

const Known kKnown[] = {
    {"subtract, a: [5, 7], b: 2", {3, 5}},
    {"absolute, value: -2", {2}},
    {"minimum, a: [1, 5], b: 2", {1, 2}},
    {"clamp, value: [-1, 0.5, 9], high: 2", {0, 0.5, 2}},
    {"mix, a: 2, b: 6, t: 0.25", {3}},
    {"one_minus, value: 0.25", {0.75}},
    {"remap, value: 3, from_low: 2, from_high: 4, to_low: 10, to_high: 0", {5}},
    {"power, value: 2, exponent: 3", {8}},
    {"logarithm, value: {type: exponential, value: 2}", {2}},
    {"ceiling, value: -1.5", {-1}},
    {"fraction, value: -1.25", {0.75}},
    {"modulo, value: -1, period: 3", {2}},
    {"step, value: [0.4, 0.5]", {0, 1}},
    {"smoothstep, value: 3, low: 2, high: 6", {0.15625}},
    {"sine, angle: {type: radians, angle: 30}", {0.5}},
    {"arctangent, rise: 1, run: -1", {2.35619}},
    {"wave, value: 0.25", {0.5}},
    {"wave, value: 0.125, frequency: 2, phase: 0.5, shape: wave_triangle", {0.5}},
    {"to_int, value: [-0.5, 2.5]", {-1, 2}},
    {"compare, a: 2, b: 2, test: greater_or_equal", {1}},
    {"select, condition: {type: compare, a: 2, b: 2}, then: 1, otherwise: [2, 3]", {2, 3}},
    {"choose, index: 7, options: [1, 2, 3]", {3}},
    {"distance, a: [1, 1], b: [4, 5]", {5}},
    {"reflect, direction: [1, -1, 0], normal: [0, 1, 0]", {1, 1, 0}},
    {"refract, direction: [0.6, -0.8, 0], normal: [0, 1, 0], ior: 2", {0.3, -0.95394, 0}},
    {"refract, direction: [0.6, -0.8, 0], normal: [0, 1, 0], ior: 0.5", {0, 0, 0}},
    {"rotate_vector, value: [1, 0, 0], axis: 1, angle: 120", {0, 1, 0}},
    {"transform_point, value: [0, 1, 0], matrix: $m", {1, 2, 5}},
    {"transform_vector, value: [1, 0, 0], matrix: $m", {0, 2, 0}},
    {"transform_point, value: [1, 2, 5], matrix: {type: inverse_transform, matrix: $m}", {0, 1, 0}},
    {"place_uv, coordinates: [0, 2], rotate: 90, scale: 3, offset: [0, 1]", {3, 0}},
    {"polar_uv, coordinates: [0.5, 0.25]", {0.75, 0.25}},
    {"sphere_uv, direction: [1, 1, 0]", {0.75, 0.75}},
    {"checker, uv: [-0.1, 0.1]", {1}},
    {"stripes, uv: [0.2, 0], scale: 1", {0}},
    {"dots, uv: [0.5, 0.7], scale: 1", {1}},
    {"grid_lines, uv: [0.5, 0.97], scale: 1", {1}},
    {"bricks, uv: [0.2, 0.2]", {1, 1, 1, 0.3, 0.6}},
    {"bricks, uv: [0.25, 0.1]", {0, 1, 0, 0, 0.8}},
    {"linear_gradient, uv: [1, 0], end: [2, 2]", {0.25}},
    {"noise, position: [1, 2, 3]", {0.5}},
    {"ramp, t: 0.75, colors: [0, 2, [4, 6, 8]]", {3, 4, 5}},
    {"ramp, t: 0.3, colors: [0, 2, 4], stops: [0.2, 0.4, 1]", {1, 1, 1}},
    {"ramp, t: -1, colors: [5, 2]", {5, 5, 5}},
    {"from_hsv, value: [0.75, 0.5, 2]", {1.5, 1, 2}},
    {"to_hsv, value: [1.5, 1, 2]", {0.75, 0.5, 2}},
    {"adjust_hsv, value: [1, 0, 0], hue: -0.5", {0, 1, 1}},
    {"contrast, value: 0.75, amount: 2", {1}},
    {"gamma, value: 0.25, amount: 2", {0.5}},
    {"to_srgb, value: [0.001, 0.5, 1]", {0.01292, 0.735357, 1}},
    {"from_srgb, value: [0.01292, 0.735357, 1]", {0.001, 0.5, 1}},
    {"blend, base: [0.25, 0.75, 0], layer: 0.8, mode: blend_overlay", {0.4, 0.9, 0}},
    {"blend, base: 0.5, layer: 0.5, mode: blend_screen, opacity: 0.5", {0.625, 0.625, 0.625}},
};

TEST_F(GraphNodes, GiveKnownValues) {
  std::string text =
      "nodes:\n  m: {type: make_transform, translate: [1, 2, 3], rotate: [90, 0, 90], scale: 2}\n";
  for (const Known& known : kKnown)
    text += fmt::format("  n{}: {{type: {}}}\n", &known - kKnown, known.node);
  const Graph graph = load(text);
  for (const Known& known : kKnown) {
    EXPECT_THAT(numbers(graph, fmt::format("n{}", &known - kKnown)), NumbersAre(known.output))
        << known.node;
  }
}

TEST_F(GraphNodes, NoisesStayInTheirRangesAndVary) {
  for (const char* type : {"noise", "turbulence", "ridges", "random", "marble", "wood_rings"}) {
    const Graph graph = load(
        fmt::format("nodes: {{n: {{type: {}, position: [$time, 0.3, $|time$ * 0.7]}}}}", type));
    std::vector<float> values;
    for (int i = -20; i < 20; ++i) values.push_back(numbers(graph, "n", i * 0.37)[0]);
    const auto [low, high] = std::ranges::minmax(values);
    EXPECT_TRUE(low >= 0 && high <= 1 && high - low > 0.2) << type << ": " << low << " to " << high;
  }
}

TEST_F(GraphNodes, HaveDescriptionsAndNamesOfTheirOwn) {
  const NodeLibrary library = NodeLibrary::standard(loader_);
  std::map<std::string, std::string> homes;
  for (const mdl::ModulePtr& module : library.modules()) {
    for (const auto& [name, entity] : module->exports) {
      const auto [home, is_new] = homes.emplace(name, module->name);
      EXPECT_TRUE(is_new) << name << " is in " << module->name << " and " << home->second;
    }
  }
  for (const NodeType* type : library.types()) {
    EXPECT_NE(annotation_text(type->overloads[0]->annotations, "::anno::description"), "")
        << type->name;
  }
}

}  // namespace
}  // namespace traxlab::graph
