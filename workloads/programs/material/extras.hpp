// Where a program can add to the path tracer what MDL materials do not have: lights of its own,
// fog, and surfaces that paint themselves. passes/paths.hpp has all of those.
#pragma once

#include "path.hpp"

/// Adds nothing. A class with the same members can take its place in an Integrator.
struct NoExtras {
  template <class World>
  static auto nearest_hit(const World& world, Path& path) {
    ++path.rays;
    return world.nearest_hit(path.ray, kFarAway);
  }
  /// How far off a surface a ray from there starts.
  static float clearance(float epsilon, Vector /*position*/) { return epsilon; }

  /// The ray has got that far, to a surface or to where it scatters.
  static void travel(Path& /*path*/, float /*distance*/) {}
  /// The ray has left the scene.
  static void escape(Path& /*path*/) {}

  /// Whether what the world calls that material is none, and is left to `paint`.
  static bool is_painted(int /*material*/) { return false; }
  /// Says whether the ray goes on through the point.
  static bool paint(Path& /*path*/, const SurfacePoint& /*point*/) { return false; }
  /// Whether the ray passes the point that was described last, whatever its material.
  static bool is_hole(Path& /*path*/) { return false; }
  /// The material is about to be shaded at that point.
  static void meet(Path& /*path*/, const SurfacePoint& /*point*/) {}

  static void add_lights(Path& /*path*/, const Vertex& /*vertex*/) {}
  /// The path has scattered for the last time.
  static void finish(Path& /*path*/) {}
};
