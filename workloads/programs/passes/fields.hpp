// A layer's fields. Each is marched in its own space, and only within its box.
#pragma once

#include "../bvh.hpp"
#include "launch.hpp"
#include "march.hpp"
#if !TRAX
#include "lanes.hpp"
#endif

/// Whether any layer has a field. The linker sees it, and drops all this if none has.
extern "C" const bool frame_has_fields;

struct MarchTally {
  int rays, steps, unfinished;

  void operator+=(const MarchTally& more) {
    *this = {rays + more.rays, steps + more.steps, unfinished + more.unfinished};
  }
};

/// By this thread.
inline MarchTally marching = {};

inline constexpr MdlFloat3 kNoSpaces[material_format::kMostTextureSpaces] = {};

/// A field is a function of the position alone.
inline MdlState field_state = {.normal = {0, 0, 1},
                               .geom_normal = {0, 0, 1},
                               .text_coords = kNoSpaces,
                               .tangent_u = kNoSpaces,
                               .tangent_v = kNoSpaces,
                               .world_to_object = kIdentityRows,
                               .object_to_world = kIdentityRows,
                               .meters_per_scene_unit = 1,
                               .text_coords_dx = kNoSpaces,
                               .text_coords_dy = kNoSpaces};

/// In a field's own space.
struct FieldRay {
  Ray ray;
  float shrink;  ///< from its distances to the world's
  March march;

  Vector next() const { return ray.at(march.next()); }
};

class FieldObject {
 public:
  explicit FieldObject(int index)
      : index_(index), record_(trax_pointer<const pass_format::Field>(pass.layer.fields)[index]) {}

  /// A hit on field `index` has the complement of that in place of a triangle.
  static bool is_on_one(const Hit& hit) {
    return frame_has_fields && static_cast<int>(hit.triangle) < 0;
  }
  static FieldObject of(const Hit& hit) { return FieldObject(~static_cast<int>(hit.triangle)); }

  const pass_format::Surface& surface() const { return record_.surface; }

  /// False if the ray does not come to its box within `reach`.
  TRAX_INLINE bool enter(const Ray& ray, float reach, FieldRay& entered) const {
    const Vector gaze = own_vector(ray.direction);
    const float shrink = invsqrt(dot(gaze, gaze));
    const Ray own = {own_point(ray.origin), gaze * shrink};
    MarchLimits limits = {0, reach / shrink, record_.min_distance, record_.max_steps};
    clip(own.origin.x, own.direction.x, record_.low.x, record_.high.x, limits);
    clip(own.origin.y, own.direction.y, record_.low.y, record_.high.y, limits);
    clip(own.origin.z, own.direction.z, record_.low.z, record_.high.z, limits);
    if (!(limits.start < limits.end)) return false;
    limits.end = min(limits.end, limits.start + record_.max_distance);
    entered = {own, shrink, March(limits)};
    field_state.animation_time = pass.time;
    return true;
  }

  /// Lowers the hit to where the march ended, if that is on the surface.
  TRAX_INLINE void leave(const FieldRay& ray, Hit& hit, MarchTally& tally) const {
    tally += {1, ray.march.steps(), ray.march.is_unfinished() ? 1 : 0};
    const float t = ray.march.next() * ray.shrink;
    const bool fades = ray.march.is_unfinished() && record_.fade > 0 && ray.march.side() > 0;
    if (!(fades ? opacity_at(ray.march.away()) > 0 : ray.march.is_hit()) || !(t < hit.t)) return;
    hit.t = t;
    hit.triangle = ~index_;
  }

  OUT_OF_LINE void meet(const Ray& ray, Hit& hit) const {
    FieldRay own;
    if (!enter(ray, hit.t, own)) return;
    const Kernel kernel(record_.step);
    while (own.march.take(kernel.at<FieldSample>(own.next()))) {
    }
    leave(own, hit, marching);
  }

  /// For a ray that is known to be within the solid. One that starts just under the surface would
  /// leave it unnoticed, so this lowers the hit to where it does.
  OUT_OF_LINE void meet_skin(const Ray& ray, Hit& hit) const {
    FieldRay own;
    if (!enter(ray, hit.t, own)) return;
    const Kernel kernel(record_.step);
    float last = -1;  // on the surface
    for (bool goes_on = true; goes_on && own.march.side() == 0;) {
      const float t = own.march.next();
      goes_on = own.march.take(kernel.at<FieldSample>(own.next()));
      if (own.march.side() == 0) last = t;
    }
    marching.steps += own.march.steps();
    if (last < 0 || own.march.side() < 0 || !(last * own.shrink < hit.t)) return;
    hit.t = last * own.shrink;
    hit.triangle = ~index_;
  }

#if !TRAX
  /// Fills that many lanes with the field at `place(lane)`.
  template <class Place>
  void sample_together(Lanes& lanes, int count, const Place& place) const {
    LaneFunction* const together = frame_lane_functions[record_.step.function];
    if (together == nullptr || count == 1 || !host_has_lanes()) {
      for (int i = 0; i < count; ++i) {
        const auto sample = Kernel(record_.step).at<FieldSample>(place(i));
        lanes.distance[i] = sample.distance;
        lanes.rate[i] = sample.rate;
      }
      return;
    }
    const int whole = (count + Lanes::kWidth - 1) & -Lanes::kWidth;
    for (int i = 0; i < whole; ++i) {
      const Vector point = place(i < count ? i : 0);
      lanes.x[i] = point.x;
      lanes.y[i] = point.y;
      lanes.z[i] = point.z;
    }
    together(lanes, whole, field_state, trax_pointer(pass.resources),
             trax_pointer(record_.step.arguments));
  }
#endif

  /// Fills in the point's position and normals, and gives them in its own space.
  TRAX_INLINE Ray locate(const Ray& ray, float t, SurfacePoint& point) const {
    point.position = ray.at(t);
    const Vector place = own_point(point.position);
    const Vector normal = normal_at(place, -own_vector(ray.direction));
    point.face_normal = point.normal = unit(world_normal(normal));
    return {place, normal};
  }

  /// Fills in the point's place, directions and texture coordinates. Gives what multiplies its
  /// look.
  OUT_OF_LINE Rgba describe(const Ray& ray, float t, const Spread& spread,
                            SurfacePoint& point) const {
    struct Look {
      Rgba tint;
      Vector local;
    };
    const auto [place, normal] = locate(ray, t, point);
    Look look = Kernel(record_.look).at<Look>(place);
    if (record_.occlusion > 0) look.tint.rgb = look.tint.rgb * openness(place, normal);
    if (record_.fade > 0) look.tint.alpha *= opacity_at(place);

    const Mapping mapping = mapping_for(normal);
    set_tangents(mapping.u, point);
    for (int i = 0; i < mdl_texture_spaces; ++i) point.spaces[i] = mapping.of(look.local);
    const auto set_change = [&](SurfacePoint::Change& change, const Ray& of_ray) {
      change.position = change_at_hit(of_ray, ray.direction, t, point.normal);
      change.normal = {0, 0, 0};
      const Vector move = mapping.of(own_vector(change.position));
      for (int i = 0; i < mdl_texture_spaces; ++i) change.spaces[i] = move;
    };
    set_change(point.dx, spread.dx);
    set_change(point.dy, spread.dy);
    return look.tint;
  }

 private:
  /// A Call whose addresses have been looked up.
  class Kernel {
   public:
    explicit Kernel(pass_format::Call call)
        : function_(frame_functions[call.function]), arguments_(trax_pointer(call.arguments)) {}

    template <class Result>
    TRAX_INLINE Result at(Vector place) const {
      Result result;
      field_state.position = to_mdl(place);
      function_(&result, &field_state, resources_, arguments_, nullptr);
      return result;
    }

   private:
    MdlFunction* const function_;
    const void* const arguments_;
    const void* const resources_ = trax_pointer(pass.resources);
  };

  /// The directions in which the texture coordinates grow.
  struct Mapping {
    Vector u, v, w;

    Vector of(Vector a) const { return {dot(a, u), dot(a, v), dot(a, w)}; }
  };

  static void clip(float origin, float direction, float low, float high, MarchLimits& limits) {
    const float inverse = 1 / direction;
    const float a = (low - origin) * inverse, b = (high - origin) * inverse;
    limits.start = max(inverse < 0 ? b : a, limits.start);
    limits.end = min(inverse < 0 ? a : b, limits.end);
  }

  static Vector start_of(const float (&row)[4]) { return {row[0], row[1], row[2]}; }

  static Vector times(const float (&rows)[3][4], Vector a) {
    return {dot(start_of(rows[0]), a), dot(start_of(rows[1]), a), dot(start_of(rows[2]), a)};
  }

  Vector own_vector(Vector a) const { return times(surface().world_to_object, a); }

  Vector own_point(Vector a) const {
    const auto& rows = surface().world_to_object;
    return own_vector(a) + Vector{rows[0][3], rows[1][3], rows[2][3]};
  }

  Vector world_normal(Vector own) const {
    const auto& rows = surface().world_to_object;
    return start_of(rows[0]) * own.x + start_of(rows[1]) * own.y + start_of(rows[2]) * own.z;
  }

  /// Calls `use(i, distance)` for the field at each `place(i)`, in order.
  template <class Place, class Use>
  TRAX_INLINE void tap(int count, const Place& place, const Use& use) const {
#if TRAX
    const Kernel kernel(record_.step);
    for (int i = 0; i < count; ++i) use(i, kernel.at<FieldSample>(place(i)).distance);
#else
    Lanes lanes;
    sample_together(lanes, count, place);
    for (int i = 0; i < count; ++i) use(i, lanes.distance[i]);
#endif
  }

  /// From taps at the corners of a tetrahedron. Where the field is level or NaN, `otherwise`.
  Vector normal_at(Vector place, Vector otherwise) const {
    static constexpr Vector kCorners[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    const float reach = record_.normal_distance;
    Vector sum = {0, 0, 0};
    tap(
        4, [&](int i) { return place + kCorners[i] * reach; },
        [&](int i, float distance) { sum = sum + kCorners[i] * distance; });
    const float square = dot(sum, sum);
    return unit(square > 1e-30F && square < 1e30F ? sum : otherwise);
  }

  /// 1 where nothing else is nearer than this surface is, at three heights above it.
  float openness(Vector place, Vector normal) const {
    const float most = record_.occlusion_distance, heights[] = {0.2F * most, 0.5F * most, most};
    float hidden = 0;
    tap(
        3, [&](int i) { return place + normal * heights[i]; },
        [&](int i, float away) { hidden += min(max(1 - away / heights[i], 0.F), 1.F); });
    return max(1 - record_.occlusion * hidden * (1.F / 3), 0.F);
  }

  /// Of a ray that ended so far from the surface: 1 - fade ln(away / min_distance), within 0 and 1.
  OUT_OF_LINE float opacity_at(float away) const {
    const float ratio = away / record_.min_distance;
    if (!(ratio > 1)) return ratio <= 1 ? 1 : 0;
    // From the float's own exponent, within 0.006. The C library's log would differ on the host.
    const int bits = __builtin_bit_cast(int, ratio);
    const float rest = float(bits & 0x7FFFFF) / 0x800000;
    const float logarithm =
        0.693147F * (float((bits >> 23) - 127) + rest * (1.346F - 0.346F * rest));
    return max(1 - record_.fade * logarithm, 0.F);
  }

  OUT_OF_LINE float opacity_at(Vector place) const {
    return opacity_at(Kernel(record_.step).at<FieldSample>(place).distance);
  }

  Mapping mapping_for(Vector normal) const {
    using Kind = pass_format::FieldMapping;
    const float scale = record_.texture_scale;
    const Vector x = {scale, 0, 0}, y = {0, scale, 0}, z = {0, 0, scale}, squares = normal * normal;
    Kind kind = record_.mapping;
    if (kind == Kind::kDominantAxis) {
      const float most = largest(squares);
      kind = squares.z == most ? Kind::kXy : squares.y == most ? Kind::kXz : Kind::kYz;
    }
    return kind == Kind::kXz   ? Mapping{x, z, y}
           : kind == Kind::kYz ? Mapping{z, y, x}
                               : Mapping{x, y, z};
  }

  void set_tangents(Vector own_u, SurfacePoint& point) const {
    point.tangent_v = across_from(point.normal, times(surface().object_to_world, own_u));
    point.tangent_u = cross(point.tangent_v, point.normal);
  }

  const int index_;
  const pass_format::Field& record_;
};

/// Lowers the hit to that on any field which is nearer.
TRAX_INLINE void meet_fields(const Ray& ray, Hit& hit) {
  for (int i = 0; frame_has_fields && i < pass.layer.field_count; ++i)
    FieldObject(i).meet(ray, hit);
}

inline void count_marching() {
  if (!frame_has_fields || marching.rays == 0) return;
  trax_count("marched rays", marching.rays);
  trax_count("march steps", marching.steps);
  trax_count("rays that reached max_steps", marching.unfinished);
}
