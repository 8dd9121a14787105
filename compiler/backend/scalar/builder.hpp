#pragma once

#include <functional>
#include <map>
#include <span>
#include <tuple>

#include "compiler/backend/scalar/code.hpp"

namespace traxlab::backend {

/// "a.mdl:3: cause", as an InputError.
[[noreturn]] void refuse_at(ir::Location location, const std::string& cause);

/// Appends to a routine. It folds constants, and does not compute again what is still in scope.
class Builder {
 public:
  static constexpr std::size_t kMaxInstructions = 2'000'000;

  /// One way into a point where control flow meets, and the values that it brings.
  struct Arrival {
    Block* block;
    const Flat* values;
  };

  /// `instruction_count` is shared by all routines of a link unit.
  Builder(Routine& routine, std::size_t& instruction_count)
      : routine_(routine), instruction_count_(instruction_count), block_(&routine.body) {}

  /// Of the instructions that follow. An unknown place changes nothing.
  void set_location(ir::Location location);
  ir::Location location() const { return location_; }
  Block* block() const { return block_; }
  std::size_t register_count() const { return routine_.registers.size(); }

  Operand add_register(Register description);
  /// Gives the registers among `values` that name, unless they have one.
  void name(const Flat& values, const std::string& variable);

  Operand compute(ir::Op op, Scalar type, Flat operands);
  /// Where the result has the operands' type.
  Operand compute(ir::Op op, Operand a, Operand b) { return compute(op, a.type, {a, b}); }
  Operand test(ir::Op op, Operand a, Operand b) { return compute(op, Scalar::kBool, {a, b}); }
  Operand floor_to_int(Operand x);
  Operand rarely(Operand condition);
  Operand select(Operand condition, Operand if_true, Operand if_false);
  /// Gives the instruction new registers of those types for its results, and returns them.
  Flat produce(Instruction instruction, std::span<const Scalar> types);
  Operand produce(Instruction instruction, Scalar type);

  Operand declare(Scalar type, int length = 0);
  void append(Instruction instruction) { append_to(*block_, std::move(instruction)); }
  void append_to(Block& block, Instruction instruction);
  /// A new scope, which holds what `fill` builds.
  std::shared_ptr<Block> nested(const std::function<void()>& fill);

  /// The values after the arrivals meet. Where they differ, or lie in a register numbered
  /// `first_inner` or more, this declares a variable that each arrival sets. So call it before
  /// appending the instruction that holds their blocks.
  Flat merge(std::span<const Arrival> arrivals, std::size_t first_inner);
  /// Runs only the chosen one of the two.
  Flat choose(Operand condition, const std::function<Flat()>& if_true,
              const std::function<Flat()>& if_false);

 private:
  using Key = std::tuple<Opcode, ir::Op, int, const void*, Scalar, Flat>;

  std::optional<Operand> simplify(ir::Op op, Scalar type, const Flat& operands);

  Routine& routine_;
  std::size_t& instruction_count_;
  Block* block_;
  ir::Location location_;
  std::map<Key, Flat> available_;
  std::vector<std::map<Key, Flat>::iterator> made_available_;  // the innermost scope's last
  std::map<Operand, Operand> whole_of_;                        // each floor, as an int
};

}  // namespace traxlab::backend
