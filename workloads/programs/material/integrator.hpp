// A path tracer for MDL materials, in any world that has MeshWorld's members.
#pragma once

#include "lighting.hpp"

struct PathOptions {
  int bounces = 1;  ///< off the outside of a surface
  int steps = 256;  ///< through a surface, or within an object
  float epsilon = 1e-4F;
  /// Asks the pdf function for what sample has said already, so that its cost can be measured.
  bool calls_pdf = false;
};

template <class World, class Extras = NoExtras>
class Integrator {
 public:
  /// `world` must outlive it.
  Integrator(const World& world, const Materials& materials, const Lights& lights,
             const PathOptions& options)
      : world_(world),
        materials_(materials),
        lighting_(world, materials, lights, options.epsilon),
        options_(options) {}

  /// The light that comes back along a ray, whose direction has length 1. It starts in `media`, and
  /// adds the rays that it traces to `rays`. A NaN from a material is passed on.
  OUT_OF_LINE Color radiance(const Ray& ray, const Spread& spread, const Media& media,
                             const Sampler& sampler, int& rays) const {
    Path path = {ray, spread, media, sampler, rays};
    while (extend(path)) {
    }
    return path.light;
  }

  /// The volumes that enclose a point: those that a ray from it leaves without having entered.
  OUT_OF_LINE Media media_around(Vector place) const {
    Media around, entered;
    Ray ray = {place, {0.28F, 0.9216F, 0.2688F}};  // along no likely edge
    for (int i = 0; mdl_has_volumes && i < kMostHoles; ++i) {
      const typename World::Hit hit = world_.nearest_hit(ray, kFarAway);
      if (!hit) break;
      SurfacePoint point;
      world_.describe(hit, ray, {}, point);
      ray.origin = beyond(point, ray.direction, clearance(point));
      if (Extras::is_painted(point.material)) continue;
      const Shader shader(materials_, point);
      if (!shader.has(material_format::kHasVolume)) continue;
      if (shader.value<int>(material_format::kThinWalled) != 0) continue;
      const bool from_back = dot(ray.direction, point.face_normal) > 0;
      if (const int exit = entered.exit_from(point.material, from_back); exit != 0) {
        entered.leave(exit);
      } else if (from_back) {
        around.surround(Medium::behind(shader, point, false));
      } else {
        entered.enter(Medium::behind(shader, point, false));
      }
    }
    return around;
  }

 private:
  /// A path may be ended once it carries less than this share of what its first event left it. So
  /// a reflection in a dark surface is no noisier than one in a bright surface.
  static constexpr float kDim = 0.25F;

  /// Such a path only looks for the light that its last direction finds.
  bool is_ending(const Path& path) const {
    return path.bounces >= options_.bounces || path.steps > options_.steps;
  }

  float clearance(const SurfacePoint& point) const {
    return Extras::clearance(options_.epsilon, point.position);
  }

  // Each of these returns whether the path goes on.

  bool extend(Path& path) const {
    const typename World::Hit hit = Extras::nearest_hit(world_, path);
    if (!hit) {
      lighting_.add_environment(path);
      return false;
    }
    if (mdl_has_volumes && !path.media.current().is_clear) {
      const float reached = cross_volume(path, hit.t);
      if (is_black(path.filter)) return false;
      if (reached < hit.t) return !is_ending(path) && scatter_in_volume(path, reached);
    }
    Extras::travel(path, hit.t);
    const int material = world_.material_at(hit);
    const bool is_painted = Extras::is_painted(material);
    constexpr int kStillMatters = material_format::kEmits | material_format::kHasCutout;
    if (is_ending(path) && !is_painted && !materials_.has(material, kStillMatters)) return false;
    SurfacePoint point;
    world_.describe(hit, path.ray, path.spread, point);
    if (is_painted) return Extras::paint(path, point) && pass_through(path, point);
    return is_hole(path, hit, point) ? pass_through(path, point) : shade(path, point);
  }

  bool is_hole(Path& path, const typename World::Hit& hit, const SurfacePoint& point) const {
    if (path.is_from_camera() && dot(path.ray.direction, point.face_normal) > 0 &&
        materials_.has(point.material, material_format::kIsOneSided)) {
      return true;
    }
    if (Extras::is_hole(path)) return true;
    if (!mdl_has_cutouts || !materials_.has(point.material, material_format::kHasCutout)) {
      return false;
    }
    // Unfiltered, as shadow rays see it: a blurred mask that is then cut has another shape.
    SurfacePoint sharp;
    world_.describe(hit, path.ray, {}, sharp);
    const float opacity = Shader(materials_, sharp).opacity();
    path.light = path.light + grey(opacity * 0);  // keeps a NaN
    return opacity < 1 && path.sampler.next().x >= opacity;
  }

  bool pass_through(Path& path, const SurfacePoint& point) const {
    path.ray.origin = beyond(point, path.ray.direction, clearance(point));
    path.spread.dx.origin = point.dx.position;
    path.spread.dy.origin = point.dy.position;
    return ++path.holes <= kMostHoles;
  }

  bool shade(Path& path, SurfacePoint& point) const {
    const Vector face_normal = point.face_normal;
    point.direction = path.ray.direction;
    Extras::meet(path, point);
    if (mdl_has_hair && materials_.has(point.material, material_format::kIsHair)) {
      move_to_fibre(point, -path.ray.direction, path.sampler.next().x);
    }
    Shader shader(materials_, point);
    shader.init();
    if (mdl_has_emission && shader.has(material_format::kEmits)) {
      lighting_.add_emission(path, shader, point);
    }
    return !is_ending(path) && scatter(path, {path, shader, point, face_normal});
  }

  /// Returns how far the ray gets.
  OUT_OF_LINE float cross_volume(Path& path, float distance) const {
    const Medium& medium = path.media.current();
    if (!is_black(medium.emission)) path.light = path.light + path.filter * medium.glow(distance);
    if (is_black(medium.scattering)) {
      path.filter = path.filter * medium.transmittance(distance);
    } else {
      distance = medium.draw_distance(distance, path.sampler.next(), path.filter);
    }
    path.light = path.light + path.filter * 0;  // keeps a NaN
    return distance;
  }

  OUT_OF_LINE bool scatter_in_volume(Path& path, float distance) const {
    Extras::travel(path, distance);
    const Medium& medium = path.media.current();
    const SurfacePoint point = {.material = medium.material,
                                .position = path.ray.at(distance),
                                .spaces = {medium.entry_coordinate}};
    Shader shader(materials_, point);
    shader.init(material_format::kVolume);
    return scatter(path, {path, shader, point, {0, 0, 0}});
  }

  OUT_OF_LINE bool scatter(Path& path, const Vertex& vertex) const {
    lighting_.add_drawn_light(path, vertex);
    auto data = vertex.data<MdlBsdfSampleData>();
    data.xi = to_mdl(path.sampler.next());
    vertex.shader.sample(data);
    if (data.event_type == MDL_EVENT_ABSORB) return false;
    const Vector direction = from_mdl(data.k2);
    const bool is_specular = (data.event_type & MDL_EVENT_SPECULAR) != 0;
    path.filter = path.filter * from_mdl(data.bsdf_over_pdf);
    path.last_pdf = is_specular ? 0 : options_.calls_pdf ? pdf_of(vertex, direction) : data.pdf;
    path.is_sharp = path.is_sharp && is_specular;
    if (!is_finite(path.filter + direction + grey(path.last_pdf))) {
      path.light = grey(__builtin_nanf(""));
      return false;
    }
    turn(path, vertex, direction, (data.event_type & MDL_EVENT_DIFFUSE) != 0);
    if (is_ending(path)) Extras::finish(path);
    return survives(path);
  }

  static float pdf_of(const Vertex& vertex, Vector direction) {
    auto data = vertex.data<MdlBsdfPdfData>();
    data.k2 = to_mdl(direction);
    vertex.shader.pdf(data);
    return data.pdf;
  }

  void turn(Path& path, const Vertex& vertex, Vector direction, bool is_diffuse) const {
    const bool crosses = vertex.crosses(direction);
    ++(crosses || vertex.is_within() ? path.steps : path.bounces);
    const Ray ray = {vertex.origin(direction, clearance(vertex.point)), direction};
    float eta = path.media.current().ior.y;
    if (crosses) vertex.cross(path.media);
    eta = crosses ? min(eta / path.media.current().ior.y, 10.F) : 1;
    const SurfacePoint& point = vertex.point;
    const auto bounce = [&](Ray& change, const SurfacePoint::Change& surface) {
      // A diffuse bounce owes nothing to the direction that it came from.
      change = is_diffuse ? Ray{surface.position, change.direction}
                          : bounced_change(change, surface, point.normal, path.ray.direction,
                                           direction, eta);
    };
    bounce(path.spread.dx, point.dx);
    bounce(path.spread.dy, point.dy);
    path.ray = ray;
    path.last_vertex = point.position;
    path.holes = 0;
  }

  /// Russian roulette: dim paths mostly end, and the few that go on count for the rest.
  static bool survives(Path& path) {
    if (is_black(path.filter)) return false;
    if (path.bounces + path.steps == 1) path.first_filter = min(largest(path.filter), 1.F);
    const float survival = largest(path.filter) / (kDim * path.first_filter);
    if (survival >= 1) return true;
    path.filter = path.filter * (1 / survival);
    return path.sampler.next().x < survival;
  }

  const World& world_;
  const Materials materials_;
  const Lighting<World, Extras> lighting_;
  const PathOptions options_;
};
