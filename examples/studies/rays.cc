// Traces one kind of ray, with next to no shading, for docs/units-study.md.
//
//   --param rays=primary  one through each pixel
//                diffuse  one from each point that those meet, in a direction weighted by the
//                         cosine. Only these are measured.
#include "workloads/programs/bvh.hpp"
#include "workloads/programs/camera.hpp"

namespace {

/// Added to a unit normal, it gives a direction whose density goes as the cosine.
Vector random_on_sphere() {
  const Vector disc = random_on_disc();
  const float square = dot(disc, disc), stretch = 2 * sqrt(1 - square);
  return {disc.x * stretch, disc.y * stretch, 1 - 2 * square};
}

/// `trace(pixel)` gives a grey. Threads share the pixels through global register `queue`.
template <class Trace>
void for_each_pixel(int queue, const Trace& trace) {
  const int pixels = GetXRes() * GetYRes(), frame_buffer = GetFrameBuffer();
  for (int pixel; (pixel = atomicinc(queue)) < pixels;) {
    const float level = trace(pixel);
    for (int channel = 0; channel < 3; ++channel) storef(level, frame_buffer + 3 * pixel, channel);
  }
}

void store_vector(Vector value, int address) {
  storef(value.x, address, 0);
  storef(value.y, address, 1);
  storef(value.z, address, 2);
}

}  // namespace

void trax_main() {
  const bool is_diffuse = trax_param_choice("rays", 0, "primary", "diffuse") != 0;
  const Bvh bvh;
  const Camera camera;
  const int width = GetXRes(), bounces = loadi(0, TRAX_END_MEMORY) + 2;  // six words a pixel
  const float pixel_width = GetInvXRes(), pixel_height = GetInvYRes();
  const float epsilon = epsilon_for_model();
  int rays = 0;

  for_each_pixel(0, [&](int pixel) {
    trax_srand(pixel);
    const int x = pixel % width, y = pixel / width;
    const Ray ray = camera.ray_through((static_cast<float>(x) + 0.5F) * pixel_width,
                                       (static_cast<float>(y) + 0.5F) * pixel_height);
    const Hit hit = bvh.nearest_hit(ray, kFarAway);
    ++rays;
    if (!hit) return 0.F;
    const Triangle face = bvh.load_triangle(hit.triangle);
    const Vector normal = facing(unit(cross(face.edge_u, face.edge_v)), ray.direction);
    if (is_diffuse) {
      store_vector(ray.at(hit.t) + normal * epsilon, bounces + 6 * pixel);
      store_vector(normal + random_on_sphere(), bounces + 6 * pixel + 3);
    }
    return -dot(normal, ray.direction);
  });
  if (!is_diffuse) return trax_count("rays", rays);

  barrier(1);
  trax_measure_begin();
  rays = 0;
  for_each_pixel(2, [&](int pixel) {
    const Ray ray = {load_vector(bounces + 6 * pixel), load_vector(bounces + 6 * pixel, 3)};
    if (dot(ray.direction, ray.direction) == 0) return 0.F;
    ++rays;
    const Hit hit = bvh.nearest_hit(ray, kFarAway);
    return hit ? hit.t / (hit.t + epsilon * 0x1p14F) : 1;
  });
  trax_count("rays", rays);
}
