// What the instructions of isa::Kind::kChip mean, and why an instruction faults.
#pragma once

#include <cstdint>
#include <string>

#include "isa/thread_state.hpp"
#include "sim/core/address_space.hpp"
#include "sim/core/launch.hpp"
#include "sim/memory/messages.hpp"

namespace traxlab::sim {

/// Whether an instruction of Kind::kChip can be carried out with these operands.
bool is_allowed(const isa::Instruction& in, const isa::ThreadState& thread, const Machine& machine,
                const AddressSpace& space);

/// The result of trax.id.
std::uint32_t identity(std::uint32_t which, ThreadId id, const Machine& machine);

Request::Kind register_request_kind(isa::Op op);

/// Why the instruction, which faulted or is not allowed, cannot be carried out.
std::string fault_cause(const isa::Instruction& in, const isa::ThreadState& thread,
                        const Machine& machine, const AddressSpace& space);
/// The same, for a walk that failed.
std::string walk_fault(isa::Unit walker, const std::string& failure);

}  // namespace traxlab::sim
