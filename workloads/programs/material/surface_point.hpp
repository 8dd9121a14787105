// A point to be shaded, whatever kind of object it lies on, and how large a pixel is there.
#pragma once

#include "../vector.hpp"
#include "compiler/backend/target/mdl_types.h"
#include "table_format.hpp"

/// How many the linked materials read. The linker sees the number, so loops over them unroll.
extern "C" const int mdl_texture_spaces;

inline constexpr MdlFloat4 kIdentityRows[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

inline MdlFloat3 to_mdl(Vector a) { return {a.x, a.y, a.z}; }
inline Vector from_mdl(MdlFloat3 a) { return {a.x, a.y, a.z}; }

/// In world space.
struct SurfacePoint {
  /// What differs at the next pixel.
  struct Change {
    Vector position, normal;
    Vector spaces[material_format::kMostTextureSpaces];
  };

  int material;
  Vector position;
  /// Of the true surface, and for shading. Both are on the front, wherever the ray came from.
  Vector face_normal, normal;
  Vector tangent_u, tangent_v;                         ///< for every texture space
  Vector spaces[material_format::kMostTextureSpaces];  ///< the texture coordinates
  Change dx, dy;
  const MdlFloat4* world_to_object = kIdentityRows;
  const MdlFloat4* object_to_world = kIdentityRows;
  int object_id = 0;
  Vector direction = {0, 0, 0};  ///< of the ray that found it, for state::direction()
};

/// Where a ray that passes through the point is `epsilon` clear of the surface, on its own line.
inline Vector beyond(const SurfacePoint& point, Vector direction, float epsilon) {
  const float cosine = __builtin_fabsf(dot(direction, point.face_normal));
  return point.position + direction * (epsilon / max(cosine, 0.02F));
}

/// The unit vector at right angles to both. If `tangent` is zero or along the normal, any will do.
inline Vector across_from(Vector normal, Vector tangent) {
  Vector across = cross(normal, tangent);
  if (dot(across, across) < 1e-12F) {
    across = cross(normal, normal.x * normal.x < 0.5F ? Vector{1, 0, 0} : Vector{0, 1, 0});
  }
  return unit(across);
}

/// What generated code is given for a point, with the arrays that it points to.
class PointState : public MdlState {
 public:
  /// Only distribution functions need a `cache`, for their text_results.
  PointState(const SurfacePoint& point, float time, float meters_per_unit,
             MdlFloat4* cache = nullptr)
      : MdlState{.normal = to_mdl(point.normal),
                 .geom_normal = to_mdl(point.face_normal),
                 .position = to_mdl(point.position),
                 .animation_time = time,
                 .text_coords = spaces_,
                 .tangent_u = tangents_u_,
                 .tangent_v = tangents_v_,
                 .text_results = cache,
                 .world_to_object = point.world_to_object,
                 .object_to_world = point.object_to_world,
                 .object_id = point.object_id,
                 .meters_per_scene_unit = meters_per_unit,
                 .direction = to_mdl(point.direction),
                 .position_dx = to_mdl(point.dx.position),
                 .position_dy = to_mdl(point.dy.position),
                 .text_coords_dx = spaces_dx_,
                 .text_coords_dy = spaces_dy_} {
    for (int i = 0; i < mdl_texture_spaces; ++i) {
      spaces_[i] = to_mdl(point.spaces[i]);
      spaces_dx_[i] = to_mdl(point.dx.spaces[i]);
      spaces_dy_[i] = to_mdl(point.dy.spaces[i]);
      tangents_u_[i] = to_mdl(point.tangent_u);
      tangents_v_[i] = to_mdl(point.tangent_v);
    }
  }
  PointState(const PointState&) = delete;

 private:
  using PerSpace = MdlFloat3[material_format::kMostTextureSpaces];

  PerSpace spaces_, spaces_dx_, spaces_dy_, tangents_u_, tangents_v_;
};

/// Ray differentials (Igehy, 1999): what differs in the ray of the next pixel across, and of the
/// next one up. With all zeros, textures are read at their finest.
struct Spread {
  Ray dx, dy;
};

/// Of a ray's differential `change`, what is left at distance `t`, along a surface with that
/// normal.
inline Vector change_at_hit(const Ray& change, Vector direction, float t, Vector face_normal) {
  const Vector moved = change.origin + change.direction * t;
  const float rise = dot(direction, face_normal);
  // A grazing ray's would be infinite.
  const float bounded = rise < 0 ? min(rise, -1e-3F) : max(rise, 1e-3F);
  return moved - direction * (dot(moved, face_normal) / bounded);
}

/// The differential of the ray that a mirror, or a clear surface, sends from `in` to `out`. `eta`
/// is the index of refraction that it leaves over the one that it enters, and 1 for a mirror.
inline Ray bounced_change(const Ray& change, const SurfacePoint::Change& surface, Vector normal,
                          Vector in, Vector out, float eta) {
  // out = eta in - bend normal
  const float before = dot(in, normal), after = dot(out, normal), bend = eta * before - after;
  const float steepness = after < 0 ? min(after, -0.05F) : max(after, 0.05F);
  const float tilt = dot(change.direction, normal) + dot(in, surface.normal);
  const Vector turn = change.direction * eta - surface.normal * bend -
                      normal * (eta * (1 - eta * before / steepness) * tilt);
  // Curved mirrors multiply both without limit.
  const auto at_most_length = [](Vector a, float length) {
    return a * min(length * invsqrt(dot(a, a)), 1.F);
  };
  return {at_most_length(surface.position, 1e9F), at_most_length(turn, 1)};
}
