#include "workloads/baking/packing.hpp"

#include <algorithm>
#include <utility>

namespace traxlab::baking {

std::vector<Sheet> pack(const std::vector<const Texture*>& textures, PixelFormat format) {
  const bool has_alpha = format != PixelFormat::kExr;
  const std::size_t room = has_alpha ? 4 : 3;
  std::vector<Sheet> sheets;
  Sheet scalars;
  for (const Texture* texture : textures) {
    if (texture->channels != 1) {
      sheets.push_back({texture});
      continue;
    }
    scalars.push_back(texture);
    if (scalars.size() == room) sheets.push_back(std::exchange(scalars, {}));
  }
  const auto color = std::ranges::find_if(
      sheets, [](const Sheet& sheet) { return sheet.front()->meaning == Meaning::kColor; });
  if (scalars.size() == 1 && has_alpha && color != sheets.end()) {
    color->push_back(scalars.front());
  } else if (!scalars.empty()) {
    sheets.push_back(scalars);
  }
  return sheets;
}

std::string encode_sheet(const Sheet& sheet, PixelFormat format) {
  const Texture& first = *sheet.front();
  if (sheet.size() == 1) return encode_texture(first, format, encoding_of(first, format));
  Texture all = {Meaning::kData, 0, first.width, first.height};
  std::vector<Encoding> encodings;
  for (const Texture* texture : sheet) {
    all.channels += texture->channels;
    encodings.push_back(encoding_of(*texture, format));
  }
  all.values.reserve(all.texel_count() * all.channels);
  for (std::size_t texel = 0; texel < all.texel_count(); ++texel) {
    for (std::size_t i = 0; i < sheet.size(); ++i) {
      for (int c = 0; c < sheet[i]->channels; ++c) {
        all.values.push_back((sheet[i]->at(texel, c) - encodings[i].offset) / encodings[i].scale);
      }
    }
  }
  return encode_texture(all, format, {.is_srgb = encodings.front().is_srgb});
}

}  // namespace traxlab::baking
