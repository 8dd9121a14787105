#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "isa/memory_image.hpp"
#include "sim/memory/messages.hpp"
#include "sim/memory/zeroed_pages.hpp"

namespace traxlab::sim {

/// The contents of global memory. The caches hold only tags, and the DRAM only tells time.
class GlobalMemory {
 public:
  /// Range 0 is the program's, and the image's own follow.
  static constexpr std::size_t kMaxRanges = isa::MemoryImage::kMaxRanges + 1;

  /// Throws InputError if the image is larger than `ceiling_bytes`.
  GlobalMemory(const isa::MemoryImage& image, std::uint64_t ceiling_bytes);

  std::span<std::uint32_t> words() const { return {pages_.as<std::uint32_t>(), size_}; }

  /// The word that holds the byte at `address`.
  std::uint32_t& word_at(std::uint32_t address) const;

  /// The addresses that are counted under one name. The last range takes all that remain.
  struct Range {
    std::uint32_t first = 0;
    std::uint64_t bytes = 0;
    std::uint8_t number = 0;

    bool holds(std::uint32_t address, std::uint32_t count) const {
      return std::uint64_t{address - first} + count <= bytes;
    }
  };
  const Range& range(std::uint8_t number) const { return ranges_[number]; }
  std::uint8_t range_of(std::uint32_t address) const {
    std::uint32_t range = 0;
    // Signed, and not unrolled, so that any processor does it with vectors.
#pragma GCC unroll 1
    for (const std::int32_t last : last_words_)
      range += last < static_cast<std::int32_t>(address / 4) ? 1 : 0;
    return range;
  }
  const std::vector<std::string>& range_names() const { return range_names_; }

  /// Threads may be running ahead meanwhile, so they `peek`. What they saw is checked later.
  void commit(const Request& store) {
    std::uint32_t& place = word_at(store.address);
    __builtin_prefetch(&place + 256, 1);  // pictures are mostly written in order
    std::uint32_t word = store.bytes == 4 ? 0 : place;
    apply(store, word);
    std::atomic_ref(place).store(word, std::memory_order_relaxed);
  }
  [[gnu::always_inline]] static std::uint32_t peek(const std::uint32_t& word) {
    return __atomic_load_n(&word, __ATOMIC_RELAXED);  // atomic_ref takes nothing const
  }

  /// Puts a store's bytes into the word that it addresses.
  static void apply(const Request& store, std::uint32_t& word) {
    const unsigned shift = store.address % 4 * 8;
    const std::uint32_t mask = ~0U >> (32 - 8 * store.bytes) << shift;
    word = (word & ~mask) | (store.value << shift & mask);
  }

 private:
  std::size_t size_;
  ZeroedPages pages_;
  std::vector<std::string> range_names_ = {"program"};
  std::array<std::int32_t, kMaxRanges> last_words_{};  ///< of each range, as its address over 4
  std::array<Range, kMaxRanges> ranges_;
};

}  // namespace traxlab::sim
