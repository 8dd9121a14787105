// A slab over a floor, at any size and place, with degenerate faces: no acne and no leaks.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/run_traxlab.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {
namespace {

struct Setting {
  double scale, offset;
  double floor = 100;  ///< half its side, before scaling

  std::string point(double x, double y, double z, const char* between = " ") const {
    const std::array<double, 3> moved = {x * scale + offset, y * scale + offset,
                                         z * scale + offset};
    return fmt::format("{}", fmt::join(moved, between));
  }
};

class Coordinates : public testing::Test {
 protected:
  /// Both cameras look down at the floor, which slopes. The slab is out of their sight.
  void write_scene(const Setting& at) const {
    std::string obj;
    for (const auto& [x, z] : {std::pair(-1, -1), {-1, 1}, {1, 1}, {1, -1}}) {
      obj +=
          fmt::format("v {}\nv {}\n", at.point(x * at.floor, (x + z) * at.floor / 8, z * at.floor),
                      at.point(95 + 45 * x, 40, 100 * z));
    }
    folder_.write("a.obj", obj + "vn 0 0 0\nf 1//1 3//1 5//1 7//1\nf 2 4 6 8\nf 1 1 1\nf 1 5 5\n");
    folder_.write("a.view", at.point(0, 200, 0) + " 0 -1 0  0 0 -1  0  -1 1 -1 1  5");
    folder_.write("a.light", at.point(100, 80, 0));
    folder_.write("a.yaml", fmt::format(R"(format: 1
nodes:
  room: {{type: object, model: a.obj, shader: {{type: irradiance}}}}
  lamp: {{type: point_light, position: [{}], intensity: {}}}
  eye: {{type: camera, position: [{}], target: [{}], up: [0, 0, -1], angle: 22.6, size: 32}}
  screen: {{type: screen, source: $eye.image, size: 32}}
)",
                                        at.point(100, 80, 0, ", "), 2e4 * at.scale * at.scale,
                                        at.point(0, 200, 0, ", "), at.point(0, 0, 0, ", ")));
  }

  /// The lamp is at x = 100, y = 80, and the slab's edge at x = 50, y = 40: so its shadow's edge
  /// passes through the origin, and leans with the floor by at most 3 pixels.
  void expect_half_in_shadow(const std::string& command) {
    for (const Setting& setting : {Setting{1, 0}, {1e5, 0}, {1e-4, 0}, {1, 2e6}, {1, 0, 5e5}}) {
      SCOPED_TRACE(fmt::format("{} {} {}", setting.scale, setting.offset, setting.floor));
      write_scene(setting);
      const ProcessResult result = run_traxlab(folder_, words(command + " --native --image a.exr"));
      ASSERT_TRUE(result.status.ok()) << result.errors;
      EXPECT_EQ(result.errors.find("move it to the origin") != std::string::npos,
                setting.offset != 0);
      const scene::Picture picture = scene::read_image(folder_ / "a.exr");
      int wrong = 0;
      for (std::size_t pixel = 0; pixel < picture.rgb.size() / 3; ++pixel) {
        const float red = picture.rgb[3 * pixel];
        if (pixel % 32 < 11) wrong += red > 0.05F ? 0 : 1;
        if (pixel % 32 > 20) wrong += red == 0 ? 0 : 1;
      }
      EXPECT_EQ(wrong, 0);
    }
  }

  ScratchFolder folder_;
};

TEST_F(Coordinates, SuitThePathTracer) {
  expect_half_in_shadow(
      "run pathtracer --model a.obj --view-file a.view --light-file a.light --size 32 --ray-depth "
      "1 --param ambient=0");
}

TEST_F(Coordinates, SuitAFrame) { expect_half_in_shadow("render a.yaml"); }

}  // namespace
}  // namespace traxlab::test
