// What lights a scene, and what a ball stands on, when the user gives nothing else.
#pragma once

#include <string_view>

#include "compiler/material/instance.hpp"
#include "workloads/scene/mesh.hpp"
#include "workloads/shading/environment.hpp"

namespace traxlab::tracer {

/// A grey room that is lighter above, with a soft box to the left, a cooler one to the right and a
/// strip behind, as seen from +z.
shading::Environment studio_environment();

/// Its soft boxes are brighter than this, and the room is not.
inline constexpr float kStudioRoomRadiance = 0.6F;

/// A directional light from within the first soft box, which gives shadows with no noise.
scene::Light studio_key_light();

/// An export of programs/material/tracer.mdl, such as the material "studio_floor".
material::Definition tracer_definition(std::string_view name);

}  // namespace traxlab::tracer
