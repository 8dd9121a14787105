#include "compiler/backend/textures/texture_pack.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "compiler/backend/measured/light_profile.hpp"
#include "compiler/backend/measured/measurement.hpp"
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
  explicit Packer(bool mipmaps) : mipmaps_(mipmaps) {}

  TexturePack pack(const material::ResourceTable& table) && {
    const std::array lists = {&table.textures(), &table.light_profiles(), &table.measurements()};
    for (const std::vector<ir::Value>* list : lists) {
      words_.push_back(list->size());
      words_.resize(words_.size() + list->size());
    }
    std::size_t place = 1;
    for (const std::vector<ir::Value>* list : lists) {
      ++place;
      for (const ir::Value& resource : *list) {
        const std::uint32_t entry = add(resource);
        words_[place++] = entry;
      }
    }
    return {std::move(words_), std::move(files_)};
  }

 private:
  std::uint32_t end() const { return static_cast<std::uint32_t>(words_.size()); }

  void check_room(const fs::path& file, std::size_t more_words) const {
    if (words_.size() + more_words > kMostPackWords) {
      throw InputError(file, "with this one, the textures take over 2 GiB");
    }
  }

  std::uint32_t add(const ir::Value& resource) {
    const fs::path& file = resource.as_resource().file;
    const std::uint32_t address = end();
    if (resource.type()->is(ir::TypeKind::kLightProfile)) {
      append_light_profile(words_, read_ies(file));
    } else if (resource.type()->is(ir::TypeKind::kBsdfMeasurement)) {
      append_measurement(words_, read_mbsdf(file));
    } else {
      const ImageSet set = resource.as_resource().contents ? ImageSet() : find_image_set(file);
      return set.has_tiles || set.has_frames ? 0 - add_set(set, resource)
                                             : add_image(file, resource);
    }
    files_.push_back(file);
    check_room(file, 0);
    return address;
  }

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
      check_room(file, image.words.size());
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
  std::vector<std::uint32_t> words_ = {TexturePack::kFormat};
  std::vector<fs::path> files_;
  std::map<Image::Encoding, std::uint32_t> tables_;
};

}  // namespace

TexturePack pack_textures(const material::ResourceTable& resources, bool mipmaps) {
  return Packer(mipmaps).pack(resources);
}

}  // namespace traxlab::backend
