// The steps of `traxlab material render` before it runs, for a caller that loads the material
// itself.
#pragma once

#include <optional>
#include <string>

#include "app/material/material_source.hpp"
#include "app/workload/run_options.hpp"
#include "workloads/tracer/material_table.hpp"

namespace traxlab::app {

struct RenderOptions {
  std::string source;
  MaterialOptions material;
  std::string path;
  backend::CodeOptions code = tracer::tracer_code_options();
  RunOptions run;
};

/// Nothing after --help. Throws InputError.
std::optional<RenderOptions> parse_material_render_command(const Arguments& arguments);

/// Makes `options.run` that of the material's picture. Throws InputError.
void use_material(const LoadedMaterial& loaded, RenderOptions& options);

}  // namespace traxlab::app
