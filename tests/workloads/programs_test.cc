// The bundled ray tracers.
#include <gtest/gtest.h>

#include <numeric>

#include "compiler/toolchain/compile.hpp"
#include "compiler/toolchain/native.hpp"
#include "compiler/toolchain/program_inputs.hpp"
#include "sim/chip/simulation.hpp"
#include "support/data_directory.hpp"
#include "tests/workloads/shared_scenes.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::scene {
namespace {

using testing::FloatNear;
using testing::Pointwise;
using toolchain::Target;

struct Frame {
  Picture picture;
  std::uint64_t rays = 0;
};

struct Job {
  Job(const std::string& program, std::uint32_t width, std::uint32_t height)
      : source(data_directory() / "workloads/programs" / (program + ".cc")) {
    if (const auto files = example_scene(program)) scene = load_scene(*files);
    options.width = width;
    options.height = height;
  }

  std::filesystem::path build(Target target) const {
    return toolchain::compile({.sources = {source}, .target = target}).executable;
  }

  isa::MemoryImage image_for(const std::filesystem::path& executable) const {
    const toolchain::ProgramInputs inputs(executable, params, {});
    LayoutOptions with_inputs = options;
    with_inputs.program.append_inputs = [&](auto& words) { inputs.append_to(words); };
    return lay_out(scene ? &*scene : nullptr, with_inputs);
  }

  Frame run_natively(unsigned threads = 1) const {
    const std::filesystem::path executable = build(Target::kNative);
    isa::MemoryImage image = image_for(executable);
    toolchain::NativeResult result = toolchain::run_native(executable, image, {.jobs = threads});
    EXPECT_FALSE(result.fault.has_value());
    return {read_frame_buffer(find_frame_buffer(image.words), image.words),
            result.counters["rays"]};
  }

  Frame simulate() const {
    const std::filesystem::path executable = build(Target::kChip);
    const isa::MemoryImage image = image_for(executable);
    sim::Machine machine;
    machine.tms_per_l2 = 2;
    sim::Simulation simulation(machine, image);
    sim::LaunchResult result = simulation.launch(isa::load_program(executable));
    EXPECT_EQ(result.ending, sim::Ending::kFinished);
    return {read_frame_buffer(find_frame_buffer(image.words), simulation.memory()),
            result.statistics.counters["rays"]};
  }

  std::filesystem::path source;
  std::optional<Scene> scene;
  LayoutOptions options;
  std::vector<std::string> params;
};

double mean(const Picture& picture) {
  return std::accumulate(picture.rgb.begin(), picture.rgb.end(), 0.0) / picture.rgb.size();
}

/// The share of two pictures' bytes that are within two levels.
double agreement(const Picture& first, const Picture& second) {
  const std::vector<std::uint8_t> a = to_bytes(first), b = to_bytes(second);
  double close = 0;
  for (std::size_t i = 0; i < a.size(); ++i) close += std::abs(a[i] - b.at(i)) <= 2;
  return close / a.size();
}

TEST(Programs, EveryOrderTracesEachPixelOnce) {
  for (const auto& [width, height] : {std::pair{1, 1}, {16, 16}, {37, 13}, {3, 50}}) {
    Job job("spheres", width, height);
    job.options.num_samples = 2;
    const Frame expected = job.run_natively();
    EXPECT_THAT(expected.picture.rgb, testing::Each(testing::Gt(0)));
    for (const std::string order : {"row-major", "tiled", "progressive", "frameless", "static"}) {
      job.params = {"order=" + order};
      const Frame frame = job.run_natively(3);
      EXPECT_TRUE(frame.picture == expected.picture) << order << ' ' << width << 'x' << height;
      EXPECT_EQ(frame.rays, expected.rays) << order;
    }
  }
}

TEST(Programs, SpheresHasAmbientShadowsAndAcneWithoutEpsilon) {
  Job job("spheres", 128, 128);
  const Frame clean = job.run_natively();
  // The white sphere runs from ambient alone, 0.6 x 0.3, to 0.7 more where it faces the light.
  float darkest = 1, brightest = 0;
  for (auto pixel = clean.picture.rgb.begin(); pixel != clean.picture.rgb.end(); pixel += 3) {
    if (pixel[0] != pixel[1] || pixel[1] != pixel[2] || pixel[0] < 0.17F) continue;
    darkest = std::min(darkest, pixel[0]);
    brightest = std::max(brightest, pixel[0]);
  }
  EXPECT_FLOAT_EQ(darkest, 0.18F);
  EXPECT_NEAR(brightest, 0.88, 0.005);
  EXPECT_THAT(clean.rays, testing::AllOf(testing::Gt(128 * 128), testing::Lt(2 * 128 * 128)));

  job.params = {"epsilon=1e-3"};
  EXPECT_GT(agreement(job.run_natively().picture, clean.picture), 0.999);
  job.params = {"epsilon=0"};
  EXPECT_LT(agreement(job.run_natively().picture, clean.picture), 0.95);
}

class PathTracerTest : public testing::Test {
 protected:
  /// Looks down the z axis from z = 1, and sees -1 to 1 of the plane z = 0.
  void load(const std::string& mtl, const std::string& obj) {
    folder.write("m.mtl", mtl);
    job.scene = load_scene({folder.write("m.obj", "mtllib m.mtl\n" + obj),
                            folder.write("v.view", "0 0 1  0 0 -1  0 1 0  0  -1 1 -1 1  1"),
                            folder.write("l.light", "0 0 1e6")});
  }

  const std::string wall = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
  test::ScratchFolder folder;
  Job job{"pathtracer", 2, 2};
};

TEST_F(PathTracerTest, TexturesStandUprightRepeatAndMultiplyKd) {
  folder.write("t.ppm", std::string("P6 2 2 255\n\xFF\0\0\0\xFF\0\0\0\xFF\xFF\xFF\xFF", 23));
  const std::string obj = wall + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";
  job.params = {"light=1", "ambient=0"};
  load("newmtl a\nKd 0.5\nmap_Kd t.ppm", obj);
  EXPECT_THAT(job.run_natively().picture.rgb,
              Pointwise(FloatNear(1e-5), {0., 0., .5, .5, .5, .5, .5, 0., 0., 0., .5, 0.}));
  // Shifted half way between texels. The Ks map moves Ke to the table.
  load("newmtl a\nKe 2\nmap_Ks t.ppm\nmap_Kd -o -3.25 0 t.ppm", obj);
  EXPECT_THAT(job.run_natively().picture.rgb,
              Pointwise(FloatNear(1e-5), {2.5, 2.5, 3., 2.5, 2.5, 3., 2.5, 2.5, 2., 2.5, 2.5, 2.}));
}

TEST_F(PathTracerTest, NormalsAreBlendedAndFlipped) {
  job.params = {"light=1", "ambient=0"};
  load("newmtl a\nKd 1", wall + "vn 0 0 -1\nvn -1 0 0\nf 4//1 3//2 2//2 1//1");
  const std::vector<float> rgb = job.run_natively().picture.rgb;
  EXPECT_NEAR(rgb[0], 3 / std::sqrt(10), 1e-5);
  EXPECT_NEAR(rgb[3], 1 / std::sqrt(10), 1e-5);
}

TEST_F(PathTracerTest, AGlowingRoomSumsTheGeometricSeries) {
  load("newmtl a\nKd 0.5\nKe 1",
       "v 9 8 9\nv 8 -9 -7\nv -9 7 -8\nv -7 -9 9\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4");
  job.params = {"light=0", "ambient=0"};
  job.options.ray_depth = 3;
  const Frame three = job.run_natively();
  EXPECT_EQ(mean(three.picture), 1.75);
  EXPECT_EQ(three.rays, 3 * 4);
  job.options.ray_depth = 1000;
  job.options.num_samples = 4000;
  EXPECT_NEAR(mean(job.run_natively().picture), 2, 0.02);
}

TEST_F(PathTracerTest, BouncesFollowTheCosineLaw) {
  // A speck of white under a black square of side 4, at height 2, sees sky around the square.
  load("newmtl white\nKd 1\nnewmtl black",
       wall + "f 1 2 3 4\nv -2 -2 2\nv 2 -2 2\nv 2 2 2\nv -2 2 2\nusemtl black\nf 5 6 7 8");
  if (job.scene) job.scene->view.distance = 1000;
  job.params = {"light=0", "ambient=0", "sky=1"};
  job.options.background = {1, 1, 1};
  job.options.ray_depth = 2;
  job.options.num_samples = 10'000;
  const double form_factor = 4 / M_PI * M_SQRT1_2 * std::atan(M_SQRT1_2);
  EXPECT_NEAR(mean(job.run_natively().picture), 1 - form_factor, 0.01);
}

TEST(Programs, PathTracerGivesOnePictureInAnyLayoutAndOrder) {
  Job job("pathtracer", 40, 30);
  job.options.ray_depth = job.options.num_samples = 3;
  const Picture expected = job.run_natively().picture;
  job.options.pack_split_axis = job.options.store_parent_pointers = true;
  job.options.subtree_size = 512;
  job.params = {"order=frameless"};
  EXPECT_TRUE(job.run_natively(2).picture == expected);
  job.options.wide_bvh = true;
  EXPECT_TRUE(job.run_natively(2).picture == expected);
  job.options.triangles_store_edges = true;  // which rounds two of each triangle's vertices
  EXPECT_GT(agreement(job.run_natively().picture, expected), 0.995);
}

TEST(Programs, TheChipGivesTheNativePictureAndRayCount) {
  for (const char* program : {"spheres", "pathtracer"}) {
    Job job(program, 21, 13);
    job.options.ray_depth = 6;
    job.options.num_samples = 2;
    const Frame expected = job.run_natively();
    for (const std::string order : {"progressive", "static"}) {
      job.params = {"order=" + order};
      const Frame frame = job.simulate();
      EXPECT_TRUE(frame.picture == expected.picture) << program << ' ' << order;
      EXPECT_EQ(frame.rays, expected.rays) << program << ' ' << order;
    }
  }
}

TEST(Programs, OutsideMeshTracerGivesSimtraxsPictures) {
  SKIP_WITHOUT_SHARED("peer");
  for (const auto& [name, picture] : {std::pair{"cornell", "mesh.png"}, {"sponza", "sponza.png"}}) {
    Job job("mesh", 128, 128);
    job.source = test::shared_file("programs/mesh.cc");
    job.scene = load_scene(test::shared_scene(name));
    EXPECT_GE(
        agreement(job.run_natively().picture, read_image(test::shared_file("peer") / picture)),
        0.998);
  }
}

}  // namespace
}  // namespace traxlab::scene
