// The record sizes and named ranges of global memory. docs/scenes.md describes each.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/memory_image.hpp"
#include "isa/target/trax_bvh_format.hpp"
#include "isa/target/trax_header_words.h"
#include "workloads/scene/geometry.hpp"

namespace traxlab::scene {

constexpr std::uint32_t kNoAddress = ~0U;
constexpr std::uint32_t kHeaderWords = 42;
constexpr std::uint32_t kMaterialWords = 25;
constexpr std::uint32_t kNodeWords = isa::bvh::kBinaryNodeWords;
using isa::bvh::kTreeletNodeWords;
using isa::bvh::kTriangleWords;
constexpr std::uint32_t kAttributeWords = 9;
constexpr std::uint32_t kCameraWords = 34;
constexpr std::uint32_t kTableWords = 512;  // the permutation, and the Hammersley points

/// Writes one word after another.
class WordWriter {
 public:
  WordWriter(std::span<std::uint32_t> words, std::size_t address) : at_(words.data() + address) {}

  template <class... Values>
  void put(const Values&... values) {
    (put_one(values), ...);
  }

 private:
  void put_one(std::uint32_t value) { *at_++ = value; }
  void put_one(float value) { put_one(std::bit_cast<std::uint32_t>(value)); }
  void put_one(const Vec3& value) { put(value.x, value.y, value.z); }

  std::uint32_t* at_;
};

/// The ranges that the header describes, or none if it does not describe this map.
std::vector<isa::MemoryImage::Range> name_ranges(std::span<const std::uint32_t> words);

}  // namespace traxlab::scene
