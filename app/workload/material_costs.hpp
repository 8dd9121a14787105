// What a run's counters and profile say of the MDL materials that its program links.
#pragma once

#include "app/workload/workload.hpp"
#include "sim/observe/observations.hpp"

namespace traxlab::app {

/// Moves the materials' counters to `record.materials`, and fills in `record.material_cost` if the
/// workload asks for it. Only that needs the profile.
void record_materials(const Workload& workload, const sim::Profile& profile, Record& record);

}  // namespace traxlab::app
