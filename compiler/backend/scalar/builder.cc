#include "compiler/backend/scalar/builder.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace traxlab::backend {
namespace {

using ir::Op;

Operand fold_constants(Op op, Scalar type, const Flat& operands) {
  std::vector<ir::Value> values;
  for (const Operand& operand : operands) values.push_back(operand.value());
  return Operand::of(ir::fold(op, Operand::zero(type).value().type(), values));
}

/// The right operand with which the operation gives its left one, to the bit.
std::optional<Operand> identity_of(Op op, Scalar type) {
  switch (op) {
    case Op::kMultiply:
    case Op::kDivide:
      return is_real(type) ? Operand::of_real(type, 1) : Operand::of_int(1);
    case Op::kAdd:
      return is_real(type) ? Operand::of_real(type, -0.0) : Operand::zero(type);
    case Op::kSubtract:
    case Op::kOr:
      return Operand::zero(type);
    case Op::kAnd:
      return Operand::of_bool(true);
    default:
      return std::nullopt;
  }
}

}  // namespace

void refuse_at(ir::Location location, const std::string& cause) {
  if (location.file == nullptr) throw InputError(cause);
  throw InputError(location.file->path, location.line, cause);
}

void Builder::set_location(ir::Location location) {
  const std::string* const part = location.part != nullptr ? location.part : location_.part;
  if (location.file != nullptr) location_ = location;
  location_.part = part;
}

Operand Builder::add_register(Register description) {
  const Operand operand = {Operand::Kind::kRegister, description.type, register_count()};
  routine_.registers.push_back(std::move(description));
  return operand;
}

void Builder::name(const Flat& values, const std::string& variable) {
  for (const Operand& value : values) {
    if (value.is_register() && routine_.registers[value.bits].name.empty()) {
      routine_.registers[value.bits].name = variable;
    }
  }
}

std::optional<Operand> Builder::simplify(Op op, Scalar type, const Flat& operands) {
  if (std::ranges::all_of(operands, &Operand::is_constant)) {
    return fold_constants(op, type, operands);
  }
  const Operand first = operands.front(), last = operands.back();
  if (op == Op::kSelect) {
    if (first.is_constant()) return first.is_zero() ? last : operands[1];
    if (operands[1] == last) return last;
    if (last == Operand::of_bool(false)) return compute(Op::kAnd, first, operands[1]);
    if (operands[1] == Operand::of_bool(true)) return compute(Op::kOr, first, last);
  } else if (op == Op::kMin || op == Op::kMax) {
    if (first == last) return first;
  } else if (op == Op::kConvert) {
    if (first.type == type) return first;
    if (type == Scalar::kInt && whole_of_.contains(first)) return whole_of_[first];
  } else if (const std::optional<Operand> identity = identity_of(op, type)) {
    if (last == identity) return first;
    if (first == identity && op != Op::kSubtract && op != Op::kDivide) return last;
    // false && x, and true || x
    if (type == Scalar::kBool && first.is_constant()) return first;
    if (type == Scalar::kBool && last.is_constant()) return last;
  }
  return std::nullopt;
}

Operand Builder::compute(Op op, Scalar type, Flat operands) {
  if (op == Op::kFloor) operands.resize(1);
  if (const std::optional<Operand> simpler = simplify(op, type, operands)) return *simpler;
  if (op != Op::kFloor || type != Scalar::kFloat) {
    return produce({.op = op, .operands = std::move(operands)}, type);
  }
  const Operand whole = floor_to_int(operands[0]);
  const Operand result = produce({.op = op, .operands = {operands[0], whole}}, type);
  whole_of_[result] = whole;
  return result;
}

Operand Builder::floor_to_int(Operand x) {
  if (x.is_constant())
    return compute(Op::kConvert, Scalar::kInt, {compute(Op::kFloor, x.type, {x})});
  return produce({.opcode = Opcode::kFloorToInt, .operands = {x}}, Scalar::kInt);
}

Operand Builder::rarely(Operand condition) {
  if (condition.is_constant()) return condition;
  return produce({.opcode = Opcode::kRarely, .operands = {condition}}, Scalar::kBool);
}

Operand Builder::select(Operand condition, Operand if_true, Operand if_false) {
  return compute(Op::kSelect, if_true.type, {condition, if_true, if_false});
}

Flat Builder::produce(Instruction instruction, std::span<const Scalar> types) {
  if (types.empty()) return {};
  const void* const callee =
      instruction.routine ? static_cast<const void*>(instruction.routine) : instruction.external;
  Key key = {instruction.opcode, instruction.op,      instruction.index, callee,
             types[0],           instruction.operands};
  if (const auto found = available_.find(key); found != available_.end()) return found->second;
  Flat results;
  for (const Scalar type : types) results.push_back(add_register({type}));
  if (instruction.is_pure()) {
    made_available_.push_back(available_.emplace(std::move(key), results).first);
  }
  instruction.results = results;
  append(std::move(instruction));
  return results;
}

Operand Builder::produce(Instruction instruction, Scalar type) {
  return produce(std::move(instruction), std::span(&type, 1)).front();
}

Operand Builder::declare(Scalar type, int length) {
  const Operand variable = add_register({type, length});
  append({.opcode = Opcode::kDeclare, .results = {variable}});
  return variable;
}

void Builder::append_to(Block& block, Instruction instruction) {
  instruction_count_ += 1 + (instruction.operands.size() + instruction.results.size()) / 8;
  if (instruction_count_ > kMaxInstructions) {
    refuse_at(location_,
              fmt::format("the generated code would have over {} operations", kMaxInstructions));
  }
  if (instruction.location.file == nullptr) instruction.location = location_;
  block.push_back(std::move(instruction));
}

std::shared_ptr<Block> Builder::nested(const std::function<void()>& fill) {
  auto inner = std::make_shared<Block>();
  Block* const outer = std::exchange(block_, inner.get());
  const ir::Location location = location_;
  const std::size_t outer_count = made_available_.size();
  fill();
  for (; made_available_.size() > outer_count; made_available_.pop_back()) {
    available_.erase(made_available_.back());
  }
  block_ = outer;
  location_ = location;
  return inner;
}

Flat Builder::merge(std::span<const Arrival> arrivals, std::size_t first_inner) {
  Flat merged = *arrivals.front().values;
  std::map<Flat, Operand> variables;
  for (std::size_t slot = 0; slot < merged.size(); ++slot) {
    Operand& value = merged[slot];
    Flat sources;
    for (const Arrival& arrival : arrivals) sources.push_back((*arrival.values)[slot]);
    const bool in_scope = !value.is_register() || value.bits < first_inner;
    if (in_scope && std::ranges::count(sources, value) == std::ssize(sources)) continue;
    const auto [variable, is_new] = variables.try_emplace(sources);
    if (is_new) {
      variable->second = declare(value.type);
      for (std::size_t i = 0; i < arrivals.size(); ++i) {
        append_to(
            *arrivals[i].block,
            {.opcode = Opcode::kCopy, .operands = {sources[i]}, .results = {variable->second}});
      }
    }
    value = variable->second;
  }
  return merged;
}

Flat Builder::choose(Operand condition, const std::function<Flat()>& if_true,
                     const std::function<Flat()>& if_false) {
  if (condition.is_constant()) return condition.is_zero() ? if_false() : if_true();
  const std::size_t first_inner = register_count();
  Flat a, b;
  const std::shared_ptr<Block> first = nested([&] { a = if_true(); });
  const std::shared_ptr<Block> second = nested([&] { b = if_false(); });
  if (first->empty() && second->empty() && a.size() == 1) return {select(condition, a[0], b[0])};
  Flat merged = merge(std::array{Arrival{first.get(), &a}, Arrival{second.get(), &b}}, first_inner);
  if (!first->empty() || !second->empty()) {
    append({.opcode = Opcode::kIf, .operands = {condition}, .blocks = {first, second}});
  }
  return merged;
}

}  // namespace traxlab::backend
