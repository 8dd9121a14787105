// A material of a glTF or OBJ model, wherever a material is asked for.
#pragma once

#include <optional>

#include "compiler/material/instance.hpp"
#include "compiler/mdl/loader.hpp"

namespace traxlab::app {

/// Of MODEL[::MATERIAL], as the path tracer has it; nothing if `source` names no model. It adds the
/// files that it reads to `files`. Throws InputError.
std::optional<material::Instance> instance_in_model(const std::string& source, mdl::Loader& loader,
                                                    std::vector<std::filesystem::path>& files);

}  // namespace traxlab::app
