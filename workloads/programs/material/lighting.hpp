// Light that reaches a vertex straight from its source. A path can find it by drawing a point of
// the source, or by the direction that the BSDF draws; weights share it between the two.
#pragma once

#include "../environment.hpp"
#include "extras.hpp"
#include "lamps.hpp"

/// All give the same picture in the end. Lamps are always drawn, since no ray can hit them, and
/// what only a specular event can reach is always left to the BSDF.
enum class Strategy { kMis, kLight, kBsdf };

/// How many holes of cutouts one ray may pass through.
constexpr int kMostHoles = 256;

struct Lights {
  int environment = 0;  ///< the address of what `shading::pack_environment` makes, or 0
  int lamps = 0;        ///< and of what `tracer::pack_lamps` makes, or 0
  float lamp_brightness = 1;
  Strategy strategy = Strategy::kMis;
};

template <class World, class Extras>
class Lighting {
 public:
  Lighting(const World& world, const Materials& materials, const Lights& lights, float epsilon)
      : world_(world),
        materials_(materials),
        lamps_(lights.lamps, lights.lamp_brightness, materials.meters_per_unit),
        environment_(lights.environment),
        has_environment_(lights.environment != 0 && environment_.mean_radiance() > 0),
        strategy_(lights.strategy),
        epsilon_(epsilon) {}

  /// Draws the lamps, the environment and the glowing surfaces.
  OUT_OF_LINE void add_drawn_light(Path& path, const Vertex& vertex) const {
    Extras::add_lights(path, vertex);
    for (int i = 0; i < lamps_.count(); ++i) {
      const float random = lamps_.are_few() ? 0 : path.sampler.next().x;
      add(path, vertex, lamps_.at(vertex.point.position, i, random), 0);
    }
    if (strategy_ == Strategy::kBsdf) return;
    if (has_environment_) draw_environment(path, vertex);
    if (mdl_has_emission && world_.has_emitters()) draw_emitter(path, vertex);
  }

  /// For a path that has left the scene.
  void add_environment(Path& path) const {
    Extras::escape(path);
    if (!has_environment_) return;
    const EnvironmentLight found = environment_.at(path.ray.direction);
    add_found_light(path, found.radiance, found.pdf);
  }

  /// For a path that has hit something that emits.
  void add_emission(Path& path, const Shader& shader, const SurfacePoint& point) const {
    if (shader.has(material_format::kIsUnlit) && !path.is_sharp) return;
    const Vector direction = path.ray.direction, stretch = point.position - path.last_vertex;
    const float pdf = by_solid_angle(point, direction, dot(stretch, stretch));
    add_found_light(path, shader.emission(-direction), pdf);
  }

 private:
  /// Veach's power heuristic, in a form that cannot overflow.
  static float share_of(float pdf, float other_pdf) {
    const float ratio = other_pdf / pdf;
    return 1 / (1 + ratio * ratio);
  }

  void add_found_light(Path& path, Color radiance, float light_pdf) const {
    float weight = 1;
    if (path.last_pdf != 0 && light_pdf != 0 && strategy_ != Strategy::kBsdf) {
      weight = strategy_ == Strategy::kLight ? 0 : share_of(path.last_pdf, light_pdf);
    }
    path.light = path.light + path.filter * radiance * weight;
  }

  /// The density with which a point of an emitter is drawn, as seen along `direction`.
  float by_solid_angle(const SurfacePoint& point, Vector direction, float square_distance) const {
    const float cosine = max(__builtin_fabsf(dot(direction, point.face_normal)), 1e-7F);
    return world_.emitter_density(point.material) * square_distance / cosine;
  }

  void draw_environment(Path& path, const Vertex& vertex) const {
    const Vector random = path.sampler.next();
    const Vector direction = environment_.sample(random.x, random.y);
    const EnvironmentLight drawn = environment_.at(direction);
    if (drawn.pdf == 0) return;
    add(path, vertex, {direction, kFarAway, drawn.radiance * (1 / drawn.pdf)}, drawn.pdf);
  }

  OUT_OF_LINE void draw_emitter(Path& path, const Vertex& vertex) const {
    SurfacePoint point;
    world_.describe(world_.draw_emitter(path.sampler.next()), path.ray, {}, point);
    const Vector stretch = point.position - vertex.point.position;
    const float square = dot(stretch, stretch), nearness = invsqrt(square);
    const Vector direction = stretch * nearness;
    const float pdf = square > 1e-30F ? by_solid_angle(point, direction, square) : 0;
    if (pdf == 0) return;
    Shader shader(materials_, point, 1);
    const float opacity = shader.opacity();
    shader.init();
    const Color irradiance = shader.emission(-direction) * (opacity / pdf);
    const Vector end = point.position + facing(point.face_normal, direction) *
                                            Extras::clearance(epsilon_, point.position);
    add(path, vertex, {direction, square * nearness, irradiance}, pdf, &end);
  }

  /// `light_pdf` is 0 for a lamp. A shadow ray goes to `end`, if there is one.
  OUT_OF_LINE void add(Path& path, const Vertex& vertex, const Arrival& arrival, float light_pdf,
                       const Vector* end = nullptr) const {
    if (is_black(arrival.irradiance)) return;
    auto data = vertex.data<MdlBsdfEvaluateData>();
    data.k2 = to_mdl(arrival.direction);
    vertex.shader.evaluate(data);
    const bool is_shared = light_pdf != 0 && strategy_ == Strategy::kMis;
    Color light =
        from_mdl(data.bsdf) * arrival.irradiance * (is_shared ? share_of(light_pdf, data.pdf) : 1);
    if (is_black(light)) return;

    Ray ray = {vertex.origin(arrival.direction, Extras::clearance(epsilon_, vertex.point.position)),
               arrival.direction};
    float distance = arrival.distance - 2 * epsilon_;
    if (end != nullptr) {
      ray.direction = unit(*end - ray.origin);
      distance = dot(*end - ray.origin, ray.direction);
    }
    light = light * visibility(ray, distance, path.rays);
    // A ray that leaves the scene was in no closed volume.
    if (mdl_has_volumes && arrival.distance < kFarAway && !is_black(light)) {
      const Medium medium = vertex.medium_towards(arrival.direction);
      if (!medium.is_clear) light = light * medium.transmittance(arrival.distance);
    }
    path.light = path.light + path.filter * light;
  }

  /// From 0 to 1, since a cutout may be partly there.
  float visibility(Ray ray, float distance, int& rays) const {
    if constexpr (requires { world_.light_along(ray, distance); }) {
      return world_.light_along(ray, distance);
    }
    ++rays;
    if (!mdl_has_cutouts) return world_.is_blocked(ray, distance) ? 0 : 1;
    float share = 1;
    for (int holes = 0; holes <= kMostHoles && share != 0; ++holes, ++rays) {
      const typename World::Hit hit = world_.nearest_hit(ray, distance);
      if (!hit) return share;
      if (!materials_.has(world_.material_at(hit), material_format::kHasCutout)) break;
      SurfacePoint point;
      world_.describe(hit, ray, {}, point);
      share *= 1 - Shader(materials_, point).opacity();
      const Vector origin = beyond(point, ray.direction, epsilon_);
      distance -= dot(origin - ray.origin, ray.direction);
      ray.origin = origin;
    }
    return 0;
  }

  const World& world_;
  const Materials materials_;
  const Lamps lamps_;
  const Environment environment_;
  const bool has_environment_;
  const Strategy strategy_;
  const float epsilon_;
};
