// Cameras, objects and lights, against closed forms and sums made here.
#include <numbers>

#include "tests/workloads/frame/rendered.hpp"

namespace traxlab::frame {
namespace {

using scene::Picture;

constexpr float kPi = std::numbers::pi_v<float>;
constexpr Vec3 kBall = {0, 1.5F, 0};

Vec3 floor_under(int x, int y, std::uint32_t size = 32) {
  return {4 * centre_of(x, size), 0, -4 * centre_of(y, size)};
}

Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// How far the ray passes from the ball's centre.
float miss_distance(Vec3 origin, Vec3 direction) {
  return length(cross(kBall - origin, unit(direction)));
}

Vec3 bulb_irradiance(int x, int y) {
  const Vec3 offset = Vec3{1, 2, -0.5F} - floor_under(x, y);
  return Vec3{10, 5, 2.5F} * (unit(offset).y / dot(offset, offset));
}

TEST(Lights, APointLightIsTheSameToAShaderAndToAMaterial) {
  const Rendered run("lights.yaml");
  EXPECT_LT(largest_error(run.of("point|view"), bulb_irradiance), 1e-5);
  const Expected lambert = [](int x, int y) {
    return times(bulb_irradiance(x, y), {0.5F, 0.25F, 1}) / kPi;
  };
  EXPECT_LT(largest_error(run.of("material|view"), lambert), 1e-5);
}

TEST(Lights, AUserAddsOneInMdl) {
  const Expected wedge = [](int x, int y) { return grey(0.5 * (floor_under(x, y).x + 4)); };
  EXPECT_LT(largest_error(Rendered("lights.yaml").of("own|view"), wedge), 1e-5);
}

// The superellipses as Barzel's paper has them: q and r scale the point onto the inner and outer.
TEST(Lights, TheUberlightHasItsShapeCookieAndFalloff) {
  const Expected beam = [](int x, int y) {
    const Vec3 point = floor_under(x, y);
    const double u = point.x / 4 - 0.1, v = -point.z / 4, d = 0.5;
    const auto onto = [&](double a, double b) {
      return a * b *
             std::pow(std::pow(b * std::abs(u), 2 / d) + std::pow(a * std::abs(v), 2 / d), -d / 2);
    };
    const auto smoothstep = [](double t) {
      t = std::clamp(t, 0.0, 1.0);
      return t * t * (3 - 2 * t);
    };
    const double q = onto(0.6, 0.4), r = onto(0.8, 0.7), reach = length(point - Vec3{0, 4, 0});
    const double level = 2 * (1 - smoothstep((1 - q) / (r - q))) * (1 - smoothstep(0.25)) *
                         std::pow(2 / reach, 2) * std::pow(4 / reach, 3 + 1);
    const Vec3 slide = {static_cast<float>(0.5 + u / 1.6), static_cast<float>(0.5 + v / 1.4), 1};
    return times(slide, grey(level));
  };
  const Rendered run("lights.yaml");
  EXPECT_LT(largest_error(run.of("spot|view"), beam), 1e-4);
  EXPECT_GT(pixel(run.of("spot|view"), 16, 16).z, 0.4);
}

/// Over the floor, but for where the ball hides it and for `margin` either side of the shadow's
/// edge.
void expect_shadow(const Picture& picture, const std::function<Vec3(Vec3)>& toward_light,
                   const std::function<float(Vec3)>& irradiance, float margin) {
  int shadowed = 0;
  const Expected expected = [&](int x, int y) {
    const Vec3 point = floor_under(x, y, 64), toward = toward_light(point);
    const float miss = miss_distance(point, toward);
    if (length(point) < 1.01F || std::abs(miss - 1) < margin) return pixel(picture, x, y);
    shadowed += miss < 1 ? 1 : 0;
    return grey(miss < 1 ? 0 : irradiance(point) * unit(toward).y);
  };
  EXPECT_LT(largest_error(picture, expected), 1e-4);
  EXPECT_GT(shadowed, 150);
}

TEST(Shadows, AMapOfAnyLensAgreesWithTracedOnesAwayFromTheirEdge) {
  const Rendered run("lights.yaml");
  const auto to_lamp = [](Vec3 point) { return Vec3{-2, 5, 1} - point; };
  const auto from_lamp = [&](Vec3 point) { return 50 / dot(to_lamp(point), to_lamp(point)); };
  const auto to_sun = [](Vec3) { return Vec3{-8, 8, 4}; };
  const auto from_sun = [](Vec3) { return 3.F; };
  expect_shadow(run.of("lamp_traced|view"), to_lamp, from_lamp, 0.002F);
  expect_shadow(run.of("sun_traced|view"), to_sun, from_sun, 0.002F);
  expect_shadow(run.of("lamp_mapped|view"), to_lamp, from_lamp, 0.12F);
  expect_shadow(run.of("round_mapped|view"), to_lamp, from_lamp, 0.12F);
  expect_shadow(run.of("sun_mapped|view"), to_sun, from_sun, 0.12F);

  // With the ball and the edges too.
  for (const auto& [mapped, traced] : {std::pair{"lamp_mapped|view", "lamp_traced|view"},
                                       {"round_mapped|view", "lamp_traced|view"},
                                       {"sun_mapped|view", "sun_traced|view"}}) {
    const std::vector<float>&a = run.of(mapped).rgb, &b = run.of(traced).rgb;
    double difference = 0, all = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      difference += std::abs(a[i] - b[i]);
      all += b[i];
    }
    EXPECT_LT(difference / all, 0.015) << mapped;
    EXPECT_GT(difference, 0) << mapped;
  }
}

bool is_under_fence(Vec3 point) { return point.z > 0 && std::abs(point.x) > 1; }

TEST(Shadows, LetLightThroughCutoutsAndAlpha) {
  const Rendered run("lights.yaml");
  const Expected traced = [](int x, int y) {
    const Vec3 p = floor_under(x, y);
    return grey(is_under_fence(p) ? 0 : p.x > 0 ? 0.75 : 1);
  };
  EXPECT_LT(largest_error(run.of("holes_traced|view"), traced), 1e-5);
  // The gauze stops less than half.
  const Expected mapped = [](int x, int y) { return grey(!is_under_fence(floor_under(x, y))); };
  EXPECT_LT(largest_error(run.of("holes_mapped|view"), mapped), 1e-5);
}

TEST(Camera, GivesTheDepthOfWhatItSeesThroughAHole) {
  const Expected depth = [](int x, int y) {
    return grey(is_under_fence(floor_under(x, y)) ? 0.5 : 10.5);
  };
  EXPECT_LT(largest_error(Rendered("lights.yaml").of("holes_eye.depth"), depth), 1e-3);
}

/// The sky of lights.yaml, summed over a grid of equal areas on the sphere.
Vec3 integrated_irradiance(Vec3 normal, const std::function<bool(Vec3)>& is_open) {
  constexpr int kSteps = 80;
  Vec3 sum;
  for (int i = 0; i < kSteps; ++i) {
    const float y = centre_of(i, kSteps), ring = std::sqrt(1 - y * y);
    for (int j = 0; j < kSteps; ++j) {
      const float angle = kPi * (centre_of(j, kSteps) + static_cast<float>(i) * 0.618F);
      const Vec3 d = {ring * std::cos(angle), y, ring * std::sin(angle)};
      if (dot(d, normal) <= 0 || !is_open(d)) continue;
      sum = sum + Vec3{1 + d.y + d.x * d.z / 2, 1 + d.x * d.y - d.z / 2 + d.z * d.z,
                       std::exp(d.x + d.y / 2)} *
                      dot(d, normal);
    }
  }
  return sum * (4 * kPi / (kSteps * kSteps));
}

// Red and green lie within the three bands, and blue nearly does. The irradiance is from 2 to 6.
TEST(Harmonics, GiveTheIntegratedIrradiance) {
  const Rendered run("lights.yaml");
  int on_ball = 0;
  const Expected open = [&](int x, int y) {
    const Vec3 p = floor_under(x, y);
    if (length(p) > 0.95F) return pixel(run.of("open|view"), x, y);
    ++on_ball;
    return integrated_irradiance({p.x, std::sqrt(1 - dot(p, p)), p.z}, [](Vec3) { return true; });
  };
  EXPECT_LT(largest_error(run.of("open|view"), open), 0.015);
  EXPECT_GT(on_ball, 30);
}

TEST(Harmonics, AreShadowedByEachVertexsTransfer) {
  const Rendered run("lights.yaml");
  const Picture& picture = run.of("occluded|view");
  const Expected shadowed = [&](int x, int y) {
    const Vec3 p = floor_under(x, y);
    if (length(p) < 1.05F || x % 3 != 0 || y % 3 != 0) return pixel(picture, x, y);
    return integrated_irradiance(
        {0, 1, 0}, [&](Vec3 d) { return dot(d, kBall - p) < 0 || miss_distance(p, d) > 1; });
  };
  EXPECT_LT(largest_error(picture, shadowed), 0.12);
  EXPECT_GT(pixel(picture, 0, 0).x - pixel(picture, 21, 15).x, 0.8);
}

TEST(Harmonics, AreDimmedByWhatIsPartlyClear) {
  const Rendered run("lights.yaml");
  const Vec3 point = floor_under(24, 16);
  const auto light_but_for = [&](bool gauze) {
    return integrated_irradiance(
               {0, 1, 0},
               [&](Vec3 d) {
                 const Vec3 low = point + d * (10 / d.y), high = point + d * (11 / d.y);
                 return !(is_under_fence(low) && std::abs(low.x) < 4 && low.z < 4) &&
                        !(gauze && high.x > 0 && high.x < 4 && std::abs(high.z) < 4);
               })
        .x;
  };
  const float open = light_but_for(false), solid = light_but_for(true);
  EXPECT_GT(open - solid, 0.3);
  EXPECT_NEAR(pixel(run.of("holes_ambient|view"), 24, 16).x, 0.75 * open + 0.25 * solid, 0.08);
}

TEST(Camera, GivesTheDistanceAlongEachRay) {
  const Rendered run("lights.yaml");
  const Picture& depth = run.of("eye.depth");
  const float extent = std::tan(kPi / 12);
  const Expected distance = [&](int x, int y) {
    const Vec3 gaze = unit(Vec3{1.5F * extent * centre_of(x, 48), extent * centre_of(y, 32), -1});
    const float miss = miss_distance({0, 1.5F, 5}, gaze);
    if (std::abs(miss - 1) < 0.03F) return pixel(depth, x, y);
    return grey(miss > 1 ? 1e30F : -5 * gaze.z - std::sqrt(1 - miss * miss));
  };
  EXPECT_LT(largest_error(depth, distance), 0.005);
}

TEST(Camera, ThatFollowsPathsLightsAConvexObjectByItsBackground) {
  const Expected albedo_times_two = [](int, int) { return Vec3{1, 0.5F, 2}; };
  EXPECT_LT(largest_error(Rendered("lights.yaml").of("furnace"), albedo_times_two), 1e-5);
}

// The tile has its file's material. The veil is a quarter opaque, and as red as the tile's x.
TEST(Objects, MoveWithTheirParentsAndCanBeReadByCode) {
  const Rendered run("lights.yaml", {}, {.frames = 2});
  for (const std::uint32_t frame : {0, 1}) {
    const Expected seen = [&](int x, int y) {
      const Vec3 p = floor_under(x, y), own = frame == 0 ? p : Vec3{-p.z, 0, p.x};
      if (p.z > 2) return Vec3{frame == 0 ? 0.25F : 0, 0, 0};
      return own.x > 1 && own.x < 3 && own.z < 0 && own.z > -1 ? Vec3{0.25F, 0.5F, 0.125F} : Vec3();
    };
    EXPECT_LT(largest_error(run.of("model|view", frame), seen), 1e-5) << frame;
  }
  EXPECT_TRUE(run.ran("occluded|view.transfer", 0));
  EXPECT_FALSE(run.ran("occluded|view.transfer", 1)) << "nothing in its layer has moved";
}

}  // namespace
}  // namespace traxlab::frame
