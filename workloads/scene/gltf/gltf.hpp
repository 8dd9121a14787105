#pragma once

#include <filesystem>

#include "workloads/scene/scene.hpp"

namespace traxlab::scene {

/// The default scene of a .gltf or .glb file, at rest, with every node's triangles in the world.
Mesh read_gltf(const std::filesystem::path& path, LoadReport& report, bool map_textures);

}  // namespace traxlab::scene
