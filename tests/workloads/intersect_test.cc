// The three ways to intersect rays, in each layout: against Embree, against testing every triangle,
// and against each other.
#include <gtest/gtest.h>

#include <cstring>

#include "compiler/toolchain/compile.hpp"
#include "compiler/toolchain/native.hpp"
#include "compiler/toolchain/program_inputs.hpp"
#include "sim/chip/simulation.hpp"
#include "sim/units/raytri.hpp"
#include "support/data_directory.hpp"
#include "tests/workloads/embree_scene.hpp"
#include "tests/workloads/shared_scenes.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/scene/memory_map.hpp"

namespace traxlab::scene {
namespace {

using toolchain::Target;

constexpr const char* kProbeProgram = R"(#include "bvh.hpp"
void trax_main() {
  const Bvh bvh;
  const TraxData probes = trax_data("probes");
  for (int at; (at = 12 * atomicinc(0)) < probes.words;) {
    at += probes.address;
    const Ray ray = {load_vector(at), load_vector(at, 3)};
    const Hit hit = bvh.nearest_hit(ray, loadf(at, 6));
    storef(hit.t, at, 7);
    storei(hit ? loadi(hit.triangle, 9) : -1, at, 8);
    storef(hit.u, at, 9);
    storef(hit.v, at, 10);
    storei(bvh.is_blocked(ray, loadf(at, 6)), at, 11);
  }
})";

struct Found {
  float t = 0;
  int triangle = -1;  ///< its place in the BVH's order
  float u = 0, v = 0;
  int is_blocked = 0;

  bool operator==(const Found&) const = default;
};
struct Probe {
  Vec3 origin, direction;
  float limit = 1e30F;
  Found found = {};
};
using Probes = std::vector<Probe>;

std::filesystem::path probe_program(Target target) {
  static const test::ScratchFolder folder;
  return toolchain::compile({.sources = {folder.write("probe.cc", kProbeProgram)},
                             .target = target,
                             .include_directories = {data_directory() / "workloads/programs"}})
      .executable;
}

Probes trace(const Scene& scene, Probes probes, const std::string& way, LayoutOptions layout,
             Target target) {
  const std::filesystem::path executable = probe_program(target);
  const std::size_t bytes = probes.size() * sizeof(Probe);
  toolchain::ProgramInputs inputs(executable, {"intersect=" + way}, {});
  inputs.add_array("probes", {reinterpret_cast<const char*>(probes.data()), bytes});
  layout.width = layout.height = 1;
  layout.program = {[&](auto& words) { inputs.append_to(words); }, 0};
  isa::MemoryImage image = lay_out(&scene, layout);
  const std::size_t address = image.words[TRAX_END_MEMORY] - bytes / 4;
  if (target == Target::kNative) {
    EXPECT_FALSE(toolchain::run_native(executable, image, {.jobs = 1}).fault.has_value());
  } else {
    sim::Machine machine;
    for (sim::UnitConfig& unit : machine.tm.units) unit.count = std::max(unit.count, 1U);
    sim::Simulation simulation(machine, image);
    EXPECT_EQ(simulation.launch(isa::load_program(executable)).ending, sim::Ending::kFinished);
    image.words.assign(simulation.memory().begin(), simulation.memory().end());
  }
  std::memcpy(static_cast<void*>(probes.data()), &image.words[address], bytes);
  return probes;
}

/// The hits, which must be the same to the bit whichever way they are found.
Probes trace_every_way(const Scene& scene, const Probes& probes, Target target = Target::kNative) {
  Probes expected = trace(scene, probes, "software", {}, Target::kNative);
  std::array<LayoutOptions, 3> layouts;
  layouts[1].wide_bvh = true;
  layouts[2].subtree_size = 512;
  for (const LayoutOptions& layout : layouts) {
    for (const char* way : {"software", "pipelines", "traversal"}) {
      EXPECT_TRUE(std::ranges::equal(trace(scene, probes, way, layout, target), expected, {},
                                     &Probe::found, &Probe::found))
          << way << " in layout " << &layout - layouts.data();
    }
  }
  for (const Probe& probe : expected) EXPECT_EQ(probe.found.is_blocked, probe.found.triangle >= 0);
  return expected;
}

int count_hits(const Probes& traced) {
  return std::ranges::count_if(traced, [](const Probe& each) { return each.found.triangle >= 0; });
}

/// Where triangles meet or coincide, any of them is right.
int differences_from_embree(const Scene& scene, const Probes& traced) {
  const EmbreeScene embree(scene.mesh);
  const float size = largest(scene.bvh.nodes[0].box.size());
  return std::ranges::count_if(traced, [&](const Probe& probe) {
    const RTCRayHit theirs = embree.trace(probe.origin, probe.direction);
    const Found& ours = probe.found;
    if (ours.triangle < 0) return theirs.hit.primID != RTC_INVALID_GEOMETRY_ID;
    const float apart = std::abs(ours.t - theirs.ray.tfar) * length(probe.direction);
    return apart > size * (scene.bvh.order[ours.triangle] == theirs.hit.primID ? 1e-4F : 1e-6F);
  });
}

int differences_from_every_triangle(const Scene& scene, const Probes& traced) {
  const auto plain = [](Vec3 v) { return units::Float3{v.x, v.y, v.z}; };
  return std::ranges::count_if(traced, [&](const Probe& probe) {
    const units::PreparedRay ray = units::prepare_ray(plain(probe.origin), plain(probe.direction));
    Found best{probe.limit};
    for (int place = 0; const std::uint32_t index : scene.bvh.order) {
      const auto [a, b, c] = scene.mesh.points(index);
      const units::TriangleHit hit = units::RayTri::compute(
          {ray.origin, ray.inverse, best.t, plain(a), plain(b), plain(c), ray.shear});
      if (hit && hit.t < best.t) best = {hit.t, place, hit.u, hit.v, 1};
      ++place;
    }
    return best != probe.found;
  });
}

constexpr std::array<Vec3, 6> kAxes = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {-0.F, -1, -0.F}, {0, -0.F, -1}}};

/// From within the scene. One in four runs along an axis.
Probes scattered(const Scene& scene, int count) {
  const Box box = scene.bvh.nodes[0].box;
  Random random;
  Probes probes;
  for (int i = 0; i < count; ++i) {
    const Vec3 origin = box.centre() + random.vector() * (0.4F * largest(box.size()));
    probes.push_back({origin, i % 4 == 0 ? kAxes[i / 4 % 6] : random.vector()});
  }
  return probes;
}

/// A closed cube from -n to n, with whole coordinates until `bend` moves them. Each triangle of one
/// face is there twice.
template <class Bend>
Scene lattice_cube(int n, Bend bend) {
  Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    const Vec3 middle = kAxes[face] * n, right = kAxes[(face + 1) % 3], up = kAxes[(face + 2) % 3];
    const auto at = [&](int i, int j) { return bend(middle + right * i + up * j); };
    for (int cell = 0; cell < 4 * n * n * (face == 0 ? 2 : 1); ++cell) {
      const int i = cell % (2 * n) - n, j = cell / (2 * n) % (2 * n) - n;
      add_triangle(mesh, at(i, j), at(i + 1, j), at(i + 1, j + 1));
      add_triangle(mesh, at(i, j + 1), at(i + 1, j + 1), at(i, j));
    }
  }
  return scene_of(std::move(mesh));
}

/// Lumpy, and with no coordinate that is a round number.
Scene lumpy_ball(int n, float scale, Vec3 centre) {
  return lattice_cube(n, [&](Vec3 point) {
    return centre + unit(point) * (scale * (1 + 0.03F * std::sin(dot(point, {7, 11, 13}))));
  });
}

/// Through every vertex, and two points of every edge.
Probes aimed_at_edges(const Scene& scene, Vec3 origin) {
  Random random;
  Probes probes;
  for (std::size_t i = 0; i < scene.mesh.triangles.size(); ++i) {
    const auto corners = scene.mesh.points(i);
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 start = corners[corner], edge = corners[(corner + 1) % 3] - start;
      for (const float along : {0.F, 0.5F, random.number()}) {
        probes.push_back({origin, start + edge * along - origin});
      }
    }
  }
  return probes;
}

/// Each begins before an edge and runs along it, in the planes of two triangles.
Probes running_along_edges(const Scene& scene) {
  Probes probes;
  for (std::size_t i = 0; i < scene.mesh.triangles.size(); ++i) {
    const auto [a, b, c] = scene.mesh.points(i);
    probes.insert(probes.end(), {{a - (b - a) * 0.5F, b - a}, {c - (a - c) * 20, a - c}});
  }
  return probes;
}

TEST(Intersect, HitsEqualEmbreesAtAnyScaleAndPlace) {
  for (const Mesh& mesh : {soup(2000, 1, {}, false), soup(2000, 1e-4, {}, true),
                           soup(2000, 1e11, {}, true), soup(2000, 1000, {4e6, -7e6, 1e6}, true)}) {
    const Scene scene = scene_of(mesh);
    const Probes traced = trace_every_way(scene, scattered(scene, 8000));
    EXPECT_GT(count_hits(traced), 800);
    EXPECT_EQ(differences_from_embree(scene, traced), 0);
  }
}

TEST(Intersect, HitsEqualEmbreesOnRealModels) {
  SKIP_WITHOUT_SHARED("data");
  for (const char* name : {"cornell", "sponza", "bunny"}) {
    const Scene scene = load_scene(test::shared_scene(name));
    const Probes traced = trace_every_way(scene, scattered(scene, 20'000));
    EXPECT_GT(count_hits(traced), 2000) << name;
    EXPECT_EQ(differences_from_embree(scene, traced), 0) << name;
  }
}

TEST(Intersect, RaysExactlyAlongAxesEdgesAndFacesEqualEmbrees) {
  const Scene scene = lattice_cube(3, [](Vec3 point) { return point; });
  Probes probes = running_along_edges(scene);
  for (int i = 0; i < 17 * 17 * 17; ++i) {
    const std::array halves = {i % 17, i / 17 % 17, i / (17 * 17)};
    const Vec3 origin = Vec3{halves[0] - 8.F, halves[1] - 8.F, halves[2] - 8.F} * 0.5F;
    probes.insert(probes.end(),
                  {{origin, kAxes[i % 6]}, {origin, kAxes[i % 6] + kAxes[(i + 1) % 6]}});
  }
  Probes traced = trace_every_way(scene, probes);
  EXPECT_GT(count_hits(traced), 4000);
  // Embree misses a box if a ray runs in the plane of one of its upper faces. The cube is
  // symmetric, so Embree is asked about that ray's mirror image.
  for (Probe& probe : traced) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      if (probe.direction.*axis == 0) probe.origin.*axis = -std::abs(probe.origin.*axis);
    }
  }
  EXPECT_EQ(differences_from_embree(scene, traced), 0);
}

TEST(Intersect, NoRayLeavesAClosedMeshThroughAnEdgeOrAVertex) {
  for (const auto& [scale, centre] :
       {std::pair{1.F, Vec3{}}, {1e-5F, {}}, {3e9F, {}}, {10.F, {3000, -500, 70}}}) {
    const Scene scene = lumpy_ball(6, scale, centre);
    Probes traced =
        trace_every_way(scene, aimed_at_edges(scene, centre + Vec3{.11, -.07, .05} * scale));
    EXPECT_EQ(count_hits(traced), traced.size()) << scale;
    // Embree lets a few through.
    const EmbreeScene embree(scene.mesh);
    const auto leaks = [&](const Probe& probe) {
      return embree.trace(probe.origin, probe.direction).hit.primID == RTC_INVALID_GEOMETRY_ID;
    };
    EXPECT_LT(std::erase_if(traced, leaks), 20) << scale;
    EXPECT_EQ(differences_from_embree(scene, traced), 0) << scale;
  }
}

TEST(Intersect, NoBoxHidesAHitAndTiesGoToTheFirstTriangle) {
  for (const Scene& scene :
       {lumpy_ball(2, 1, {}), lattice_cube(2, [](Vec3 p) { return p * .1F; })}) {
    // The last origin is much too far away for the boxes' padding to help.
    for (const Probes& probes : {running_along_edges(scene), aimed_at_edges(scene, {.01, .02, .03}),
                                 aimed_at_edges(scene, {3e3, -1e3, 7e3})}) {
      EXPECT_EQ(differences_from_every_triangle(scene, trace_every_way(scene, probes)), 0);
    }
  }
}

TEST(Intersect, GivesDistanceAndWeightsWithinTheLimitOnly) {
  Mesh mesh;
  add_triangle(mesh, {4, 0, 2}, {0, 0, 2}, {0, 8, 2});
  const Vec3 from = {1, 1, 0};
  const Probes traced = trace_every_way(scene_of(mesh), {{from, {0, 0, 4}},
                                                         {from, {0, 0, 4}, Box::kInfinity},
                                                         {from, {0, 0, 4}, 0.5F},
                                                         {from, {0, 0, -1}},
                                                         {{1, 1, 2}, {0, 0, 1}},
                                                         {from, {0, 0, 0}},
                                                         {from, {NAN, 0, 1}}});
  EXPECT_EQ(traced[0].found, (Found{0.5F, 0, 0.25F, 0.125F, 1}));
  EXPECT_EQ(traced[1].found, traced[0].found);
  EXPECT_EQ(count_hits(traced), 2);
}

TEST(Intersect, TheDeepestTreeFitsTheStackInEitherLayout) {
  Mesh nested;  // every box holds the corner, so a ray there postpones all that it can
  for (int i = 0; i < 600; ++i) {
    const float size = std::pow(0.93F, static_cast<float>(i)) * 1e9F;
    add_triangle(nested, {size, 0, 0}, {0, size, 0}, {0, 0, size});
  }
  const Scene scene = scene_of(nested);
  const Probes traced = trace_every_way(scene, {{{}, {1, 1, 1}}, {{1e9, 1e9, 1e9}, {-1, -1, -1}}});
  EXPECT_EQ(count_hits(traced), 2);
}

TEST(Intersect, TheChipFindsWhatTheHostDoes) {
  const Scene scene = lumpy_ball(2, 1, {});
  Probes probes = aimed_at_edges(scene, {.11, -.07, .05});
  for (const Probes& more : {running_along_edges(scene), scattered(scene, 200)}) {
    probes.insert(probes.end(), more.begin(), more.end());
  }
  EXPECT_GT(count_hits(trace_every_way(scene, probes, Target::kChip)), 2000);
}

TEST(Intersect, TheWideTreeIsSmallerThanTheBinaryAndAlignedToLines) {
  const Scene scene = scene_of(soup(3000, 1, {}, false));
  LayoutOptions layout;
  layout.wide_bvh = true;
  const std::vector<std::uint32_t> words = lay_out(&scene, layout).words;
  const std::uint32_t root = words[TRAX_START_ALT_BVH];
  EXPECT_EQ(root % 16, 0);
  EXPECT_LT(words[TRAX_START_PARENT_POINTERS] - root, 0.55 * kNodeWords * words[TRAX_NUM_NODES]);
}

}  // namespace
}  // namespace traxlab::scene
