// OpenGL 4.3 with no window and no display.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workloads/scene/picture.hpp"
#include "workloads/shading/environment.hpp"

/// Runs a fragment shader on every pixel of a square. Each of `buffers` is bound as the storage
/// buffer of its index, and the environment, with mipmaps, as texture 0. Throws std::runtime_error.
traxlab::scene::Picture draw_offscreen(const std::string& fragment_shader, int side,
                                       const std::vector<std::vector<std::uint32_t>>& buffers,
                                       const traxlab::shading::Environment& environment);
