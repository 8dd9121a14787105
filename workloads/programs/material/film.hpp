// Fills the frame buffer with an Integrator's light, in linear units, as the options of a run say.
//
//   --ray-depth N           bounces off the outside of a surface; 1 gives direct light only
//   --num-samples N         paths for each pixel; a power of 2 is spread best
//   --param steps=256       times that a path may pass through a surface or scatter within an
//   object
//   --param sampling=mis    light or bsdf finds light in only that way
//   --param light=1         a factor for the point, spot and directional lights
//   --param exposure=1      a factor for the picture
//   --param meters=1        in a unit of the scene
//   --param time=0          state::animation_time()
//   --param seed=0          another gives other noise
//   --param epsilon=...     how far off a surface new rays start
//   --param order=...       see frame.hpp
#pragma once

#include "../frame.hpp"
#include "integrator.hpp"

/// The part of a camera's ray that a pixel or a sample decides.
struct View {
  Vector origin;
  Vector to_picture;  ///< from there to the point that is in focus
};

/// How the direction to `target` turns as that moves by `step`.
inline Ray change_of_view(Vector target, Vector step) {
  const float nearness = invsqrt(dot(target, target));
  const Vector direction = target * nearness;
  return {{0, 0, 0}, (step - direction * dot(step, direction)) * nearness};
}

template <class World>
Integrator<World> integrator_of_run(const World& world, PathOptions options) {
  const Materials materials = {trax_data("materials").address, trax_data("resources").address,
                               trax_param_float("time", 0.F), trax_param_float("meters", 1.F)};
  const Lights lights = {trax_data("environment").address, trax_data("lamps").address,
                         trax_param_float("light", 1.F),
                         trax_param_choice("sampling", Strategy::kMis, "mis", "light", "bsdf")};
  options.bounces = loadi(0, TRAX_RAY_DEPTH);
  options.steps = trax_param_int("steps", options.steps);
  options.epsilon = trax_param_float("epsilon", options.epsilon);
  return {world, materials, lights, options};
}

/// `camera` has the `eye`, `across` and `up` of Camera, and `view(x, y, sampler)`.
template <class World, class AnyCamera>
void render_paths(const World& world, const AnyCamera& camera, const PathOptions& options) {
  const Integrator<World> integrator = integrator_of_run(world, options);
  const Media media = integrator.media_around(camera.eye());
  const int frame_buffer = GetFrameBuffer();
  const int width = GetXRes(), samples = loadi(0, TRAX_NUM_SAMPLES);
  const float pixel_width = GetInvXRes(), pixel_height = GetInvYRes();
  const float weight = trax_param_float("exposure", 1.F) / static_cast<float>(samples);
  // Many samples do much of the filtering themselves.
  const float footprint = max(invsqrt(static_cast<float>(samples)), 0.125F);
  const Vector right = camera.across() * (pixel_width * footprint);
  const Vector up = camera.up() * (pixel_height * footprint);

  const int first_stream = trax_param_int("seed", 0) * width * GetYRes();

  PixelQueue queue(width, GetYRes());
  for (Pixel pixel; queue.next(pixel);) {
    const int index = pixel.y * width + pixel.x;
    Color sum = {0, 0, 0};
    int rays = 0;
    for (int i = 0; i < samples; ++i) {
      const Sampler sampler(index + first_stream, i);
      const Vector within = samples == 1 ? grey(0.5F) : sampler.next();
      const View view =
          camera.view((static_cast<float>(pixel.x) + within.x) * pixel_width,
                      (static_cast<float>(pixel.y) + within.y) * pixel_height, sampler);
      const Spread spread = {change_of_view(view.to_picture, right),
                             change_of_view(view.to_picture, up)};
      sum = sum +
            integrator.radiance({view.origin, unit(view.to_picture)}, spread, media, sampler, rays);
    }
    if (!is_finite(sum)) trax_count(kBrokenPixelsCounter, 1);
    *trax_pointer<Color>(frame_buffer + 3 * index) = sum * weight;
    trax_count("rays", rays);
  }
}
