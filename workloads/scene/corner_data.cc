#include "workloads/scene/corner_data.hpp"

#include <bit>
#include <deque>
#include <string_view>

#include "workloads/scene/pbr.hpp"

namespace traxlab::scene {
namespace {

/// The direction of rising u on a flat triangle, and whether v runs clockwise from it.
struct FlatTangent {
  Vec3 direction;
  bool is_mirrored = false;
};

const Attribute& coordinates_for_tangents(const Mesh& mesh, std::size_t triangle) {
  const Pbr* const pbr = mesh.materials[mesh.triangles[triangle].material].pbr.get();
  return pbr != nullptr && pbr->tangent_set() == 1 ? mesh.second_texture_coordinates
                                                   : mesh.texture_coordinates;
}

FlatTangent flat_tangent(const Mesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.points(triangle);
  const Attribute& uv = coordinates_for_tangents(mesh, triangle);
  const Vec3 to_b = uv.at(triangle, 1, {}) - uv.at(triangle, 0, {});
  const Vec3 to_c = uv.at(triangle, 2, {}) - uv.at(triangle, 0, {});
  const bool is_mirrored = cross(to_b, to_c).z < 0;
  const Vec3 direction = unit((b - a) * to_c.y - (c - a) * to_b.y);
  return {is_mirrored ? -direction : direction, is_mirrored};
}

Vec3 face_normal_of(const Mesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.points(triangle);
  return unit(cross(unit(b - a), unit(c - a)), {0, 0, 1});
}

/// `vector` laid at right angles to `normal`; or any such direction, if it has none there.
Vec3 across(Vec3 vector, Vec3 normal) {
  const Vec3 flat = vector - normal * dot(vector, normal);
  if (length(flat) > 1e-4F * length(vector)) return unit(flat);
  return unit(cross(std::abs(normal.y) < 0.999F ? Vec3{0, 1, 0} : Vec3{0, 0, -1}, normal));
}

float angle_at(const std::array<Vec3, 3>& points, int corner) {
  const Vec3 next = unit(points[(corner + 1) % 3] - points[corner]);
  const Vec3 last = unit(points[(corner + 2) % 3] - points[corner]);
  return length(next - last);  // the chord, which needs no function that hosts round differently
}

bool needs_smooth_tangents(const Mesh& mesh, std::size_t triangle) {
  return mesh.tangents.index(triangle, 0) == Attribute::kAbsent &&
         mesh.normals.index(triangle, 0) != Attribute::kAbsent &&
         coordinates_for_tangents(mesh, triangle).index(triangle, 0) != Attribute::kAbsent;
}

/// Numbers the different keys from 0, as they come. There can be millions, for which
/// std::unordered_map takes several times the time and twice the memory.
class CornerNumbers {
 public:
  using Key = std::array<char, 3 * sizeof(Vec3)>;

  std::uint32_t of(const Key& key) {
    if (2 * keys_.size() >= slots_.size()) {
      slots_.assign(4 * slots_.size(), kFree);
      for (std::uint32_t number = 0; const Key& known : keys_) slot_of(known) = number++;
    }
    std::uint32_t& slot = slot_of(key);
    if (slot == kFree) {
      slot = keys_.size();
      keys_.push_back(key);
    }
    return slot;
  }

 private:
  static constexpr std::uint32_t kFree = ~0U;

  std::uint32_t& slot_of(const Key& key) {
    for (std::size_t at = std::hash<std::string_view>()({key.data(), key.size()});; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == kFree || keys_[slot] == key) return slot;
    }
  }

  std::deque<Key> keys_;
  std::vector<std::uint32_t> slots_ = {kFree};  ///< a power of two of them
};

}  // namespace

// Corners share a tangent if they have the same position, normal, coordinates and handedness. They
// are compared by value, since a model without indices repeats its vertices.
CornerSource::CornerSource(const Mesh& mesh) : mesh_(mesh) {
  auto& [values, corners] = made_tangents_;
  CornerNumbers numbers;
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (!needs_smooth_tangents(mesh, triangle)) continue;
    if (corners.empty()) corners.assign(mesh.triangles.size(), {~0U, ~0U, ~0U});
    const FlatTangent flat = flat_tangent(mesh, triangle);
    const std::array<Vec3, 3> points = mesh.points(triangle);
    for (int corner = 0; corner < 3; ++corner) {
      Vec3 uv = coordinates_for_tangents(mesh, triangle).at(triangle, corner, {});
      uv.z = flat.is_mirrored ? 1 : 0;
      const std::array key{points[corner], mesh.normals.at(triangle, corner, {}), uv};
      const std::uint32_t number = numbers.of(std::bit_cast<CornerNumbers::Key>(key));
      if (number == values.size()) values.emplace_back();
      values[number] = values[number] + flat.direction * angle_at(points, corner);
      corners[triangle][corner] = number;
    }
  }
}

std::array<CornerData, 3> CornerSource::at(std::size_t triangle) const {
  const Vec3 face_normal = face_normal_of(mesh_, triangle);
  const FlatTangent flat = flat_tangent(mesh_, triangle);
  std::array<CornerData, 3> corners;
  for (int i = 0; i < 3; ++i) {
    const auto value = [&](const Attribute& attribute, Vec3 fallback) {
      return attribute.at(triangle, i, fallback);
    };
    const Vec3 normal = unit(value(mesh_.normals, {}), face_normal);
    const Vec3 u = across(value(mesh_.tangents, value(made_tangents_, flat.direction)), normal);
    const Vec3 v = cross(normal, u);
    const Vec3 flat_v = cross(face_normal, u) * (flat.is_mirrored ? -1.F : 1.F);
    corners[i] = {
        normal,
        u,
        dot(v, value(mesh_.bitangents, flat_v)) < 0 ? -v : v,
        {value(mesh_.texture_coordinates, {}), value(mesh_.second_texture_coordinates, {}),
         value(mesh_.colors, {1, 1, 1}), value(mesh_.opacities, {1, 0, 0})}};
  }
  return corners;
}

}  // namespace traxlab::scene
