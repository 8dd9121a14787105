// Cameras and cube maps, and their direct renderer. A shader gives its own colour; a material is
// lit here, and its ray goes on if its BSDF draws a glossy or specular direction.
#pragma once

#include "lens.hpp"
#include "paths.hpp"

/// One sample of one pixel.
class CameraRay {
 public:
  CameraRay(const Ray& ray, const Spread& spread, const Sampler& sampler, ScreenState& screen)
      : path_{ray, spread, {}, sampler, rays_traced}, screen_(screen) {}

  /// Premultiplied. `depth` is lowered to that of the first surface that is seen.
  Rgba trace(float& depth, const Hit* first_hit) {
    follow(first_hit);
    depth = min(depth, sight_.depth());
    return {path_.light, sight_.alpha()};
  }

 private:
  void follow(const Hit* first_hit) {
    for (int i = 0; i < kMostSurfaces; ++i) {
      const Hit hit = i == 0 && first_hit != nullptr ? *first_hit : layer.nearest_hit(path_.ray);
      if (!hit) return sight_.add_background(path_, screen_);
      sight_.travel(path_, hit.t);
      if (!shade(hit)) return;
    }
  }

  // Each of these returns whether the ray goes on.

  bool shade(const Hit& hit) {
    SurfacePoint point;
    Rgba tint = {grey(1), 1};
    const pass_format::Surface& surface = layer.describe(hit, path_.ray, path_.spread, point, tint);
    const bool sees_front = dot(point.face_normal, path_.ray.direction) < 0;
    shading.begin(hit, -path_.ray.direction, surface.has_transfer != 0 && sees_front);
    if (frame_has_materials) {
      const Medium& medium = path_.media.current();
      if (mdl_has_volumes && !medium.is_clear) {
        path_.filter = path_.filter * medium.transmittance(hit.t);
      }
      if (surface.material != pass_format::kNoMaterial)
        return shade_material(point, sees_front, tint);
    }
    return sight_.add_shader(path_, surface.shader, point, tint) && pass_through(point);
  }

  bool pass_through(const SurfacePoint& point) {
    path_.ray = leaving(point.position, point.face_normal, path_.ray.direction);
    path_.spread.dx.origin = point.dx.position;
    path_.spread.dy.origin = point.dy.position;
    return true;
  }

  OUT_OF_LINE bool shade_material(const SurfacePoint& point, bool sees_front, Rgba tint) {
    Shader shader(Materials{pass.materials, pass.resources, pass.time}, point);
    if (!sees_front && path_.is_from_camera() && shader.has(material_format::kIsOneSided)) {
      return pass_through(point);
    }
    if (const float opacity = shader.opacity() * tint.alpha;
        opacity < 1 && path_.sampler.next().x >= opacity) {
      return pass_through(point);
    }
    sight_.meet_material(path_, tint);
    shader.init();
    const Vertex vertex(path_, shader, point, point.face_normal);
    if (mdl_has_emission && shader.has(material_format::kEmits)) {
      path_.light = path_.light + path_.filter * shader.emission(vertex.k1);
    }
    return scatter(vertex, gather_lights(path_, vertex));
  }

  /// A diffuse bounce that is not followed is given the ambient light instead.
  bool scatter(const Vertex& vertex, Color ambient) {
    const bool is_last = path_.bounces >= pass.bounces;
    if (is_last && is_black(ambient)) return false;
    auto data = vertex.data<MdlBsdfSampleData>();
    data.xi = to_mdl(path_.sampler.next());
    vertex.shader.sample(data);
    if (data.event_type == MDL_EVENT_ABSORB) return false;
    path_.filter = path_.filter * from_mdl(data.bsdf_over_pdf);
    if (is_last || (data.event_type & MDL_EVENT_DIFFUSE) != 0) {
      add_ambient(path_, ambient);
      return false;
    }
    const Vector direction = from_mdl(data.k2);
    const SurfacePoint& point = vertex.point;
    if (vertex.crosses(direction)) vertex.cross(path_.media);
    path_.ray = leaving(point.position, point.face_normal, direction);
    path_.spread.dx.origin = point.dx.position;
    path_.spread.dy.origin = point.dy.position;
    ++path_.bounces;
    return !is_black(path_.filter);
  }

  Path path_;
  ScreenState& screen_;
  Sight sight_;
};

/// Every pixel has the same places, which keeps edges smooth: even steps across, and steps of the
/// golden ratio upwards. A lone sample goes through the centre.
inline MdlFloat2 within_pixel(int sample, float share) {
  const unsigned up = 0x80000000U + 0x9E3779B9U * sample;
  return {(static_cast<float>(sample) + 0.5F) * share,
          static_cast<float>(static_cast<int>(up >> 8)) * 0x1p-24F};
}

/// From black through blue, red and yellow, to white at 100 steps.
OUT_OF_LINE inline void trace_steps() {
  const Lens lens;
  fill_target([&](Pixel pixel, int index) {
    static constexpr Color kHeat[] = {
        {0, 0, 0}, {0.02F, 0.1F, 0.7F}, {0.9F, 0.05F, 0.05F}, {1, 0.8F, 0}, {1, 1, 1}};
    Spread unused;
    const int before = marching.steps;
    const Hit hit = layer.nearest_hit(lens.ray(pixel, {0.5F, 0.5F}, unused));
    if (pass.depth_texels != 0)
      store_floats(pass.depth_texels, index, {grey(hit.t + pass.view.near), 1});
    const float level = 4 * min(static_cast<float>(marching.steps - before) / 100, 1.F);
    const int band = level < 4 ? static_cast<int>(level) : 3;
    return Rgba{mix(kHeat[band], kHeat[band + 1], level - static_cast<float>(band)), 1};
  });
}

class PixelTracer {
 public:
  Ray ray(Pixel pixel, int sample, Spread& spread) const {
    return lens_.ray(pixel, within_pixel(sample, weight_), spread);
  }

  /// Stores its depth too. `first_hits` has one for each sample, if those are known.
  TRAX_INLINE Rgba trace(Pixel pixel, int index, const Hit* first_hits = nullptr) {
    Rgba sum = {};
    float depth = kFarAway;
    for (int i = 0; i < pass.samples; ++i) {
      const Sampler sampler(index, i);
      Spread spread;
      const Ray first = ray(pixel, i, spread);
      const Hit* const first_hit = first_hits ? first_hits + i : nullptr;
      const Rgba sample = traces_paths()
                              ? trace_path(first, spread, sampler, screen_, depth, first_hit)
                              : CameraRay(first, spread, sampler, screen_).trace(depth, first_hit);
      sum = {sum.rgb + sample.rgb, sum.alpha + sample.alpha};
    }
    if (pass.depth_texels != 0) store_floats(pass.depth_texels, index, {grey(depth), 1});
    return {sum.rgb * weight_, sum.alpha * weight_};
  }

 private:
  const Lens lens_{};
  ScreenState screen_;
  const float weight_ = 1 / static_cast<float>(pass.samples);
};

OUT_OF_LINE inline void trace_picture() {
  PixelTracer tracer;
  fill_target([&](Pixel pixel, int index) { return tracer.trace(pixel, index); });
}
