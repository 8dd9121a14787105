// A ball of material 0, one unit in radius and centred on the origin, on a floor of material 1.
// `traxlab material render` links it with them. film.hpp lists the parameters.
#include <initializer_list>

#include "../environment.hpp"
#include "film.hpp"

namespace {

constexpr float kPi = 3.14159265F;

class BallWorld {
 public:
  enum Thing { kBall, kFloor, kNothing };

  struct Hit {
    float t;
    Thing thing = kNothing;

    explicit operator bool() const { return thing != kNothing; }
  };

  Hit nearest_hit(const Ray& ray, float max_t) const {
    Hit hit = {max_t};
    const float to_floor = (kFloorHeight - ray.origin.y) / ray.direction.y;
    if (has_floor_ && to_floor > 0 && to_floor < max_t) {
      const Vector point = ray.at(to_floor);
      if (dot(point, point) < kFloorRadius * kFloorRadius) hit = {to_floor, kFloor};
    }
    const float to_middle = -dot(ray.origin, ray.direction);
    const Vector middle = ray.at(to_middle);
    const float square = 1 - dot(middle, middle);
    if (!(square > 0)) return hit;
    const float half = sqrt(square);
    const float t = to_middle > half ? to_middle - half : to_middle + half;
    return t > 0 && t < hit.t ? Hit{t, kBall} : hit;
  }

  bool is_blocked(const Ray& ray, float max_t) const { return bool(nearest_hit(ray, max_t)); }
  int material_at(const Hit& hit) const { return hit.thing; }

  OUT_OF_LINE void describe(const Hit& hit, const Ray& ray, const Spread& spread,
                            SurfacePoint& point) const {
    const Vector place = ray.at(hit.t);
    point.material = hit.thing;
    point.face_normal = point.normal = hit.thing == kBall ? unit(place) : Vector{0, 1, 0};
    point.dx.position = change_at_hit(spread.dx, ray.direction, hit.t, point.normal);
    point.dy.position = change_at_hit(spread.dy, ray.direction, hit.t, point.normal);
    hit.thing == kBall ? describe_ball(point) : describe_floor(place, point);
    for (int i = 1; i < mdl_texture_spaces; ++i) {
      point.spaces[i] = point.spaces[0];
      point.dx.spaces[i] = point.dx.spaces[0];
      point.dy.spaces[i] = point.dy.spaces[0];
    }
  }

  // A ball that glows is so large that the floor's own rays find it.
  bool has_emitters() const { return false; }
  Hit draw_emitter(Vector /*random*/) const { return {}; }
  float emitter_density(int /*material*/) const { return 0; }

 private:
  static constexpr float kFloorHeight = -1.001F, kFloorRadius = 40;

  /// By longitude and latitude. The half that faces the camera takes all of texture space.
  static void describe_ball(SurfacePoint& point) {
    const Vector normal = point.position = point.normal;
    const float ring = sqrt(normal.x * normal.x + normal.z * normal.z);
    const float widening = 1 / max(ring, 1e-6F);
    point.tangent_u = ring > 1e-6F ? Vector{normal.z, 0, -normal.x} * widening : Vector{1, 0, 0};
    point.tangent_v = cross(normal, point.tangent_u);
    point.spaces[0] = {0.5F + 2 * turns(normal.x, normal.z), 0.5F + 2 * turns(normal.y, ring), 0};
    for (SurfacePoint::Change* change : {&point.dx, &point.dy}) {
      const Vector move = change->normal = change->position;
      change->spaces[0] =
          Vector{dot(move, point.tangent_u) * widening, dot(move, point.tangent_v), 0} * (1 / kPi);
    }
  }

  static void describe_floor(Vector place, SurfacePoint& point) {
    point.position = {place.x, kFloorHeight, place.z};
    point.tangent_u = {1, 0, 0};
    point.tangent_v = {0, 0, -1};
    point.spaces[0] = {place.x, -place.z, 0};
    for (SurfacePoint::Change* change : {&point.dx, &point.dy}) {
      change->normal = {0, 0, 0};
      change->spaces[0] = {change->position.x, -change->position.z, 0};
    }
  }

  const bool has_floor_ = trax_param_int("floor", 1) != 0;
};

/// From the front and a little above. The ball spans most of the picture's shorter side.
class BallCamera {
 public:
  Vector eye() const { return kBack * 6; }
  Vector across() const { return across_; }
  Vector up() const { return up_; }

  View view(float x, float y, const Sampler& /*sampler*/) const {
    return {eye(), across_ * (x - 0.5F) + up_ * (y - 0.52F) - kBack};
  }

 private:
  static constexpr Vector kBack = {0, 0.352F, 0.936F};

  const float step_ = 0.42F * max(GetInvXRes(), GetInvYRes());
  const Vector across_ = {step_ / GetInvXRes(), 0, 0};
  const Vector up_ = Vector{0, kBack.z, -kBack.y} * (step_ / GetInvYRes());
};

}  // namespace

void trax_main() {
  const BallWorld world;
  render_paths(world, BallCamera(), {.epsilon = 1e-4F, .calls_pdf = true});
}
