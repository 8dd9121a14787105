// What is scheduled, shared and refused. Nothing here runs clang.
#include <fmt/core.h>

#include <numbers>

#include "tests/support/test_files.hpp"
#include "tests/workloads/frame/rendered.hpp"
#include "workloads/frame/planner.hpp"
#include "workloads/frame/shapes.hpp"

namespace traxlab::frame {
namespace {

using test::RefusesWith;
using testing::ElementsAre;

class Planning : public testing::Test {
 protected:
  graph::Graph load(const std::string& nodes, const std::vector<std::string>& settings = {}) {
    return graph::Graph::load("scene.yaml", loader_, {settings, "format: 1\nnodes:\n" + nodes});
  }

  std::vector<std::string> order(const std::string& nodes, const Options& options = {}) {
    const graph::Graph graph = load(nodes);
    Planner planner(graph, loader_, options);
    std::vector<std::string> names;
    for (const Pass& pass : planner.plan(0).passes) names.push_back(pass.name);
    return names;
  }

  std::string code(const std::string& nodes, const std::vector<std::string>& settings = {},
                   const Options& options = {}) {
    return Renderer(load(nodes, settings), loader_, options)
        .program(toolchain::Target::kChip)
        .generated;
  }

  auto refusal(const std::string& nodes, const Options& options = {}) {
    return [=, this] { Renderer(load(nodes), loader_, options); };
  }

  mdl::Loader loader_;
};

constexpr const char* kLitScene = R"(
  ball: {type: object, scale: 1, shader: {type: lambert_shader, tint: 0.5}}
  map: {type: shadow_map}
  lamp: {type: point_light, intensity: 9, shadow: $map}
  unused: {type: camera}
  eye: {type: camera}
  other: {type: camera, position: [5, 0, 0]}
  post: {type: post_stack, source: $eye, effects: [{type: blur}, {type: composite, other: $other}]}
  screen: {type: screen, source: $post}
)";

TEST_F(Planning, SchedulesEachPassOnceAfterWhatItReads) {
  EXPECT_THAT(order(kLitScene), ElementsAre("map", "eye", "other", "post[1]", "post[2]"));
  EXPECT_THAT(order(kLitScene, {.show = "post[1]"}), ElementsAre("map", "eye", "post[1]"));
  EXPECT_THAT(order(kLitScene, {.show = "map"}), ElementsAre("map"));
  EXPECT_THAT(order(kLitScene, {.show = "eye.depth"}), ElementsAre("map", "eye"));
  EXPECT_THAT(order(kLitScene, {.show = "ball.scale"}), ElementsAre("(output)"));
}

TEST_F(Planning, AScreenIsAPassOnlyIfItsSourceDoesNotFit) {
  EXPECT_THAT(order("  a: {type: camera, scale: 2}\n  b: {type: screen, source: $a}"),
              ElementsAre("a", "b"));
}

TEST_F(Planning, FindsThePictureWhateverTheOrderOfTheNodes) {
  const std::string late = "  ball: {type: object}\n  lamp: {type: point_light}\n";
  EXPECT_THAT(order("  eye: {type: camera}\n" + late), ElementsAre("eye"));
  EXPECT_THAT(order("  out: {type: screen, source: $eye}\n  eye: {type: camera}\n" + late +
                    "  spare: {type: noise}\n"),
              ElementsAre("eye"));
  EXPECT_THAT(order("  eye: {type: camera}\n"
                    "  wall: {type: object, shader: {type: image, texture: $eye@previous}}\n"),
              ElementsAre("eye"));
  EXPECT_THAT(order("  out: {type: screen, source: {type: camera}}\n  spare: {type: noise}\n"
                    "output: spare\n"),
              ElementsAre("(output)"));
  EXPECT_THAT(refusal(late), RefusesWith("add a 'camera' node"));
}

TEST_F(Planning, SaysWhatAPassTakesUnasked) {
  const std::string nodes =
      "  ball: {type: object}\n  lamp: {type: point_light}\n  eye: {type: camera}";
  EXPECT_THAT(Renderer(load(nodes), loader_).taken_by("eye"), ElementsAre("ball", "lamp"));
  EXPECT_THAT(Renderer(load(nodes, {"eye.lights=[$lamp]"}), loader_).taken_by("eye"),
              ElementsAre("ball"));
}

TEST_F(Planning, NoSizeFormatOrValueChangesTheCode) {
  EXPECT_EQ(code(kLitScene),
            code(kLitScene,
                 {"eye.format=srgba8", "post.scale=0.3", "map.size=17", "map.lens=all_around",
                  "lamp.intensity=2", "ball.shape=torus", "ball.rotate=[1, 2, 3]", "eye.samples=3"},
                 {.width = 99, .height = 7, .frames = 5}));
}

TEST_F(Planning, StepsOfOneEffectShareOneKernel) {
  const auto stack = [&](int steps) {
    std::string nodes = "  eye: {type: camera}\n  post:\n    type: post_stack\n    source: $eye\n";
    nodes += "    effects:\n      - {type: blur}\n";
    for (int i = 1; i < steps; ++i) nodes += fmt::format("      - {{type: blur, sigma: {}}}\n", i);
    return code(nodes);
  };
  EXPECT_EQ(stack(200), stack(1));
}

TEST_F(Planning, ManyShadersOfOneStructureStopAddingCode) {
  const auto scene = [&](int objects) {
    std::string nodes = "  eye: {type: camera}\n";
    for (int i = 0; i < objects; ++i) {
      nodes += fmt::format(
          "  o{0}: {{type: object, shape: quad, shader: {{type: lambert_shader, tint: {0}}}}}\n",
          i);
    }
    return code(nodes, {}, {.show = "eye"});
  };
  EXPECT_EQ(scene(100), scene(KernelMaker::kMostCopies));
}

TEST_F(Planning, RefusesWhatCannotBeRendered) {
  EXPECT_THAT(refusal("  wall: {type: object, shader: {type: image, texture: $eye}}\n"
                      "  eye: {type: camera}\n  out: {type: screen, source: $eye}"),
              RefusesWith("cycle: eye -> eye. Read $eye@previous"));
  EXPECT_THAT(refusal("  ball: {type: object}\n  cube: {type: cube_map}\n"
                      "  sums: {type: sh_capture, source: $cube}\n"
                      "  sky: {type: sh_light, coefficients: $sums}",
                      {.show = "cube"}),
              RefusesWith("cube -> sums -> cube"));
  const auto seen = [&](const std::string& object) {
    return refusal("  a: {type: object, " + object + "}\n  eye: {type: camera}", {.show = "eye"});
  };
  EXPECT_THAT(seen("model: absent.obj"), RefusesWith("scene.yaml:3:"));
  EXPECT_THAT(seen("model: absent.obj"), RefusesWith("a.model cannot be loaded: absent.obj"));
  EXPECT_THAT(seen("parent: {type: group, parent: $a}"), RefusesWith("a -> a/parent -> a"));
  EXPECT_THAT(seen("material: wood.mdl"), RefusesWith("list the file under 'import'"));
  EXPECT_THAT(seen("shader: {type: diffuse}"), RefusesWith("an object's 'material'"));
  EXPECT_THAT(seen("detail: 2"), RefusesWith("from 3 to 1024"));
  EXPECT_THAT(seen("scale: 1e20"), RefusesWith("'a' reaches farther than"));
  EXPECT_THAT(seen("shader: 1, material: {type: diffuse}"), RefusesWith("beside a material"));
  EXPECT_THAT(seen("shader: {type: image, texture: absent.png}"), RefusesWith("absent.png"));
  EXPECT_THAT(refusal("  eye: {type: camera, scale: 0}"), RefusesWith("eye.scale must be above 0"));
  EXPECT_THAT(refusal("  eye: {type: camera, size: [9, 70000]}"), RefusesWith("the most is 65536"));
  EXPECT_THAT(refusal("  paint: {type: diffuse}"), RefusesWith("give it to an object"));
  EXPECT_THAT(refusal(kLitScene, {.show = "post[3]"}), RefusesWith("has 2 steps"));
}

// By the divergence theorem, only a closed surface that faces outwards has the right volume.
TEST(Shapes, EncloseTheirVolumesAndHaveOutwardNormals) {
  using std::numbers::pi;
  for (const auto& [shape, volume] : {std::pair{Shape::kSphere, 4 * pi / 3},
                                      {Shape::kBox, 8},
                                      {Shape::kCylinder, 2 * pi},
                                      {Shape::kCone, 2 * pi / 3},
                                      {Shape::kTorus, 2 * pi * pi * 0.7 * 0.09}}) {
    const scene::Mesh mesh = make_shape(shape, 64, false);
    double sum = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
      const auto [a, b, c] = mesh.points(i);
      sum += dot(a - Vec3{3, 1, 2}, cross(b - a, c - a)) / 6;
      ASSERT_GT(dot(mesh.normals.at(i, 0, {}), unit(cross(b - a, c - a))), 0.98);
    }
    EXPECT_NEAR(sum / volume, 1, 0.01) << static_cast<int>(shape);
  }
}

}  // namespace
}  // namespace traxlab::frame
