// A path tracer for meshes: diffuse, textured surfaces under a point light, the sky and any glowing
// materials. On a large model it tests the caches and the DRAM.
//
//   --ray-depth N         surfaces that a path may meet; 1 gives direct light only
//   --num-samples N       paths for each pixel
//   --param light=...     the point light's brightness, which does not fall with distance
//   --param sky=0.5       how strongly the background lights surfaces; 1 is as bright as it looks
//   --param ambient=0.25  stands in for the light of the bounces beyond the depth; 0 for none
//   --param glow=2        caps the Ke that a bounce can find, trading truth for fewer speckles
//   --param epsilon=...   how far off a surface new rays start; by default it suits the model
//   --param order=...     see frame.hpp
//   --param intersect=... see bvh.hpp
#include "camera.hpp"
#include "frame.hpp"
#include "surface.hpp"

namespace {

/// A point on the disc, lifted to the hemisphere, has a density that goes as the cosine. That is
/// how a diffuse surface weighs light, so a bounce needs no weight but the albedo.
OUT_OF_LINE Vector diffuse_direction(Vector normal) {
  // Two axes across the normal: Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
  const float sign = normal.z < 0 ? -1 : 1;
  const Vector mirror = Vector{normal.x, normal.y, normal.z + sign} * (1 / (1 + sign * normal.z));
  const Vector tangent = Vector{1, 0, 0} - mirror * normal.x;
  const Vector bitangent = Vector{0, 1, 0} - mirror * normal.y;
  const Vector disc = random_on_disc();
  const float height = sqrt(1 - (disc.x * disc.x + disc.y * disc.y));
  return tangent * disc.x + bitangent * disc.y + normal * height;
}

class PathTracer {
 public:
  /// The light that comes back along a ray.
  Color trace(Ray ray, int& rays) const {
    Color light = {0, 0, 0};
    Color filter = {1, 1, 1};  // the share of light from here on that reaches the eye
    for (int depth = 1;; ++depth) {
      ++rays;
      const Hit hit = bvh_.nearest_hit(ray, kFarAway);
      if (!hit) return light + filter * background_ * (depth == 1 ? 1 : sky_);

      const Surface surface = surfaces_.at(hit, bvh_.load_triangle(hit.triangle), ray.direction);
      ray.origin = surface.point + surface.face_normal * epsilon_;
      light = light + filter * at_most(surface.emission, depth == 1 ? kFarAway : max_glow_);
      filter = filter * surface.albedo;
      light = light + filter * direct_light(surface, ray.origin, rays);
      if (depth == max_depth_) return light + filter * ambient_;

      // Russian roulette: dim paths mostly end, and the few that go on count for the rest.
      if (depth >= kSureBounces) {
        const float survival = min(largest(filter), 0.95F);
        if (trax_rand() >= survival) return light;
        filter = filter * (1 / survival);
      }
      ray.direction = diffuse_direction(surface.normal);
      // A smooth normal can lean far enough to send the ray into the face. Mirror it back out.
      const float rise = dot(ray.direction, surface.face_normal);
      if (rise < 0) ray.direction = ray.direction - surface.face_normal * (2 * rise);
    }
  }

 private:
  static constexpr int kSureBounces = 4;

  float direct_light(const Surface& surface, Vector origin, int& rays) const {
    const Vector to_lamp = lamp_ - origin;
    const float cosine = dot(surface.normal, unit(to_lamp));
    if (cosine <= 0 || brightness_ == 0) return 0;
    ++rays;
    return bvh_.is_blocked({origin, to_lamp}, 1) ? 0 : cosine * brightness_;
  }

  const Bvh bvh_{};
  const Surfaces surfaces_{};
  const Vector lamp_ = load_vector(GetLight());
  const Color background_ = load_vector(GetBackground());
  const int max_depth_ = loadi(0, TRAX_RAY_DEPTH);
  // Bounces about double the light, and would wash the picture out.
  const float brightness_ = trax_param_float("light", max_depth_ == 1 ? 0.85F : 0.55F);
  const float sky_ = trax_param_float("sky", 0.5F);
  const float max_glow_ = trax_param_float("glow", 2.F);
  const float ambient_ = trax_param_float("ambient", 0.25F);
  const float epsilon_ = trax_param_float("epsilon", epsilon_for_model());
};

}  // namespace

void trax_main() {
  if (GetBVH() == 0) {
    if (trax_thread_id() != 0) return;
    printf("the path tracer needs a scene: give it a --model\n");
    __builtin_trap();
  }
  const Camera camera;
  const PathTracer tracer;
  render_frame(
      [&](float x, float y, int& rays) { return tracer.trace(camera.ray_through(x, y), rays); });
}
