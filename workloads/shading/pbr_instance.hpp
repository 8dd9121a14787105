#pragma once

#include "compiler/material/instance.hpp"
#include "compiler/mdl/loader.hpp"
#include "workloads/scene/pbr.hpp"

namespace traxlab::shading {

/// An instance of ::traxlab::gltf::pbr or unlit. The parameters of a feature that the material does
/// not use are left unset.
material::Instance pbr_instance(const scene::Pbr& pbr, mdl::Loader& loader);

}  // namespace traxlab::shading
