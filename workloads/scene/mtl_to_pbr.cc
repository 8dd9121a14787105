#include "workloads/scene/mtl_to_pbr.hpp"

namespace traxlab::scene {
namespace {

Vec3 within_unit(Vec3 color) { return min(max(color, {}), {1, 1, 1}); }

class Statements {
 public:
  explicit Statements(const MtlExtras& extras) : extras_(extras) {}

  Vec3 color(const std::string& key, Vec3 fallback) const {
    const auto found = extras_.numbers.find(key);
    return found == extras_.numbers.end() ? fallback : max(found->second, {});
  }
  float share(const std::string& key, float fallback) const {
    return std::min(color(key, {fallback}).x, 1.F);
  }
  std::optional<TextureUse> map(const std::string& key) const {
    const auto found = extras_.maps.find(key);
    return found == extras_.maps.end() ? std::nullopt : std::optional(found->second);
  }
  /// Pr or Pm, whose map replaces the number.
  Mapped<float> mapped(const std::string& key, float fallback) const {
    const std::optional<TextureUse> texture = map("map_" + key);
    return {texture ? 1 : share(key, fallback), texture};
  }

 private:
  const MtlExtras& extras_;
};

}  // namespace

bool MtlExtras::is_map(std::string_view key) {
  return key == "map_ke" || key == "map_d" || key == "map_pr" || key == "map_pm" || key == "norm";
}

std::shared_ptr<const Pbr> mtl_to_pbr(const Material& material, const MtlExtras& extras) {
  const Statements given(extras);
  const bool is_glass = material.illum == 6 || material.illum == 7;
  const bool is_mirror = material.illum == 3 || material.illum == 5 || material.illum == 8;
  auto pbr = std::make_shared<Pbr>();
  pbr->is_double_sided = true;
  pbr->base_color = {within_unit(material.diffuse.color), given.map("map_kd")};
  pbr->emissive = {given.color("ke", given.map("map_ke") ? Vec3{1, 1, 1} : Vec3{}),
                   given.map("map_ke")};
  pbr->normal.texture = given.map("norm");
  pbr->bump = {extras.bump_strength, given.map("bump")};
  pbr->metallic = given.mapped("pm", 0);

  // Phong's exponent n matches a microfacet lobe of width sqrt(2 / (n + 2)): roughness squared.
  const float exponent = given.color("ns", {is_glass || is_mirror ? 1e8F : 30}).x;
  pbr->roughness = given.mapped("pr", std::sqrt(std::sqrt(2 / (exponent + 2))));
  if (is_glass) {
    pbr->base_color = {within_unit(given.color("tf", {1, 1, 1}))};
    pbr->transmission.factor = 1;
    pbr->has_volume = true;
    if (extras.numbers.contains("ni")) pbr->ior = std::max(material.refractive_index, 1.F);
    return pbr;
  }

  // It scales a reflectance of 0.04. Exporters write Ks 0.5 for an ordinary plastic.
  const std::optional<TextureUse> specular_map = given.map("map_ks");
  const Vec3 specular = within_unit(given.color("ks", specular_map ? Vec3{1, 1, 1} : Vec3{}));
  if (specular == Vec3{} || material.illum == 1) {
    pbr->specular.factor = given.share("pr", -1) < 0 && !pbr->roughness.texture ? 0 : 1;
  } else {
    pbr->specular_color = {specular * (is_mirror ? 25.F : 2.F), specular_map};
  }
  pbr->alpha = given.share("d", 1 - given.share("tr", 0));
  pbr->opacity_texture = given.map("map_d");
  if (pbr->alpha < 1 || pbr->opacity_texture) pbr->alpha_mode = Pbr::AlphaMode::kBlend;
  return pbr;
}

}  // namespace traxlab::scene
