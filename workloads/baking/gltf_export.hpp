#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workloads/baking/baked_material.hpp"

namespace traxlab::baking {

/// The model whose parameters glTF has.
inline constexpr const char* kGltfModel = "transmissive_pbr";

/// A .gltf or .glb file of those faces, made of a material with those baked parameters. It comes
/// last, after any files that it names. `emits_power` is whether the emission is a power, to be
/// spread over the faces.
std::vector<File> to_gltf(const BakedValues& parameters, const std::string& name,
                          const Faces& faces, bool emits_power, const std::filesystem::path& file,
                          PixelFormat format);

}  // namespace traxlab::baking
