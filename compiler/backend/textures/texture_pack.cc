#include "compiler/backend/textures/texture_pack.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "compiler/backend/textures/image_file.hpp"
#include "compiler/backend/textures/image_set.hpp"
#include "support/error.hpp"

namespace traxlab::backend {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostPackWords = std::size_t{1} << 29;
constexpr std::size_t kMostPlacesInSet = 1 << 20;

class Packer {
 public:
  Packer(std::size_t texture_count, bool mipmaps) : mipmaps_(mipmaps) {
    words_ = {TexturePack::kFormat, static_cast<std::uint32_t>(texture_count)};
    words_.resize(2 + texture_count);
  }

  void add(const ir::Value& texture) {
    const fs::path& file = texture.as_resource().file;
    const ImageSet set = texture.as_resource().contents ? ImageSet() : find_image_set(file);
    const std::uint32_t entry =
        set.has_tiles || set.has_frames ? 0 - add_set(set, texture) : add_image(file, texture);
    words_[2 + added_++] = entry;
  }

  TexturePack finish() { return {std::move(words_), std::move(files_)}; }

 private:
  std::uint32_t end() const { return static_cast<std::uint32_t>(words_.size()); }

  std::uint32_t decoding_address(Image::Encoding encoding) {
    if (encoding == Image::Encoding::kFloats) return 0;
    const auto [table, is_new] = tables_.try_emplace(encoding, end());
    if (!is_new) return table->second;
    for (const float value : decoding_table(encoding)) {
      words_.push_back(std::bit_cast<std::uint32_t>(value));
    }
    return table->second;
  }

  std::uint32_t add_image(const fs::path& file, const ir::Value& texture) {
    Image image = read_image(file, texture);
    if (!texture.as_resource().contents) files_.push_back(file);
    const bool is_volume = texture.type()->is(ir::TypeKind::kTexture3d);
    const std::uint32_t longest =
        std::max({image.width, image.height, is_volume ? image.depth : 1});
    const std::uint32_t levels = mipmaps_ ? std::bit_width(longest) : 1;
    const std::uint32_t decoding = decoding_address(image.encoding), address = end();
    words_.insert(words_.end(), {levels, decoding});
    words_.resize(words_.size() + 4 * levels);
    for (std::uint32_t level = 0; level < levels; ++level) {
      if (level > 0) image = halved(image, is_volume);
      if (words_.size() + image.words.size() > kMostPackWords) {
        throw InputError(file, "with this one, the textures take over 2 GiB");
      }
      std::ranges::copy(std::array{image.width, image.height, image.depth, end()},
                        &words_[address + 2 + 4 * level]);
      words_.insert(words_.end(), image.words.begin(), image.words.end());
    }
    return address;
  }

  std::uint32_t add_set(const ImageSet& set, const ir::Value& texture) {
    ImageSet::Place first{}, count{};
    std::size_t places = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const auto along = [axis](const auto& member) { return member.first[axis]; };
      const auto [low, high] = std::ranges::minmax_element(set.files, {}, along);
      first[axis] = along(*low);
      count[axis] = along(*high) - first[axis] + 1;
      if ((places *= count[axis]) > kMostPlacesInSet) {
        throw InputError(texture.as_resource().file,
                         fmt::format("its tiles and frames span over {} places", kMostPlacesInSet));
      }
    }
    const std::uint32_t address = end();
    for (const ImageSet::Place& three : {first, count}) {
      words_.insert(words_.end(), three.begin(), three.end());
    }
    words_.insert(words_.end(), {set.has_tiles ? 1U : 0U, set.has_frames ? 1U : 0U});
    words_.resize(words_.size() + places);
    for (const auto& [at, file] : set.files) {
      const int row = (at[2] - first[2]) * count[1] + at[1] - first[1];
      const std::uint32_t image = add_image(file, texture);
      words_[address + 8 + row * count[0] + at[0] - first[0]] = image;
    }
    return address;
  }

  bool mipmaps_;
  std::size_t added_ = 0;
  std::vector<std::uint32_t> words_;
  std::vector<fs::path> files_;
  std::map<Image::Encoding, std::uint32_t> tables_;
};

}  // namespace

TexturePack pack_textures(const material::ResourceTable& resources, bool mipmaps) {
  Packer packer(resources.textures().size(), mipmaps);
  for (const ir::Value& texture : resources.textures()) packer.add(texture);
  return packer.finish();
}

}  // namespace traxlab::backend
