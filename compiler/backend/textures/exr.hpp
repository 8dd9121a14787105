#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "compiler/backend/textures/image.hpp"

namespace traxlab::backend {

/// The largest level of a layer or channel, such as "light1.specular" or "depth.Z", with its top
/// row first. A part's name may lead `selector`, and "" is the channels that are in no layer.
/// Throws an InputError that names `file`.
Image decode_exr(const std::filesystem::path& file, std::string_view contents,
                 const std::string& selector, const SizeCheck& check_size);

}  // namespace traxlab::backend
