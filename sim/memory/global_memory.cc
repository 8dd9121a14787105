#include "sim/memory/global_memory.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "isa/target/trax_layout.h"
#include "support/error.hpp"

namespace traxlab::sim {
namespace {

std::size_t size_in_words(const isa::MemoryImage& image, std::uint64_t ceiling_bytes) {
  const std::size_t most = std::min<std::size_t>(ceiling_bytes / 4, isa::MemoryImage::kMaxWords);
  if (image.words.size() > most) {
    throw InputError(
        fmt::format("the scene and picture take {} bytes, but the machine's memory is {}",
                    4 * image.words.size(), 4 * most));
  }
  return std::min(most, image.words.size() + image.free_words);
}

}  // namespace

GlobalMemory::GlobalMemory(const isa::MemoryImage& image, std::uint64_t ceiling_bytes)
    : size_(size_in_words(image, ceiling_bytes)), pages_(4 * size_, 4 * image.words.size()) {
  assert(image.ranges.size() <= isa::MemoryImage::kMaxRanges);
  std::ranges::copy(image.words, words().begin());
  last_words_.fill(std::numeric_limits<std::int32_t>::max());
  const auto begin_range = [&](const std::string& name, std::uint32_t first_word) {
    last_words_[range_names_.size() - 1] =
        static_cast<std::int32_t>(TRAX_GLOBAL_BASE / 4 + first_word - 1);
    range_names_.push_back(name);
  };
  for (const isa::MemoryImage::Range& range : image.ranges) {
    if (range.first_word < size_) begin_range(range.name, range.first_word);
  }
  if (range_names_.size() == 1) begin_range("memory", 0);
  std::uint64_t first = 0;
  for (std::size_t number = 0; number < range_names_.size(); ++number) {
    const std::uint64_t end =
        std::min(4 * (last_words_[number] + std::uint64_t{1}), std::uint64_t{1} << 32);
    ranges_[number] = {static_cast<std::uint32_t>(first), end - first,
                       static_cast<std::uint8_t>(number)};
    first = end;
  }
}

std::uint32_t& GlobalMemory::word_at(std::uint32_t address) const {
  return words()[(address - TRAX_GLOBAL_BASE) / 4];
}

}  // namespace traxlab::sim
