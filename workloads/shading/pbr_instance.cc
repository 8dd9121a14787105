#include "workloads/shading/pbr_instance.hpp"

#include "support/files.hpp"
#include "support/image_reader.hpp"
#include "workloads/scene/texture.hpp"

namespace traxlab::shading {
namespace {

using material::Argument;
using material::Instance;
using scene::Mapped;
using scene::Pbr;
using scene::TextureUse;

Argument color_argument(scene::Vec3 color) { return Argument::color(color.x, color.y, color.z); }

bool has_alpha_channel(const scene::ImageSource& image) {
  const std::string bytes = read_file(image.file);
  const std::optional<ImageReader> reader = ImageReader::open(image.file, bytes);
  return reader && reader->channels % 2 == 0;
}

ir::Value texture_of(const scene::ImageSource& image, ir::Gamma gamma) {
  return ir::Value::of_resource(ir::basic_type(ir::TypeKind::kTexture2d),
                                {.path = image.file.filename(),
                                 .file = image.file,
                                 .problem = "",
                                 .gamma = gamma,
                                 .selector = "",
                                 .contents = image.contents});
}

/// Blender writes a normal map as `map_Bump`. Normals are about (0.5, 0.5, 1), and heights grey.
bool holds_normals(const scene::ImageSource& image) {
  const scene::Texture texture = scene::read_texture(image, isa::MemoryImage::kMaxWords);
  if (texture.channels < 3) return false;
  double blueness = 0;
  for (std::size_t end = texture.channels; end <= texture.texels.size(); end += texture.channels) {
    blueness += texture.texels[end - 1] - (texture.texels[end - 2] + texture.texels[end - 3]) / 2.;
  }
  return blueness > 48. * texture.width * texture.height;
}

class PbrBinder {
 public:
  PbrBinder(const Pbr& pbr, mdl::Loader& loader)
      : pbr_(pbr),
        module_(loader.load_module("::traxlab::gltf")),
        instance_(material::find_definition(module_, pbr.is_unlit ? "unlit" : "pbr")) {}

  Instance bind() {
    const Argument base = tint(pbr_.base_color);
    instance_.set("base_color", pbr_.has_vertex_colors ? call("with_vertex_color", {base}) : base);
    bind_opacity();
    if (pbr_.is_unlit) return instance_;
    bind_surface();
    bind_layers();
    return instance_;
  }

 private:
  struct Lookup {
    TextureUse use;
    ir::Gamma gamma;
    Argument call;
  };

  Argument call(const char* name, const std::vector<Argument>& arguments) const {
    Instance function(material::find_definition(module_, name));
    for (const ir::Variable* parameter : function.definition().function().parameters) {
      function.set(parameter->name, arguments[parameter->index]);
    }
    return function;
  }

  /// Inputs that read one texture in one way share the look-up.
  Argument texel(const TextureUse& use, ir::Gamma gamma = ir::Gamma::kLinear) {
    for (const Lookup& known : lookups_) {
      if (known.use == use && known.gamma == gamma) return known.call;
    }
    const bool is_transformed = use.to_u != TextureUse().to_u || use.to_v != TextureUse().to_v;
    Argument lookup =
        call("texel", {texture_of(use.image, gamma), use.set == 1, static_cast<int>(use.wrap_u),
                       static_cast<int>(use.wrap_v), use.is_nearest, is_transformed,
                       color_argument(use.to_u), color_argument(use.to_v)});
    lookups_.push_back({use, gamma, lookup});
    return lookup;
  }

  Argument tint(const Mapped<scene::Vec3>& input) {
    const Argument factor = color_argument(input.factor);
    return input.texture ? call("tinted", {factor, texel(*input.texture, ir::Gamma::kSrgb)})
                         : factor;
  }

  Argument share(const Mapped<float>& input, const char* channel,
                 ir::Gamma gamma = ir::Gamma::kLinear) {
    if (!input.texture) return input.factor;
    return call("scaled", {input.factor, texel(*input.texture, gamma).member(channel)});
  }

  void bind_normal(const char* name, const Mapped<float>& input) {
    if (!input.texture) return;
    instance_.set(name, call("mapped_normal", {input.factor, texel(*input.texture)}));
  }

  void bind_bump(const Mapped<float>& bump) {
    if (!bump.texture || pbr_.normal.texture) return;
    const TextureUse& use = *bump.texture;
    if (holds_normals(use.image)) return bind_normal("normal", bump);
    instance_.set("normal",
                  call("bumped_normal", {bump.factor, texture_of(use.image, ir::Gamma::kLinear),
                                         static_cast<int>(use.wrap_u), color_argument(use.to_u),
                                         color_argument(use.to_v)}));
  }

  void bind_opacity() {
    if (pbr_.alpha_mode == Pbr::AlphaMode::kOpaque) return;
    const std::optional<TextureUse>& own = pbr_.opacity_texture;
    Argument alpha = own ? share({pbr_.alpha, own}, has_alpha_channel(own->image) ? "w" : "y")
                         : share({pbr_.alpha, pbr_.base_color.texture}, "w", ir::Gamma::kSrgb);
    if (pbr_.has_vertex_alpha) alpha = call("with_vertex_alpha", {alpha});
    const bool is_mask = pbr_.alpha_mode == Pbr::AlphaMode::kMask;
    instance_.set("opacity", is_mask ? call("masked", {alpha, pbr_.alpha_cutoff}) : alpha);
  }

  void bind_surface() {
    const bool is_matte = pbr_.specular.factor == 0 && pbr_.metallic.factor == 0;
    if (!is_matte) instance_.set("metallic", share(pbr_.metallic, "z"));
    instance_.set("roughness", share(pbr_.roughness, "y"));
    bind_normal("normal", pbr_.normal);
    bind_bump(pbr_.bump);
    if (const auto& [strength, texture] = pbr_.occlusion; texture) {
      instance_.set("occlusion", call("occluded", {strength, texel(*texture).member("x")}));
    }
    if (pbr_.emissive.factor != scene::Vec3{}) {
      instance_.set("emissive", tint(pbr_.emissive));
      instance_.set("emits_backwards", pbr_.is_double_sided);
    }
    if (is_matte) {
      instance_.set("specular", 0.F);
    } else {
      instance_.set("specular", share(pbr_.specular, "w"));
      instance_.set("specular_color", tint(pbr_.specular_color));
    }
    instance_.set("ior", pbr_.ior);
  }

  void bind_layers() {
    if (pbr_.transmission.factor > 0) instance_.set("transmission", share(pbr_.transmission, "x"));
    if (pbr_.has_volume) {
      instance_.set("thin_walled", false).set("absorption", color_argument(pbr_.absorption));
    }
    if (pbr_.sheen_color.factor != scene::Vec3{}) {
      instance_.set("sheen_color", tint(pbr_.sheen_color));
      instance_.set("sheen_roughness", share(pbr_.sheen_roughness, "w", ir::Gamma::kSrgb));
    }
    if (pbr_.clearcoat.factor > 0) {
      instance_.set("clearcoat", share(pbr_.clearcoat, "x"));
      instance_.set("clearcoat_roughness", share(pbr_.clearcoat_roughness, "y"));
      bind_normal("clearcoat_normal", pbr_.clearcoat_normal);
    }
  }

  const Pbr& pbr_;
  const mdl::ModulePtr module_;
  Instance instance_;
  std::vector<Lookup> lookups_;
};

}  // namespace

Instance pbr_instance(const Pbr& pbr, mdl::Loader& loader) { return PbrBinder(pbr, loader).bind(); }

}  // namespace traxlab::shading
