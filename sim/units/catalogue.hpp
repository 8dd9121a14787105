// The plug-in units, as the rest of the simulator sees them.
#pragma once

#include <cstdint>
#include <span>

#include "isa/instruction.hpp"
#include "isa/thread_state.hpp"
#include "sim/units/plug_in.hpp"

namespace traxlab::sim {

class WalkRecorder;

/// What a unit's file declares. isa::PlugInInfo has what its entry in the table does.
struct PlugIn {
  /// A pipeline has the first, and a walker the second. The results may overlap the operands.
  void (*compute)(const std::uint32_t* operands, std::uint32_t* results) = nullptr;
  void (*walk)(const std::uint32_t* operands, std::uint32_t* results,
               WalkRecorder& memory) = nullptr;
  units::Parts parts;

  // Of a walker.
  std::span<const units::Number> pipelines = {};
  units::Parts extra_parts = {};
  unsigned bytes_per_ray = 0;
};

const PlugIn& plug_in(isa::Unit unit);

/// Each carries out a plug-in unit's instruction, but leaves the pc as it is.
void run_pipeline(const isa::Instruction& in, isa::ThreadState& thread);
void run_walk(const isa::Instruction& in, isa::ThreadState& thread, WalkRecorder& memory);

}  // namespace traxlab::sim
