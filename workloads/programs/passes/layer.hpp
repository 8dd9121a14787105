// The objects that a pass draws. Every ray of every pass comes here, so a new kind of object joins
// the meshes in these three searches, and shares their depth, shadows and lights.
#pragma once

#include "../material/mesh_world.hpp"
#include "fields.hpp"
#if !TRAX
#include "foreseen.hpp"
#endif

/// By this thread.
inline int rays_traced = 0;

class Layer {
 public:
  Hit nearest_hit(const Ray& ray, float reach = kFarAway) const {
    Hit hit = nearest_mesh(ray, reach);
    meet_fields(ray, hit);
    return hit;
  }

  Hit nearest_mesh(const Ray& ray, float reach = kFarAway) const {
    if (!is_empty()) ++rays_traced;
    return has_meshes() ? meshes_.nearest_hit(ray, reach) : Hit{reach};
  }

  bool is_blocked(const Ray& ray, float reach) const {
    if (is_empty()) return false;
    ++rays_traced;
    return (has_meshes() && meshes_.is_blocked(ray, reach)) || meets_field(ray, reach);
  }

  static bool meets_field(const Ray& ray, float reach) {
    Hit hit = {reach};
#if !TRAX
    if (frame_has_fields && foreseen_shadows.recall(ray, hit)) return bool(hit);
#endif
    meet_fields(ray, hit);
    return bool(hit);
  }

  const MeshWorld& meshes() const { return meshes_; }

  /// Of a hit on a mesh.
  const pass_format::Surface& surface_of(const Hit& hit) const {
    return trax_pointer<const pass_format::Surface>(pass.layer.surfaces)[meshes_.material_at(hit)];
  }

  /// Fills in the point, and gives its look. A field has a `tint` too, which multiplies that.
  const pass_format::Surface& describe(const Hit& hit, const Ray& ray, const Spread& spread,
                                       SurfacePoint& point, Rgba& tint) const {
    const bool is_field = FieldObject::is_on_one(hit);
    if (is_field) {
      tint = FieldObject::of(hit).describe(ray, hit.t, spread, point);
    } else {
      meshes_.describe(hit, ray, spread, point);
    }
    const auto& surface =
        is_field ? FieldObject::of(hit).surface()
                 : trax_pointer<const pass_format::Surface>(pass.layer.surfaces)[point.material];
    point.material = surface.material;
    point.direction = ray.direction;
    point.object_id = surface.object_id;
    point.object_to_world = reinterpret_cast<const MdlFloat4*>(surface.object_to_world);
    point.world_to_object = reinterpret_cast<const MdlFloat4*>(surface.world_to_object);
    return surface;
  }

  /// Three transfer coefficients, blended between the triangle's vertices.
  static Vector transfer(const Hit& hit, int triple) {
    constexpr int kIndex = 9;  // the word of a triangle that has its own number
    const int corners = pass.layer.corner_vertices + 3 * loadi(hit.triangle, kIndex);
    const auto at = [&](int corner) {
      return load_vector(pass.layer.transfer + pass_format::kHarmonics * loadi(corners, corner) +
                         3 * triple);
    };
    return at(0) * hit.u + at(1) * (1 - hit.u - hit.v) + at(2) * hit.v;
  }

 private:
  static bool has_meshes() { return pass.layer.surfaces != 0; }
  static bool is_empty() {
    return !has_meshes() && !(frame_has_fields && pass.layer.field_count != 0);
  }

  const MeshWorld meshes_{pass.layer.corners, pass.layer.emitters};
};

inline const Layer layer;

/// How far off a surface a ray must start, not to meet it again: a few roundings of the position,
/// and the layer's epsilon, which allows for the size of its triangles.
inline float clearance_at(Vector position) {
  return 0x1p-21F * max(largest(position), largest(-position)) + loadf(0, TRAX_EPSILON);
}

/// A ray from a point of a surface.
inline Ray leaving(Vector position, Vector face_normal, Vector direction) {
  return {position - facing(face_normal, direction) * clearance_at(position), direction};
}
