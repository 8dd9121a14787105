// Affine transforms on the host.
#pragma once

#include "workloads/scene/geometry.hpp"

namespace traxlab::frame {

using scene::Vec3;

struct Transform {
  /// Where the three axes and the origin go.
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

  /// Scales, turns about x, then y, then z, and moves.
  static Transform of(Vec3 translate, Vec3 degrees, Vec3 scale);
  /// Unit axes at `position`, with z toward `target`: the same as lighting.mdl's `aim`.
  static Transform aimed(Vec3 position, Vec3 target, Vec3 up);

  Vec3 vector(Vec3 a) const { return x * a.x + y * a.y + z * a.z; }
  Vec3 point(Vec3 a) const { return vector(a) + origin; }
  /// Of length 1, or zero.
  Vec3 normal(Vec3 a) const;
  bool mirrors() const { return dot(cross(unit(x), unit(y)), unit(z)) < 0; }
  /// All zeros if it flattens space.
  Transform inverse() const;
  /// `inner` first.
  Transform operator*(const Transform& inner) const {
    return {vector(inner.x), vector(inner.y), vector(inner.z), point(inner.origin)};
  }
  bool operator==(const Transform&) const = default;
};

}  // namespace traxlab::frame
