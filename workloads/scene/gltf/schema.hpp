#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace traxlab::scene::gltf {

/// tinygltf passes over a value of the wrong type or length, and recurses into anything. So this
/// checks each property that we use, writes 1.0 as 1 where an integer is meant, and removes the
/// rest. Throws an InputError that names the property.
void check_and_prune(const std::filesystem::path& path, nlohmann::json& root);

}  // namespace traxlab::scene::gltf
