#include "workloads/scene/scene_layout.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::scene {
namespace {

constexpr std::uint32_t kEmissionWords = 4;  // Ke and Ni

/// Grows boxes so that a slab test in floats never misses what they hold, even if it needs
/// `near < far` and the box is flat. The test's rounding is 3 parts in 2^24 of the distance from
/// the ray's origin, which is the eye or in the scene. The second term survives the addition.
class Padding {
 public:
  explicit Padding(const Scene& scene) {
    const Box reach = scene.bvh.nodes[0].box.with(scene.view.eye);
    const float for_distance = std::max(largest(reach.size()) * 0x1p-20F, 1e-30F);
    const Box& all = scene.bvh.nodes[0].box;
    margin_ = Vec3{1, 1, 1} * for_distance + max(abs(all.low), abs(all.high)) * 0x1p-23F;
  }

  Box operator()(const Box& box) const { return {box.low - margin_, box.high + margin_}; }

 private:
  Vec3 margin_;
};

}  // namespace

std::uint32_t AddressCounter::take(std::uint64_t count) {
  if (count > isa::MemoryImage::kMaxWords - next_) {
    throw InputError("the picture and the scene do not fit in the 2 GiB of global memory");
  }
  return std::exchange(next_, next_ + count);
}

SceneLayout::SceneLayout(const Scene& scene, const LayoutOptions& options,
                         AddressCounter& addresses, Header& header)
    : scene_(scene), options_(options), header_(header) {
  if (options.subtree_size != 0) treelets_ = group_into_treelets(scene.bvh, options.subtree_size);
  if (options.wide_bvh) wide_.emplace(scene.bvh);
  place_materials(addresses);
  // SimTRaX leaves these gaps. The first also aligns the nodes, each to half a cache line.
  addresses.take(1);
  addresses.take(kNodeWords - addresses.next() % kNodeWords);
  place_geometry(addresses);
  addresses.take(1);
  header[TRAX_START_CAMERA] = addresses.take(kCameraWords + 1);
  header[TRAX_START_BG] = addresses.take(3);
  header[TRAX_START_LIGHT] = addresses.take(3);
}

const std::vector<BvhNode>& SceneLayout::nodes() const {
  return treelets_ ? treelets_->nodes : scene_.bvh.nodes;
}

void SceneLayout::place_materials(AddressCounter& addresses) {
  const std::vector<Material>& materials = scene_.mesh.materials;
  header_[TRAX_NUM_MATLS] = materials.size();
  header_[TRAX_START_MATLS] = addresses.take(kMaterialWords * materials.size());
  if (std::ranges::any_of(materials,
                          [](auto& each) { return each.specular.texture.has_value(); })) {
    emission_table_ = addresses.take(kEmissionWords * materials.size());
  }
  for (const Texture& texture : scene_.mesh.textures) {
    texture_addresses_.push_back(addresses.take(3 + texture.texels.size()));
  }
}

void SceneLayout::place_geometry(AddressCounter& addresses) {
  const std::uint64_t node_count = nodes().size();
  const std::uint64_t triangle_count = scene_.mesh.triangles.size();
  header_[TRAX_NUM_NODES] = node_count;
  header_[TRAX_NUM_TRIANGLES] = triangle_count;
  header_[TRAX_NUM_SUBTREES] = treelets_ ? treelets_->count : 0;
  header_[TRAX_NUM_NODE_SUBTREES] = treelets_ ? treelets_->node_treelet_count : 0;
  header_[TRAX_START_ALT_BVH] = kNoAddress;

  header_[TRAX_START_SCENE] =
      addresses.take(node_count * (treelets_ ? kTreeletNodeWords : kNodeWords));
  if (wide_) {
    using isa::bvh::kWideNodeWords;
    addresses.take(-addresses.next() % kWideNodeWords);  // a node to a cache line
    header_[TRAX_START_ALT_BVH] = addresses.take(wide_->node_count() * kWideNodeWords);
  }
  header_[TRAX_START_PARENT_POINTERS] =
      addresses.take(options_.store_parent_pointers ? node_count : 0);
  header_[TRAX_START_SUBTREE_IDS] = treelets_ ? addresses.take(node_count) : kNoAddress;
  header_[TRAX_START_TRIANGLES] = addresses.take(triangle_count * kTriangleWords);
  header_[TRAX_START_TEX_COORDS] = addresses.take(triangle_count * kAttributeWords);
  header_[TRAX_START_NORMALS] = addresses.take(triangle_count * kAttributeWords);
  header_[TRAX_START_COSTS] = addresses.take(node_count);
  header_[TRAX_START_SUBTREE_SIZES] = addresses.take(node_count);
  header_[TRAX_START_NODE_FLAGS] = addresses.take(node_count);
}

void SceneLayout::write(std::span<std::uint32_t> words) const {
  write_materials(words);
  write_textures(words);
  write_nodes(words);
  write_triangles(words);
  write_node_arrays(words);
  write_camera({words, header_[TRAX_START_CAMERA]});
  WordWriter(words, header_[TRAX_START_BG]).put(options_.background);
  WordWriter(words, header_[TRAX_START_LIGHT]).put(scene_.light);
}

// Programs rely on 25 words, so Ke and Ni go where a material has no texture to describe.
void SceneLayout::write_materials(std::span<std::uint32_t> words) const {
  for (std::size_t i = 0; i < scene_.mesh.materials.size(); ++i) {
    const Material& material = scene_.mesh.materials[i];
    const std::size_t address = header_[TRAX_START_MATLS] + i * kMaterialWords;
    WordWriter out(words, address);
    out.put(static_cast<std::uint32_t>(material.illum), material.ambient.color,
            material.diffuse.color, material.specular.color);
    for (const Reflectance* map : {&material.ambient, &material.diffuse, &material.specular}) {
      out.put(map->texture ? texture_addresses_[*map->texture] : kNoAddress, map->scale[0],
              map->scale[1], map->offset[0], map->offset[1]);
    }
    const auto put_emission = [&](std::size_t at) {
      WordWriter(words, at).put(material.emission, material.refractive_index);
    };
    if (!material.specular.texture) put_emission(address + 21);
    if (emission_table_) put_emission(*emission_table_ + i * kEmissionWords);
    // Where programs written for SimTRaX look for Ni.
    if (!material.diffuse.texture) WordWriter(words, address + 16).put(material.refractive_index);
  }
}

void SceneLayout::write_textures(std::span<std::uint32_t> words) const {
  for (std::size_t i = 0; i < texture_addresses_.size(); ++i) {
    const Texture& texture = scene_.mesh.textures[i];
    WordWriter(words, texture_addresses_[i]).put(texture.height, texture.width, texture.channels);
    std::ranges::copy(texture.texels, words.begin() + texture_addresses_[i] + 3);
  }
}

std::uint32_t SceneLayout::count_word(const BvhNode& node) const {
  if (!node.is_leaf()) return options_.pack_split_axis ? node.axis << 8 | 0xFFU : ~0U;
  return treelets_ ? treelets_->of_triangle[node.first] << 16 | node.count : node.count;
}

void SceneLayout::write_nodes(std::span<std::uint32_t> words) const {
  std::vector<std::uint32_t> parents;
  if (treelets_ || options_.store_parent_pointers) {
    parents.resize(nodes().size(), kNoAddress);
    for (std::uint32_t i = 0; const BvhNode& node : nodes()) {
      if (!node.is_leaf()) parents[node.first] = parents[node.first + 1] = i;
      ++i;
    }
  }
  const Padding pad(scene_);
  const std::uint32_t triangles = header_[TRAX_START_TRIANGLES];
  WordWriter out(words, header_[TRAX_START_SCENE]);
  for (std::size_t i = 0; const BvhNode& node : nodes()) {
    const Box box = pad(node.box);
    out.put(box.low, box.high, count_word(node),
            node.is_leaf() ? triangles + node.first * kTriangleWords : node.first);
    if (treelets_) out.put(parents[i], treelets_->of_node[i]);
    ++i;
  }
  if (wide_) wide_->write({words, header_[TRAX_START_ALT_BVH]}, header_[TRAX_START_ALT_BVH], pad);
  if (options_.store_parent_pointers)
    std::ranges::copy(parents, &words[header_[TRAX_START_PARENT_POINTERS]]);
  if (treelets_) std::ranges::copy(treelets_->of_node, &words[header_[TRAX_START_SUBTREE_IDS]]);
}

void SceneLayout::write_node_arrays(std::span<std::uint32_t> words) const {
  WordWriter costs(words, header_[TRAX_START_COSTS]);
  for (const BvhNode& node : nodes()) costs.put(static_cast<float>(node.count));
  const std::span<std::uint32_t> sizes = words.subspan(header_[TRAX_START_SUBTREE_SIZES]);
  for (std::size_t i = nodes().size(); i-- > 0;) {  // children come after their parents
    const BvhNode& node = nodes()[i];
    sizes[i] = node.is_leaf() ? 1 : 1 + sizes[node.first] + sizes[node.first + 1];
  }
}

void SceneLayout::write_triangles(std::span<std::uint32_t> words) const {
  const Mesh& mesh = scene_.mesh;
  WordWriter triangles(words, header_[TRAX_START_TRIANGLES]);
  WordWriter texture_coordinates(words, header_[TRAX_START_TEX_COORDS]);
  WordWriter normals(words, header_[TRAX_START_NORMALS]);
  for (std::uint32_t place = 0; const std::uint32_t index : scene_.bvh.order) {
    const auto [a, b, c] = mesh.points(index);
    if (options_.triangles_store_edges) {
      triangles.put(a - b, b, c - b);
    } else {
      triangles.put(a, b, c);
    }
    triangles.put(place++, mesh.triangles[index].material);
    const Vec3 face_normal = unit(cross(b - a, c - a), {0, 0, 1});
    for (int corner = 0; corner < 3; ++corner) {
      normals.put(mesh.normals.at(index, corner, face_normal));
      if (mesh.texture_coordinates.corners.empty()) continue;  // the words are 0 already
      texture_coordinates.put(mesh.texture_coordinates.at(index, corner, {}));
    }
  }
}

void SceneLayout::write_camera(WordWriter out) const {
  View view = scene_.view;
  if (scene_.view_is_automatic) {
    const float shape = static_cast<float>(options_.width) / static_cast<float>(options_.height) /
                        (view.right / view.top);
    view.left = -(view.right *= std::max(shape, 1.F));
    view.bottom = -(view.top /= std::min(shape, 1.F));
  }
  const Vec3 gaze = unit(view.gaze);
  const Vec3 right = unit(cross(gaze, unit(view.up)));
  const Vec3 up = unit(cross(right, gaze));
  const float width = view.right - view.left;
  const float height = view.top - view.bottom;
  const Vec3 corner = view.eye + right * view.left + up * view.bottom + gaze * view.distance;
  out.put(view.eye, corner, right * width, up * height, gaze, right / view.distance,
          up / view.distance / (width / height), right, up);
  out.put(view.aperture, view.left, view.right, view.bottom, view.top, view.distance,
          options_.far_value);
}

}  // namespace traxlab::scene
