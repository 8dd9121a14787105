#pragma once

#include <string>
#include <vector>

#include "compiler/backend/lower/program.hpp"
#include "compiler/material/dag.hpp"

namespace traxlab::backend {

/// Builds calls of ::traxlab::combiners and ::traxlab::lobes. No value here has derivatives.
class Library {
 public:
  using Arguments = std::vector<Flat>;

  /// With `is_flat`, what routines would share is put in line, and so are the parts' functions.
  Library(Program& program, Builder& builder, bool is_flat)
      : program_(program), builder_(builder), is_flat_(is_flat) {}

  /// With its constants folded in, and in line.
  Flat fold(const std::string& name, const Arguments& arguments) const {
    return call("combiners", name, arguments, Program::Knowing::kConstants);
  }
  /// Likewise, with all that it calls.
  Flat flatten(const std::string& name, const Arguments& arguments) const {
    return call("combiners", name, arguments, Program::Knowing::kEverything);
  }
  /// Through a routine that all parts share.
  Flat share(const std::string& name, const Arguments& arguments) const {
    return is_flat_ ? flatten(name, arguments)
                    : call("combiners", name, arguments, Program::Knowing::kSwitches);
  }
  /// Likewise, with a copy for each set of arguments that are zero. Only a short one is put in
  /// line.
  Flat lobe(const std::string& name, const Arguments& arguments, bool is_short = false) const {
    return call("lobes", name, arguments,
                is_flat_ && is_short ? Program::Knowing::kEverything : Program::Knowing::kZeros);
  }

  using Body = std::function<Flat(const Library& inner, const Arguments& arguments)>;
  /// Builds `body` as a function of that name, for a profiler to see, and calls it. What is known
  /// of the arguments and results is still known on the other side.
  Flat apart(const std::string& name, ir::Location location, Arguments arguments,
             const Body& body) const;

  Builder& builder() const { return builder_; }

 private:
  Flat call(const char* module, const std::string& name, Arguments arguments,
            Program::Knowing knowing) const;

  Program& program_;
  Builder& builder_;
  bool is_flat_;
};

/// A node that calls a function of ::traxlab::combiners, so that init can compute it ahead.
const material::Node* call_combiner(material::Dag& dag, const std::string& name,
                                    material::Nodes arguments, ir::Location location);

/// A float as a color; a color as it is.
inline Flat as_color(const Flat& value) { return value.size() == 1 ? Flat(3, value[0]) : value; }

}  // namespace traxlab::backend
