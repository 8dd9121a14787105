// Light within objects, against closed forms.
#include <cmath>

#include "tests/workloads/tracer/stage.hpp"

namespace traxlab::test {
namespace {

Vec3 beer(Vec3 coefficient, float distance) {
  return {std::exp(-coefficient.x * distance), std::exp(-coefficient.y * distance),
          std::exp(-coefficient.z * distance)};
}

/// What a pile of boundaries between those indices lets straight through (Stokes, 1862).
double through_boundaries(const std::vector<double>& indices) {
  double odds = 0;
  for (std::size_t i = 1; i < indices.size(); ++i) {
    const double reflected =
        std::pow((indices[i] - indices[i - 1]) / (indices[i] + indices[i - 1]), 2);
    odds += reflected / (1 - reflected);
  }
  return 1 / (1 + odds);
}

/// The camera looks down on a floor of radiance 1.
class Media : public Stage {
 protected:
  Media() {
    add_floor("lamp");
    set("lamp:glow=color(1)");
  }
};

TEST_F(Media, AbsorptionFollowsBeersLaw) {
  add_box("glass", {0, 0, 3}, {9, 9, 1});
  set("glass:absorption=color(0.1,0.5,2)");
  EXPECT_THAT(color(), IsColor(beer({0.1F, 0.5F, 2}, 2), 2e-3F));
  EXPECT_THAT(color("--param meters=0.25"), IsColor(beer({0.1F, 0.5F, 2}, 0.5F), 2e-3F));
  look({0, 0, 3.5F}, {0, 0, 0});
  EXPECT_THAT(color(), IsColor(beer({0.1F, 0.5F, 2}, 1.5F), 2e-3F)) << "from within";
}

TEST_F(Media, AnObjectThatIsInsideOutStillEncloses) {
  add_box("glass", {0, 0, 3}, {-9, -9, -1});
  set("glass:absorption=color(0.5)");
  EXPECT_THAT(color(), IsGrey(std::exp(-1), 2e-3F));
}

TEST_F(Media, ScatteringTakesLightOutOfABeam) {
  // With so small a lamp, next to nothing is scattered back in.
  set("lamp:glow=color(0)");
  add_floor("wall", 1, 0.02F);
  set("wall:glow=color(1)");
  add_box("glass", {0, 0, 5}, {9, 9, 1});
  set("glass:scattering=color(0.1,0.3,0.6)");
  set("glass:absorption=color(0.1)");
  EXPECT_THAT(color("--num-samples 2048"), IsColor(beer({0.2F, 0.4F, 0.7F}, 2), 0.02F));
}

TEST_F(Media, AVolumeGlowsAlongTheWay) {
  set("lamp:glow=color(0)");
  add_box("glass", {0, 0, 3}, {9, 9, 1});
  set("glass:glow=color(3)");
  set("glass:absorption=color(0,0.001,2)");
  EXPECT_THAT(color(), IsColor({6, 5.994F, 1.5F * (1 - std::exp(-4.F))}, 2e-3F));
}

TEST_F(Media, ACloudVanishesInAFurnace) {
  add_box("glass", {0, 0, 3}, {1, 1, 1});
  for (const char* each : {"glass:scattering=color(1,2,3)", "glass:bias=0.6", "glass:ior=1.3"}) {
    set(each);
  }
  for (const char* strategy : kStrategies) {
    EXPECT_THAT(
        color(std::string("--background 1 1 1 --num-samples 4096 --param sampling=") + strategy),
        IsGrey(1, 0.02F));
  }
}

TEST_F(Media, ALampWithinAVolumeIsDimmedOnBothLegs) {
  add_box("water", {0, 0, 20}, {30, 30, 19});
  set("water:absorption=color(0.2)");
  add_floor("ground", 2, 1);
  set("ground:tint=color(1)");
  set("lamp:glow=color(0)");
  look({0, 0, 5}, {0, 0, 0});
  folder_.write("a.light", "0 0 4");
  const Vec3 dimmed = color("--light-file a.light");
  set("water:absorption=color(0)");
  EXPECT_THAT(dimmed, IsColor(color("--light-file a.light") * std::exp(-0.2F * (2 + 3)), 2e-3F));
}

TEST_F(Media, EachBoundarySeesTheIndicesOnItsTwoSides) {
  add_box("glass", {0, 0, 5}, {9, 9, 3});
  add_box("water", {0, 0, 5}, {8, 8, 1});
  set("glass:ior=2.5");
  set("water:ior=1.5");
  EXPECT_THAT(color("--num-samples 4096 --ray-depth 50"),
              IsGrey(through_boundaries({1, 2.5, 1.5, 2.5, 1}), 0.01F));
}

TEST_F(Media, WhereObjectsOverlapTheLastEnteredFillsTheSpace) {
  add_box("glass", {0, 0, 6}, {9, 9, 2});
  add_box("water", {0, 0, 3}, {8, 8, 2});
  set("glass:absorption=color(0.5,0,0)");
  set("water:absorption=color(0,0.25,0)");
  EXPECT_THAT(color(), IsColor({std::exp(-0.5F * 3), std::exp(-0.25F * 4), 1}, 2e-3F));
  set("water:absorption=color(0)");
  set("glass:absorption=color(0)");
  set("glass:ior=2.5");
  set("water:ior=1.5");
  EXPECT_THAT(color("--num-samples 4096 --ray-depth 50"),
              IsGrey(through_boundaries({1, 2.5, 1.5, 1}), 0.01F));
}

}  // namespace
}  // namespace traxlab::test
