// All that shading needs at the corners of a triangle, with nothing absent.
#pragma once

#include <array>
#include <vector>

#include "workloads/scene/mesh.hpp"

namespace traxlab::scene {

/// In the world, and in the order of Mesh::points.
struct CornerData {
  Vec3 normal;  ///< the face's, if the model has none
  /// Of length 1 and at right angles to the normal, towards rising u and v. They follow the set of
  /// coordinates that the material's normal map uses, and serve every texture space.
  Vec3 tangent_u, tangent_v;
  /// What state::texture_coordinate gives: the two sets of coordinates, the vertex colour, and its
  /// alpha in x. Coordinates default to 0, and colour and alpha to 1.
  std::array<Vec3, 4> texture_spaces;
};

/// Makes the tangents that the model does not give: smooth, but for seams and mirror lines.
class CornerSource {
 public:
  /// `mesh` must outlive it.
  explicit CornerSource(const Mesh& mesh);

  /// `triangle` is an index in Mesh::triangles. The memory map's triangle i is Bvh::order[i].
  std::array<CornerData, 3> at(std::size_t triangle) const;

 private:
  const Mesh& mesh_;
  Attribute made_tangents_;
};

}  // namespace traxlab::scene
