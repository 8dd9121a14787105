// The program of `traxlab render`. It is linked once with all of a frame's generated functions, and
// launched once for each pass, whose record says which of these it is.
#include "camera.hpp"
#include "harmonics.hpp"
#include "points.hpp"
#if !TRAX
#include "packets.hpp"
#endif

namespace {

/// Blitters, texture processors and effects.
OUT_OF_LINE void compute_pixels() {
  ScreenState state;
  const float width = 1 / static_cast<float>(pass.target.width);
  const float height = 1 / static_cast<float>(pass.target.height);
  fill_target([&](Pixel pixel, int /*index*/) {
    screen_position = {(static_cast<float>(pixel.x) + 0.5F) * width,
                       (static_cast<float>(pixel.y) + 0.5F) * height};
    return call<Rgba>(pass.kernel, state.here());
  });
}

OUT_OF_LINE void trace_depths() {
  const Lens lens;
  fill_target([&](Pixel pixel, int /*index*/) {
    Spread unused;
    return Rgba{grey(shadow_depth(lens.ray(pixel, {0.5F, 0.5F}, unused))), 1};
  });
}

void run_camera() {
  if (pass.shows_steps != 0) return trace_steps();
#if !TRAX
  if (pixels_in_packet() > 0) return trace_packets();
#endif
  trace_picture();
}

void run_pass() {
  switch (pass.kind) {
    case pass_format::Kind::kPixels:
      return compute_pixels();
    case pass_format::Kind::kCamera:
      return run_camera();
    case pass_format::Kind::kShadowMap:
      return trace_depths();
    case pass_format::Kind::kHarmonics:
      return capture_harmonics();
    case pass_format::Kind::kTransfer:
      return compute_transfer();
    case pass_format::Kind::kPoints:
      return compute_points();
  }
}

}  // namespace

void trax_main() {
  run_pass();
  if (rays_traced > 0) trax_count("rays", rays_traced);
  count_marching();
}
