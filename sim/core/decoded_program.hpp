#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/program.hpp"
#include "sim/core/code.hpp"
#include "sim/core/steps.hpp"

namespace traxlab::sim {

/// All that follows from a program's instructions on one machine. A chip keeps it from one launch
/// to the next, since making it can take longer than a short launch does.
class DecodedProgram {
 public:
  DecodedProgram(const isa::Program& program, const Machine& machine)
      : code(program, machine),
        steps(code),
        words_(program.words.begin(), program.words.begin() + program.instruction_count) {}

  bool is_of(const isa::Program& program) const {
    return std::ranges::equal(words_, std::span(program.words).first(program.instruction_count));
  }

  const Code code;
  const Steps steps;

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace traxlab::sim
