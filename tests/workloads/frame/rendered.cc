#include "tests/workloads/frame/rendered.hpp"

#include "workloads/frame/native_render.hpp"

namespace traxlab::frame {

Rendered::Rendered(const std::string& file, const std::vector<std::string>& settings,
                   const Options& options) {
  mdl::Loader loader;
  const graph::Graph graph =
      graph::Graph::load(std::filesystem::path(FRAME_TEST_FOLDER) / file, loader, {settings});
  Renderer renderer(graph, loader, options);
  const auto after_pass = [&](std::uint32_t frame, const Pass& pass) {
    targets_[{pass.name, frame}] = renderer.picture(pass.target);
    if (pass.depth) targets_[{pass.depth->name, frame}] = renderer.picture(*pass.depth);
  };
  const toolchain::NativeResult result = render_natively(renderer, {.jobs = 1}, after_pass).result;
  if (result.fault) throw std::runtime_error(result.fault->cause);
}

Vec3 pixel(const scene::Picture& picture, int x, int y) {
  const int width = static_cast<int>(picture.width), height = static_cast<int>(picture.height);
  const float* const rgb =
      &picture.rgb.at(3 * (std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)));
  return {rgb[0], rgb[1], rgb[2]};
}

float largest_error(const scene::Picture& picture, const Expected& expected) {
  float worst = picture.rgb.empty() ? scene::Box::kInfinity : 0;
  for (int y = 0; y < static_cast<int>(picture.height); ++y) {
    for (int x = 0; x < static_cast<int>(picture.width); ++x) {
      const Vec3 error = abs(pixel(picture, x, y) - expected(x, y));
      if (std::isnan(error.x + error.y + error.z)) return scene::Box::kInfinity;
      worst = std::max(worst, largest(error));
    }
  }
  return worst;
}

float largest_error(const scene::Picture& picture, const scene::Picture& expected) {
  if (picture.rgb.size() != expected.rgb.size()) return scene::Box::kInfinity;
  return largest_error(picture, [&](int x, int y) { return pixel(expected, x, y); });
}

}  // namespace traxlab::frame
