// Follows "MTL material format", in Alias|Wavefront's File Formats, version 4.2.
#include "workloads/scene/mtl.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/scene/line_reader.hpp"
#include "workloads/scene/referenced_file.hpp"
#include "workloads/scene/texture.hpp"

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

}  // namespace

void MtlReader::read(const std::filesystem::path& path) {
  LineReader reader(path);
  report_.add_file(path);
  Material* material = nullptr;
  std::set<const Reflectance*> colors_given;
  while (reader.next_line()) {
    const std::string_view spelling = reader.word();
    const std::string key = lower_case(spelling);
    if (key == "newmtl") {
      material = &mesh_.materials.emplace_back();
      material->name = reader.name();
      colors_given.clear();
    } else if (material == nullptr) {
      reader.fail(fmt::format("{} comes before any newmtl", in_quotes(spelling)));
    } else if (key == "illum") {
      material->illum = static_cast<int>(std::clamp(reader.number(), -1e9F, 1e9F));
    } else if (key == "ni") {
      material->refractive_index = reader.number();
    } else if (key == "ke") {
      material->emission = read_color(reader);
    } else if (Reflectance* colored = find_reflectance(*material, key)) {
      colored->color = read_color(reader);
      colors_given.insert(colored);
    } else if (key.starts_with("map_")) {
      Reflectance* mapped = find_reflectance(*material, key.substr(4));
      if (mapped == nullptr) continue;
      read_map(reader, *mapped);
      // A map multiplies its colour, and Blender writes no colour beside a map.
      if (!colors_given.contains(mapped)) mapped->color = {1, 1, 1};
    }
  }
}

void MtlReader::read_map(LineReader& reader, Reflectance& reflectance) {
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
  const std::filesystem::path file = referenced_file(reader, reader.name(), "texture");
  if (map_textures_) reflectance.texture = texture_index(reader, file);
}

std::uint32_t MtlReader::texture_index(const LineReader& reader,
                                       const std::filesystem::path& path) {
  const auto [entry, is_new] =
      texture_indices_.try_emplace(std::filesystem::canonical(path), mesh_.textures.size());
  if (is_new) {
    try {
      mesh_.textures.push_back(read_texture(path, texture_words_left_));
    } catch (const InputError& error) {
      reader.fail(error.what());
    }
    texture_words_left_ -= mesh_.textures.back().texels.size();
    report_.add_file(path);
  }
  return entry->second;
}

}  // namespace traxlab::scene
