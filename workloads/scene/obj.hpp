#pragma once

#include <filesystem>

#include "workloads/scene/scene.hpp"

namespace traxlab::scene {

/// Reads an .obj file, or those that an .objl file lists, with their materials and textures.
Mesh read_obj(const std::filesystem::path& path, LoadReport& report, bool map_textures);

}  // namespace traxlab::scene
