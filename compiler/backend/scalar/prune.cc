#include "compiler/backend/scalar/prune.hpp"

#include <algorithm>
#include <utility>

namespace traxlab::backend {
namespace {

/// The registers of one routine that its wanted results depend on.
class Liveness {
 public:
  Liveness(Pruner& pruner, const Routine& routine, const Pruner::Mask& wanted)
      : pruner_(pruner), wanted_(wanted), live_(routine.registers.size()) {
    // A second round finds what a loop carries from one turn to the next.
    do {
      mark(routine.body);
    } while (std::exchange(grew_, false));
  }

  Pruner::Mask live_among(const Flat& registers) const {
    Pruner::Mask mask;
    for (const Operand& operand : registers) mask.push_back(live_[operand.bits]);
    return mask;
  }

  Block without_dead_code(const Block& block) {
    Block kept;
    for (const Instruction& instruction : block) {
      if (!matters(instruction, {})) continue;
      Instruction& copy = kept.emplace_back(instruction);
      copy.operands = used_operands(instruction);
      if (instruction.opcode == Opcode::kCall) {
        copy.routine = &callee(instruction).routine;
        copy.results = masked(instruction.results, live_among(instruction.results));
      }
      for (auto& inner : copy.blocks) inner = std::make_shared<Block>(without_dead_code(*inner));
    }
    return kept;
  }

 private:
  /// A jump within a loop or switch is no reason to keep that loop or switch.
  struct Inside {
    bool breakable = false;
    bool loop = false;
  };

  bool matters(const Instruction& instruction, Inside inside) const {
    if (instruction.opcode == Opcode::kReturn) return true;
    if (instruction.opcode == Opcode::kBreak) return !inside.breakable;
    if (instruction.opcode == Opcode::kContinue) return !inside.loop;
    inside.loop |= instruction.opcode == Opcode::kLoop;
    inside.breakable |= inside.loop || instruction.opcode == Opcode::kSwitch;
    for (const auto& block : instruction.blocks) {
      for (const Instruction& inner : *block) {
        if (matters(inner, inside)) return true;
      }
    }
    return std::ranges::any_of(instruction.results,
                               [&](const Operand& result) { return live_[result.bits]; });
  }

  const Pruner::Pruned& callee(const Instruction& call) {
    return pruner_.prune(*call.routine, live_among(call.results));
  }

  Flat used_operands(const Instruction& instruction) {
    if (instruction.opcode == Opcode::kReturn) return masked(instruction.operands, wanted_);
    if (instruction.opcode != Opcode::kCall) return instruction.operands;
    return masked(instruction.operands, callee(instruction).used_parameters);
  }

  void mark(const Block& block) {
    for (auto instruction = block.rbegin(); instruction != block.rend(); ++instruction) {
      if (!matters(*instruction, {})) continue;
      for (const auto& inner : instruction->blocks) mark(*inner);
      for (const Operand& operand : used_operands(*instruction)) {
        if (operand.is_register() && !live_[operand.bits]) live_[operand.bits] = grew_ = true;
      }
    }
  }

  Pruner& pruner_;
  const Pruner::Mask& wanted_;
  std::vector<bool> live_;
  bool grew_ = false;
};

}  // namespace

const Pruner::Pruned& Pruner::prune(const Routine& routine, const Mask& wanted) {
  auto key = std::pair(&routine, wanted);
  if (const auto found = pruned_.find(key); found != pruned_.end()) return found->second;
  Liveness liveness(*this, routine, wanted);
  Pruned pruned;
  pruned.used_parameters = liveness.live_among(routine.parameters);
  pruned.routine.name = routine.name;
  pruned.routine.location = routine.location;
  pruned.routine.is_noinline = routine.is_noinline;
  pruned.routine.is_always_inline = routine.is_always_inline;
  pruned.routine.keeps_name = routine.keeps_name;
  pruned.routine.registers = routine.registers;
  pruned.routine.parameters = masked(routine.parameters, pruned.used_parameters);
  pruned.routine.results = masked(routine.results, wanted);
  pruned.routine.body = liveness.without_dead_code(routine.body);
  return pruned_.emplace(std::move(key), std::move(pruned)).first->second;
}

}  // namespace traxlab::backend
