// Small glTF files, put together by tests.
#pragma once

#include <cstring>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/test_files.hpp"
#include "workloads/scene/picture.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::test {

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// A PNG with these bytes of red, green and blue, the bottom row first.
inline std::string png_of(std::uint32_t width, std::uint32_t height, std::vector<float> rgb) {
  for (float& value : rgb) value = (value + 0.5F) / 255;
  return scene::encode_image({width, height, rgb}, scene::ImageFormat::kPng);
}

/// At first, one node with one triangle that faces +z: accessor 0 holds its positions.
class GltfFile {
 public:
  GltfFile() { accessor<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  int view(const std::string& bytes) {
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary += bytes + std::string((4 - bytes.size() % 4) % 4, '\0');
    json["buffers"][0]["byteLength"] = binary.size();
    return static_cast<int>(json["bufferViews"].size()) - 1;
  }

  template <class Number>
  int accessor(const std::string& type, const std::vector<Number>& numbers,
               bool normalized = false) {
    const int code =
        std::is_floating_point_v<Number>
            ? 5126
            : (sizeof(Number) == 4 ? 5124 : 5118 + 2 * sizeof(Number)) + std::is_unsigned_v<Number>;
    const int components = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type[3] - '0';
    const int index = view(bytes_of(numbers));
    json["accessors"].push_back({{"bufferView", index},
                                 {"componentType", code},
                                 {"type", type},
                                 {"count", numbers.size() / components},
                                 {"normalized", normalized}});
    return static_cast<int>(json["accessors"].size()) - 1;
  }

  /// Adds a texture of an image inside the file.
  int texture(const std::string& image) {
    const int index = view(image);
    json["textures"].push_back({{"source", json["images"].size()}});
    json["images"].push_back({{"bufferView", index}, {"mimeType", "image/png"}});
    return static_cast<int>(json["textures"].size()) - 1;
  }

  /// Gives the triangle's material, or adds another triangle with it.
  void material(const std::string& text) {
    nlohmann::json& primitives = json["meshes"][0]["primitives"];
    if (!json["materials"].empty()) primitives.push_back(primitives[0]);
    primitives.back()["material"] = json["materials"].size();
    json["materials"].push_back(nlohmann::json::parse(text));
  }

  /// Sets the value at a JSON pointer.
  GltfFile& set(const std::string& pointer, const std::string& text) {
    json[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(text);
    return *this;
  }
  nlohmann::json& primitive() { return json["meshes"][0]["primitives"][0]; }
  nlohmann::json& attribute(const std::string& name) { return primitive()["attributes"][name]; }

  std::string glb() const {
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) {
      return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" +
           text + word(binary.size()) + std::string("BIN\0", 4) + binary;
  }

  scene::Mesh read() {
    report = {};
    return scene::read_model(folder.write("m.glb", glb()), report);
  }

  nlohmann::json json =
      nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "materials": []})");
  std::string binary;
  ScratchFolder folder;
  scene::LoadReport report;
};

MATCHER_P(IsNearVec3, wanted, "") {
  *result_listener << "it is " << arg.x << ' ' << arg.y << ' ' << arg.z;
  return length(arg - wanted) <= 1e-5F * (1 + length(wanted));
}
inline auto IsNear(float x, float y, float z) { return IsNearVec3(scene::Vec3{x, y, z}); }

}  // namespace traxlab::test
