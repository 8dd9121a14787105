// Shows the value of one texturing function, unlit. `traxlab material render` links it with the
// function, and says with VALUE_SCALAR and VALUE_COUNT what that returns.
//
//   --param shape=square    texture space from (0, 0) to (1, 1) fills the picture (the default)
//                 ball      a unit sphere, by longitude and latitude
//                 floor     a plane that runs to the horizon, which shows the filtering
#include "../frame.hpp"
#include "compiler/backend/target/mdl_types.h"

extern "C" MdlFunction material_value;

namespace {

constexpr float kPi = 3.14159265F;

/// A point of the shape. Each `dx` and `dy` is the change from one pixel to the next.
struct Point {
  Vector position, position_dx, position_dy;
  Vector uv, uv_dx, uv_dy;
  Vector normal, tangent_u, tangent_v;
};

/// A place in the picture, from 0 to 1, and the size of a pixel.
struct Screen {
  float x, y, dx, dy;
};

Point on_square(Screen at) {
  const Vector uv = {at.x, at.y, 0}, dx = {at.dx, 0, 0}, dy = {0, at.dy, 0};
  return {uv, dx, dy, uv, dx, dy, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
}

/// Within 2e-5 radians (Abramowitz and Stegun, 4.4.47). The C library's would round differently
/// under --native.
float angle_of(float rise, float run) {
  const float a = __builtin_fabsf(rise), ratio = min(a, run) / max(a, run), s = ratio * ratio;
  const float small =
      ratio *
      (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
  return __builtin_copysignf(a > run ? kPi / 2 - small : small, rise);
}

bool on_ball(Screen at, Point& point) {
  // It spans the shorter side, with a margin.
  const float step = 2.2F * max(at.dx, at.dy);
  const float x = (at.x - 0.5F) / at.dx * step, y = (at.y - 0.5F) / at.dy * step;
  if (x * x + y * y >= 1) return false;
  const float z = __builtin_sqrtf(1 - x * x - y * y), ring = __builtin_sqrtf(x * x + z * z);
  point.position = point.normal = {x, y, z};
  point.position_dx = Vector{1, 0, -x / z} * step;
  point.position_dy = Vector{0, 1, -y / z} * step;
  point.tangent_u = Vector{z, 0, -x} * (1 / ring);
  point.tangent_v = cross(point.normal, point.tangent_u);
  // The visible half takes all of texture space.
  const auto along = [&](Vector move) {
    return Vector{dot(move, point.tangent_u) / ring, dot(move, point.tangent_v), 0} * (1 / kPi);
  };
  point.uv = {0.5F + angle_of(x, z) / kPi, 0.5F + angle_of(y, ring) / kPi, 0};
  point.uv_dx = along(point.position_dx);
  point.uv_dy = along(point.position_dy);
  return true;
}

bool on_floor(Screen at, Point& point) {
  constexpr float kHorizon = 0.9F;
  if (at.y >= kHorizon) return false;
  const float distance = 1 / (kHorizon - at.y), aspect = at.dy / at.dx;
  const float across = (at.x - 0.5F) * aspect, receding = distance * distance * at.dy;
  point.position = point.uv = {across * distance, distance, 0};
  point.position_dx = point.uv_dx = {distance * at.dy, 0, 0};
  point.position_dy = point.uv_dy = {across * receding, receding, 0};
  return true;
}

MdlFloat3 to_mdl(Vector a) { return {a.x, a.y, a.z}; }

struct Material {
  const void* resources = trax_pointer(trax_data("resources").address);
  const void* arguments = trax_pointer(trax_data("arguments").address);
  float time = trax_param_float("time", 0.F);

  Color at(const Point& point) const {
    static constexpr MdlFloat4 kIdentity[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    const MdlFloat3 uv = to_mdl(point.uv), uv_dx = to_mdl(point.uv_dx), uv_dy = to_mdl(point.uv_dy);
    const MdlFloat3 tangent_u = to_mdl(point.tangent_u), tangent_v = to_mdl(point.tangent_v);
    const MdlState state = {.normal = to_mdl(point.normal),
                            .geom_normal = to_mdl(point.normal),
                            .position = to_mdl(point.position),
                            .animation_time = time,
                            .text_coords = &uv,
                            .tangent_u = &tangent_u,
                            .tangent_v = &tangent_v,
                            .world_to_object = kIdentity,
                            .object_to_world = kIdentity,
                            .meters_per_scene_unit = 1,
                            .position_dx = to_mdl(point.position_dx),
                            .position_dy = to_mdl(point.position_dy),
                            .text_coords_dx = &uv_dx,
                            .text_coords_dy = &uv_dy};
    VALUE_SCALAR value[4] = {};
    // Never inlined, as in a renderer. In this loop the optimiser would move a cheap node's
    // instructions away from their lines, and the profile would charge the node nothing.
    MdlFunction* const volatile function = material_value;
    function(value, &state, resources, arguments, nullptr);
    return VALUE_COUNT == 1 ? grey(float(value[0]))
                            : Color{float(value[0]), float(value[1]), float(value[2])};
  }
};

}  // namespace

void trax_main() {
  enum class Shape { kSquare, kBall, kFloor };
  const Shape shape = trax_param_choice("shape", Shape::kSquare, "square", "ball", "floor");
  const Material material;
  const float dx = GetInvXRes(), dy = GetInvYRes();
  const Color background = load_vector(trax_data("background").address);
  render_frame([&](float x, float y, int& rays) {
    const Screen at = {x, y, dx, dy};
    Point point = on_square(at);
    if (shape == Shape::kBall && !on_ball(at, point)) return background;
    if (shape == Shape::kFloor && !on_floor(at, point)) return background;
    ++rays;
    return material.at(point);
  });
}
