#include <numbers>

#include "support/choices.hpp"
#include "support/error.hpp"
#include "workloads/baking/atlas.hpp"

namespace traxlab::baking {
namespace {

Vertex ball_vertex(int column, int ring, int rings) {
  const Vec3 uv = {static_cast<float>(column) / rings - 0.5F, static_cast<float>(ring) / rings, 0};
  const float longitude = std::numbers::pi_v<float> * (uv.x - 0.5F);
  const float latitude = std::numbers::pi_v<float> * (uv.y - 0.5F);
  const Vec3 normal = {std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                       std::cos(latitude) * std::cos(longitude)};
  const Vec3 east = {std::cos(longitude), 0, -std::sin(longitude)};
  return {{normal, east, cross(normal, east), {uv}}, normal};
}

}  // namespace

Faces faces_of(const scene::Mesh& mesh, const std::string& material) {
  const scene::CornerSource source(mesh);
  Faces faces;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    if (!material.empty() && mesh.materials[mesh.triangles[i].material].name != material) continue;
    const std::array<scene::CornerData, 3> corners = source.at(i);
    const std::array<Vec3, 3> points = mesh.points(i);
    faces.push_back({{{corners[0], points[0]}, {corners[1], points[1]}, {corners[2], points[2]}}});
  }
  if (!faces.empty()) return faces;
  if (material.empty()) throw InputError("the mesh has no triangles");
  std::vector<std::string> names;
  for (const scene::Material& one : mesh.materials) {
    if (!one.name.empty() && one.name != material) names.push_back(one.name);
  }
  throw InputError("no triangle has it: " + unknown_choice_message("material", material, names));
}

Faces ball_faces(int rings) {
  Faces faces;
  for (int ring = 0; ring < rings; ++ring) {
    for (int column = 0; column < 2 * rings; ++column) {
      const Vertex first = ball_vertex(column, ring, rings);
      const Vertex opposite = ball_vertex(column + 1, ring + 1, rings);
      faces.push_back({first, ball_vertex(column + 1, ring, rings), opposite});
      faces.push_back({first, opposite, ball_vertex(column, ring + 1, rings)});
    }
  }
  return faces;
}

float area_of(const Face& face) {
  return length(cross(face[1].position - face[0].position, face[2].position - face[0].position)) /
         2;
}

UvRange range_of(const Faces& faces) {
  constexpr float kRounding = 1e-4F;
  scene::Box box;
  for (const Face& face : faces) {
    for (const Vertex& vertex : face) box = box.with(vertex.uv());
  }
  const auto low = [](float least) { return least > -kRounding ? 0 : least; };
  const auto high = [](float most) { return most < 1 + kRounding ? 1 : most; };
  return {low(box.low.x), low(box.low.y), high(box.high.x), high(box.high.y)};
}

}  // namespace traxlab::baking
