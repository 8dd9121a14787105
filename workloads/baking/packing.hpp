// Which baked values share a picture. One look-up then reads them all.
#pragma once

#include <vector>

#include "workloads/baking/texture_file.hpp"

namespace traxlab::baking {

/// The textures of one picture, whose channels follow one another.
using Sheet = std::vector<const Texture*>;

/// Scalars fill pictures of their own, and one that would be left alone is the alpha of the first
/// colour. The textures have one size.
std::vector<Sheet> pack(const std::vector<const Texture*>& textures, PixelFormat format);

/// Each texture keeps its own `encoding_of`.
std::string encode_sheet(const Sheet& sheet, PixelFormat format);

}  // namespace traxlab::baking
