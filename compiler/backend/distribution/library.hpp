#pragma once

#include <string>
#include <vector>

#include "compiler/backend/lower/program.hpp"

namespace traxlab::backend {

/// Builds calls of ::traxlab::combiners and ::traxlab::lobes. No value here has derivatives.
class Library {
 public:
  using Arguments = std::vector<Flat>;

  Library(Program& program, Builder& builder) : program_(program), builder_(builder) {}

  /// With its constants folded in, and in line.
  Flat fold(const std::string& name, const Arguments& arguments) const {
    return call("combiners", name, arguments, Program::Knowing::kConstants);
  }
  /// Through a routine that all parts share.
  Flat share(const std::string& name, const Arguments& arguments) const {
    return call("combiners", name, arguments, Program::Knowing::kSwitches);
  }
  /// Likewise, with a copy for each set of arguments that are zero.
  Flat lobe(const std::string& name, const Arguments& arguments) const {
    return call("lobes", name, arguments, Program::Knowing::kZeros);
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
};

/// A float as a color; a color as it is.
inline Flat as_color(const Flat& value) { return value.size() == 1 ? Flat(3, value[0]) : value; }

}  // namespace traxlab::backend
