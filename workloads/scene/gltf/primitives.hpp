// From a glTF mesh to triangles in the world.
#pragma once

#include <span>
#include <vector>

#include "workloads/scene/gltf/accessor.hpp"
#include "workloads/scene/gltf/materials.hpp"
#include "workloads/scene/gltf/transform.hpp"

namespace traxlab::scene::gltf {

/// How one node shows a mesh.
struct Placement {
  Transform to_world;
  std::span<const double> morph_weights;
  /// If it is skinned, these replace `to_world`: from the mesh to the world, for each joint.
  std::span<const Transform> joints;
};

class Primitives {
 public:
  Primitives(Document& document, Accessors& accessors, Materials& materials, Mesh& mesh)
      : document_(document), accessors_(accessors), materials_(materials), mesh_(mesh) {}

  /// No fewer than `add` would add, and one for each primitive, so that a limit bounds the time.
  std::size_t most_triangles(int mesh_index);
  void add(int mesh_index, const Placement& placement);

 private:
  class Reader;

  Document& document_;
  Accessors& accessors_;
  Materials& materials_;
  Mesh& mesh_;
  /// For each vertex of a primitive, one more than its place in Mesh::positions. What earlier
  /// primitives left is too low to be mistaken, so it is never cleared.
  std::vector<std::uint32_t> places_;
};

}  // namespace traxlab::scene::gltf
