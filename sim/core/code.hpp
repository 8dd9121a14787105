#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/instruction.hpp"
#include "isa/program.hpp"
#include "sim/config/machine.hpp"
#include "sim/core/token.hpp"

namespace traxlab::sim {

/// No straight run of instructions in a trace crosses a multiple of this.
inline constexpr std::uint32_t kRunLength = 32;

/// A program decoded once, with what follows from it for the timing of one machine.
struct Code {
  Code(const isa::Program& program, const Machine& machine);

  /// The program's, and an illegal one for a thread that runs off the end.
  std::vector<isa::Instruction> instructions;
  /// One for each of those, and padding so that a whole run can be copied from anywhere.
  std::vector<Token> tokens;
  /// For each of those, a number of instructions that a thread is sure to go on from there before
  /// it comes to one that reads or writes the same register again.
  std::vector<std::uint8_t> use_distances;
  /// What to add to the token of a branch that is taken, and to that of an ordinary load or store
  /// whose address turns out to lie outside the local store.
  Token taken_patch = 0;
  Token cached_patch = 0;

  std::array<std::uint32_t, isa::kUnitCount> latencies{};
  /// Whether register-file ports can stall a thread, so that every instruction must be checked.
  bool ports_are_limited = false;
  bool has_plug_ins = false;  ///< instructions for plug-in units that the machine has
};

}  // namespace traxlab::sim
