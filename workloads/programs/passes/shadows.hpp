// How much light gets past a layer's objects. A mesh stops as much as its shader's alpha or its
// material's cutout says, and a field stops all.
#pragma once

#include "../material/materials.hpp"
#include "lights.hpp"

/// Whether any object has a material. The linker sees it, and drops their code if none has.
extern "C" const bool frame_has_materials;

/// That one ray may pass through.
constexpr int kMostSurfaces = 1024;

/// While it is set, a look is being asked for its opacity. It finds no shadows, so that ends.
inline bool asks_opacity = false;

/// Moves the ray past the surface, unless that is solid.
OUT_OF_LINE inline float opacity_at(const Hit& hit, Ray& ray) {
  if (layer.surface_of(hit).may_be_clear == 0) return 1;
  SurfacePoint point;
  Rgba unused;
  const pass_format::Surface& surface = layer.describe(hit, ray, {}, point, unused);
  const Shading asker = shading;
  shading.leave_surfaces(-ray.direction);
  asks_opacity = true;
  const float opacity =
      frame_has_materials && surface.material != pass_format::kNoMaterial
          ? Shader(Materials{pass.materials, pass.resources, pass.time}, point).opacity()
          : call<Rgba>(surface.shader, PointState(point, pass.time, 1)).alpha;
  asks_opacity = false;
  shading = asker;
  ray = leaving(point.position, point.face_normal, ray.direction);
  return min(max(opacity, 0.F), 1.F);
}

struct Passage {
  float share;     ///< of the light that is left
  float distance;  ///< at which it ended
};

/// Goes through the meshes within `reach`, until no more than `least` of the light is left.
OUT_OF_LINE inline Passage pass_meshes(const Ray& start, float reach, float least) {
  Passage passage = {1, 0};
  Ray ray = start;
  for (int i = 0; i < kMostSurfaces && passage.share > least; ++i) {
    const float behind = dot(ray.origin - start.origin, start.direction);
    const Hit hit = layer.nearest_mesh(ray, reach - behind);
    if (!hit) return {passage.share, reach};
    passage = {passage.share * (1 - opacity_at(hit, ray)), behind + hit.t};
  }
  return {0, passage.distance};
}

/// From 0 to 1.
inline float light_along(const Ray& ray, float reach) {
  if (pass.layer.may_be_clear == 0) return layer.is_blocked(ray, reach) ? 0 : 1;
  if (asks_opacity) return 1;
  const float share = pass_meshes(ray, reach, 0).share;
  return share == 0 || Layer::meets_field(ray, reach) ? 0 : share;
}

/// How far along the ray half the light has been stopped.
inline float shadow_depth(const Ray& ray) {
  if (pass.layer.may_be_clear == 0) return layer.nearest_hit(ray).t;
  Hit hit = {pass_meshes(ray, kFarAway, 0.5F).distance};
  meet_fields(ray, hit);
  return hit.t;
}

// NOLINTNEXTLINE(misc-definitions-in-headers): for generated code, as in lights.hpp
extern "C" OUT_OF_LINE float mdl_frame_visibility(const MdlState* state, const void*,
                                                  MdlFloat3 direction, float reach) {
  return light_along(
      leaving(from_mdl(state->position), from_mdl(state->geom_normal), from_mdl(direction)), reach);
}
