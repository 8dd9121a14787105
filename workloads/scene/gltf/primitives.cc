#include "workloads/scene/gltf/primitives.hpp"

#include <fmt/core.h>

#include "workloads/scene/gltf/document.hpp"

namespace traxlab::scene::gltf {

/// A position, normal or tangent, and what the morph targets add to it.
struct Morphed {
  const Accessor* base = nullptr;
  std::vector<std::pair<const Accessor*, float>> targets;

  Vec3 at(std::size_t vertex) const {
    Vec3 value = base->vector(vertex);
    for (const auto& [target, weight] : targets) value = value + target->vector(vertex) * weight;
    return value;
  }
};

/// One primitive. It adds only the vertices that its triangles use.
class Primitives::Reader {
 public:
  Reader(Primitives& owner, int mesh_index, std::size_t index)
      : owner_(owner),
        document_(owner.document_),
        primitive_(document_.model().meshes[mesh_index].primitives[index]),
        where_(fmt::format("meshes[{}].primitives[{}]", mesh_index, index)) {
    if (primitive_.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
      document_.fail(where_, fmt::format("{} is not a mode", primitive_.mode));
    }
    if (const Accessor* positions = attribute("POSITION", 3, 3)) vertices_ = positions->count();
    if (primitive_.indices < 0) return;
    indices_ = &owner.accessors_.get(primitive_.indices, {1, 1}, where_ + ".indices");
    if (!indices_->holds_indices()) document_.fail(where_, "its indices are not unsigned integers");
  }

  /// None for points and lines, which no ray can hit, or with no positions.
  std::size_t triangle_count() const {
    if (primitive_.mode < TINYGLTF_MODE_TRIANGLES || vertices_ == 0) return 0;
    const std::size_t corners = indices_ != nullptr ? indices_->count() : vertices_;
    if (primitive_.mode != TINYGLTF_MODE_TRIANGLES) return std::max<std::size_t>(corners, 2) - 2;
    if (corners % 3 != 0) {
      document_.fail(where_, fmt::format("its {} corners are not whole triangles", corners));
    }
    return corners / 3;
  }

  void add(const Placement& placement) {
    const std::size_t count = triangle_count();
    if (count == 0) return;
    find_attributes(placement);
    Mesh& mesh = owner_.mesh_;
    const std::uint32_t material = owner_.materials_.use(
        primitive_.material, colors_ != nullptr ? colors_->components() : 0, where_ + ".material");
    owner_.places_.resize(std::max(owner_.places_.size(), vertices_));
    first_ = mesh.positions.size();
    for (std::size_t i = 0; i < count; ++i) {
      Corners corners = corners_of(i);
      if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0])
        continue;
      // A mirror would turn the front face inwards.
      if (transform_of(corners[0], placement).mirrors()) std::swap(corners[1], corners[2]);
      for (std::uint32_t& corner : corners) corner = place_of(corner, placement);
      for (const auto& [target, shift] : written_) {
        target->set(mesh.triangles.size(),
                    {corners[0] - shift, corners[1] - shift, corners[2] - shift});
      }
      mesh.triangles.push_back({corners, material});
    }
  }

 private:
  const Accessor* attribute(const std::string& name, int fewest, int most) const {
    return owner_.accessors_.find(primitive_.attributes, name, {fewest, most, vertices_}, where_);
  }

  Morphed morphed(const std::string& name, int components, std::span<const double> weights) const {
    constexpr std::size_t kMostTargets = 1024;
    Morphed result{attribute(name, components, components), {}};
    for (std::size_t i = 0; i < std::min(weights.size(), primitive_.targets.size()); ++i) {
      if (weights[i] == 0) continue;
      const Accessor* target = owner_.accessors_.find(
          primitive_.targets[i], name, {3, 3, vertices_}, fmt::format("{}.targets[{}]", where_, i));
      if (target != nullptr) result.targets.emplace_back(target, weights[i]);
      if (result.targets.size() > kMostTargets) {
        document_.fail(where_, fmt::format("over {} morph targets have a weight", kMostTargets));
      }
    }
    return result;
  }

  void find_attributes(const Placement& placement) {
    positions_ = morphed("POSITION", 3, placement.morph_weights);
    normals_ = morphed("NORMAL", 3, placement.morph_weights);
    if (normals_.base != nullptr) tangents_ = morphed("TANGENT", 4, placement.morph_weights);
    coordinates_ = {attribute("TEXCOORD_0", 2, 2), attribute("TEXCOORD_1", 2, 2)};
    colors_ = attribute("COLOR_0", 3, 4);
    for (int set = 0; !placement.joints.empty(); ++set) {
      const Accessor* joints = attribute(fmt::format("JOINTS_{}", set), 4, 4);
      const Accessor* weights = attribute(fmt::format("WEIGHTS_{}", set), 4, 4);
      if (joints == nullptr || weights == nullptr) break;
      influences_.emplace_back(joints, weights);
    }
  }

  Corners corners_of(std::size_t triangle) const {
    if (primitive_.mode == TINYGLTF_MODE_TRIANGLES) {
      return {vertex_at(3 * triangle), vertex_at(3 * triangle + 1), vertex_at(3 * triangle + 2)};
    }
    if (primitive_.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      return {vertex_at(triangle + 1), vertex_at(triangle + 2), vertex_at(0)};
    }
    const std::size_t odd = triangle % 2;
    return {vertex_at(triangle), vertex_at(triangle + 1 + odd), vertex_at(triangle + 2 - odd)};
  }

  std::uint32_t vertex_at(std::size_t corner) const {
    if (indices_ == nullptr) return corner;
    const auto vertex = static_cast<std::uint32_t>(indices_->at(corner, 0));
    if (vertex >= vertices_) {
      document_.fail(where_,
                     fmt::format("vertex index {} is out of range: it has {}", vertex, vertices_));
    }
    return vertex;
  }

  Transform transform_of(std::uint32_t vertex, const Placement& placement) const {
    if (influences_.empty()) return placement.to_world;
    Transform blend{{}};
    for (const auto& [joints, weights] : influences_) {
      for (int i = 0; i < 4; ++i) {
        const double joint = joints->at(vertex, i), weight = weights->at(vertex, i);
        if (weight == 0) continue;
        if (joint < 0 || joint >= static_cast<double>(placement.joints.size())) {
          document_.fail(where_, fmt::format("its skin has no joint {}", joint));
        }
        blend.add(placement.joints[static_cast<std::size_t>(joint)], weight);
      }
    }
    return blend;
  }

  std::uint32_t place_of(std::uint32_t vertex, const Placement& placement) {
    std::uint32_t& place = owner_.places_[vertex];
    if (place <= first_) {
      add_vertex(vertex, transform_of(vertex, placement));
      place = owner_.mesh_.positions.size();
    }
    return place - 1;
  }

  void add_vertex(std::uint32_t vertex, const Transform& transform) {
    Mesh& mesh = owner_.mesh_;
    const Vec3 position = transform.point(positions_.at(vertex));
    if (!(length(position) <= Mesh::kMaxCoordinate)) {
      document_.fail(where_, fmt::format("vertex {} is placed more than {:g} away", vertex,
                                         Mesh::kMaxCoordinate));
    }
    const bool is_first = mesh.positions.size() == first_;
    const auto write = [&](Attribute& target, Vec3 value) {
      if (is_first) written_.emplace_back(&target, first_ - target.values.size());
      target.values.push_back(value);
    };
    mesh.positions.push_back(position);
    if (normals_.base != nullptr) write(mesh.normals, transform.normal(normals_.at(vertex)));
    if (tangents_.base != nullptr) {
      const Vec3 tangent = tangents_.at(vertex), across = cross(normals_.at(vertex), tangent);
      write(mesh.tangents, transform.direction(tangent));
      write(mesh.bitangents,
            transform.direction(tangents_.base->at(vertex, 3) < 0 ? -across : across));
    }
    for (int set = 0; set < 2; ++set) {
      if (coordinates_[set] == nullptr) continue;
      const Vec3 uv = coordinates_[set]->vector(vertex);  // glTF's v runs down the image
      write(set == 0 ? mesh.texture_coordinates : mesh.second_texture_coordinates,
            {uv.x, 1 - uv.y});
    }
    if (colors_ == nullptr) return;
    write(mesh.colors, colors_->vector(vertex));
    if (colors_->components() == 4)
      write(mesh.opacities, {static_cast<float>(colors_->at(vertex, 3))});
  }

  Primitives& owner_;
  const Document& document_;
  const tinygltf::Primitive& primitive_;
  const std::string where_;
  std::size_t vertices_ = 0;
  const Accessor* indices_ = nullptr;
  Morphed positions_, normals_, tangents_;
  std::array<const Accessor*, 2> coordinates_{};
  const Accessor* colors_ = nullptr;
  std::vector<std::pair<const Accessor*, const Accessor*>> influences_;
  std::uint32_t first_ = 0;  ///< of its vertices, in Mesh::positions
  /// Each attribute that it has, and by how much the indices there trail those of the positions.
  std::vector<std::pair<Attribute*, std::uint32_t>> written_;
};

std::size_t Primitives::most_triangles(int mesh_index) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < document_.model().meshes[mesh_index].primitives.size(); ++i) {
    count += std::max<std::size_t>(Reader(*this, mesh_index, i).triangle_count(), 1);
  }
  return std::max<std::size_t>(count, 1);
}

void Primitives::add(int mesh_index, const Placement& placement) {
  for (std::size_t i = 0; i < document_.model().meshes[mesh_index].primitives.size(); ++i) {
    Reader(*this, mesh_index, i).add(placement);
  }
}

}  // namespace traxlab::scene::gltf
