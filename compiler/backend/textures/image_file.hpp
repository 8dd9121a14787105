#pragma once

#include <filesystem>

#include "compiler/backend/textures/image.hpp"

namespace traxlab::backend {

/// One file of a texture, in the texture's shape, with its gamma and selector. A volume or cube
/// is a DDS file of that shape, or else any picture of square slices in a strip. Throws an
/// InputError that names the file.
Image read_image(
    const std::filesystem::path& file, const ir::Value& texture,
    const SizeCheck& check_size = [](int, int) {});

}  // namespace traxlab::backend
