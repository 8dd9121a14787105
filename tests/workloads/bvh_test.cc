// The BVH against Embree and a plain builder, and the views that are found with it.
#include <gtest/gtest.h>

#include <numeric>

#include "tests/workloads/embree_scene.hpp"
#include "tests/workloads/image_tracer.hpp"
#include "tests/workloads/shared_scenes.hpp"
#include "workloads/scene/layout.hpp"

namespace traxlab::scene {
namespace {

using test::ImageTracer;

void expect_embrees_hits(const Scene& scene) {
  const isa::MemoryImage image = lay_out(&scene, {});
  ImageTracer ours(image.words);
  const EmbreeScene embree(scene.mesh);
  const Box box = scene.bvh.nodes[0].box;
  const float size = largest(box.size());
  constexpr int kRays = 20'000;
  Random random;
  int hits = 0, differences = 0;
  for (int i = 0; i < kRays; ++i) {
    const Vec3 origin = box.centre() + random.vector() * (0.4F * size);
    // One ray in eight runs along an axis, where slab tests divide by zero.
    const Vec3 direction = i % 8 == 0 ? Vec3{0, -1, 0} : unit(random.vector());
    const RTCRayHit expected = embree.trace(origin, direction);
    const ImageTracer::Hit hit = ours.trace(origin, direction);
    const std::uint32_t triangle =
        hit.triangle == 0 ? ~0U : scene.bvh.order[image.words[hit.triangle + 9]];
    hits += hit.triangle != 0;
    // Models have triangles that coincide; either of them is right.
    differences +=
        triangle != expected.hit.primID && std::abs(hit.t - expected.ray.tfar) > 1e-6F * size;
  }
  EXPECT_GT(hits, kRays / 10);
  EXPECT_EQ(differences, 0);
}

TEST(Bvh, HitsEqualEmbreesAtAnyScaleAndPlace) {
  expect_embrees_hits(scene_of(soup(3000, 1, {}, false)));
  expect_embrees_hits(scene_of(soup(3000, 1e-4, {}, true)));
  expect_embrees_hits(scene_of(soup(3000, 1e7, {}, true)));
  expect_embrees_hits(scene_of(soup(3000, 1000, {4e6, -7e6, 1e6}, true)));
}

TEST(Bvh, HitsEqualEmbreesOnRealModels) {
  SKIP_WITHOUT_SHARED("data");
  for (const char* name : {"cornell", "sponza", "bunny"}) {
    SCOPED_TRACE(name);
    expect_embrees_hits(load_scene(test::shared_scene(name)));
  }
}

/// The cost, times the area, of the tree that sorting and sweeping every node in full makes.
double plain_sweep_cost(std::vector<Box> boxes) {
  const std::size_t count = boxes.size();
  const auto area = [](auto begin, auto end) {
    return std::accumulate(begin, end, Box{}, [](Box a, Box b) { return a.with(b); }).half_area();
  };
  const double whole = area(boxes.begin(), boxes.end());
  double best = whole * count;
  std::vector<Box> left, right;
  for (int axis = 0; axis < 3; ++axis) {
    std::sort(boxes.begin(), boxes.end(),
              [&](Box a, Box b) { return a.centre()[axis] < b.centre()[axis]; });
    for (auto split = boxes.begin() + 1; split != boxes.end(); ++split) {
      const double cost = whole + double{area(boxes.begin(), split)} * (split - boxes.begin()) +
                          double{area(split, boxes.end())} * (boxes.end() - split);
      if (cost >= best) continue;
      best = cost;
      left.assign(boxes.begin(), split);
      right.assign(split, boxes.end());
    }
  }
  return left.empty() ? best : whole + plain_sweep_cost(left) + plain_sweep_cost(right);
}

TEST(Bvh, CostsWhatAPlainFullSweepDoes) {
  const Mesh mesh = soup(400, 1, {}, false);
  std::vector<Box> boxes;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.points(i);
    boxes.push_back(Box{}.with(a).with(b).with(c));
  }
  double cost = 0;
  for (const BvhNode& node : build_bvh(mesh).nodes) {
    cost += double{node.box.half_area()} * std::max<int>(node.count, 1);
  }
  EXPECT_NEAR(cost / plain_sweep_cost(boxes), 1, 1e-6);
}

TEST(Bvh, CostsNoMoreThanSimtraxs) {
  SKIP_WITHOUT_SHARED("data");
  // Measured by scene_bench on SimTRaX's memory dumps.
  for (const auto& [name, cost] : {std::pair{"sponza", 69.29}, {"bunny", 53.37}, {"spot", 24.42}}) {
    const Scene scene = load_scene(test::shared_scene(name));
    EXPECT_LE(ImageTracer(lay_out(&scene, {}).words).sah_cost(), cost) << name;
  }
}

/// Expects each triangle once, inside its leaf's box, and small leaves. Returns the depth.
int checked_depth(const Mesh& mesh) {
  const Scene scene = scene_of(mesh);
  std::vector<int> uses(mesh.triangles.size());
  for (const BvhNode& node : scene.bvh.nodes) {
    EXPECT_LE(node.count, Bvh::kMaxLeafTriangles);
    for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
      ++uses[scene.bvh.order[i]];
      const auto [a, b, c] = mesh.points(scene.bvh.order[i]);
      EXPECT_EQ(node.box.with(a).with(b).with(c).size(), node.box.size());
    }
  }
  EXPECT_THAT(uses, testing::Each(1));
  return ImageTracer(lay_out(&scene, {}).words).depth();
}

TEST(Bvh, IsNeverDeeperThan32) {
  Mesh nested;  // the heuristic alone would peel these off one by one
  for (float size = 1e12F; size > 1e-18F; size /= 3) {  // NOLINT(bugprone-*): sizes, not a count
    for (int i = 0; i < 3; ++i) add_triangle(nested, {size, 0, 0}, {0, size, 0}, {0, 0, size});
  }
  EXPECT_THAT(checked_depth(nested), testing::AllOf(testing::Ge(28), testing::Le(32)));
}

TEST(Bvh, DividesTrianglesThatCoincideOrHaveNoArea) {
  Mesh same, points;
  for (int i = 0; i < 1000; ++i) {
    add_triangle(same, {0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    add_triangle(points, {5, 5, 5}, {5, 5, 5}, {5, 5, 5});
  }
  EXPECT_EQ(checked_depth(same), 5);
  EXPECT_EQ(checked_depth(points), 5);
}

ImageTracer::Coverage automatic_picture(const std::filesystem::path& model, int width = 32,
                                        int height = 32) {
  const Scene scene = load_scene({model, {}, {}});
  LayoutOptions options;
  options.width = width;
  options.height = height;
  return ImageTracer(lay_out(&scene, options).words).trace_picture(48);
}

TEST(Framing, ShowsTheWholeOfAnObjectInLight) {
  const test::ScratchFolder folder;
  const std::string tetrahedron = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
  for (const std::string& obj :
       std::vector<std::string>{"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n" + tetrahedron,
                                "v 0 0 0\nv 1e-5 0 0\nv 0 1e-5 0\nv 0 0 1e-5\n" + tetrahedron,
                                "v 0 0 0\nv 1e7 0 0\nv 0 1e7 0\nv 0 0 1e7\n" + tetrahedron,
                                "v 0 0 0\nv 0 1 0\nv 0 1 1\nv 0 0 1\nf 1 2 3 4",
                                "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4"}) {
    const auto model = folder.write("m.obj", obj);
    for (const auto& [width, height] : {std::pair{32, 32}, {48, 32}, {32, 48}}) {
      const ImageTracer::Coverage picture = automatic_picture(model, width, height);
      EXPECT_GT(picture.hit, width == height ? 0.2 : 0.13) << obj;
      EXPECT_GT(picture.lit, 0.8) << obj;
      EXPECT_FALSE(picture.touches_border) << obj;
    }
  }
}

TEST(Framing, LooksIntoRooms) {
  SKIP_WITHOUT_SHARED("data");
  for (const char* name : {"cornell", "sponza"}) {
    const std::filesystem::path model = test::shared_scene(name).model;
    const ImageTracer::Coverage picture = automatic_picture(model);
    EXPECT_GT(picture.hit, 0.9) << name;
    EXPECT_GT(picture.lit, 0.5) << name;
  }
  const View view = load_scene({test::shared_scene("cornell").model, {}, {}}).view;
  EXPECT_EQ(view.gaze, (Vec3{0, 1, 0}));
  EXPECT_EQ(view.up, (Vec3{0, 0, 1}));
}

}  // namespace
}  // namespace traxlab::scene
