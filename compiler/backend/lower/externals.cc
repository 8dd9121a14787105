// Calls of functions that have no body. Nearly all get one from compiler/library/traxlab, which
// leaves only its few primitives to be built here.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "compiler/backend/lower/arithmetic.hpp"
#include "compiler/backend/lower/program.hpp"
#include "compiler/mdl/loader.hpp"

namespace traxlab::backend {
namespace {

constexpr std::string_view kPrimitivesModule = "::traxlab::primitives";
constexpr std::string_view kRuntimeModule = "::traxlab::runtime";
constexpr std::string_view kFrameRuntimeModule = "::traxlab::frame_runtime";

/// The export of that name whose parameters are `function`'s, or null. Types are compared by name,
/// since they may come from different loaders.
const ir::Function* find_stand_in(const std::string& module, const std::string& name,
                                  const ir::Function& function) {
  const auto type_name = [](const ir::Variable* parameter) {
    return parameter->type->qualified_name();
  };
  for (const ir::Function* candidate : support_module(module).find_functions(name)) {
    if (std::ranges::equal(candidate->parameters, function.parameters, {}, type_name, type_name)) {
      return candidate;
    }
  }
  return nullptr;
}

}  // namespace

const ir::Module& support_module(const std::string& name) {
  static std::mutex mutex;
  static mdl::Loader loader;
  static std::map<std::string, mdl::ModulePtr> modules;
  const std::scoped_lock lock(mutex);
  mdl::ModulePtr& module = modules[name];
  if (!module) module = loader.load_module("::traxlab::" + name);
  return *module;
}

const ir::Function* Program::derivative_rule(const ir::Function& function,
                                             const std::vector<Flat>& arguments) {
  if (!options_.derivatives || function.module == nullptr || function.module->name != "::math") {
    return nullptr;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (layout_.has_tangents(arguments[i], function.parameters[i]->type)) {
      return find_stand_in("slopes", function.name, function);
    }
  }
  return nullptr;
}

Flat Program::call_external(Builder& builder, const ir::Function& function,
                            const std::vector<Flat>& arguments) {
  const std::string& module = function.module->name;
  if (module == kPrimitivesModule) return call_primitive(builder, function, arguments);
  if (module == kRuntimeModule || module == kFrameRuntimeModule) {
    return call_runtime(builder, function, arguments);
  }
  if (module == "::debug") return {Operand::of_bool(true)};
  const ir::Function* const body = find_stand_in(
      module == "::state" ? "state_functions" : "resource_functions", function.name, function);
  if (body == nullptr) {
    refuse_at(builder.location(), "no code can be generated for " + function.signature());
  }
  return call(builder, *body, arguments);
}

Flat Program::call_runtime(Builder& builder, const ir::Function& function,
                           std::vector<Flat> arguments) {
  // The runtime is given derivatives as plain numbers, and gives none back.
  Flat operands;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ir::Type* const type = function.parameters[i]->type;
    const Flat values = layout_.without_tangents(arguments[i], type);
    operands += values;
    arguments[i] = layout_.with_tangents(values, type);
  }
  const bool is_frames = function.module->name == kFrameRuntimeModule;
  if (is_frames ? !options_.in_frame : options_.runtime == Runtime::kBuiltIn) {
    const char* const stand_ins = is_frames ? "no_frame" : "built_in_runtime";
    if (const ir::Function* body = find_stand_in(stand_ins, function.name, function)) {
      // A look-up whose derivatives are zero needs no code for the mipmap.
      return call_routine(builder, *body, arguments, Knowing::kZeros);
    }
  }
  const Flat results = builder.produce(
      {.opcode = Opcode::kCallRenderer, .external = &function, .operands = std::move(operands)},
      layout_.value_types(function.result));
  return layout_.with_tangents(results, function.result);
}

Flat Program::call_primitive(Builder& builder, const ir::Function& function,
                             const std::vector<Flat>& arguments) {
  const std::string& name = function.name;
  Flat first = arguments.empty() ? Flat() : arguments[0];
  const auto plain = [&](Operand value) { return layout_.with_tangents({value}, function.result); };
  const auto slot = [&](std::size_t index) {
    return plain(index < first.size() ? first[index] : Operand::zero(Scalar::kFloat));
  };
  if (name == "number") return first;
  if (name == "texture_spaces") return {Operand::of_int(options_.texture_spaces)};
  if (name == "is_known_zero")
    return {Operand::of_bool(std::ranges::all_of(first, &Operand::is_zero))};
  if (name == "rarely") return {builder.rarely(first[0])};
  if (name == "has_rays") return {Operand::of_bool(!knows_constants_)};
  if (name == "value") return slot(0);
  if (name == "ddx") return slot(1);
  if (name == "ddy") return slot(2);
  if (name == "with_derivatives") {
    return options_.derivatives ? Flat{first[0], arguments[1][0], arguments[2][0]} : first;
  }
  if (name == "chain") {
    return Arithmetic(builder, layout_).chain(first, arguments[1][0], arguments[2]);
  }
  if (name == "resource_int" || name == "resource_float") {
    const Flat address = {first[0], arguments[1][0]};
    return plain(builder.produce({.opcode = Opcode::kResourceWord, .operands = address},
                                 scalar_of(function.result)));
  }
  return read_state(builder, function, first);
}

Flat Program::read_state(Builder& builder, const ir::Function& function, const Flat& index) {
  const int number = find_state_field(function.name);
  const StateField& field = kStateFields.at(number);
  const auto zero = [&] { return layout_.constant(ir::Value::zero(function.result)); };
  if (options_.state[number] == StateAccess::kZero) return zero();
  if (field.is_derivative && !options_.derivatives) return zero();
  const auto read = [&] {
    const Flat values =
        builder.produce({.opcode = Opcode::kState, .index = number, .operands = index},
                        layout_.value_types(function.result));
    return layout_.with_tangents(values, function.result);
  };
  if (index.empty()) return read();
  return builder.choose(in_range(builder, index[0], options_.element_count(field)), read, zero);
}

}  // namespace traxlab::backend
