#include "compiler/backend/textures/exr.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/exr_file.hpp"

namespace traxlab::backend {
namespace {

constexpr std::size_t kMostExrChannelsListed = 24;

/// The selector may start with the part's name.
ExrFile::Channels select_in_part(const ExrFile::Part& part, const std::string& selector) {
  const ExrFile::Channels chosen = ExrFile::select(part, selector);
  if (chosen != ExrFile::kNoChannels || !(selector + ".").starts_with(part.name + "."))
    return chosen;
  return ExrFile::select(part, selector.substr(std::min(part.name.size() + 1, selector.size())));
}

std::string unknown_selector_message(const ExrFile& exr, const std::string& selector) {
  std::vector<std::string> names;
  for (const ExrFile::Part& part : exr.parts()) {
    const std::string prefix = part.name.empty() ? "" : part.name + ".";
    for (const std::string& channel : part.channels) names.push_back(ir::quote(prefix + channel));
  }
  if (names.size() > kMostExrChannelsListed) {
    names.resize(kMostExrChannelsListed);
    names.emplace_back("...");
  }
  const std::string cause = selector.empty()
                                ? "a selector must name one of its layers or channels"
                                : "it has no colour layer or channel " + ir::quote(selector);
  return fmt::format("{}. Its channels: {}", cause, fmt::join(names, ", "));
}

}  // namespace

Image decode_exr(const std::filesystem::path& file, std::string_view contents,
                 const std::string& selector, const SizeCheck& check_size) {
  ExrFile exr(file, contents);
  for (std::size_t i = 0; i < exr.parts().size(); ++i) {
    const ExrFile::Part& part = exr.parts()[i];
    const ExrFile::Channels channels = select_in_part(part, selector);
    if (channels == ExrFile::kNoChannels) continue;
    check_size(part.width, part.height);
    Image image = sized_image(file, part.width, part.height, Image::Encoding::kFloats);
    image.words.resize(image.texel_count() * image.texel_words());
    exr.decode(i, channels, std::as_writable_bytes(std::span(image.words)));
    return image;
  }
  throw InputError(file, unknown_selector_message(exr, selector));
}

}  // namespace traxlab::backend
