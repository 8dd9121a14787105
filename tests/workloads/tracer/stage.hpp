// Small scenes of boxes and squares, made of the materials of kit.mdl. Every scene links them all,
// so one program serves.
#pragma once

#include <string>
#include <vector>

#include "tests/support/run_traxlab.hpp"
#include "workloads/scene/geometry.hpp"
#include "workloads/scene/picture.hpp"

namespace traxlab::test {

using scene::Vec3;

inline constexpr const char* kStrategies[] = {"mis", "light", "bsdf"};

Vec3 mean_color(const scene::Picture& picture);

/// Each channel is within that share of what is expected.
testing::Matcher<Vec3> IsColor(Vec3 expected, float tolerance);
inline testing::Matcher<Vec3> IsGrey(double level, float tolerance) {
  return IsColor(Vec3{1, 1, 1} * static_cast<float>(level), tolerance);
}

/// Its materials are `ground`, `wall` and `lamp` (all matte), `glass` and `water` (both clear), and
/// one named after each of the others. By default, a narrow camera looks down on the origin from
/// z = 10, and there is no sky.
class Stage : public testing::Test {
 protected:
  Stage();

  /// Around `middle`, with its front towards cross(u, v). Texture space is its x and y.
  void add_square(const std::string& material, Vec3 middle, Vec3 u, Vec3 v);
  /// Level, and facing up.
  void add_floor(const std::string& material, float height = 0, float half_side = 50) {
    add_square(material, {0, 0, height}, {half_side, 0, 0}, {0, half_side, 0});
  }
  /// Its faces look outwards, or inwards if the sizes are negative.
  void add_box(const std::string& material, Vec3 middle, Vec3 half_sizes);
  /// `half_width` is that of the picture at distance 1.
  void look(Vec3 eye, Vec3 at, float half_width = 1e-3F);
  /// "ground:tint=color(0.5)"
  void set(const std::string& assignment);

  /// The options that name the scene as it now stands, and then `options`.
  std::vector<std::string> scene_options(const std::string& options);
  /// Natively, at 4 x 4 with 256 samples unless `options` say otherwise.
  scene::Picture picture(const std::string& options = "");
  Vec3 color(const std::string& options = "") { return mean_color(picture(options)); }

  ScratchFolder folder_;

 private:
  std::string faces_;
  std::vector<std::string> bindings_;
};

}  // namespace traxlab::test

namespace traxlab::scene {

inline void PrintTo(const Vec3& a, std::ostream* out) { *out << a.x << " " << a.y << " " << a.z; }

}  // namespace traxlab::scene
