#pragma once

#include <deque>
#include <map>

#include "compiler/backend/lower/arrays.hpp"
#include "compiler/backend/lower/layout.hpp"
#include "compiler/backend/options.hpp"
#include "compiler/material/argument_block.hpp"

namespace traxlab::backend {

/// The routines and tables of one link unit. It lowers each function once for each combination of
/// switches, known derivatives and constant tables that it is called with.
class Program {
 public:
  static constexpr int kMaxCallDepth = 200;

  Program(const CodeOptions& options, material::ResourceTable& resources)
      : options_(options), layout_(options.derivatives, resources) {}

  /// Computes a node of a material's DAG. Its results have no derivatives.
  const Routine& lower_entry(const std::string& name, const ir::Expr& node,
                             const material::ArgumentLayout& arguments);
  /// Calls the function. Neither its parameters nor its results have derivatives.
  const Routine& lower_entry(const std::string& name, const ir::Function& function);

  /// Builds what a routine does with its parameters, and returns its results.
  using Body = std::function<Flat(Builder& builder, const Flat& parameters)>;
  Routine& lower(const std::string& name, ir::Location location, std::span<const Scalar> parameters,
                 const Body& body);

  /// Builds a call of any function, external or not, and returns its value.
  Flat call(Builder& builder, const ir::Function& function, const std::vector<Flat>& arguments);

  /// Which arguments a function gets a copy of its own for. Each includes those before it.
  enum class Knowing : std::uint8_t {
    kSwitches,
    kZeros,       ///< whole arguments that are zero
    kConstants,   ///< and the copy is put in line, if it has one way out
    kEverything,  ///< and so is every call that it makes, until no call is left
  };
  /// Of a function that has a body.
  Flat call_routine(Builder& builder, const ir::Function& function,
                    const std::vector<Flat>& arguments, Knowing knowing = Knowing::kSwitches);

  /// From now on every call is kConstants, but stays a call. For analysis: the code is too large.
  void specialize_for_every_constant() { knows_constants_ = true; }

  const CodeOptions& options() const { return options_; }
  Layout& layout() { return layout_; }
  Tables& tables() { return tables_; }
  const Tables& tables() const { return tables_; }

 private:
  /// For each slot of the parameters, what the routine may count on.
  using Known = std::vector<std::optional<Operand>>;

  Routine& add_routine(const std::string& name, ir::Location location);
  std::optional<Flat> evaluate(const ir::Function& function, const std::vector<Flat>& arguments);
  const Routine& specialize(const ir::Function& function, const Known& known, bool flattens);

  // In externals.cc.
  const ir::Function* derivative_rule(const ir::Function& function,
                                      const std::vector<Flat>& arguments);
  Flat call_external(Builder& builder, const ir::Function& function,
                     const std::vector<Flat>& arguments);
  Flat call_runtime(Builder& builder, const ir::Function& function, std::vector<Flat> arguments);
  Flat call_primitive(Builder& builder, const ir::Function& function,
                      const std::vector<Flat>& arguments);
  Flat read_state(Builder& builder, const ir::Function& function, const Flat& index);

  const CodeOptions& options_;
  Layout layout_;
  Tables tables_;
  std::deque<Routine> routines_;
  std::map<std::tuple<const ir::Function*, Known, bool>, const Routine*> specialized_;
  std::size_t instruction_count_ = 0;
  int call_depth_ = 0;
  bool knows_constants_ = false;
  bool flattens_ = false;  // within a call that knows everything
};

/// Its results, as the caller's own values where those are known.
Flat call_out_of_line(Builder& builder, const Routine& routine, const Flat& passed);

/// ::traxlab::NAME, one of the back end's own modules. They are loaded once, apart from any user's.
const ir::Module& support_module(const std::string& name);

}  // namespace traxlab::backend
