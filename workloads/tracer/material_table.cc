#include "workloads/tracer/material_table.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <map>

#include "compiler/backend/textures/texture_pack.hpp"
#include "support/error.hpp"
#include "workloads/programs/material/table_format.hpp"
#include "workloads/tracer/material_traits.hpp"
#include "workloads/tracer/studio.hpp"

namespace traxlab::tracer {
namespace {

namespace columns = material_format;

constexpr std::array<const char*, columns::kFunctions> kRoles = {
    "init",          "evaluate",   "sample",         "pdf",    "volume init", "volume evaluate",
    "volume sample", "volume pdf", "emission",       "cutout", "thin-walled", "ior",
    "absorption",    "scattering", "volume emission"};

/// The functions that the materials of one hash share.
struct SharedCode {
  MaterialTraits traits;
  std::array<std::string, columns::kFunctions> symbols = {};  ///< empty where none can be called
  std::vector<MaterialLabel::Layer> layers = {};
  int cache_size = 0;

  void add_parts(const backend::Distribution& distribution) {
    const int first = static_cast<int>(layers.size());
    for (const backend::Distribution::Part& part : distribution.parts) {
      const ir::SourceFile* const file = part.location.file;
      layers.push_back({part.path, part.function, file == nullptr ? "" : file->path.filename(),
                        part.location.line, part.parent < 0 ? -1 : first + part.parent,
                        part.label});
    }
    cache_size = std::max(cache_size, distribution.text_results_wanted);
  }

  void add_scattering(int first_column, const backend::Distribution& distribution) {
    symbols[first_column + columns::kInit] = distribution.init;
    symbols[first_column + columns::kEvaluate] = distribution.evaluate;
    symbols[first_column + columns::kSample] = distribution.sample;
    symbols[first_column + columns::kPdf] = distribution.pdf;
    add_parts(distribution);
  }
};

SharedCode generate_shared_code(backend::LinkUnit& unit,
                                const material::CompiledMaterial& material) {
  SharedCode code{traits_of_class(material)};
  const auto add_value = [&](int column, const char* path) {
    code.symbols[column] = unit.add(material, path).name;
  };
  if (code.traits.is_hair) {
    code.add_scattering(columns::kSurface, unit.add_distribution(material, "hair"));
  } else {
    const backend::Surface surface = unit.add_surface(material);
    code.add_scattering(columns::kSurface, surface.bsdf);
    if (code.traits.emits()) code.symbols[columns::kEmission] = surface.edf.evaluate;
    code.add_parts(surface.edf);
  }
  add_value(columns::kThinWalled, "thin_walled");
  add_value(columns::kIor, "ior");
  if (code.traits.has_cutout) add_value(columns::kOpacity, "geometry.cutout_opacity");
  if (code.traits.has_volume) {
    code.add_scattering(columns::kVolume, unit.add_distribution(material, "volume.scattering"));
    add_value(columns::kAbsorption, "volume.absorption_coefficient");
    add_value(columns::kScattering, "volume.scattering_coefficient");
    add_value(columns::kVolumeEmission, "volume.emission_intensity");
  }
  code.cache_size = std::min(code.cache_size, unit.options().text_results);
  return code;
}

std::uint32_t flags_of(const TableMaterial& material, const SharedCode& code) {
  const MaterialTraits now = traits_of(material.compiled);
  const MaterialTraits& traits = material.arguments_change ? code.traits : now;
  const auto flag = [](bool is_set, int bit) { return is_set ? bit : 0; };
  const auto has = [&](int column) { return !code.symbols[column].empty(); };
  return flag(traits.emits() && has(columns::kEmission), columns::kEmits) |
         flag(traits.has_cutout && has(columns::kOpacity), columns::kHasCutout) |
         flag(traits.has_volume && has(columns::kAbsorption), columns::kHasVolume) |
         flag(traits.is_hair, columns::kIsHair) |
         flag(material.is_one_sided, columns::kIsOneSided) |
         flag(material.is_unlit, columns::kIsUnlit) |
         flag(now.front.is_power, columns::kFrontIsPower) |
         flag(now.back.is_power, columns::kBackIsPower);
}

class Linker {
 public:
  Linker(backend::LinkUnit& unit, const std::vector<TableMaterial>& materials)
      : unit_(unit), materials_(materials) {}

  LinkedMaterials link() && {
    for (const TableMaterial& material : materials_) out_.labels.push_back(add(material));
    unit_.add(tracer_definition("transmittance"), "tracer_transmittance");
    unit_.add(tracer_definition("free_path"), "tracer_free_path");
    out_.code = unit_.generate(backend::Language::kCpp).source + tables() + constants();
    out_.table.resize(materials_.size() * columns::kRecordWords);
    for (std::size_t i = 0; i < materials_.size(); ++i) {
      if (materials_[i].is_used) write_record(i);
    }
    backend::TexturePack pack =
        backend::pack_textures(unit_.resources(), unit_.options().derivatives);
    out_.resources = std::move(pack.words);
    out_.files = std::move(pack.files);
    return std::move(out_);
  }

 private:
  MaterialLabel add(const TableMaterial& material) {
    MaterialLabel label{material.name, material.compiled.name()};
    if (!material.is_used) return label;
    const auto [entry, is_new] = rows_.try_emplace(material.compiled.hash().text(), codes_.size());
    if (is_new) codes_.push_back(generate_shared_code(unit_, material.compiled));
    const SharedCode& code = codes_[label.code = entry->second];
    label.argument_bytes = material.compiled.layout().words() * sizeof(std::uint32_t);
    label.cache_bytes = code.cache_size * sizeof(float[4]);
    for (std::size_t i = 0; i < kRoles.size(); ++i) {
      if (!code.symbols[i].empty()) label.functions.push_back({kRoles[i], code.symbols[i]});
    }
    label.layers = code.layers;
    return label;
  }

  void write_record(std::size_t number) {
    const TableMaterial& material = materials_[number];
    const int row = out_.labels[number].code;
    std::uint32_t* const record = &out_.table[number * columns::kRecordWords];
    record[columns::kCode] = row;
    record[columns::kFlags] = flags_of(material, codes_[row]);
    record[columns::kArguments] = out_.table.size();
    record[columns::kInverseArea] =
        std::bit_cast<std::uint32_t>(static_cast<float>(material.area > 0 ? 1 / material.area : 0));
    const material::ArgumentBlock block = material.compiled.argument_block(unit_.resources());
    out_.table.insert(out_.table.end(), block.words().begin(), block.words().end());
  }

  /// Both grow with the scene, so they stay out of the local store.
  std::string tables() const {
    // One row more, since an array cannot be empty.
    std::string text =
        fmt::format("extern \"C\" MDL_READ_ONLY const void* const mdl_functions[{}][{}] = {{\n",
                    codes_.size() + 1, kRoles.size());
    for (const SharedCode& code : codes_) {
      text += "{";
      for (const std::string& symbol : code.symbols) {
        text += symbol.empty() ? "nullptr, " : fmt::format("(const void*){}, ", symbol);
      }
      text += "},\n";
    }
    text +=
        fmt::format("}};\nextern \"C\" MDL_READ_ONLY const char mdl_counters[{}][{}][{}] = {{\n",
                    materials_.size() + 1, columns::kCounters, columns::kCounterLetters);
    for (std::size_t i = 0; i < materials_.size(); ++i) {
      text += fmt::format("{{\"{}\", \"{}\"}},\n", cycles_counter(i), points_counter(i));
    }
    return text + "};\n";
  }

  std::string constants() const {
    int cache_size = 0;
    for (const SharedCode& code : codes_) cache_size = std::max(cache_size, code.cache_size);
    const auto any_has = [&](int column) {
      return std::ranges::any_of(codes_, [&](auto& code) { return !code.symbols[column].empty(); });
    };
    return fmt::format(
        "extern \"C\" {{ MdlFloat4 mdl_caches[{}]; }}\n"
        "extern \"C\" const int mdl_cache_size = {}, mdl_texture_spaces = {};\n"
        "extern \"C\" const bool mdl_has_emission = {}, mdl_has_cutouts = {}, "
        "mdl_has_volumes = {}, mdl_has_hair = {};\n",
        std::max(columns::kCaches * cache_size, 1), cache_size, unit_.options().texture_spaces,
        any_has(columns::kEmission), any_has(columns::kOpacity), any_has(columns::kAbsorption),
        std::ranges::any_of(codes_, [](const SharedCode& code) { return code.traits.is_hair; }));
  }

  backend::LinkUnit& unit_;
  const std::vector<TableMaterial>& materials_;
  std::vector<SharedCode> codes_;
  std::map<std::string, int> rows_;  // by hash
  LinkedMaterials out_;
};

}  // namespace

backend::CodeOptions tracer_code_options() { return {.text_results = 128, .derivatives = true}; }

LinkedMaterials link_materials(backend::LinkUnit& unit,
                               const std::vector<TableMaterial>& materials) {
  if (unit.options().texture_spaces > columns::kMostTextureSpaces) {
    throw InputError(
        fmt::format("the path tracer has at most {} texture spaces", columns::kMostTextureSpaces));
  }
  return Linker(unit, materials).link();
}

std::string cycles_counter(std::size_t number) { return fmt::format("material {} cycles", number); }
std::string points_counter(std::size_t number) { return fmt::format("material {} points", number); }

}  // namespace traxlab::tracer
