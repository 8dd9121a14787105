#include "workloads/scene/framing.hpp"

#include <numbers>

namespace traxlab::scene {
namespace {

constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};
// From the eye to a picture plane that spans -1 to 1.
constexpr float kNormalLens = 2.75F;  // 40 degrees
constexpr float kWideLens = 1.5F;     // 67 degrees

Vec3 scaled(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// The point of a box at coordinates from -1 to 1.
Vec3 point_in(const Box& box, Vec3 place) { return box.centre() + scaled(box.size(), place) / 2; }

/// Where a ray enters and leaves a box. It misses if the first is the greater.
std::pair<float, float> crossing(const Box& box, Vec3 origin, Vec3 direction) {
  const auto inverse = [](float value) { return 1 / (value == 0 ? 1e-20F : value); };
  const Vec3 rate{inverse(direction.x), inverse(direction.y), inverse(direction.z)};
  const Vec3 a = scaled(box.low - origin, rate), b = scaled(box.high - origin, rate);
  return {std::max(largest(min(a, b)), 0.F), -largest(-max(a, b))};
}

/// Direction `index` of `count` that a Fibonacci spiral spreads evenly over the sphere.
Vec3 spread_direction(int index, int count) {
  const float y = 1 - static_cast<float>(2 * index + 1) / static_cast<float>(count);
  const double angle = 2 * std::numbers::pi * std::numbers::phi * index;
  const double radius = std::sqrt(1 - y * y);
  return {static_cast<float>(radius * std::cos(angle)), y,
          static_cast<float>(radius * std::sin(angle))};
}

/// A view whose picture plane is as far away as the subject. Programs subtract the eye from points
/// of that plane, which would leave few bits if the eye were in the millions and the plane near it.
View make_view(Vec3 eye, Vec3 gaze, Vec3 up, float lens, float subject_distance) {
  const float half = subject_distance / lens;
  return {eye, gaze, up, 0, -half, half, -half, half, subject_distance};
}

}  // namespace

Framing::Framing(const Mesh& mesh, const Bvh& bvh, bool y_is_up)
    : mesh_(mesh), bvh_(bvh), box_(bvh.nodes[0].box), room_centre_(find_room_centre(y_is_up)) {}

Framing::Hit Framing::cast(Vec3 origin, Vec3 direction) const {
  Hit hit;
  std::array<std::uint32_t, Bvh::kMaxDepth> stack{0};
  for (std::size_t depth = 1; depth > 0;) {
    const BvhNode& node = bvh_.nodes[stack[--depth]];
    const auto [enter, leave] = crossing(node.box, origin, direction);
    if (enter > std::min(leave, hit.distance)) continue;
    if (!node.is_leaf()) {
      const std::uint32_t nearer = direction[node.axis] < 0 ? 1 : 0;
      stack[depth++] = node.first + 1 - nearer;
      stack[depth++] = node.first + nearer;
    }
    for (std::uint32_t i = 0; i < node.count; ++i) {  // Moller and Trumbore, 1997
      const auto [a, b, c] = mesh_.points(bvh_.order[node.first + i]);
      const Vec3 p = cross(direction, c - a), q = cross(origin - a, b - a);
      const float determinant = dot(b - a, p);
      const float u = dot(origin - a, p) / determinant, v = dot(direction, q) / determinant;
      const float t = dot(c - a, q) / determinant;
      if (u >= 0 && v >= 0 && u + v <= 1 && t > 0 && t < hit.distance) {
        hit = {t, determinant > 0, cross(b - a, c - a)};
      }
    }
  }
  return hit;
}

/// How far a point can move before it meets the model or leaves its box.
float Framing::clearance(Vec3 origin, Vec3 direction) const {
  return std::min(cast(origin, direction).distance, crossing(box_, origin, direction).second);
}

/// The most spacious point that the fronts of faces surround. Inside a solid, their backs do.
std::optional<Vec3> Framing::find_room_centre(bool needs_floor) const {
  constexpr int kRays = 48;
  constexpr int kRaysForRoom = 35;  // a box without a wall stops 40; a floor alone, 24
  constexpr int kRaysForFloor = 3;
  constexpr float kStep = 0.4F;
  std::optional<Vec3> best;
  float best_space = 0;
  for (const Vec3 place : {Vec3{}, -kY, kY, -kX, kX, -kZ, kZ}) {
    const Vec3 point = point_in(box_, place * kStep);
    int fronts = 0, floors = 0;
    float space = 0;
    for (int i = 0; i < kRays; ++i) {
      const Hit hit = cast(point, spread_direction(i, kRays));
      if (!hit.front) continue;
      ++fronts;
      if (unit(hit.normal).y > 0.995F) ++floors;
      space += std::sqrt(hit.distance);
    }
    if (needs_floor && floors < kRaysForFloor) continue;
    // A later point must be clearly better, so that an empty room is seen from its middle.
    if (fronts >= kRaysForRoom && space > 1.1F * best_space) {
      best = point;
      best_space = space;
    }
  }
  return best;
}

bool Framing::is_open(Vec3 centre, Vec3 side) const {
  constexpr int kHalfGrid = 2;
  constexpr int kEscapesForOpen = 18;  // of 25
  const Vec3 across{side.y, side.z, side.x}, along{side.z, side.x, side.y};
  int escapes = 0;
  for (int i = -kHalfGrid; i <= kHalfGrid; ++i) {
    for (int j = -kHalfGrid; j <= kHalfGrid; ++j) {
      const Vec3 place =
          side + (across * static_cast<float>(i) + along * static_cast<float>(j)) / 3;
      if (std::isinf(cast(centre, point_in(box_, place) - centre).distance)) ++escapes;
    }
  }
  return escapes >= kEscapesForOpen;
}

View Framing::view_of_object() const {
  // From the front, right and above; but straight at a model that is flat.
  const Vec3 size = box_.size();
  const float flat = 0.05F * largest(size);
  const Vec3 back = unit(size.x < flat && size.z >= flat   ? Vec3{1, 0.25F, 0.25F}
                         : size.y < flat && size.z >= flat ? Vec3{0.25F, 1, 0.8F}
                                                           : Vec3{0.45F, 0.3F, 1});
  const Vec3 right = unit(cross(kY, back)), up = cross(back, right);
  constexpr float kBorder = 1.08F;
  float distance = 0;
  for (std::size_t i = 0; i < mesh_.triangles.size(); ++i) {
    for (const Vec3& point : mesh_.points(i)) {
      const Vec3 offset = point - box_.centre();
      const float off_axis = std::max(std::abs(dot(offset, right)), std::abs(dot(offset, up)));
      distance = std::max(distance, dot(offset, back) + kBorder * kNormalLens * off_axis);
    }
  }
  if (distance == 0) distance = 1;  // the model is a point
  return make_view(box_.centre() + back * distance, -back, kY, kNormalLens, distance);
}

View Framing::view_through(Vec3 side) const {
  // A room that has nothing towards -y does not stand on it.
  const Vec3 up = side == -kY ? kZ : kY;
  const float distance = kNormalLens * largest(scaled(box_.size(), Vec3{1, 1, 1} - abs(side))) / 2;
  constexpr float kCloser = 0.96F;  // to keep the ends of the walls out of the picture
  return make_view(point_in(box_, side) + side * (kCloser * distance), -side, up, kNormalLens,
                   distance);
}

View Framing::view_inside(Vec3 centre) const {
  const auto span = [&](Vec3 axis) { return clearance(centre, axis) + clearance(centre, -axis); };
  const Vec3 gaze = span(kX) > span(kZ) ? kX : -kZ;
  const Vec3 eye = centre - gaze * (0.7F * clearance(centre, -gaze));
  return make_view(eye, gaze, kY, kWideLens, span(gaze) / 2);
}

View Framing::view() const {
  if (!room_centre_) return view_of_object();
  for (const Vec3 side : {kZ, -kZ, kX, -kX, -kY}) {
    if (is_open(*room_centre_, side)) return view_through(side);
  }
  return view_inside(*room_centre_);
}

Vec3 Framing::light(const View& view) const {
  const Vec3 gaze = unit(view.gaze), up = unit(view.up);
  if (room_centre_) {
    const Vec3 below = *room_centre_ - gaze * (0.6F * clearance(*room_centre_, -gaze));
    return below + up * (0.6F * clearance(below, up));
  }
  const Vec3 towards_light = unit(up * 0.9F - gaze - cross(gaze, up) * 0.6F);
  return box_.centre() + towards_light * (2 * length(box_.size()));
}

}  // namespace traxlab::scene
