// The built-in shapes. Each fills the cube from -1 to 1, and has normals and texture coordinates.
#pragma once

#include <cstdint>

#include "workloads/scene/mesh.hpp"

namespace traxlab::frame {

/// In the order of frame_types.mdl's shape_kind.
enum class Shape : std::uint8_t { kSphere, kBox, kPlane, kQuad, kCylinder, kCone, kTorus };

/// A curved shape has `detail` segments around. A flat side is two triangles, unless it
/// `needs_vertices` to carry values: then it has `detail` segments each way.
scene::Mesh make_shape(Shape shape, int detail, bool needs_vertices);

}  // namespace traxlab::frame
