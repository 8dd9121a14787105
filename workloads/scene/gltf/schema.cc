#include "workloads/scene/gltf/schema.hpp"

#include <climits>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::scene::gltf {
namespace {

/// Each line is a kind of object and its properties, as NAME:TYPE; a ! marks one that is required.
/// A type is another kind, int (from 0), number, a count of numbers, text or bool; [] after it
/// makes an array, and the name * stands for any.
constexpr const char* kSchema = R"(
root asset:asset! extensionsUsed:text[] extensionsRequired:text[] scene:int scenes:scene[]
root nodes:node[] meshes:mesh[] accessors:accessor[] bufferViews:view[] buffers:buffer[]
root materials:material[] textures:texture[] images:image[] samplers:sampler[] skins:skin[]
root cameras:camera[] extensions:root_more
root_more KHR_lights_punctual:lights
lights lights:light[]
light type:text! color:3 intensity:number range:number spot:spot
spot innerConeAngle:number outerConeAngle:number
asset version:text!
scene nodes:int[]
node name:text children:int[] mesh:int camera:int skin:int weights:number[] extensions:node_more
node matrix:16 translation:3 rotation:4 scale:3
node_more KHR_lights_punctual:node_light EXT_mesh_gpu_instancing:instances
node_light light:int!
instances attributes:attributes!
attributes *:int
mesh primitives:primitive[]! weights:number[]
primitive attributes:attributes! indices:int material:int mode:int targets:attributes[]
skin joints:int[]! inverseBindMatrices:int
accessor bufferView:int byteOffset:int componentType:int! normalized:bool count:int! type:text!
accessor sparse:sparse
sparse count:int! indices:sparse_indices! values:sparse_values!
sparse_indices bufferView:int! byteOffset:int componentType:int!
sparse_values bufferView:int! byteOffset:int
view buffer:int! byteOffset:int byteLength:int! byteStride:int
buffer uri:text byteLength:int!
image uri:text bufferView:int
texture source:int sampler:int
sampler magFilter:int wrapS:int wrapT:int
camera name:text type:text! perspective:perspective orthographic:orthographic
perspective yfov:number! znear:number! aspectRatio:number
orthographic xmag:number! ymag:number! znear:number! zfar:number!
use index:int! texCoord:int scale:number strength:number extensions:use_more
use_more KHR_texture_transform:transform
transform offset:2 rotation:number scale:2 texCoord:int
material name:text pbrMetallicRoughness:pbr normalTexture:use occlusionTexture:use
material emissiveTexture:use emissiveFactor:3 alphaMode:text alphaCutoff:number doubleSided:bool
material extensions:material_more
pbr baseColorFactor:4 baseColorTexture:use metallicFactor:number roughnessFactor:number
pbr metallicRoughnessTexture:use
material_more KHR_materials_clearcoat:coat KHR_materials_transmission:transmission
material_more KHR_materials_ior:ior KHR_materials_volume:volume KHR_materials_sheen:sheen
material_more KHR_materials_specular:specular KHR_materials_emissive_strength:strength
material_more KHR_materials_unlit:unlit
coat clearcoatFactor:number clearcoatTexture:use clearcoatRoughnessFactor:number
coat clearcoatRoughnessTexture:use clearcoatNormalTexture:use
transmission transmissionFactor:number transmissionTexture:use
ior ior:number
volume thicknessFactor:number attenuationDistance:number attenuationColor:3
sheen sheenColorFactor:3 sheenColorTexture:use sheenRoughnessFactor:number
sheen sheenRoughnessTexture:use
specular specularFactor:number specularTexture:use specularColorFactor:3 specularColorTexture:use
strength emissiveStrength:number
unlit
)";

struct Property {
  std::string type;
  bool is_required = false;
};
using Properties = std::map<std::string, Property>;

std::map<std::string, Properties> read_schema() {
  std::map<std::string, Properties> kinds;
  std::istringstream words(kSchema);
  Properties* kind = &kinds["root"];
  for (std::string word; words >> word;) {
    const std::size_t colon = word.find(':');
    const bool is_required = word.ends_with('!');
    if (is_required) word.pop_back();
    if (colon == std::string::npos) {
      kind = &kinds[word];
    } else {
      (*kind)[word.substr(0, colon)] = {word.substr(colon + 1), is_required};
    }
  }
  return kinds;
}

class SchemaChecker {
 public:
  explicit SchemaChecker(const std::filesystem::path& path) : path_(path) {}

  /// The kinds do not refer back to each other, so this goes only a few levels down.
  void check(nlohmann::json& value, const std::string& type) {
    if (type.ends_with("[]")) {
      require(value.is_array(), "an array");
      check_elements(value, type.substr(0, type.size() - 2));
    } else if (const std::optional<std::size_t> count = parse_number<std::size_t>(type)) {
      require(value.is_array() && value.size() == *count, type + " numbers");
      check_elements(value, "number");
    } else if (type == "int") {
      const double number = value.is_number() ? value.get<double>() : -1;
      require(number >= 0 && number <= INT_MAX && number == std::floor(number),
              "a whole number from 0 to 2^31 - 1");
      value = static_cast<unsigned>(number);
    } else if (type == "number") {
      require(value.is_number() && std::abs(value.get<double>()) < 1e39,
              "a number of a float's range");
      value = value.get<double>();
    } else if (type == "text") {
      require(value.is_string(), "a string");
    } else if (type == "bool") {
      require(value.is_boolean(), "true or false");
    } else {
      check_object(value, kinds_.at(type));
    }
  }

 private:
  void require(bool condition, std::string_view wanted) const {
    if (condition) return;
    throw InputError(path_, fmt::format("{} must be {}", place(), wanted));
  }

  std::string place() const { return place_.empty() ? "a glTF file" : place_.substr(1); }

  void check_at(const std::string& step, nlohmann::json& value, const std::string& type) {
    place_ += step;
    check(value, type);
    place_.resize(place_.size() - step.size());
  }

  void check_elements(nlohmann::json& array, const std::string& type) {
    for (std::size_t i = 0; i < array.size(); ++i) check_at(fmt::format("[{}]", i), array[i], type);
  }

  void check_object(nlohmann::json& object, const Properties& properties) {
    require(object.is_object(), "an object");
    for (const auto& [name, property] : properties) {
      if (!property.is_required || object.contains(name)) continue;
      throw InputError(path_, fmt::format("{} must have '{}'", place(), name));
    }
    for (auto member = object.begin(); member != object.end();) {
      const auto property = properties.find(properties.contains("*") ? "*" : member.key());
      if (property == properties.end()) {
        member = object.erase(member);
      } else {
        check_at('.' + member.key(), member.value(), property->second.type);
        ++member;
      }
    }
  }

  const std::filesystem::path& path_;
  const std::map<std::string, Properties> kinds_ = read_schema();
  std::string place_;
};

}  // namespace

void check_and_prune(const std::filesystem::path& path, nlohmann::json& root) {
  SchemaChecker(path).check(root, "root");
}

}  // namespace traxlab::scene::gltf
