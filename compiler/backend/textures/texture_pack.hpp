// The built-in runtime's data: every resource of a link unit, as one array of words that is the
// same on every target. compiler/library/traxlab/built_in_runtime.mdl reads it.
//
//   start    the format's version; the number of textures; for each, the address of its image, or
//            minus that of its set; then likewise the light profiles, and the measurements, whose
//            layouts are in ../measured
//   image    its number of levels; the address of its decoding table, or 0 for floats; and for
//            each level its width, height, depth and the address of its texels (see image.hpp)
//   set      the first tile's u and v, and the first frame; how many of each; whether it has tiles;
//            whether it has frames; and the address of each image, or 0, with u running fastest
//
// Addresses count words from the start.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "compiler/material/resource_table.hpp"

namespace traxlab::backend {

struct TexturePack {
  static constexpr std::uint32_t kFormat = 2;

  std::vector<std::uint32_t> words;
  std::vector<std::filesystem::path> files;  ///< all that were read
};

/// Only code with derivatives reads mipmaps. Throws InputError for a file that cannot be decoded,
/// and past 2 GiB.
TexturePack pack_textures(const material::ResourceTable& resources, bool mipmaps);

}  // namespace traxlab::backend
