// A camera's `renderer: path`: the path tracer's integrator, with a layer as its world.
#pragma once

#include "../material/integrator.hpp"
#include "sight.hpp"

/// Whether any camera has this renderer. The linker sees it, and drops all this if none has.
extern "C" const bool frame_has_paths;

/// Shaders alone look the same to either renderer.
inline bool traces_paths() {
  return frame_has_paths && frame_has_materials && pass.traces_paths != 0;
}

/// Of the sample that this thread is tracing.
inline struct PathSample {
  ScreenState* screen;
  const Hit* first_hit;  ///< null if it is not known, or has been used
  Sight sight;
  Color ambient;  ///< at the last vertex

  // Of the point that was described last.
  Hit hit;
  const pass_format::Surface* surface;
  Rgba tint;
} path_sample = {};

struct LayerWorld {
  using Hit = ::Hit;

  Hit nearest_hit(const Ray& ray, float reach) const { return layer.nearest_hit(ray, reach); }
  bool is_blocked(const Ray& ray, float reach) const { return layer.is_blocked(ray, reach); }
  float light_along(const Ray& ray, float reach) const { return ::light_along(ray, reach); }

  int material_at(const Hit& hit) const {
    return (FieldObject::is_on_one(hit) ? FieldObject::of(hit).surface() : layer.surface_of(hit))
        .material;
  }

  OUT_OF_LINE void describe(const Hit& hit, const Ray& ray, const Spread& spread,
                            SurfacePoint& point) const {
    path_sample.hit = hit;
    path_sample.tint = {grey(1), 1};
    path_sample.surface = &layer.describe(hit, ray, spread, point, path_sample.tint);
  }

  bool has_emitters() const { return layer.meshes().has_emitters(); }
  Hit draw_emitter(Vector random) const { return layer.meshes().draw_emitter(random); }

  /// At the point that was described last, since a field is never drawn, and may share a material.
  float emitter_density(int /*material*/) const {
    const MeshWorld& meshes = layer.meshes();
    const Hit& hit = path_sample.hit;
    return FieldObject::is_on_one(hit) ? 0 : meshes.emitter_density(meshes.material_at(hit));
  }
};

/// See NoExtras.
struct FrameExtras {
  static Hit nearest_hit(const LayerWorld& /*world*/, const Path& path) {
    Hit hit = path_sample.first_hit ? *path_sample.first_hit : layer.nearest_hit(path.ray);
    path_sample.first_hit = nullptr;
    for (int i = 0; frame_has_fields && i < pass.layer.field_count; ++i) {
      const FieldObject field(i);
      if (path.media.exit_from(field.surface().material, true) != 0) field.meet_skin(path.ray, hit);
    }
    return hit;
  }

  static float clearance(float /*epsilon*/, Vector position) { return clearance_at(position); }
  static void travel(Path& path, float distance) { path_sample.sight.travel(path, distance); }
  static void escape(Path& path) { path_sample.sight.add_background(path, *path_sample.screen); }
  static bool is_painted(int material) { return material == pass_format::kNoMaterial; }

  static bool paint(Path& path, const SurfacePoint& point) {
    begin_shading(path, point);
    return path_sample.sight.add_shader(path, path_sample.surface->shader, point, path_sample.tint);
  }

  static bool is_hole(Path& path) {
    const float opacity = path_sample.tint.alpha;
    return frame_has_fields && opacity < 1 && path.sampler.next().x >= opacity;
  }

  static void meet(Path& path, const SurfacePoint& point) {
    begin_shading(path, point);
    path_sample.sight.meet_material(path, path_sample.tint);
  }

  static void add_lights(Path& path, const Vertex& vertex) {
    if (is_black(vertex.point.face_normal)) {  // in a volume
      shading.begin({}, vertex.k1, false);
      path_sample.sight.meet_material(path, {grey(1), 1});
    }
    path_sample.ambient = gather_lights(path, vertex);
  }

  static void finish(Path& path) { add_ambient(path, path_sample.ambient); }

 private:
  static void begin_shading(const Path& path, const SurfacePoint& point) {
    const bool sees_front = dot(point.face_normal, path.ray.direction) < 0;
    shading.begin(path_sample.hit, -path.ray.direction,
                  path_sample.surface->has_transfer != 0 && sees_front);
  }
};

/// As `CameraRay::trace`.
OUT_OF_LINE inline Rgba trace_path(const Ray& ray, const Spread& spread, const Sampler& sampler,
                                   ScreenState& screen, float& depth, const Hit* first_hit) {
  const LayerWorld world;
  const Integrator<LayerWorld, FrameExtras> integrator(
      world, {pass.materials, pass.resources, pass.time}, {}, {.bounces = pass.bounces + 1});
  path_sample = {.screen = &screen, .first_hit = first_hit};
  const Color light =
      integrator.radiance(ray, spread, integrator.media_around(ray.origin), sampler, rays_traced);
  depth = min(depth, path_sample.sight.depth());
  return {light, path_sample.sight.alpha()};
}
