// The rewriting system, with rules that users write.
#include "tests/distill/fixture.hpp"

namespace traxlab::test {
namespace {

using testing::ElementsAre;

class Rules : public Distilling {
 protected:
  distill::Model with_rules(const std::string& text, const std::string& base = "diffuse") {
    return distill::Model(base, {folder_.write("my own.rules", text)});
  }

  static std::vector<std::string> names_of_steps(const distill::Distilled& result) {
    std::vector<std::string> names;
    for (const distill::Step& step : result.steps) names.push_back(step.rule.text);
    return names;
  }
};

TEST_F(Rules, AUsersRuleComesBeforeTheModels) {
  const distill::Distilled result = distill::distill(
      with_bsdf("weighted_layer(0.5, sheen_bsdf(0.3, color(0.8)), matte(color(0.2)))"),
      with_rules("rule plain_cloth: lobes_of(sheen_bsdf(tint)) -> lobes(diffuse: tint);"));
  EXPECT_FLOAT_EQ(number(result, "tint"), 0.5F);
  EXPECT_THAT(names_of_steps(result),
              testing::IsSupersetOf({"plain_cloth", "diffuse", "weighted_layer"}));
  EXPECT_THAT(names_of_steps(result), testing::Not(testing::Contains("sheen")));
}

TEST_F(Rules, PatternsNestAndTestConstantsAndGuards) {
  const distill::Model rules = with_rules(R"(
      rule clear: tint(tint: c, base: specular_bsdf(mode: scatter_transmit, tint: 1)) if max_value(c) < 0.5
        -> df::diffuse_reflection_bsdf(c * 2.0);)");
  const auto tint_for = [&](const std::string& bsdf) {
    return number(distill::distill(with_bsdf(bsdf), rules), "tint");
  };
  EXPECT_FLOAT_EQ(tint_for("tint(color(0.25), specular_bsdf(mode: scatter_transmit))"), 0.5F);
  EXPECT_FLOAT_EQ(tint_for("tint(color(0.75), specular_bsdf(mode: scatter_transmit))"), 0.75F);
  EXPECT_FLOAT_EQ(tint_for("tint(color(0.25), specular_bsdf())"), 0.25F);
  EXPECT_FLOAT_EQ(tint_for("tint(color(0.25), specular_bsdf(color(0.5), scatter_transmit))"),
                  0.125F);
}

TEST_F(Rules, RulesThatUndoEachOtherStillEnd) {
  const distill::Distilled result = distill::distill(with_bsdf("matte(color(0.8))"), with_rules(R"(
      rule there: diffuse_reflection_bsdf(tint) -> df::specular_bsdf(tint * 0.5);
      rule back: specular_bsdf(tint) -> df::diffuse_reflection_bsdf(tint * 0.5);)"));
  EXPECT_THAT(names_of_steps(result), ElementsAre("there", "back"));
  EXPECT_FLOAT_EQ(number(result, "tint"), 0.2F);
}

TEST_F(Rules, AFileMayBeAWholeModel) {
  const auto file = folder_.write(
      "grey.rules",
      "\xEF\xBB\xBFuse \"surface.rules\"; /* a\r\n comment; */\r\nstruct grey { float level; };\r\n"
      "operator grey fit(material);\r\n"
      "material shape(grey p, material m) =\r\n"
      "\tmaterial(surface: material_surface(df::specular_bsdf(color(p.level))));\r\n"
      "rule only: fit(m) -> grey(average(look(m).scattering.diffuse)); // that is all");
  const distill::Distilled result =
      distill::distill(with_bsdf("matte(color(0.1, 0.2, 0.6))"), distill::Model(file));
  EXPECT_FLOAT_EQ(number(result, "level"), 0.3F);
  EXPECT_EQ(result.paths.at(0).path, "surface.scattering.tint");
  EXPECT_EQ(result.steps.back().rule.line, 7U);
}

TEST_F(Rules, ABadFileIsRefusedWithItsLineAndCause) {
  const std::pair<const char*, const char*> kCases[] = {
      {"rule a: lobes_of(difuse_reflection_bsdf(tint)) -> lobes();",
       ":2: 'difuse_reflection_bsdf' is no function of ::df that gives a bsdf; did you mean "
       "'diffuse_reflection_bsdf'"},
      {"rule a: specular_bsdf(\ntnit) -> bsdf();", ":3: in specular_bsdf: unknown operand 'tnit'"},
      {"rule a: specular_bsdf(tint)\n->\ndf::specular_bsdf(tnit);", ":4: "},
      {"rule a: lobes_of(specular_bsdf(tint)) -> tint;", ":2: "},
      {"rule a: specular_bsdf(tint) bsdf();", ":2: expected '->'"},
      {"rule a: specular_bsdf(tint) -> bsdf(", ":2: the rule's result does not end in ';'"},
      {"rule a: weighted_layer(layer: x, base: x) -> x;", ":2: 'x' stands for two things"},
      {"rule a: lobes_of(x) -> lobes_of(x);", ":2: this rule might never end"},
      {"rule a: lobes_of(tint(base)) -> lobes_of(df::tint(color(0.5), base));",
       ":2: this rule might never end"},
      {"lobes f(bsdf b) = lobes_of(b);", ":2: 'lobes_of' is an operator"},
      {"operator float f(float);", ":2: an operator takes a bsdf"},
      {"use \"nowhere.rules\";", ":2: \"nowhere.rules\" is neither beside"},
      {"/* open", ":2: this comment is never closed"}};
  for (const auto& [text, complaint] : kCases) {
    const std::string file = std::string("// mine\n") + text;
    EXPECT_THAT([&] { with_rules(file); }, RefusesWith(std::string("my own.rules") + complaint));
  }
  EXPECT_THAT([&] { distill::Model(folder_.write("empty.rules", "").string()); },
              RefusesWith("a model needs"));
  EXPECT_THAT([] { distill::Model("ue5"); }, RefusesWith("did you mean 'ue4'"));
}

TEST_F(Rules, ATermThatNoRuleMatchesIsNamed) {
  const auto file = folder_.write("few.rules", R"(
      struct s { color c; }; operator color of(bsdf); operator s fit(material);
      material shape(s p, material m) = material(surface: material_surface(df::specular_bsdf(p.c)));
      rule top: fit(m) -> s(of(m.surface.scattering));)");
  EXPECT_THAT([&] { distill::distill(with_bsdf("ggx(0.5)"), distill::Model(file)); },
              RefusesWith("says what of(df::microfacet_ggx_smith_bsdf) is"));
}

TEST_F(Rules, ASharedTermIsRewrittenOnce) {
  constexpr int kDepth = 100;
  std::string lets = "bsdf b0 = matte(color(u()));";
  for (int i = 1; i <= kDepth; ++i) {
    lets += fmt::format("bsdf b{0} = weighted_layer(v(), tint(color(0.5), b{1}), b{1});", i, i - 1);
  }
  const distill::Distilled result = distill::distill(
      compiled(fmt::format("export material it() = let {{ {} }} in of(b{});", lets, kDepth)),
      model("ue4"));
  EXPECT_EQ(std::ranges::count(names_of_steps(result), "weighted_layer"), kDepth);
  EXPECT_LT(post_order(result.material.root()).size(), 10U * kDepth);
}

}  // namespace
}  // namespace traxlab::test
