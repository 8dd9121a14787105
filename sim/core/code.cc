#include "sim/core/code.hpp"

#include <algorithm>
#include <cassert>

#include "sim/core/pipes.hpp"
#include "support/error.hpp"

namespace traxlab::sim {
namespace {

/// How many instructions, from `index` on, cannot touch register `rd`, whichever way the next few
/// branches go. It counts no further than `most`.
unsigned untouched(const std::vector<isa::Instruction>& code, std::uint32_t index, std::uint8_t rd,
                   unsigned most, unsigned branches) {
  for (unsigned count = 0; count < most; ++count, ++index) {
    if (index >= code.size()) return count;
    const isa::Instruction& in = code[index];
    if (in.rd == rd || (in.sources() >> rd & 1) != 0) return count;
    if (in.unit() != isa::Unit::kBlt) continue;
    if (in.op == isa::Op::kJalr || branches == 0) return count + 1;
    const std::uint32_t target = index + static_cast<std::int32_t>(in.imm) / 4;
    most = count + 1 + untouched(code, target, rd, most - count - 1, --branches);
  }
  return most;
}

Token timing_of(const isa::Instruction& in, const isa::Instruction& next, unsigned use_distance,
                std::uint32_t latency) {
  if (in.unit() == isa::Unit::kBlt) return token::of_gap(latency - 1);
  if (in.rd == 0) return 0;
  if (is_plug_in(in.unit())) return token::kAttention;
  const bool read_by_next = (next.sources() >> in.rd & 1) != 0;
  if (read_by_next && latency - 1 <= token::kMaxGap) return token::of_gap(latency - 1);
  // Unless the next instruction reads it, a result has two cycles at least.
  return latency > std::max(use_distance, 2U) ? token::kAttention : 0;
}

}  // namespace

Code::Code(const isa::Program& program, const Machine& machine) {
  if (program.instruction_count > token::kIndexMask) {
    throw InputError(fmt::format("the program has {} instructions; the most is {}",
                                 program.instruction_count, token::kIndexMask));
  }
  for (std::size_t unit = 0; unit < latencies.size(); ++unit) {
    latencies[unit] = pipe_config(machine, static_cast<isa::Unit>(unit)).latency;
  }
  const RegisterFileConfig& ports = machine.tm.register_file;
  ports_are_limited = ports.read_ports < 3 || ports.write_ports != 0;
  const Token always = ports_are_limited ? token::kAttention : 0;

  assert(latencies[index(isa::Unit::kBlt)] - 1 + machine.tm.branch_penalty <= token::kMaxGap);
  taken_patch = token::of_gap(machine.tm.branch_penalty);
  cached_patch = token::of_unit(isa::Unit::kMemory);
  if (latencies[index(isa::Unit::kMemory)] > 1) cached_patch |= token::kAttention & ~always;

  instructions.resize(program.instruction_count + 1);
  tokens.resize(instructions.size() + kRunLength);
  use_distances.resize(instructions.size());
  std::transform(program.words.begin(), program.words.begin() + program.instruction_count,
                 instructions.begin(), isa::decode);
  for (std::uint32_t i = 0; i < program.instruction_count; ++i) {
    const isa::Instruction& in = instructions[i];
    constexpr unsigned kFarEnough = 24;
    constexpr unsigned kBranches = 3;
    unsigned distance = in.rd == 0 ? 0 : kFarEnough;
    for (unsigned result = 0; result < in.results(); ++result) {
      distance = untouched(instructions, i + 1, in.rd + result, distance, kBranches);
    }
    use_distances[i] = 1 + distance;
    has_plug_ins = has_plug_ins || (is_plug_in(in.unit()) && machine.tm.has(in.unit()));
    tokens[i] = i | token::of_unit(in.unit()) | always |
                timing_of(in, instructions[i + 1], use_distances[i], latencies[index(in.unit())]);
  }
}

}  // namespace traxlab::sim
