#include "workloads/frame/targets.hpp"

#include <cstring>
#include <utility>

#include "compiler/backend/textures/image.hpp"

namespace traxlab::frame {
namespace {

using Encoding = backend::Image::Encoding;
using pass_format::Format;

constexpr std::uint32_t kLineWords = 16;
constexpr std::uint32_t kDecodingWords = 256;
/// An entry of the pack's list of textures, and an image of one level: see texture_pack.hpp.
constexpr std::uint32_t kDescriptionWords = 7;

const std::string& storage_of(const Target& target) {
  return target.storage.empty() ? target.name : target.storage;
}

}  // namespace

std::uint32_t take_aligned(scene::AddressCounter& addresses, std::uint64_t words) {
  addresses.take(-addresses.next() % kLineWords);
  return addresses.take(words);
}

std::uint64_t Targets::expect(const Target& target) {
  targets_.try_emplace(target.name);
  std::uint64_t& words = storages_[storage_of(target)].words;
  const std::uint64_t needed = target.texels() * target.texel_words();
  const std::uint64_t before = std::exchange(words, std::max(words, needed + -needed % kLineWords));
  return words - before;
}

void Targets::place_descriptions(std::uint32_t resources, scene::AddressCounter& addresses) {
  resources_ = resources;
  decodings_ = addresses.take(2 * kDecodingWords);
  for (auto& [name, entry] : targets_) entry.descriptions = addresses.take(2 * kDescriptionWords);
}

void Targets::place_texels(scene::AddressCounter& addresses) {
  for (auto& [name, storage] : storages_) {
    const auto owner = targets_.find(name);
    const bool is_doubled = owner != targets_.end() && owner->second.is_remembered;
    storage.address = take_aligned(addresses, storage.words * (is_doubled ? 2 : 1));
  }
}

void Targets::start(Memory memory) {
  memory_ = memory;
  scene::WordWriter out(memory, decodings_);
  for (const Encoding encoding : {Encoding::kLinearBytes, Encoding::kSrgbBytes}) {
    for (const float value : backend::decoding_table(encoding)) out.put(value);
  }
  for (auto& [name, entry] : targets_) entry.now = entry.before = std::nullopt;
}

void Targets::describe(std::uint32_t address, const Filled& filled) {
  const Target& target = filled.target;
  const std::uint32_t decoding = target.format == Format::kFloats  ? resources_
                                 : target.format == Format::kBytes ? decodings_
                                                                   : decodings_ + kDecodingWords;
  scene::WordWriter(memory_, address)
      .put(address + 1 - resources_, 1U, decoding - resources_, target.width, target.height,
           target.faces, filled.texels - resources_);
}

void Targets::begin_frame() {
  for (auto& [name, entry] : targets_) {
    if (!entry.is_remembered || !entry.now) continue;
    entry.before = entry.now;
    describe(entry.descriptions + kDescriptionWords, *entry.before);
  }
}

pass_format::Target Targets::open(const Target& target) {
  Entry& entry = targets_.at(target.name);
  const Storage& storage = storages_.at(storage_of(target));
  const bool is_taken = entry.before && entry.before->texels == storage.address;
  entry.now = {target,
               static_cast<std::uint32_t>(storage.address + (is_taken ? storage.words : 0))};
  describe(entry.descriptions, *entry.now);
  return {static_cast<int>(entry.now->texels), static_cast<int>(target.width),
          static_cast<int>(target.height * target.faces), target.format};
}

std::uint32_t Targets::number(const std::string& name, bool previous) const {
  const auto found = targets_.find(name);
  if (found == targets_.end() || !(previous ? found->second.before : found->second.now)) return 0;
  // The runtime finds texture n's entry at word n + 1.
  return found->second.descriptions + (previous ? kDescriptionWords : 0) - resources_ - 1;
}

std::uint32_t Targets::texels(const std::string& name, bool previous) const {
  if (number(name, previous) == 0) return 0;
  const Entry& entry = targets_.at(name);
  return (previous ? entry.before : entry.now).value().texels;
}

scene::Picture Targets::picture(const Target& target) const {
  scene::Picture picture{target.width, target.height * target.faces, {}};
  picture.rgb.resize(3 * target.texels());
  const auto found = targets_.find(target.name);
  if (found == targets_.end() || !found->second.now) return picture;
  const Filled& filled = *found->second.now;
  if (filled.target.texels() != target.texels()) return picture;  // its frame was cut short
  const std::uint32_t* texel = &memory_[filled.texels];
  const Format format = filled.target.format;
  const auto& decoding = backend::decoding_table(format == Format::kBytes ? Encoding::kLinearBytes
                                                                          : Encoding::kSrgbBytes);
  for (std::size_t i = 0; i < picture.rgb.size(); i += 3, texel += filled.target.texel_words()) {
    if (format == Format::kFloats) {
      std::memcpy(&picture.rgb[i], texel, 3 * sizeof(float));
    } else {
      for (int channel = 0; channel < 3; ++channel) {
        picture.rgb[i + channel] = decoding[*texel >> 8 * channel & 255];
      }
    }
  }
  return picture;
}

}  // namespace traxlab::frame
