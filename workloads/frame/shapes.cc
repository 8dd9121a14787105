#include "workloads/frame/shapes.hpp"

#include <functional>

#include "workloads/frame/transform.hpp"

namespace traxlab::frame {
namespace {

struct ShapePoint {
  Vec3 position, normal;
};

using Patch = std::function<ShapePoint(float u, float v)>;

/// From outside, u runs to the right and v upwards.
void add_patch(scene::Mesh& mesh, int columns, int rows, const Patch& patch) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const float u = static_cast<float>(column) / static_cast<float>(columns);
      const float v = static_cast<float>(row) / static_cast<float>(rows);
      const ShapePoint point = patch(u, v);
      mesh.positions.push_back(point.position);
      mesh.normals.values.push_back(unit(point.normal));
      mesh.texture_coordinates.values.push_back({u, v, 0});
    }
  }
  const auto add = [&](scene::Corners corners) {
    const auto at = [&](int corner) { return mesh.positions[corners[corner]]; };
    if (at(0) == at(1) || at(1) == at(2) || at(2) == at(0)) return;  // at a pole
    mesh.triangles.push_back({corners, 0});
    mesh.normals.corners.push_back(corners);
    mesh.texture_coordinates.corners.push_back(corners);
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const std::uint32_t low = first + row * (columns + 1) + column, high = low + columns + 1;
      add({low, low + 1, high + 1});
      add({low, high + 1, high});
    }
  }
}

/// The square at z = `out` that faces +z, turned.
void add_side(scene::Mesh& mesh, int segments, Vec3 degrees, float out) {
  const Transform turn = Transform::of({}, degrees, {1, 1, 1});
  add_patch(mesh, segments, segments, [&](float u, float v) {
    return ShapePoint{turn.vector({2 * u - 1, 2 * v - 1, out}), turn.z};
  });
}

/// An outline in the plane x = 0, from the bottom up, spun about y. The seam is at the back.
void add_spun(scene::Mesh& mesh, int columns, int rows,
              const std::function<ShapePoint(float v)>& outline) {
  add_patch(mesh, columns, rows, [&](float u, float v) {
    const Transform turn = Transform::of({}, {0, 360 * u - 180, 0}, {1, 1, 1});
    const ShapePoint point = outline(v);
    return ShapePoint{turn.vector(point.position), turn.vector(point.normal)};
  });
}

void add_spun_line(scene::Mesh& mesh, int columns, int rows, Vec3 from, Vec3 to) {
  add_spun(mesh, columns, rows, [&](float v) {
    return ShapePoint{from + (to - from) * v, {0, from.z - to.z, to.y - from.y}};
  });
}

/// +z, raised by that angle.
Vec3 raised(float degrees) { return Transform::of({}, {-degrees, 0, 0}, {1, 1, 1}).z; }

}  // namespace

scene::Mesh make_shape(Shape shape, int detail, bool needs_vertices) {
  constexpr float kTube = 0.3F;
  scene::Mesh mesh;
  mesh.materials.emplace_back();
  const int flat = needs_vertices ? detail : 1, half = std::max(detail / 2, 3);
  switch (shape) {
    case Shape::kSphere:
      add_spun(mesh, detail, half, [](float v) {
        return ShapePoint{raised(180 * v - 90), raised(180 * v - 90)};
      });
      break;
    case Shape::kBox:
      for (const float turn : {0.F, 90.F, 180.F, 270.F}) add_side(mesh, flat, {0, turn, 0}, 1);
      for (const float tilt : {-90.F, 90.F}) add_side(mesh, flat, {tilt, 0, 0}, 1);
      break;
    case Shape::kPlane:
    case Shape::kQuad:
      add_side(mesh, flat, {shape == Shape::kPlane ? -90.F : 0, 0, 0}, 0);
      break;
    case Shape::kCylinder:
    case Shape::kCone: {
      const int rows = needs_vertices ? half : 1;
      const Vec3 top = {0, 1, shape == Shape::kCone ? 0.F : 1};
      add_spun_line(mesh, detail, rows, {0, -1, 0}, {0, -1, 1});
      // A cone's normals turn about its tip, which one long triangle would show.
      add_spun_line(mesh, detail, shape == Shape::kCone ? half : rows, {0, -1, 1}, top);
      if (shape == Shape::kCylinder) add_spun_line(mesh, detail, rows, top, {0, 1, 0});
      break;
    }
    case Shape::kTorus:
      add_spun(mesh, detail, half, [](float v) {
        const Vec3 normal = raised(360 * v - 180);
        return ShapePoint{Vec3{0, 0, 1 - kTube} + normal * kTube, normal};
      });
      break;
  }
  return mesh;
}

}  // namespace traxlab::frame
