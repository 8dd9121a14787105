#include "workloads/baking/gltf_export.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "workloads/baking/gltf_document.hpp"

namespace traxlab::baking {
namespace {

float finite_or_zero(float value) { return std::isfinite(value) ? std::max(value, 0.F) : 0; }

float largest_of(const Texture& texture) {
  return finite_or_zero(std::ranges::max(texture.values, {}, finite_or_zero));
}

Vec3 mean_of(const Texture& texture) {
  std::array<double, 3> sum = {};
  for (std::size_t texel = 0; texel < texture.texel_count(); ++texel) {
    for (int c = 0; c < 3; ++c) sum[c] += finite_or_zero(texture.at(texel, c));
  }
  const auto part = [&](int c) { return static_cast<float>(sum[c] / texture.texel_count()); };
  return {part(0), part(1), part(2)};
}

float total_area(const Faces& faces) {
  double area = 0;
  for (const Face& face : faces) area += area_of(face);
  return static_cast<float>(area);
}

/// One channel of a glTF texture, which a factor multiplies.
struct Channel {
  const Texture* texture = nullptr;  ///< null if glTF ignores the channel
  int index = 0;
  float most = 1;  ///< the value that becomes white

  bool varies() const { return texture != nullptr && !texture->is_constant(); }
  float factor() const {
    return varies() ? 1 : std::min(finite_or_zero(texture->at(0, index) / most), 1.F);
  }
};

class GltfMaterial {
 public:
  GltfMaterial(const BakedValues& values, GltfDocument& document, PixelFormat format)
      : values_(values), document_(document), format_(format) {}

  nlohmann::json write(const std::string& name, float emitting_area) {
    material_["name"] = name;
    add_base();
    add_normal(material_, "normalTexture", "normal");
    add_emission(emitting_area);
    add_specular(add_transmission());
    add_clearcoat();
    return material_;
  }

 private:
  Channel channel(std::string_view name, int index = 0, float most = 1) const {
    return {&values_.at(name), index, most};
  }

  std::vector<Channel> rgb(std::string_view name, float most = 1) const {
    return {channel(name, 0, most), channel(name, 1, most), channel(name, 2, most)};
  }

  nlohmann::json& extension(const std::string& name) {
    return material_["extensions"]["KHR_materials_" + name];
  }

  void add_image(nlohmann::json& owner, const std::string& key, const std::string& name,
                 const Texture& texture, const Encoding& encoding) {
    owner[key]["index"] = document_.add_texture(name, encode_texture(texture, format_, encoding));
  }

  /// Unless every channel is constant. Those that are, are white.
  void add_packed(nlohmann::json& owner, const std::string& key, const std::string& name,
                  const std::vector<Channel>& channels, bool is_srgb = false) {
    const auto first = std::ranges::find_if(channels, &Channel::varies);
    if (first == channels.end()) return;
    Texture packed = {Meaning::kData, static_cast<int>(channels.size()), first->texture->width,
                      first->texture->height};
    packed.values.reserve(packed.texel_count() * channels.size());
    for (std::size_t texel = 0; texel < packed.texel_count(); ++texel) {
      for (const Channel& one : channels) {
        packed.values.push_back(one.varies() ? one.texture->at(texel, one.index) / one.most : 1);
      }
    }
    add_image(owner, key, name, packed, {.is_srgb = is_srgb});
  }

  static std::vector<float> factors(const std::vector<Channel>& channels, float scale = 1) {
    std::vector<float> found;
    found.reserve(channels.size());
    for (const Channel& one : channels) found.push_back(one.factor() * scale);
    return found;
  }

  void add_base() {
    nlohmann::json& pbr = material_["pbrMetallicRoughness"];
    const Channel opacity = channel("opacity");
    std::vector<Channel> base = rgb("base_color");
    base.push_back(opacity);
    pbr["baseColorFactor"] = factors(base);
    if (!opacity.varies()) base.pop_back();
    add_packed(pbr, "baseColorTexture", "base_color", base, true);
    pbr["metallicFactor"] = channel("metallic").factor();
    pbr["roughnessFactor"] = channel("roughness").factor();
    add_packed(pbr, "metallicRoughnessTexture", "metallic_roughness",
               {{}, channel("roughness"), channel("metallic")});

    const std::vector<float>& alphas = opacity.texture->values;
    if (std::ranges::min(alphas) >= 1) return;
    const bool is_cut = std::ranges::all_of(alphas, [](float a) { return a <= 0 || a >= 1; });
    material_["alphaMode"] = is_cut ? "MASK" : "BLEND";
  }

  void add_normal(nlohmann::json& owner, const std::string& key, const std::string& name) {
    const Texture& normal = values_.at(name);
    if (normal.is_constant() && normal.at(0, 2) > 0.99999F) return;
    if (&normal == &values_.at("normal") && material_.contains("normalTexture")) {
      owner[key] = material_["normalTexture"];
    } else {
      add_image(owner, key, name, normal, encoding_of(normal, format_));
    }
  }

  /// MDL gives an exitance, and glTF a radiance.
  void add_emission(float area) {
    const float most = largest_of(values_.at("emission"));
    if (most == 0) return;
    const float radiance = most / (std::numbers::pi_v<float> * area);
    material_["emissiveFactor"] = factors(rgb("emission", most), std::min(radiance, 1.F));
    add_packed(material_, "emissiveTexture", "emission", rgb("emission", most), true);
    if (radiance > 1) extension("emissive_strength")["emissiveStrength"] = radiance;
  }

  /// Returns the ior that the material then has.
  float add_transmission() {
    constexpr float kGltfIor = 1.5F;
    const Channel transmission = channel("transmission");
    material_["doubleSided"] = true;
    if (transmission.factor() == 0) return kGltfIor;
    extension("transmission")["transmissionFactor"] = transmission.factor();
    add_packed(extension("transmission"), "transmissionTexture", "transmission", {transmission});
    const float ior = dot(mean_of(values_.at("ior")), {1, 1, 1}) / 3;
    if (ior <= 1.001F) return kGltfIor;
    extension("ior")["ior"] = ior;
    if (values_.at("thin_walled").at(0) != 0) return ior;

    material_.erase("doubleSided");
    nlohmann::json& volume = extension("volume");
    volume["thicknessFactor"] = 1;
    const Vec3 absorption = mean_of(values_.at("absorption"));
    if (const float most = largest(absorption); most > 1e-20F) {
      volume["attenuationDistance"] = 1 / most;
      for (int c = 0; c < 3; ++c)
        volume["attenuationColor"].push_back(std::exp(-absorption[c] / most));
    }
    return ior;
  }

  /// glTF's reflectivity is that of the ior, times a colour that may exceed 1.
  void add_specular(float ior) {
    const float of_ior = (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1));
    const float most = std::max(largest_of(values_.at("reflectivity")), 1e-6F);
    const std::vector<Channel> tint(3, channel("reflectivity", 0, most));
    const Channel weight = channel("specular");
    const bool is_plain = !weight.varies() && !tint[0].varies() && weight.factor() > 0.9999F &&
                          std::abs(most / of_ior - 1) < 1e-4F;
    if (is_plain || (!channel("metallic").varies() && channel("metallic").factor() == 1)) return;
    nlohmann::json& specular = extension("specular");
    specular["specularFactor"] = weight.factor();
    add_packed(specular, "specularTexture", "specular", {{}, {}, {}, weight});
    specular["specularColorFactor"] = factors(tint, most / of_ior);
    add_packed(specular, "specularColorTexture", "reflectivity", tint, true);
  }

  void add_clearcoat() {
    const Channel weight = channel("clearcoat"), roughness = channel("clearcoat_roughness");
    if (weight.factor() == 0) return;
    nlohmann::json& coat = extension("clearcoat");
    coat["clearcoatFactor"] = weight.factor();
    add_packed(coat, "clearcoatTexture", "clearcoat", {weight});
    coat["clearcoatRoughnessFactor"] = roughness.factor();
    add_packed(coat, "clearcoatRoughnessTexture", "clearcoat_roughness", {roughness});
    add_normal(coat, "clearcoatNormalTexture", "clearcoat_normal");
  }

  const BakedValues& values_;
  GltfDocument& document_;
  PixelFormat format_;
  nlohmann::json material_;
};

}  // namespace

std::vector<File> to_gltf(const BakedValues& parameters, const std::string& name,
                          const Faces& faces, bool emits_power, const std::filesystem::path& file,
                          PixelFormat format) {
  GltfDocument document(file, parameters.bake);
  const float area = emits_power ? std::max(total_area(faces), 1e-20F) : 1;
  return document.finish(faces, GltfMaterial(parameters, document, format).write(name, area));
}

}  // namespace traxlab::baking
