#pragma once

#include "compiler/material/instance.hpp"

namespace traxlab::app {

/// Throws an InputError that says what was searched, if the instance's arguments or the functions
/// that it calls name a texture that was not found. To MDL that is only an invalid texture, which
/// compiling may fold away, but a picture without it is not the material's.
void refuse_missing_textures(const material::Instance& instance);

}  // namespace traxlab::app
