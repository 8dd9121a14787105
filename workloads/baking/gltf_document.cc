#include "workloads/baking/gltf_document.hpp"

#include <cctype>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::baking {
namespace {

using nlohmann::json;

// OpenGL's numbers, which glTF keeps.
constexpr int kGlFloat = 5126, kGlUnsignedInt = 5125;
constexpr int kGlVertices = 34962, kGlIndices = 34963;
constexpr int kGlRepeat = 10497, kGlClamp = 33071, kGlLinear = 9729, kGlTrilinear = 9987;

struct GltfVertex {
  Vec3 position, normal, tangent;
  float handedness, u, v;
};

template <class Plain>
std::string_view raw_bytes(const Plain* first, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(first), count * sizeof(Plain)};
}

/// glTF's v runs down the image, and its bitangent up.
GltfVertex gltf_vertex(const Vertex& vertex, const UvRange& range) {
  const bool is_mirrored = dot(cross(vertex.normal, vertex.tangent_u), vertex.tangent_v) < 0;
  return {vertex.position,
          unit(vertex.normal, {0, 0, 1}),
          unit(vertex.tangent_u, {1, 0, 0}),
          is_mirrored ? -1.F : 1.F,
          (vertex.uv().x - range.u0) / range.width(),
          (range.v1 - vertex.uv().y) / range.height()};
}

std::string glb_chunk(std::string_view type, std::string bytes, char padding) {
  bytes.append(-bytes.size() % 4, padding);
  const auto size = static_cast<std::uint32_t>(bytes.size());
  return std::string(raw_bytes(&size)).append(type).append(bytes);
}

}  // namespace

GltfDocument::GltfDocument(std::filesystem::path file, const Bake& bake)
    : file_(std::move(file)),
      is_binary_(lower_case(file_.extension().string()) == ".glb"),
      bake_(bake),
      root_(std::make_unique<json>()) {}

GltfDocument::~GltfDocument() = default;

std::size_t GltfDocument::add_view(std::string_view bytes, int target) {
  buffer_.append(-buffer_.size() % 4, '\0');
  json view = {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
  if (target != 0) view["target"] = target;
  if (target == kGlVertices) view["byteStride"] = sizeof(GltfVertex);
  buffer_ += bytes;
  (*root_)["bufferViews"].push_back(view);
  return (*root_)["bufferViews"].size() - 1;
}

std::string GltfDocument::add_file(const std::string& ending, std::string bytes) {
  const std::string name = file_.stem().string() + ending;
  files_.push_back({file_.parent_path() / name, std::move(bytes)});
  std::string uri;
  for (const unsigned char c : name) {
    const bool is_plain = std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

std::size_t GltfDocument::add_texture(const std::string& name, const std::string& png) {
  json& root = *root_;
  json image = {{"name", name}, {"mimeType", "image/png"}};
  if (is_binary_) image["bufferView"] = add_view(png, 0);
  if (!is_binary_) image["uri"] = add_file('_' + name + ".png", png);
  const int wrap = bake_.repeats ? kGlRepeat : kGlClamp;
  root["samplers"] = {
      {{"magFilter", kGlLinear}, {"minFilter", kGlTrilinear}, {"wrapS", wrap}, {"wrapT", wrap}}};
  root["images"].push_back(image);
  root["textures"].push_back({{"sampler", 0}, {"source", root["images"].size() - 1}});
  return root["textures"].size() - 1;
}

void GltfDocument::add_mesh(const Faces& faces) {
  std::string vertices;
  std::vector<std::uint32_t> indices;
  std::unordered_map<std::string, std::uint32_t> numbers;
  scene::Box box;
  for (const Face& face : faces) {
    for (const Vertex& corner : face) {
      const GltfVertex vertex = gltf_vertex(corner, bake_.range);
      const auto [found, is_new] = numbers.emplace(raw_bytes(&vertex), numbers.size());
      if (is_new) vertices += found->first;
      indices.push_back(found->second);
      box = box.with(vertex.position);
    }
  }
  json& accessors = (*root_)["accessors"];
  const std::size_t view = add_view(vertices, kGlVertices);
  json attributes;
  const auto attribute = [&](const char* name, const char* type, std::size_t offset) {
    attributes[name] = accessors.size();
    accessors.push_back({{"bufferView", view},
                         {"byteOffset", offset},
                         {"componentType", kGlFloat},
                         {"count", numbers.size()},
                         {"type", type}});
  };
  attribute("POSITION", "VEC3", offsetof(GltfVertex, position));
  accessors[0]["min"] = {box.low.x, box.low.y, box.low.z};
  accessors[0]["max"] = {box.high.x, box.high.y, box.high.z};
  attribute("NORMAL", "VEC3", offsetof(GltfVertex, normal));
  attribute("TANGENT", "VEC4", offsetof(GltfVertex, tangent));
  attribute("TEXCOORD_0", "VEC2", offsetof(GltfVertex, u));
  accessors.push_back(
      {{"bufferView", add_view(raw_bytes(indices.data(), indices.size()), kGlIndices)},
       {"componentType", kGlUnsignedInt},
       {"count", indices.size()},
       {"type", "SCALAR"}});
  const json primitive = {
      {"attributes", attributes}, {"indices", accessors.size() - 1}, {"material", 0}};
  (*root_)["meshes"][0]["primitives"][0] = primitive;
}

std::vector<File> GltfDocument::finish(const Faces& faces, const json& material) {
  json& root = *root_;
  add_mesh(faces);
  root["asset"] = {{"version", "2.0"}, {"generator", "traxlab"}};
  root["scene"] = 0;
  root["scenes"][0]["nodes"][0] = 0;
  root["nodes"][0]["mesh"] = 0;
  root["materials"][0] = material;
  const json extensions = material.value("extensions", json::object());
  for (const auto& extension : extensions.items())
    root["extensionsUsed"].push_back(extension.key());
  root["buffers"][0]["byteLength"] = buffer_.size();
  if (!is_binary_) root["buffers"][0]["uri"] = add_file(".bin", buffer_);

  std::string text =
      root.dump(is_binary_ ? -1 : 2, ' ', false, json::error_handler_t::replace) + '\n';
  if (is_binary_) {
    const std::string chunks =
        glb_chunk("JSON", text, ' ') + glb_chunk({"BIN\0", 4}, buffer_, '\0');
    if (chunks.size() >= 0xFFFF'FFF0U) throw InputError(file_, "a .glb file holds up to 4 GiB");
    const std::uint32_t header[] = {2, static_cast<std::uint32_t>(chunks.size() + 12)};
    text = std::string("glTF").append(raw_bytes(header, 2)).append(chunks);
  }
  files_.push_back({file_, std::move(text)});
  return std::move(files_);
}

}  // namespace traxlab::baking
