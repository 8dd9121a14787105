#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/target/trax_random.hpp"
#include "sim/config/machine.hpp"

namespace traxlab::sim {

/// Which lines a cache holds. A line's number is its address over the line size; no line of
/// memory is numbered 0, which marks an empty way.
class CacheTags {
 public:
  CacheTags(std::uint64_t lines, std::uint32_t ways, Replacement replacement)
      : lines_(lines), ways_(ways), set_mask_(lines / ways - 1), replacement_(replacement) {}
  CacheTags(const CacheConfig& config, std::uint32_t line_bytes)
      : CacheTags(config.size_bytes / line_bytes, config.ways, config.replacement) {}

  std::uint32_t set_mask() const { return set_mask_; }
  std::uint32_t ways() const { return ways_; }
  std::uint32_t newest(std::uint32_t set) const { return lines_[set * ways_]; }
  void prefetch(std::uint32_t line) const {
    __builtin_prefetch(&lines_[(line & set_mask_) * ways_]);
  }

  bool contains(std::uint32_t line) const {
    const std::uint32_t* const first = &lines_[(line & set_mask_) * ways_];
    return std::find(first, first + ways_, line) != first + ways_;
  }

  /// Whether it is there; if so, it counts as used. Using the same line twice changes nothing.
  bool use(std::uint32_t line) {
    const std::span set = set_of(line);
    if (set[0] == line) return true;
    const auto way = std::find(set.begin() + 1, set.end(), line);
    if (way == set.end()) return false;
    if (replacement_ == Replacement::kLru) std::rotate(set.begin(), way, way + 1);
    return true;
  }

  /// Adds a line that is not there, and returns the one that it replaces.
  std::uint32_t fill(std::uint32_t line) {
    const std::span set = set_of(line);
    auto victim = set.end() - 1;
    if (replacement_ == Replacement::kRandom && *victim != 0) {
      victim = set.begin() + static_cast<int>(random_.next() * static_cast<double>(ways_));
    }
    const std::uint32_t evicted = *victim;
    std::copy_backward(set.begin(), victim, victim + 1);
    set[0] = line;
    return evicted;
  }

 private:
  /// Newest first.
  std::span<std::uint32_t> set_of(std::uint32_t line) {
    return std::span(lines_).subspan((line & set_mask_) * ways_, ways_);
  }

  std::vector<std::uint32_t> lines_;
  std::uint32_t ways_;
  std::uint32_t set_mask_;
  Replacement replacement_;
  isa::RandomStream random_;
};

}  // namespace traxlab::sim
