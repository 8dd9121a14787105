#include "compiler/backend/scalar/inline.hpp"

namespace traxlab::backend {
namespace {

/// More than the limit if it holds what `Inliner` does not copy.
int inlined_size(std::span<const Instruction> instructions, int limit) {
  int size = 0;
  for (const Instruction& instruction : instructions) {
    if (instruction.opcode > Opcode::kIf) return limit + 1;
    if (instruction.opcode != Opcode::kDeclare) ++size;
    for (const auto& block : instruction.blocks) size += inlined_size(*block, limit);
    if (size > limit) break;
  }
  return size;
}

class Inliner {
 public:
  Inliner(Builder& builder, const Routine& routine, const Flat& arguments)
      : builder_(builder), routine_(routine), values_(routine.registers.size()) {
    bind(routine.parameters, arguments);
  }

  void copy(std::span<const Instruction> instructions) {
    for (const Instruction& instruction : instructions) {
      if (!routine_.in_library) builder_.set_location(instruction.location);
      copy(instruction);
    }
  }

  Flat translated(Flat operands) const {
    for (Operand& operand : operands) {
      if (operand.is_register()) operand = values_[operand.bits];
    }
    return operands;
  }

 private:
  void bind(const Flat& registers, const Flat& values) {
    for (std::size_t i = 0; i < registers.size(); ++i) values_[registers[i].bits] = values[i];
  }

  void copy(const Instruction& original) {
    Instruction copied = original;
    copied.location = {};
    copied.operands = translated(original.operands);
    switch (original.opcode) {
      case Opcode::kCompute:
        return bind(original.results,
                    {builder_.compute(original.op, original.results[0].type, copied.operands)});
      case Opcode::kFloorToInt:
        return bind(original.results, {builder_.floor_to_int(copied.operands[0])});
      case Opcode::kRarely:
        return bind(original.results, {builder_.rarely(copied.operands[0])});
      case Opcode::kDeclare: {
        const Register& variable = routine_.registers[original.results[0].bits];
        return bind(original.results, {builder_.declare(variable.type, variable.length)});
      }
      case Opcode::kCopy:
      case Opcode::kFill:
      case Opcode::kStore:
        copied.results = translated(original.results);
        return builder_.append(std::move(copied));
      case Opcode::kIf:
        if (const Operand condition = copied.operands[0]; condition.is_constant()) {
          return copy(*original.blocks[condition.is_zero() ? 1 : 0]);
        }
        for (auto& block : copied.blocks) block = builder_.nested([&] { copy(*block); });
        return builder_.append(std::move(copied));
      default:
        std::vector<Scalar> types;
        for (const Operand& result : original.results) types.push_back(result.type);
        return bind(original.results, builder_.produce(std::move(copied), types));
    }
  }

  Builder& builder_;
  const Routine& routine_;
  Flat values_;  // what has become of each of the routine's registers
};

std::span<const Instruction> all_but_the_return(const Routine& routine) {
  return std::span(routine.body).first(routine.body.size() - 1);
}

}  // namespace

bool is_worth_inlining(const Routine& routine, int most_operations) {
  return !routine.is_noinline && !routine.body.empty() &&
         routine.body.back().opcode == Opcode::kReturn &&
         inlined_size(all_but_the_return(routine), most_operations) <= most_operations;
}

Flat inline_routine(Builder& builder, const Routine& routine, const Flat& arguments) {
  const ir::Location call = builder.location();
  Inliner inliner(builder, routine, arguments);
  inliner.copy(all_but_the_return(routine));
  builder.set_location(call);
  return inliner.translated(routine.body.back().operands);
}

}  // namespace traxlab::backend
