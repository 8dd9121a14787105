// Follows "MTL material format", in Alias|Wavefront's File Formats, version 4.2.
#include "workloads/scene/mtl.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/scene/line_reader.hpp"
#include "workloads/scene/mtl_to_pbr.hpp"
#include "workloads/scene/referenced_file.hpp"

namespace traxlab::scene {
namespace {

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

void read_map_options(LineReader& reader, Reflectance& reflectance) {
  static const std::set<std::string_view> kIgnoredWithOneValue = {
      "-blendu", "-blendv",  "-bm",     "-boost", "-cc",
      "-clamp",  "-imfchan", "-texres", "-type",  "-colorspace"};
  for (;;) {
    const std::string_view option = reader.peek();
    if (kIgnoredWithOneValue.contains(option)) {
      reader.word();
      reader.word();
    } else if (option == "-s" || option == "-o" || option == "-t" || option == "-mm") {
      reader.word();
      std::array<float, 2> ignored{};
      read_option_numbers(reader, option == "-s"   ? reflectance.scale
                                  : option == "-o" ? reflectance.offset
                                                   : ignored);
    } else {
      break;
    }
  }
}

TextureUse texture_use(const std::filesystem::path& file, const Reflectance& options) {
  return {.image = {file},
          .to_u = {options.scale[0], 0, options.offset[0]},
          .to_v = {0, options.scale[1], options.offset[1]}};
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
  LineReader reader(path);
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
  } else if (MtlExtras::is_map(key)) {
    read_extra_map(reader, key, extras);
  } else {
    read_extra_numbers(reader, key, extras);
  }
}

TextureUse MtlReader::read_map(LineReader& reader, Reflectance& reflectance) {
  read_map_options(reader, reflectance);
  const std::filesystem::path file = referenced_file(reader, reader.name(), "texture");
  report_.add_file(file);
  try {
    if (map_textures_) reflectance.texture = textures_.index_of({file});
  } catch (const InputError& error) {
    reader.fail(error.what());
  }
  return texture_use(file, reflectance);
}

// The memory map has no place for it, so a missing file stops only a program that shades with MDL.
void MtlReader::read_extra_map(LineReader& reader, const std::string& key, MtlExtras& extras) {
  Reflectance options;
  read_map_options(reader, options);
  const std::string_view name = reader.name();
  const std::optional<std::filesystem::path> found = find_referenced_file(reader, name);
  if (found) report_.add_file(*found);
  extras.maps[key] = texture_use(found.value_or(reader.path().parent_path() / name), options);
}

}  // namespace traxlab::scene
