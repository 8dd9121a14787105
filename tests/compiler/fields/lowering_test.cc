#include <fmt/core.h>

#include "compiler/backend/link_unit.hpp"
#include "tests/compiler/fields/fixture.hpp"

namespace traxlab::graph {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string code_of(const Sampled& sampled, const char* path = "distance") {
  backend::LinkUnit unit;
  unit.add(sampled.lowered.material, path);
  return unit.generate(backend::Language::kGlsl).source;
}

/// Each level is two copies of the one before, so there are 2^levels spheres, at 0, 1, 2, ...
std::string doubling(int levels) {
  std::string nodes = "  f0: {type: sphere_sdf, radius: 0.25}\n";
  for (int i = 1; i <= levels; ++i) {
    nodes += fmt::format(
        "  f{0}: {{type: combine_sdf, fields: [$f{1}, "
        "{{type: translate_field, field: $f{1}, translation: [{2}, 0, 0]}}]}}\n",
        i, i - 1, std::ldexp(1.0, i - 1));
  }
  return nodes;
}

using FieldLowering = Fields;

TEST_F(FieldLowering, EvaluatesASharedFieldAtEachOperatorsPoint) {
  const Sampled row = output_of(doubling(6));
  for (int i = 0; i < 64; i += 7) EXPECT_EQ(row.distance({static_cast<float>(i), 1, 0}), 0.75);
  EXPECT_EQ(row.distance({65, 0, 0}), 1.75);
}

TEST_F(FieldLowering, MakesCodeThatIsLinearInTheGraph) {
  const std::size_t small = code_of(output_of(doubling(20))).size();
  EXPECT_LT(code_of(output_of(doubling(40))).size(), small * 5 / 2);
}

TEST_F(FieldLowering, JoinsALongListWithoutNestingCalls) {
  std::string spheres;
  for (int i = 0; i < 700; ++i)
    spheres += fmt::format("{{type: sphere_sdf, center: [{}, 0, 0]}}, ", 3 * i);
  const Sampled row = field("{type: combine_sdf, method: union_smooth, fields: [" + spheres + "]}");
  EXPECT_EQ(row.distance({2097, 3, 0}), 2);
  EXPECT_THAT(code_of(row), HasSubstr("mdl_sqrt"));
}

TEST_F(FieldLowering, EvaluatesASubgraphAtBothPointsWhetherOrNotItIsAFunction) {
  for (const int padding : {1, 40}) {
    std::string text = R"(
  a: {type: translate_field, translation: [5, 0, 0], field: {type: ball, r: 1}}
  b: {type: twice, part: {type: twice, gap: 1, part: {type: ball, r: 0.25}}}
  both: {type: combine_sdf, fields: [$a, {type: rotate_field, rotation: [0, 0, 90], field: $b}]}
subgraphs:
  twice:
    inputs: {part: Field, gap: 10.0}
    nodes:
      n: {type: repeat_field_at_points, field: $part, points: [[0, 0, 0], [$gap, 0, 0]]}
  ball:
    inputs: {r: 1.0}
    nodes:
      n0: {type: sphere_sdf, radius: $r}
)";
    for (int i = 1; i <= padding; ++i)
      text += fmt::format("      n{}: {{type: translate_uv, field: $n{}}}\n", i, i - 1);
    const Sampled both = output_of(text);
    EXPECT_NEAR(both.distance({5, 0, 0}), -1, 1e-5);
    EXPECT_NEAR(both.distance({0, 11, 0}), -0.25, 1e-5);
  }
}

TEST_F(FieldLowering, CompilesOnlyVariationsIn) {
  const std::string nodes = R"(
  ring: {type: torus_sdf, radius: 1}
  many: {type: polar_repeat, field: {type: rotate_field, field: $ring}})";
  const auto hash = [&](const std::string& setting) {
    return output_of(nodes, {setting}).lowered.material.hash();
  };
  for (const char* setting :
       {"ring.thickness=0", "many.repetitions=10000", "many/field.rotation=9"})
    EXPECT_EQ(hash(setting), hash("ring.radius=2")) << setting;
  EXPECT_NE(hash("ring.axis=x"), hash("ring.radius=2"));
  EXPECT_NE(hash("many.mirror=true"), hash("ring.radius=2"));
}

TEST_F(FieldLowering, LeavesColourAndUniformWorkOutOfTheDistance) {
  const std::string shape = "{type: rotate_field, rotation: 20, field: {type: sphere_sdf}}";
  const Sampled plain = field(shape);
  const Sampled painted = field("{type: set_sdf_material, field: " + shape +
                                ", color_field: {type: sub_div_pattern_3d}}");
  EXPECT_THAT(code_of(painted, "tint"), HasSubstr("for (;;)"));
  EXPECT_EQ(std::ranges::count(code_of(painted), ';'), std::ranges::count(code_of(plain), ';'));
  EXPECT_THAT(code_of(plain), testing::Not(HasSubstr("sin")));
}

TEST_F(FieldLowering, KeepsPrecomputedArgumentsUpWithTheClock) {
  const Graph graph = load(
      "  f: {type: twist_field, amount: {keys: {0: 0, 1: 90}}, field: {type: box_sdf, size: "
      "$time}}");
  const auto at = [&](double time) {
    return graph.lower(graph.output(), {.time = time, .precomputes = true});
  };
  EXPECT_EQ(at(0).arguments_at(0.5), at(0.5).material.arguments());
  EXPECT_NE(at(0).material.arguments().back(), at(0.5).material.arguments().back());
}

TEST_F(FieldLowering, RunsCustomCodeAtTheMovedPoint) {
  const Sampled custom = output_of(R"(
  own: {type: custom_sdf, Offset: [0, 1, 0], A: 2, D: 0.5, code: "length(p - Offset) - A * B + C * D"}
  moved: {type: translate_field, field: $own, translation: [3, 0, 0]})");
  EXPECT_EQ(custom.distance({3, 1, 4}), 2.5);
}

TEST_F(FieldLowering, PointsIntoTheFileForAnErrorInCustomCode) {
  EXPECT_THAT(error_of("  f:\n    type: custom_sdf\n    code: |\n      float r = length(p);\n"
                       "      return r - Ofset.x;\n"),
              AllOf(HasSubstr("g.yaml:7:18"), HasSubstr("Offset")));
  EXPECT_THAT(error_of("  f: {type: custom_sdf}"),
              AllOf(HasSubstr("g.yaml:3"), HasSubstr("'code'")));
}

TEST_F(FieldLowering, RefusesAPositionThatItCannotMove) {
  EXPECT_THAT(error_of(R"(
  radius: {code: "if (position().x > 0.0) return 1.0; return 2.0;"}
  f: {type: twist_field, field: {type: sphere_sdf, radius: $radius}})"),
              AllOf(HasSubstr("g.yaml:4"), HasSubstr("make the position a parameter")));
}

constexpr const char* kWithPresets = R"(
  f:
    type: repeat_field_limit
    field: {type: sphere_sdf}
    size: 4
    presets:
      few: {stop: 0}
      many: {stop: 4, size: 8, start: -1}
      turned: {axis: z}
)";

TEST_F(FieldLowering, BlendsPresetsWithoutNewCode) {
  const auto under = [&](const std::string& preset) {
    return output_of(kWithPresets, {"f.preset=" + preset});
  };
  EXPECT_EQ(under("few").distance({100, 0, 0}), 99);
  EXPECT_EQ(under("many").distance({100, 0, 0}), 67);
  EXPECT_EQ(under("few").lowered.material.hash(), under("many").lowered.material.hash());
  const Sampled half = under("{from: few, to: many, blend: 0.5}");
  const Sampled most = under("{from: few, to: many, blend: 0.7}");
  EXPECT_EQ(half.distance({100, 0, 0}), 99 - 2 * 6);
  EXPECT_NEAR(most.distance({100, 0, 0}), 99 - 3 * 6.8, 1e-4);
  EXPECT_EQ(half.lowered.material.hash(), most.lowered.material.hash());
}

TEST_F(FieldLowering, ExplainsABadPreset) {
  const std::string nodes = kWithPresets;
  EXPECT_THAT(error_of(nodes + "    preset: mny"),
              AllOf(HasSubstr("g.yaml:12"), HasSubstr("many")));
  EXPECT_THAT(error_of(nodes + "      bad: {sise: 1}"),
              AllOf(HasSubstr("g.yaml:12"), HasSubstr("size")));
  EXPECT_THAT(error_of(nodes + "    preset: {from: few, to: turned, blend: 0.5}"),
              AllOf(HasSubstr("g.yaml:11"), HasSubstr("only numbers can be blended")));
  EXPECT_THAT(error_of(nodes + "    preset: {from: few, to: many}"), HasSubstr("'blend'"));
}

}  // namespace
}  // namespace traxlab::graph
