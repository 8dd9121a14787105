// The tree of nodes, and the cameras and lights in it.
#include "workloads/scene/gltf/gltf.hpp"

#include <fmt/core.h>

#include <numbers>

#include "workloads/scene/gltf/document.hpp"
#include "workloads/scene/gltf/primitives.hpp"
#include "workloads/scene/line_reader.hpp"

namespace traxlab::scene {
namespace gltf {
namespace {

std::string node_name(int index) { return fmt::format("nodes[{}]", index); }

Transform local_transform(const tinygltf::Node& node) {
  if (node.matrix.empty()) return Transform::of_parts(node.translation, node.rotation, node.scale);
  return Transform::of_matrix([&](int i) { return node.matrix[i]; });
}

class NodeReader {
 public:
  NodeReader(Document& document, Mesh& mesh, bool map_textures)
      : document_(document), mesh_(mesh), materials_(document, mesh, map_textures) {}

  void read() {
    const std::vector<int> roots = find_roots();
    if (descend(roots).size() != model_.nodes.size()) {
      document_.fail("nodes", "some are their own descendants");
    }
    const std::vector<int> shown = descend(model_.scenes.empty() ? roots : scene_roots());
    check_size(shown);
    for (const int index : shown) {
      const tinygltf::Node& node = model_.nodes[index];
      if (node.mesh >= 0) add_mesh(index);
      if (node.camera >= 0) add_camera(index);
      const tinygltf::Value& light =
          member(member(node.extensions, "KHR_lights_punctual"), "light");
      if (light.IsNumber()) add_light(index, light.GetNumberAsInt());
    }
  }

 private:
  std::vector<int> find_roots() {
    for (int index = 0; index < std::ssize(model_.nodes); ++index) {
      for (const int child : model_.nodes[index].children) {
        document_.check_index(child, model_.nodes.size(), node_name(index) + ".children");
        if (parents_[child] >= 0) document_.fail(node_name(child), "it is a child twice over");
        parents_[child] = index;
      }
    }
    std::vector<int> roots;
    for (int index = 0; index < std::ssize(parents_); ++index) {
      if (parents_[index] < 0) roots.push_back(index);
    }
    return roots;
  }

  std::vector<int> scene_roots() const {
    const int index = std::max(model_.defaultScene, 0);
    const std::vector<int>& roots = document_.at(model_.scenes, index, "scene").nodes;
    const std::string where = fmt::format("scenes[{}].nodes", index);
    std::set<int> seen;
    for (const int root : roots) {
      if (document_.at(parents_, root, where) >= 0 || !seen.insert(root).second) {
        document_.fail(where, node_name(root) + " is listed twice, or is another's child");
      }
    }
    return roots;
  }

  /// Those nodes and all under them, depth first. It sets their transforms.
  std::vector<int> descend(const std::vector<int>& roots) {
    std::vector<int> order;
    for (std::vector<int> pending(roots.rbegin(), roots.rend()); !pending.empty();) {
      const int index = order.emplace_back(pending.back()), parent = parents_[index];
      pending.pop_back();
      const tinygltf::Node& node = model_.nodes[index];
      to_world_[index] = (parent < 0 ? Transform() : to_world_[parent]) * local_transform(node);
      pending.insert(pending.end(), node.children.rbegin(), node.children.rend());
    }
    return order;
  }

  /// EXT_mesh_gpu_instancing's translations, rotations and scales, and how many there are.
  std::pair<std::array<const Accessor*, 3>, std::size_t> instances(int index) {
    const tinygltf::Value& attributes =
        member(member(model_.nodes[index].extensions, "EXT_mesh_gpu_instancing"), "attributes");
    std::array<const Accessor*, 3> parts{};
    std::optional<std::size_t> count;
    for (int i = 0; i < 3; ++i) {
      const char* const name = std::array{"TRANSLATION", "ROTATION", "SCALE"}[i];
      if (!attributes.Has(name)) continue;
      const int size = i == 1 ? 4 : 3;
      parts[i] =
          &accessors_.get(attributes.Get(name).GetNumberAsInt(), {size, size, count.value_or(0)},
                          fmt::format("{}'s {}", node_name(index), name));
      if (!count) count = parts[i]->count();
    }
    return {parts, count.value_or(1)};
  }

  /// A small file can repeat a mesh without end, so this comes before any triangle is made.
  void check_size(const std::vector<int>& shown) {
    std::map<int, std::size_t> sizes;
    std::size_t total = 0;
    for (const int index : shown) {
      const int mesh = model_.nodes[index].mesh;
      if (mesh < 0) continue;
      document_.check_index(mesh, model_.meshes.size(), node_name(index) + ".mesh");
      if (!sizes.contains(mesh)) {
        sizes[mesh] = std::min(primitives_.most_triangles(mesh), Mesh::kMaxTriangles + 1);
      }
      if ((total += sizes[mesh] * instances(index).second) > Mesh::kMaxTriangles) {
        document_.fail(node_name(index),
                       fmt::format("more triangles than the limit of {}", Mesh::kMaxTriangles));
      }
    }
    mesh_.triangles.reserve(total);
  }

  const std::vector<Transform>& joints_of(int index, const std::string& user) {
    const tinygltf::Skin& skin = document_.at(model_.skins, index, user + ".skin");
    std::vector<Transform>& joints = skins_[index];
    const std::string where = fmt::format("skins[{}]", index);
    for (std::size_t i = joints.size(); i < skin.joints.size(); ++i) {
      joints.push_back(document_.at(to_world_, skin.joints[i], where + ".joints"));
      if (skin.inverseBindMatrices < 0) continue;
      const Accessor& matrices = accessors_.get(
          skin.inverseBindMatrices, {16, 16, skin.joints.size()}, where + ".inverseBindMatrices");
      joints[i] = joints[i] * Transform::of_matrix([&](int part) { return matrices.at(i, part); });
    }
    return joints;
  }

  void add_mesh(int index) {
    const tinygltf::Node& node = model_.nodes[index];
    Placement placement{
        {}, node.weights.empty() ? model_.meshes[node.mesh].weights : node.weights, {}};
    if (node.skin >= 0) placement.joints = joints_of(node.skin, node_name(index));
    const auto [parts, count] = instances(index);
    for (std::size_t instance = 0; instance < count; ++instance) {
      std::array<std::vector<double>, 3> numbers;
      for (int i = 0; i < 3; ++i) {
        for (int part = 0; parts[i] != nullptr && part < parts[i]->components(); ++part) {
          numbers[i].push_back(parts[i]->at(instance, part));
        }
      }
      placement.to_world =
          to_world_[index] * Transform::of_parts(numbers[0], numbers[1], numbers[2]);
      primitives_.add(node.mesh, placement);
    }
  }

  /// Where a camera or a light is, and which way it faces.
  View pose(int index) const {
    const Transform& to_world = to_world_[index];
    const View view{to_world.point({}), to_world.direction({0, 0, -1}),
                    to_world.direction({0, 1, 0})};
    if (!(length(view.eye) <= Mesh::kMaxCoordinate) || length(cross(view.gaze, view.up)) < 1e-6F) {
      document_.fail(node_name(index), "its camera or light is scaled to nothing, or too far away");
    }
    return view;
  }

  void add_camera(int index) {
    const tinygltf::Node& node = model_.nodes[index];
    const tinygltf::Camera& camera =
        document_.at(model_.cameras, node.camera, node_name(index) + ".camera");
    const std::string where = fmt::format("cameras[{}]", node.camera);
    View view = pose(index);
    if (camera.type == "perspective") {
      const double angle = camera.perspective.yfov, shape = camera.perspective.aspectRatio;
      if (angle <= 0 || angle >= std::numbers::pi)
        document_.fail(where, "its yfov must be between 0 and pi");
      view.top = static_cast<float>(std::tan(angle / 2));
      view.right = view.top * static_cast<float>(shape > 0 ? shape : 1);
    } else {
      // The memory map's camera is a pinhole, so this is a long lens from further back.
      constexpr float kLens = 200;
      view.right = static_cast<float>(std::abs(camera.orthographic.xmag));
      view.top = static_cast<float>(std::abs(camera.orthographic.ymag));
      view.distance = kLens * std::max(view.right, view.top);
      view.eye = view.eye - view.gaze * view.distance;
    }
    if (!std::isnormal(view.right / view.top) || view.distance > Mesh::kMaxCoordinate) {
      document_.fail(where, "its view has no width or no height, or is too large");
    }
    view.left = -view.right;
    view.bottom = -view.top;
    const std::string& name = node.name.empty() ? camera.name : node.name;
    mesh_.cameras.push_back({name.empty() ? std::to_string(mesh_.cameras.size()) : name, view});
  }

  void add_light(int index, int light_index) {
    const tinygltf::Light& source =
        document_.at(model_.lights, light_index, node_name(index) + "'s light");
    const View view = pose(index);
    Light light{.position = view.eye, .direction = view.gaze};
    const auto channel = [&](int i) {
      const double tint = source.color.empty() ? 1 : source.color[i];
      return static_cast<float>(std::clamp(tint * source.intensity, 0., 1e20));
    };
    light.intensity = {channel(0), channel(1), channel(2)};
    light.range = static_cast<float>(std::clamp<double>(source.range, 0, Mesh::kMaxCoordinate));
    if (source.type == "spot") {
      constexpr float kSharpestEdge = 1e-3F;
      light.kind = Light::Kind::kSpot;
      light.cos_outer = static_cast<float>(std::cos(source.spot.outerConeAngle));
      light.cos_inner = std::max(static_cast<float>(std::cos(source.spot.innerConeAngle)),
                                 light.cos_outer + kSharpestEdge);
    } else if (source.type == "directional") {
      light.kind = Light::Kind::kDirectional;
      light.range = 0;
    } else if (source.type != "point") {
      document_.fail(fmt::format("lights[{}]", light_index),
                     in_quotes(source.type) + " is not point, spot or directional");
    }
    mesh_.lights.push_back(light);
  }

  Document& document_;
  const tinygltf::Model& model_ = document_.model();
  Mesh& mesh_;
  Materials materials_;
  Accessors accessors_{document_};
  Primitives primitives_{document_, accessors_, materials_, mesh_};
  std::vector<int> parents_ = std::vector<int>(model_.nodes.size(), -1);
  std::vector<Transform> to_world_{model_.nodes.size()};
  std::map<int, std::vector<Transform>> skins_;
};

}  // namespace
}  // namespace gltf

Mesh read_gltf(const std::filesystem::path& path, LoadReport& report, bool map_textures) {
  gltf::Document document(path, report);
  Mesh mesh;
  gltf::NodeReader(document, mesh, map_textures).read();
  return mesh;
}

}  // namespace traxlab::scene
