#include "workloads/frame/transform.hpp"

#include <numbers>

namespace traxlab::frame {
namespace {

/// Exact at right angles, so that a wall that is turned by one still meets its neighbours.
std::pair<float, float> cosine_and_sine(float degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  const auto snapped = [](double value) {
    return std::abs(value) < 1e-12 ? 0.F : static_cast<float>(value);
  };
  return {snapped(std::cos(radians)), snapped(std::sin(radians))};
}

}  // namespace

Transform Transform::of(Vec3 translate, Vec3 degrees, Vec3 scale) {
  const auto [cx, sx] = cosine_and_sine(degrees.x);
  const auto [cy, sy] = cosine_and_sine(degrees.y);
  const auto [cz, sz] = cosine_and_sine(degrees.z);
  const Transform about_x{{1, 0, 0}, {0, cx, sx}, {0, -sx, cx}, {}};
  const Transform about_y{{cy, 0, -sy}, {0, 1, 0}, {sy, 0, cy}, {}};
  const Transform about_z{{cz, sz, 0}, {-sz, cz, 0}, {0, 0, 1}, translate};
  return about_z * about_y * about_x *
         Transform{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, {}};
}

Transform Transform::aimed(Vec3 position, Vec3 target, Vec3 up) {
  const Vec3 gaze = unit(target - position, {0, 0, -1});
  Vec3 right = cross(gaze, up);
  if (dot(right, right) < 1e-12F) {
    right = cross(gaze, std::abs(gaze.z) < 0.9F ? Vec3{0, 0, -1} : Vec3{0, 1, 0});
  }
  right = unit(right);
  return {right, cross(right, gaze), gaze, position};
}

Vec3 Transform::normal(Vec3 a) const {
  const Vec3 turned = unit(cross(y, z) * a.x + cross(z, x) * a.y + cross(x, y) * a.z);
  return mirrors() ? -turned : turned;
}

Transform Transform::inverse() const {
  const float volume = dot(cross(x, y), z);
  if (!std::isnormal(volume)) return {{}, {}, {}, {}};
  const Vec3 a = cross(y, z) / volume, b = cross(z, x) / volume, c = cross(x, y) / volume;
  Transform back{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {}};
  back.origin = -back.vector(origin);
  return back;
}

}  // namespace traxlab::frame
