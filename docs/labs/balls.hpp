// The scene of the labs on shadow acne and on passing arguments: three balls on a very large one.
#pragma once

#include "workloads/programs/frame.hpp"

struct Ball {
  Vector center;
  float radius;
  Color color;
};

constexpr int kBallCount = 4;
constexpr Ball kBalls[kBallCount] = {
    {{0, -20, 0}, 20, {0.95F, 0.93F, 0.88F}},
    {{0, 1, 0}, 1, {1, 0.4F, 0.3F}},
    {{-1.5F, 0.4F, -0.9F}, 0.48F, {0.3F, 0.8F, 0.75F}},
    {{1.3F, 0.22F, -1.4F}, 0.31F, {1, 0.8F, 0.25F}},
};
constexpr Vector kEye = {0, 1.6F, -7};
constexpr Vector kLight = {-7, 8, -4};
constexpr Color kSky = {0.6F, 0.75F, 0.95F};

/// From the eye through a point of the picture, with x and y from 0 to 1.
inline Vector view_direction(float x, float y) {
  return unit({0.7F * (x - 0.5F), 0.7F * (y - 0.68F), 1});
}

/// How far along a ray of unit direction it first meets the ball, or kFarAway.
TRAX_INLINE float distance_to(const Ball& ball, const Ray& ray) {
  const Vector to_center = ball.center - ray.origin;
  const float b = dot(to_center, ray.direction);
  const float discriminant = b * b - dot(to_center, to_center) + ball.radius * ball.radius;
  if (discriminant <= 0) return kFarAway;
  const float root = sqrt(discriminant);
  if (b > root) return b - root;
  return b > -root ? b + root : kFarAway;
}

/// The object for which `distance(object)` is least, and that distance. Null if all are missed.
template <class Object, class Distance>
const Object* nearest(const Object (&objects)[kBallCount], Distance distance, float& least) {
  const Object* found = nullptr;
  least = kFarAway;
  for (const Object& object : objects) {
    const float t = distance(object);
    if (t < least) least = t, found = &object;
  }
  return found;
}

/// Lambert's law with Kd = 0.7, and an ambient light of 0.6 with Ka = 0.3.
inline Color shade(Color color, float cosine) { return color * (max(cosine, 0) * 0.7F + 0.18F); }
