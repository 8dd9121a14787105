#include "compiler/backend/textures/texture_pack.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <future>
#include <map>

#include "compiler/backend/measured/light_profile.hpp"
#include "compiler/backend/measured/measurement.hpp"
#include "compiler/backend/textures/image_file.hpp"
#include "compiler/backend/textures/image_set.hpp"
#include "compiler/material/resource_digest.hpp"
#include "support/error.hpp"
#include "support/recent_work.hpp"
#include "support/worker_pool.hpp"

namespace traxlab::backend {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostPackWords = std::size_t{1} << 29;
constexpr std::size_t kMostPlacesInSet = 1 << 20;

/// The largest first.
using Levels = std::vector<Image>;

Levels read_levels(const fs::path& file, const ir::Value& texture, bool mipmaps) {
  Levels levels;
  const Image& image = levels.emplace_back(read_image(file, texture));
  const bool is_volume = texture.type()->is(ir::TypeKind::kTexture3d);
  const std::uint32_t longest = std::max({image.width, image.height, is_volume ? image.depth : 1});
  const std::size_t count = mipmaps ? std::bit_width(longest) : 1;
  while (levels.size() < count) levels.push_back(halved(levels.back(), is_volume));
  return levels;
}

/// Gives images, or their faults, in the order in which they were listed. Decoding is most of the
/// time that a textured scene takes to load, so other threads work a few images ahead.
class ImageQueue {
 public:
  explicit ImageQueue(bool mipmaps) : mipmaps_(mipmaps) {}

  void list(const fs::path& file, const ir::Value& texture) { listed_.emplace_back(file, texture); }

  Levels take() {
    for (; !listed_.empty() && started_.size() < width_; listed_.pop_front()) {
      const auto& [file, texture] = listed_.front();
      // With both policies, it is deferred if no thread can be started.
      const auto where =
          started_.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred;
      started_.push_back(std::async(where, read_levels, file, texture, mipmaps_));
    }
    Levels levels = started_.front().get();
    started_.pop_front();
    return levels;
  }

 private:
  /// Each may hold gigabytes.
  static constexpr unsigned kMostAtOnce = 4;

  bool mipmaps_;
  unsigned width_ = std::min(available_cores(), kMostAtOnce);
  std::deque<std::pair<fs::path, ir::Value>> listed_;
  std::deque<std::future<Levels>> started_;
};

class Packer {
 public:
  explicit Packer(bool mipmaps) : images_(mipmaps) {}

  TexturePack pack(const material::ResourceTable& table) && {
    const std::array lists = {&table.textures(), &table.light_profiles(), &table.measurements()};
    for (const std::vector<ir::Value>* list : lists) {
      words_.push_back(list->size());
      words_.resize(words_.size() + list->size());
    }
    for (const ir::Value& texture : table.textures()) list_images(texture);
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

  void list_images(const ir::Value& texture) {
    const ir::Resource& resource = texture.as_resource();
    const ImageSet& set =
        sets_.emplace_back(resource.contents ? ImageSet() : find_image_set(resource.file));
    if (set.files.empty()) images_.list(resource.file, texture);
    for (const auto& [at, file] : set.files) images_.list(file, texture);
  }

  std::uint32_t add(const ir::Value& resource) {
    const fs::path& file = resource.as_resource().file;
    const std::uint32_t address = end();
    if (resource.type()->is(ir::TypeKind::kLightProfile)) {
      append_light_profile(words_, read_ies(file));
    } else if (resource.type()->is(ir::TypeKind::kBsdfMeasurement)) {
      append_measurement(words_, read_mbsdf(file));
    } else {
      const ImageSet set = std::move(sets_.front());
      sets_.pop_front();
      return set.files.empty() ? add_image(file, resource) : 0 - add_set(set, resource);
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
    const Levels levels = images_.take();
    if (!texture.as_resource().contents) files_.push_back(file);
    const std::uint32_t decoding = decoding_address(levels[0].encoding), address = end();
    std::size_t size = 2 + 4 * levels.size();
    for (const Image& image : levels) size += image.words.size();
    check_room(file, size);
    if (end() + size > words_.capacity()) words_.reserve(2 * words_.size() + size);
    words_.insert(words_.end(), {static_cast<std::uint32_t>(levels.size()), decoding});
    words_.resize(words_.size() + 4 * levels.size());
    for (std::size_t entry = address + 2; const Image& image : levels) {
      std::ranges::copy(std::array{image.width, image.height, image.depth, end()}, &words_[entry]);
      words_.insert(words_.end(), image.words.begin(), image.words.end());
      entry += 4;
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

  ImageQueue images_;
  std::deque<ImageSet> sets_;  ///< of the textures that are yet to be added
  std::vector<std::uint32_t> words_ = {TexturePack::kFormat};
  std::vector<fs::path> files_;
  std::map<Image::Encoding, std::uint32_t> tables_;
};

}  // namespace

TexturePack pack_textures(const material::ResourceTable& resources, bool mipmaps) {
  return recall([&] { return fmt::format("textures {} {}", digest_of(resources).text(), mipmaps); },
                [&] { return Packer(mipmaps).pack(resources); },
                [](const TexturePack& pack) {
                  return Footprint{pack.words.size() * sizeof(std::uint32_t), pack.files};
                });
}

}  // namespace traxlab::backend
