#include "workloads/scene/gltf/materials.hpp"

#include <fmt/core.h>

#include "workloads/scene/gltf/document.hpp"
#include "workloads/scene/line_reader.hpp"

namespace traxlab::scene::gltf {
namespace {

using tinygltf::Value;

/// Far above any real strength, and low enough that products of a few stay finite.
constexpr double kLargestFactor = 1e12;

float factor_of(double number, double most = 1) {
  return static_cast<float>(std::clamp(number, 0., most));
}

double number_or(const Value& value, double fallback) {
  return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

double element_or(const Value& array, int index, double fallback) {
  return array.IsArray() ? array.Get(index).GetNumberAsDouble() : fallback;
}

Vec3 color_of(const std::vector<double>& parts) {
  return {factor_of(parts[0]), factor_of(parts[1]), factor_of(parts[2])};
}

Vec3 color_or(const Value& array, double fallback, double most = 1) {
  const auto part = [&](int i) { return factor_of(element_or(array, i, fallback), most); };
  return {part(0), part(1), part(2)};
}

/// KHR_texture_transform works on glTF's coordinates, whose v is 1 less ours, before and after.
void set_transform(TextureUse& use, const Value& transform) {
  const double angle = number_or(member(transform, "rotation"), 0);
  const Value &scale = member(transform, "scale"), &offset = member(transform, "offset");
  const double wide = element_or(scale, 0, 1), high = element_or(scale, 1, 1);
  const double sine = std::sin(angle), cosine = std::cos(angle);
  const auto row = [](double u, double v, double constant) {
    return Vec3{static_cast<float>(u), static_cast<float>(v), static_cast<float>(constant)};
  };
  use.to_u = row(cosine * wide, -sine * high, sine * high + element_or(offset, 0, 0));
  use.to_v = row(sine * wide, cosine * high, 1 - cosine * high - element_or(offset, 1, 0));
}

class PbrReader {
 public:
  PbrReader(Document& document, int index)
      : document_(document),
        source_(document.model().materials[index]),
        where_(fmt::format("materials[{}]", index)) {}

  Pbr read() {
    read_base();
    if (pbr_.is_unlit) return pbr_;
    read_surface();
    read_layers();
    read_volume();
    return pbr_;
  }

 private:
  const Value& extension(const std::string& name) const {
    return member(source_.extensions, "KHR_materials_" + name);
  }

  TextureUse::Wrap wrap_of(int code) const {
    if (code == TINYGLTF_TEXTURE_WRAP_REPEAT) return TextureUse::Wrap::kRepeat;
    if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return TextureUse::Wrap::kClamp;
    if (code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT) return TextureUse::Wrap::kMirror;
    document_.fail(where_, fmt::format("its sampler's {} is not a wrapping mode", code));
  }

  std::optional<TextureUse> texture(int index, int set, const Value& transform) {
    if (index < 0) return std::nullopt;
    const tinygltf::Model& model = document_.model();
    const tinygltf::Texture& source = document_.at(model.textures, index, where_ + "'s texture");
    const std::string where = fmt::format("textures[{}]", index);
    TextureUse use{document_.image(source.source, where + ".source")};
    use.set = static_cast<int>(number_or(member(transform, "texCoord"), set));
    if (use.set > 1) {
      document_.warn(where_, "a texture on TEXCOORD_2 or later is left out");
      return std::nullopt;
    }
    set_transform(use, transform);
    if (source.sampler < 0) return use;
    const tinygltf::Sampler& sampler =
        document_.at(model.samplers, source.sampler, where + ".sampler");
    use.wrap_u = wrap_of(sampler.wrapS);
    use.wrap_v = wrap_of(sampler.wrapT);
    use.is_nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    return use;
  }

  template <class Info>
  std::optional<TextureUse> texture(const Info& info) {
    return texture(info.index, info.texCoord, member(info.extensions, "KHR_texture_transform"));
  }

  std::optional<TextureUse> texture(const Value& info) {
    return texture(static_cast<int>(number_or(member(info, "index"), -1)),
                   static_cast<int>(number_or(member(info, "texCoord"), 0)),
                   member(member(info, "extensions"), "KHR_texture_transform"));
  }

  /// NAMEFactor and NAMETexture.
  Mapped<float> share(const Value& object, const std::string& name, double fallback) {
    return {factor_of(number_or(member(object, name + "Factor"), fallback)),
            texture(member(object, name + "Texture"))};
  }

  Mapped<Vec3> tint(const Value& object, const std::string& name, double fallback, double most) {
    return {color_or(member(object, name + "Factor"), fallback, most),
            texture(member(object, name + "Texture"))};
  }

  void read_base() {
    const tinygltf::PbrMetallicRoughness& base = source_.pbrMetallicRoughness;
    pbr_.base_color = {color_of(base.baseColorFactor), texture(base.baseColorTexture)};
    pbr_.alpha = factor_of(base.baseColorFactor[3]);
    pbr_.alpha_cutoff = factor_of(source_.alphaCutoff, 2);
    if (source_.alphaMode == "MASK") {
      pbr_.alpha_mode = Pbr::AlphaMode::kMask;
    } else if (source_.alphaMode == "BLEND") {
      pbr_.alpha_mode = Pbr::AlphaMode::kBlend;
    } else if (source_.alphaMode != "OPAQUE") {
      document_.fail(where_, in_quotes(source_.alphaMode) + " is not OPAQUE, MASK or BLEND");
    }
    pbr_.is_double_sided = source_.doubleSided;
    pbr_.is_unlit = source_.extensions.contains("KHR_materials_unlit");
  }

  void read_surface() {
    const tinygltf::PbrMetallicRoughness& base = source_.pbrMetallicRoughness;
    pbr_.metallic = {factor_of(base.metallicFactor), texture(base.metallicRoughnessTexture)};
    pbr_.roughness = {factor_of(base.roughnessFactor), pbr_.metallic.texture};
    pbr_.normal = {static_cast<float>(source_.normalTexture.scale), texture(source_.normalTexture)};
    pbr_.occlusion = {factor_of(source_.occlusionTexture.strength),
                      texture(source_.occlusionTexture)};
    const double strength =
        number_or(member(extension("emissive_strength"), "emissiveStrength"), 1);
    pbr_.emissive = {color_of(source_.emissiveFactor) * factor_of(strength, kLargestFactor),
                     texture(source_.emissiveTexture)};
    // An index of 0 stands for an infinite one, which reflects everything.
    constexpr double kLargestIor = 1e4;
    const double ior = number_or(member(extension("ior"), "ior"), 1.5);
    pbr_.ior = std::max(factor_of(ior == 0 ? kLargestIor : ior, kLargestIor), 1.F);
    pbr_.specular = share(extension("specular"), "specular", 1);
    pbr_.specular_color = tint(extension("specular"), "specularColor", 1, kLargestFactor);
  }

  void read_layers() {
    const Value& coat = extension("clearcoat");
    pbr_.clearcoat = share(coat, "clearcoat", 0);
    pbr_.clearcoat_roughness = share(coat, "clearcoatRoughness", 0);
    const Value& bumps = member(coat, "clearcoatNormalTexture");
    pbr_.clearcoat_normal = {static_cast<float>(number_or(member(bumps, "scale"), 1)),
                             texture(bumps)};
    pbr_.sheen_color = tint(extension("sheen"), "sheenColor", 0, 1);
    pbr_.sheen_roughness = share(extension("sheen"), "sheenRoughness", 0);
  }

  /// Rays find the true thickness, so the file's says only whether there is any.
  void read_volume() {
    pbr_.transmission = share(extension("transmission"), "transmission", 0);
    const Value& volume = extension("volume");
    pbr_.has_volume =
        pbr_.transmission.factor > 0 && number_or(member(volume, "thicknessFactor"), 0) > 0;
    const double distance = number_or(member(volume, "attenuationDistance"), 0);
    if (!pbr_.has_volume || distance <= 0) return;
    const Vec3 left = color_or(member(volume, "attenuationColor"), 1);
    const auto absorbed = [&](double share_left) {
      return factor_of(-std::log(std::max(share_left, 1e-9)) / distance, kLargestFactor);
    };
    pbr_.absorption = {absorbed(left.x), absorbed(left.y), absorbed(left.z)};
  }

  Document& document_;
  const tinygltf::Material& source_;
  const std::string where_;
  Pbr pbr_;
};

}  // namespace

Materials::Materials(Document& document, Mesh& mesh, bool map_textures)
    : document_(document), mesh_(mesh), textures_(mesh), map_textures_(map_textures) {
  for (const tinygltf::Material& material : document.model().materials) {
    const std::string unnamed = fmt::format("material_{}", mesh.materials.size());
    mesh.materials.emplace_back().name = material.name.empty() ? unnamed : material.name;
  }
  read_.resize(mesh.materials.size() + 1);
}

std::uint32_t Materials::use(int index, int color_channels, const std::string& where) {
  if (index >= 0) document_.check_index(index, read_.size() - 1, where);
  const std::size_t place = index >= 0 ? index : read_.size() - 1;
  std::shared_ptr<Pbr>& pbr = read_[place];
  if (!pbr) {
    pbr = std::make_shared<Pbr>(index >= 0 ? PbrReader(document_, index).read() : Pbr());
    if (index < 0) mesh_.materials.emplace_back();
    mesh_.materials[place].pbr = pbr;
    describe_for_memory_map(mesh_.materials[place], *pbr);
  }
  pbr->has_vertex_colors |= color_channels >= 3;
  pbr->has_vertex_alpha |= color_channels == 4;
  return place;
}

void Materials::describe_for_memory_map(Material& material, const Pbr& pbr) {
  const float metallic = pbr.metallic.texture ? 0 : pbr.metallic.factor;
  material.illum = 2;
  material.ambient.color = material.diffuse.color = pbr.base_color.factor;
  material.specular.color =
      pbr.base_color.factor * metallic + Vec3{1, 1, 1} * (0.04F * (1 - metallic));
  if (!pbr.emissive.texture) material.emission = pbr.emissive.factor;
  material.refractive_index = pbr.ior;
  const std::optional<TextureUse>& use = pbr.base_color.texture;
  // The memory map has one set of coordinates, and cannot turn them.
  if (!map_textures_ || !use || use->set != 0 || use->to_u.y != 0 || use->to_v.x != 0) return;
  material.diffuse.texture = textures_.index_of(use->image);
  material.diffuse.scale = {use->to_u.x, use->to_v.y};
  material.diffuse.offset = {use->to_u.z, use->to_v.z};
}

}  // namespace traxlab::scene::gltf
