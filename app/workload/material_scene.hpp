// Gives a program the MDL materials of its scene, and the scene's lights.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/workload/run_options.hpp"

namespace traxlab::tracer {
struct LinkedMaterials;
}

namespace traxlab::app {

/// True with --mdl; and for the bundled pathtracer, with a glTF model, a bound material or an
/// environment. Throws InputError if another program is given one of the last two without --mdl.
bool shades_with_mdl(const WorkloadOptions& options);

struct LinkedScene {
  std::string code;
  std::shared_ptr<GeneratedInputs> inputs;
};

/// Compiles the materials, and reads the textures and the environment. Throws InputError, also if
/// there is no scene.
LinkedScene link_scene(const WorkloadOptions& options, const std::optional<scene::Scene>& scene);

/// The bundled pathtracer becomes programs/material/path_tracer.cc.
void use_linked_scene(const LinkedScene& linked, WorkloadOptions& options);

/// Gives the path tracer's own defaults to whichever of --num-samples and --ray-depth was left out.
void default_to_path_tracing(WorkloadOptions& options);

/// What programs/material/film.hpp asks for. The environment is that of --environment, or else the
/// colour of --background, or else the studio.
LinkedScene with_lights(tracer::LinkedMaterials materials, const WorkloadOptions& options,
                        const std::vector<scene::Light>& lamps, float lamp_distance);

/// Whether `with_lights` would take the studio.
bool is_in_studio(const WorkloadOptions& options);

}  // namespace traxlab::app
