// What a camera's renderers share: shaders, lights, fog, the background, alpha and depth.
#pragma once

#include "../material/path.hpp"
#include "shadows.hpp"

/// What one sample has seen, other than its light.
class Sight {
 public:
  /// The ray has got that far.
  void travel(Path& path, float distance) {
    if (!has_depth_) depth_ += distance;
    if (pass.fog_density > 0) cross_fog(path, distance);
  }

  void add_background(Path& path, ScreenState& screen) {
    if (!has_depth_) depth_ += kFarAway;
    shading.leave_surfaces(-path.ray.direction);
    const Rgba behind = call<Rgba>(pass.kernel, screen.looking(path.ray.direction));
    path.light = path.light + path.filter * behind.rgb;
    alpha_ = 1 - uncovered_ * (1 - behind.alpha);
  }

  /// Says whether the ray goes on through the point.
  bool add_shader(Path& path, pass_format::Call shader, const SurfacePoint& point, Rgba tint) {
    const Rgba own = call<Rgba>(shader, PointState(point, pass.time, 1));
    const float opacity = min(max(own.alpha * tint.alpha, 0.F), 1.F);
    path.light = path.light + path.filter * own.rgb * tint.rgb * opacity;
    if (opacity > 0) has_depth_ = true;
    if (opacity == 1) return false;
    path.filter = path.filter * (1 - opacity);
    uncovered_ *= 1 - opacity;
    return true;
  }

  void meet_material(Path& path, Rgba tint) {
    uncovered_ = 0;
    has_depth_ = true;
    if (frame_has_fields) path.filter = path.filter * tint.rgb;
  }

  float alpha() const { return alpha_; }
  /// Of the first surface that is seen.
  float depth() const { return depth_ + pass.view.near; }

 private:
  OUT_OF_LINE void cross_fog(Path& path, float distance) {
    // e^-x, as the 16th power of a series for a 16th of x.
    const float x = distance * pass.fog_density * (1.F / 16);
    float kept = 1 / (1 + x * (1 + x * (0.5F + x * (1.F / 6))));
    for (int i = 0; i < 4; ++i) kept *= kept;
    path.light = path.light + path.filter * as_vector(pass.fog) * (1 - kept);
    path.filter = path.filter * kept;
    uncovered_ *= kept;
  }

  float uncovered_ = 1;  // the share of the pixel in which the background shows
  float alpha_ = 1;
  float depth_ = 0;
  bool has_depth_ = false;  // so far, the ray has only gone through holes
};

/// Adds what the lights send straight to the point, and returns their ambient irradiance.
inline Color gather_lights(Path& path, const Vertex& vertex) {
  Color ambient = {0, 0, 0};
  for (int i = 0; i < pass.light_count; ++i) {
    const Light& light = shading.light(i, vertex.shader.state());
    ambient = ambient + light.ambient;
    if (is_black(light.irradiance)) continue;
    auto data = vertex.data<MdlBsdfEvaluateData>();
    data.k2 = to_mdl(light.direction);
    vertex.shader.evaluate(data);
    path.light = path.light + path.filter * from_mdl(data.bsdf) * light.irradiance;
  }
  return ambient;
}

/// For a path that has scattered and is not followed.
inline void add_ambient(Path& path, Color ambient) {
  path.light = path.light + path.filter * ambient * (1 / 3.14159265F);
}
