// Follows "MTL material format", in Alias|Wavefront's File Formats, version 4.2.
#include "workloads/scene/mtl.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/image_reader.hpp"
#include "support/text.hpp"
#include "workloads/scene/line_reader.hpp"
#include "workloads/scene/mtl_to_pbr.hpp"
#include "workloads/scene/referenced_file.hpp"

namespace traxlab::scene {
namespace {

constexpr std::size_t kMaxMaterials = 100'000;

/// One number is a grey.
Vec3 read_color(LineReader& reader) {
  const float red = reader.number();
  return reader.more() ? Vec3{red, reader.number(), reader.number()} : Vec3{red, red, red};
}

/// A map option's one to three numbers. Those left out keep their values; the third is unused.
void read_option_numbers(LineReader& reader, std::array<float, 2>& values) {
  const auto another = [&] { return parse_number<double>(reader.peek()).has_value(); };
  values[0] = reader.number();
  if (another()) values[1] = reader.number();
  if (another()) reader.number();
}

Reflectance* find_reflectance(Material& material, std::string_view key) {
  if (key == "ka") return &material.ambient;
  if (key == "kd") return &material.diffuse;
  if (key == "ks") return &material.specular;
  return nullptr;
}

struct MapOptions {
  std::array<float, 2> scale{1, 1}, offset{0, 0};
  float bump_strength = 1;
  bool clamps = false;

  TextureUse applied_to(const std::filesystem::path& file) const {
    const auto wrap = clamps ? TextureUse::Wrap::kClamp : TextureUse::Wrap::kRepeat;
    return {.image = {file},
            .to_u = {scale[0], 0, offset[0]},
            .to_v = {0, scale[1], offset[1]},
            .wrap_u = wrap,
            .wrap_v = wrap};
  }
};

MapOptions read_map_options(LineReader& reader) {
  static const std::set<std::string_view> kWithNumbers = {"-s", "-o", "-t", "-mm"};
  static const std::set<std::string_view> kWithOneWord = {
      "-blendu", "-blendv",  "-bm",     "-boost", "-cc",
      "-clamp",  "-imfchan", "-texres", "-type",  "-colorspace"};
  MapOptions options;
  for (;;) {
    const std::string option = lower_case(reader.peek());
    if (!kWithNumbers.contains(option) && !kWithOneWord.contains(option)) return options;
    reader.word();
    std::array<float, 2> other{};
    if (kWithNumbers.contains(option)) {
      read_option_numbers(reader, option == "-s"   ? options.scale
                                  : option == "-o" ? options.offset
                                                   : other);
    } else if (option == "-bm") {
      options.bump_strength = parse_number<float>(reader.word()).value_or(1);
    } else if (const std::string_view value = reader.word(); option == "-clamp") {
      options.clamps = lower_case(value) == "on";
    }
  }
}

/// What only MDL shading uses is passed over if it is not numbers, as in "Tf spectral a.rfl".
void read_extra_numbers(LineReader& reader, const std::string& key, MtlExtras& extras) {
  const auto next = [&] { return parse_number<float>(reader.word()); };
  if (const std::optional<float> first = next()) {
    extras.numbers[key] = {*first, next().value_or(*first), next().value_or(*first)};
  }
}

}  // namespace

void MtlReader::read(const std::filesystem::path& path) {
  LineReader reader(path, {"an MTL file", 64 << 20});
  report_.add_file(path);
  std::optional<MtlExtras> extras;
  const auto finish_material = [&] {
    if (extras) mesh_.materials.back().pbr = mtl_to_pbr(mesh_.materials.back(), *extras);
  };
  while (reader.next_line()) {
    const std::string_view spelling = reader.word();
    const std::string key = lower_case(spelling);
    if (key == "newmtl") {
      finish_material();
      if (mesh_.materials.size() == kMaxMaterials) {
        reader.fail(fmt::format("a model has at most {} materials", kMaxMaterials));
      }
      mesh_.materials.emplace_back().name = reader.name();
      extras = MtlExtras();
    } else if (extras) {
      read_statement(reader, key, *extras);
    } else {
      reader.fail(fmt::format("{} comes before any newmtl", in_quotes(spelling)));
    }
  }
  finish_material();
}

void MtlReader::read_statement(LineReader& reader, const std::string& key, MtlExtras& extras) {
  Material& material = mesh_.materials.back();
  const std::string mapped_key = key.starts_with("map_") ? key.substr(4) : "";
  if (key == "illum") {
    material.illum = static_cast<int>(std::clamp(reader.number(), -1e9F, 1e9F));
  } else if (key == "ni") {
    material.refractive_index = reader.number();
    extras.numbers[key] = {material.refractive_index};
  } else if (key == "ke") {
    extras.numbers[key] = material.emission = read_color(reader);
  } else if (Reflectance* colored = find_reflectance(material, key)) {
    extras.numbers[key] = colored->color = read_color(reader);
  } else if (Reflectance* mapped = find_reflectance(material, mapped_key)) {
    extras.maps[key] = read_map(reader, *mapped);
    // A map multiplies its colour, and Blender writes no colour beside a map.
    if (!extras.numbers.contains(mapped_key)) mapped->color = {1, 1, 1};
  } else if (key == "bump" || key == "map_bump") {
    if (!map_textures_) read_bump(reader, extras);  // only MDL shading has a use for it
  } else if (MtlExtras::is_map(key)) {
    read_extra_map(reader, key, extras);
  } else {
    read_extra_numbers(reader, key, extras);
  }
}

TextureUse MtlReader::read_map(LineReader& reader, Reflectance& reflectance) {
  const MapOptions options = read_map_options(reader);
  reflectance.scale = options.scale;
  reflectance.offset = options.offset;
  const std::filesystem::path file = referenced_file(reader, reader.name(), "texture");
  report_.add_file(file);
  try {
    if (map_textures_) reflectance.texture = textures_.index_of({file});
  } catch (const InputError& error) {
    reader.fail(error.what());
  }
  return options.applied_to(file);
}

// The memory map has no place for it, so a missing file stops only a program that shades with MDL.
void MtlReader::read_extra_map(LineReader& reader, const std::string& key, MtlExtras& extras) {
  const MapOptions options = read_map_options(reader);
  const std::string_view name = reader.name();
  const std::optional<std::filesystem::path> found = find_referenced_file(reader, name);
  if (found) report_.add_file(*found);
  extras.maps[key] = options.applied_to(found.value_or(reader.path().parent_path() / name));
}

// Models are often passed on without their bump maps, and look well enough.
void MtlReader::read_bump(LineReader& reader, MtlExtras& extras) {
  const MapOptions options = read_map_options(reader);
  const std::string_view name = reader.name();
  const std::optional<std::filesystem::path> file = find_referenced_file(reader, name);
  if (file && ImageReader::open(*file, read_file(*file))) {
    report_.add_file(*file);
    extras.maps["bump"] = options.applied_to(*file);
    extras.bump_strength = options.bump_strength;
  } else if (report_.warnings.size() < LoadReport::kMaxWarnings) {
    report_.warnings.push_back(fmt::format("{}:{}: cannot {} the bump map {}; going without",
                                           reader.path().string(), reader.line(),
                                           file ? "decode" : "find", in_quotes(name)));
  }
}

}  // namespace traxlab::scene
