// Times each step from a model to a picture file, and measures the BVH.
//   scene_bench MODEL [VIEW LIGHT [MEMORY_DUMP]]
// A dump of the same scene, such as SimTRaX's, has its BVH measured beside ours.
#include <fmt/core.h>

#include <chrono>
#include <exception>

#include "tests/workloads/image_tracer.hpp"
#include "workloads/scene/layout.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::scene {
namespace {

constexpr int kSidePixels = 128;

template <class Step>
auto timed(const char* name, const Step& step) {
  const auto start = std::chrono::steady_clock::now();
  auto result = step();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  fmt::print("{:<18}{:8.1f} ms\n", name, time.count());
  return result;
}

void describe_bvh(const char* name, const isa::MemoryImage& image) {
  test::ImageTracer tracer(image.words);
  tracer.trace_picture(kSidePixels);
  const double pixels = kSidePixels * kSidePixels;
  fmt::print(
      "{}: {} nodes, depth {}, SAH cost {:.2f}; a pixel tests {:.1f} boxes, {:.2f} triangles\n",
      name, image.words[21], tracer.depth(), tracer.sah_cost(),
      static_cast<double>(tracer.work().box_tests) / pixels,
      static_cast<double>(tracer.work().triangle_tests) / pixels);
}

void run(std::vector<std::filesystem::path> paths) {
  paths.resize(4);
  // First, while the heap is as a command would find it.
  const Scene scene = timed("load", [&] { return load_scene({paths[0], paths[1], paths[2]}); });
  const isa::MemoryImage image = timed("lay out", [&] { return lay_out(&scene, {}); });
  LoadReport report;
  const Mesh mesh = timed("again: parse", [&] { return read_model(paths[0], report); });
  timed("again: build BVH", [&] { return build_bvh(mesh); });

  fmt::print("{} triangles\n", mesh.triangles.size());
  describe_bvh("ours", image);
  if (!paths[3].empty()) describe_bvh("dump", read_memory_dump(paths[3]));
}

}  // namespace
}  // namespace traxlab::scene

int main(int argc, char** argv) try {
  traxlab::scene::run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\nusage: scene_bench MODEL [VIEW LIGHT [MEMORY_DUMP]]\n", error.what());
  return 2;
}
