// What `material inspect` prints about the part of a material at a path.
#pragma once

#include <string>

#include "app/console/terminal.hpp"
#include "app/material/material_source.hpp"

namespace traxlab::app {

std::string inspection_text(const LoadedMaterial& loaded, material::Mode mode,
                            const std::string& path, const Style& style);
std::string inspection_json(const LoadedMaterial& loaded, material::Mode mode,
                            const std::string& path);

}  // namespace traxlab::app
