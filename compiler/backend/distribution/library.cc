#include "compiler/backend/distribution/library.hpp"

#include <algorithm>
#include <cassert>

#include "compiler/ir/module.hpp"

namespace traxlab::backend {
namespace {

/// Overloads differ in the number of their parameters, and the only arrays are of colors.
const ir::Function* find_overload(const ir::Module& module, const std::string& name,
                                  const Library::Arguments& arguments) {
  for (const ir::Function* function : module.find_functions(name)) {
    if (function->parameters.size() != arguments.size()) continue;
    std::vector<const ir::Type*> types;
    for (const ir::Variable* parameter : function->parameters) {
      const int colors = static_cast<int>(arguments[types.size()].size() / 3);
      const ir::Type* const type = parameter->type;
      types.push_back(type->is_deferred_array() ? ir::array_type(type->element, colors) : type);
    }
    return &ir::specialize(*function, types);
  }
  return nullptr;
}

}  // namespace

Flat Library::call(const char* module, const std::string& name, Arguments arguments,
                   Program::Knowing knowing) const {
  const ir::Function* const function = find_overload(support_module(module), name, arguments);
  if (function == nullptr) refuse_at(builder_.location(), "the library has no function " + name);
  Layout& layout = program_.layout();
  for (const ir::Variable* parameter : function->parameters) {
    Flat& argument = arguments[parameter->index];
    assert(argument.size() == layout.value_types(parameter->type).size());
    argument = layout.with_tangents(argument, parameter->type);
  }
  return layout.without_tangents(program_.call_routine(builder_, *function, arguments, knowing),
                                 function->result);
}

Flat Library::apart(const std::string& name, ir::Location location, Arguments arguments,
                    const Body& body) const {
  Flat passed;
  std::vector<Scalar> types;
  std::map<Operand, std::size_t> places;
  for (const Flat& argument : arguments) {
    for (const Operand& value : argument) {
      if (!value.is_register() || !places.try_emplace(value, passed.size()).second) continue;
      passed.push_back(value);
      types.push_back(value.type);
    }
  }
  Routine& routine = program_.lower(name, location, types, [&](Builder& inner, const Flat& given) {
    for (Flat& argument : arguments) {
      for (Operand& value : argument) {
        if (value.is_register()) value = given[places[value]];
      }
    }
    return body(Library(program_, inner, is_flat_), arguments);
  });
  routine.keeps_name = true;
  routine.is_always_inline = is_flat_;
  builder_.set_location(location);
  return call_out_of_line(builder_, routine, passed);
}

const material::Node* call_combiner(material::Dag& dag, const std::string& name,
                                    material::Nodes arguments, ir::Location location) {
  const ir::Function& function = *support_module("combiners").find_functions(name).front();
  return dag.call(function, std::move(arguments), location);
}

}  // namespace traxlab::backend
