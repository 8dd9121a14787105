// A second copy of the fields' code, for the host's vector registers: see
// programs/passes/lanes.hpp.
#pragma once

#include <span>
#include <string>

#include "compiler/backend/options.hpp"
#include "workloads/frame/plan.hpp"

namespace traxlab::frame {

/// Defines frame_lane_functions on the host, and is empty on the chip. `steps` has a `field_step`
/// kernel, or null, for each of frame_functions.
std::string lane_code(std::span<const Kernel* const> steps, const backend::CodeOptions& options);

}  // namespace traxlab::frame
