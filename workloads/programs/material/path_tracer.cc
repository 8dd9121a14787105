// The path tracer for a model with MDL materials. `traxlab run pathtracer` links it with them, and
// gives it the arrays that it asks for. film.hpp lists the parameters.
#include "../camera.hpp"
#include "film.hpp"
#include "mesh_world.hpp"

namespace {

struct LensCamera : Camera {
  View view(float x, float y, const Sampler& sampler) const {
    const Vector on_lens = has_lens() ? lens_point(on_disc(sampler)) : Vector{0, 0, 0};
    return {eye() + on_lens, to_picture(x, y) - on_lens};
  }

  static Vector on_disc(const Sampler& sampler) {
    for (;;) {
      const Vector point = sampler.next() * 2 - grey(1);
      if (point.x * point.x + point.y * point.y < 1) return point;
    }
  }
};

}  // namespace

void trax_main() {
  const MeshWorld world(trax_data("corners").address, trax_data("emitters").address);
  render_paths(world, LensCamera(), {.epsilon = epsilon_for_model()});
}
