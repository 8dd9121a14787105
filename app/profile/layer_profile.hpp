// A profile by the lobes, layers, mixes and modifiers of MDL materials.
#pragma once

#include <filesystem>
#include <vector>

#include "app/record/material_record.hpp"
#include "sim/observe/observations.hpp"
#include "workloads/tracer/material_label.hpp"

namespace traxlab::app {

/// Materials that share their code share their layers, under the name of the first. The dearest
/// come first, and each one's layers are in the order of its tree. Last comes "(shared)", with no
/// path, for the rest of its functions' time. Those that never ran are left out.
std::vector<ProfileLayer> attribute_to_layers(const sim::Profile& profile,
                                              const std::vector<tracer::MaterialLabel>& labels,
                                              const std::filesystem::path& executable);

}  // namespace traxlab::app
