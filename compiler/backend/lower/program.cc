#include "compiler/backend/lower/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/backend/lower/expressions.hpp"
#include "compiler/backend/lower/statements.hpp"
#include "compiler/backend/scalar/inline.hpp"
#include "compiler/ir/evaluate.hpp"
#include "compiler/ir/module.hpp"

namespace traxlab::backend {
namespace {

/// Of a call on constants, before it is left to run time.
constexpr std::uint64_t kMostFoldedSteps = 20'000;
/// Of a routine that has been specialized for all its constants, if it is to be put in line.
constexpr int kMostFoldedOperations = 1000;

/// Whether a routine gets a copy of its own for this argument. Other numbers are passed, since a
/// copy for each scale or seed would not fit an instruction cache.
bool is_worth_knowing(const Slot& slot, Operand argument) {
  if (argument.is_register()) return false;
  if (slot.in_large_array) return true;
  if (slot.role == Slot::Role::kSwitch) return argument.is_constant();
  return slot.role != Slot::Role::kNumber && argument.is_zero();
}

void collect_returns(const Block& block, std::vector<const Flat*>& returns) {
  for (const Instruction& instruction : block) {
    if (instruction.opcode == Opcode::kReturn) returns.push_back(&instruction.operands);
    for (const auto& inner : instruction.blocks) collect_returns(*inner, returns);
  }
}

void find_known_results(Routine& routine) {
  std::vector<const Flat*> returns;
  collect_returns(routine.body, returns);
  routine.known_results.resize(routine.results.size());
  for (std::size_t slot = 0; !returns.empty() && slot < routine.results.size(); ++slot) {
    const Operand value = (*returns.front())[slot];
    const bool from_caller = !value.is_register() || value.bits < routine.parameters.size();
    const auto agrees = [&](const Flat* values) { return (*values)[slot] == value; };
    if (from_caller && std::ranges::all_of(returns, agrees)) routine.known_results[slot] = value;
  }
  std::map<Flat, std::size_t> first_with;
  for (std::size_t slot = 0; slot < routine.results.size(); ++slot) {
    Flat values = {Operand::zero(routine.results[slot])};
    for (const Flat* returned : returns) values.push_back((*returned)[slot]);
    routine.first_equal.push_back(first_with.try_emplace(std::move(values), slot).first->second);
  }
}

Operand add_parameter(Routine& routine, Builder& builder, Scalar type, const std::string& name) {
  return routine.parameters.emplace_back(builder.add_register({type, 0, name}));
}

/// Of `f(...).tint`, the call's: what the optimiser leaves without a line is charged there.
ir::Location place_of_work(const ir::Expr& node) {
  const ir::Expr* whole = &node;
  while (whole->is(ir::Op::kMember)) whole = whole->operands[0];
  return whole->location.file != nullptr ? whole->location : node.location;
}

}  // namespace

Routine& Program::add_routine(const std::string& name, ir::Location location) {
  Routine& routine = routines_.emplace_back();
  routine.name = name;
  routine.location = location;
  return routine;
}

Routine& Program::lower(const std::string& name, ir::Location location,
                        std::span<const Scalar> parameters, const Body& body) {
  call_depth_ = 0;
  flattens_ = false;
  Routine& routine = add_routine(name, location);
  Builder builder(routine, instruction_count_);
  builder.set_location(location);
  for (const Scalar type : parameters) add_parameter(routine, builder, type, "");
  const Flat results = body(builder, routine.parameters);
  for (const Operand& result : results) routine.results.push_back(result.type);
  builder.set_location(location);
  builder.append({.opcode = Opcode::kReturn, .operands = results});
  find_known_results(routine);
  return routine;
}

const Routine& Program::lower_entry(const std::string& name, const ir::Expr& node,
                                    const material::ArgumentLayout& arguments) {
  return lower(name, place_of_work(node), {}, [&](Builder& builder, const Flat&) {
    const Variables variables = parameter_variables(layout_, arguments);
    return layout_.without_tangents(lower_expression(*this, builder, variables, node), node.type);
  });
}

const Routine& Program::lower_entry(const std::string& name, const ir::Function& function) {
  std::vector<Scalar> types;
  for (const ir::Variable* parameter : function.parameters) {
    std::ranges::copy(layout_.value_types(parameter->type), std::back_inserter(types));
  }
  return lower(name, function.location, types, [&](Builder& builder, const Flat& inputs) {
    std::vector<Flat> arguments;
    std::size_t first = 0;
    for (const ir::Variable* parameter : function.parameters) {
      const Flat values = slice(inputs, first, layout_.value_types(parameter->type).size());
      builder.name(values, parameter->name);
      arguments.push_back(layout_.with_tangents(values, parameter->type));
      first += values.size();
    }
    return layout_.without_tangents(call(builder, function, arguments), function.result);
  });
}

Flat Program::call(Builder& builder, const ir::Function& function,
                   const std::vector<Flat>& arguments) {
  if (function.external) return call_external(builder, function, arguments);
  if (std::optional<Flat> constant = evaluate(function, arguments)) return std::move(*constant);
  const ir::Function* const rule = derivative_rule(function, arguments);
  return call_routine(builder, rule != nullptr ? *rule : function, arguments);
}

std::optional<Flat> Program::evaluate(const ir::Function& function,
                                      const std::vector<Flat>& arguments) {
  if (function.varying) return std::nullopt;
  for (const Flat& argument : arguments) {
    if (!std::ranges::all_of(argument, &Operand::is_constant)) return std::nullopt;
  }
  std::vector<ir::Value> values;
  for (const ir::Variable* parameter : function.parameters) {
    std::optional<ir::Value> value = layout_.to_value(arguments[values.size()], parameter->type);
    if (!value) return std::nullopt;
    values.push_back(std::move(*value));
  }
  const auto result = ir::evaluate(function, values, {kMostFoldedSteps, nullptr});
  return result ? std::optional(layout_.constant(*result)) : std::nullopt;
}

Flat Program::call_routine(Builder& builder, const ir::Function& function,
                           const std::vector<Flat>& arguments, Knowing knowing) {
  if (flattens_) knowing = Knowing::kEverything;
  const bool folds = knowing >= Knowing::kConstants;
  Known known;
  Flat passed;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool is_known_zero =
        knowing == Knowing::kZeros && std::ranges::all_of(arguments[i], &Operand::is_zero);
    const bool is_captured = ir::find_annotation(function.parameters[i]->annotations,
                                                 "::traxlab::node::captured") != nullptr;
    auto argument = arguments[i].begin();
    for (const Slot& slot : layout_.slots(function.parameters[i]->type)) {
      const bool knows = (is_captured && !argument->is_register()) || is_known_zero ||
                         ((folds || knows_constants_) && argument->is_constant()) ||
                         is_worth_knowing(slot, *argument);
      known.push_back(knows ? std::optional(*argument) : std::nullopt);
      if (!knows) passed.push_back(*argument);
      ++argument;
    }
  }
  const Routine& routine = specialize(function, known, knowing == Knowing::kEverything);
  if (is_worth_inlining(routine, folds ? kMostFoldedOperations : kMostInlinedOperations)) {
    return inline_routine(builder, routine, passed);
  }
  return call_out_of_line(builder, routine, passed);
}

Flat call_out_of_line(Builder& builder, const Routine& routine, const Flat& passed) {
  Flat results = builder.produce({.opcode = Opcode::kCall, .routine = &routine, .operands = passed},
                                 routine.results);
  for (std::size_t slot = 0; slot < results.size(); ++slot) {
    results[slot] = results[routine.first_equal[slot]];
    if (const std::optional<Operand>& value = routine.known_results[slot]) {
      results[slot] = value->is_register() ? passed[value->bits] : *value;
    }
  }
  return results;
}

const Routine& Program::specialize(const ir::Function& function, const Known& known,
                                   bool flattens) {
  const Routine*& specialized = specialized_[{&function, known, flattens}];
  if (specialized != nullptr) return *specialized;
  if (++call_depth_ > kMaxCallDepth) {
    refuse_at(function.location, fmt::format("calls nest over {} deep", kMaxCallDepth));
  }
  Routine& routine = add_routine(function.name, function.location);
  routine.in_library = function.module != nullptr && function.module->in_library;
  routine.is_noinline = ir::find_annotation(function.annotations, "::anno::noinline") != nullptr;
  routine.is_always_inline = flattens;
  for (const Slot& slot : layout_.slots(function.result)) routine.results.push_back(slot.type);

  Builder builder(routine, instruction_count_);
  builder.set_location(function.location);
  std::vector<Flat> arguments;
  auto value = known.begin();
  for (const ir::Variable* parameter : function.parameters) {
    Flat& argument = arguments.emplace_back();
    for (const Slot& slot : layout_.slots(parameter->type)) {
      argument.push_back(*value ? **value
                                : add_parameter(routine, builder, slot.type, parameter->name));
      ++value;
    }
  }
  const bool flattened = std::exchange(flattens_, flattens);
  lower_body(*this, builder, function, arguments);
  flattens_ = flattened;
  find_known_results(routine);
  --call_depth_;
  specialized = &routine;
  return routine;
}

}  // namespace traxlab::backend
