// What a result record keeps of the MDL materials that its program links.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/observe/statistics.hpp"

namespace traxlab::app {

/// A material's share of the frame: the time in its generated functions.
struct MaterialShare {
  std::string name;
  std::string definition;  ///< "::example::glossy"
  std::uint32_t code = 0;  ///< the same for those that share their functions
  std::uint64_t points = 0;
  std::uint64_t thread_cycles = 0;
  double share = 0;  ///< of all thread-cycles
};

/// One generated function, with all that it calls.
struct FunctionCost {
  std::string name;  ///< "init", "evaluate", "sample", "pdf", "emission", "cutout", ...
  std::uint64_t calls = 0;
  sim::ThreadCycles thread_cycles;  ///< of all the calls
  std::uint32_t code_bytes = 0;
  std::uint32_t stack_bytes = 0;  ///< on the deepest chain of calls that its code has

  /// Thread-cycles for each call, or 0.
  double cycles_per_call() const {
    return calls == 0 ? 0 : static_cast<double>(thread_cycles.total()) / static_cast<double>(calls);
  }
};

/// What the material on the ball costs.
struct MaterialCost {
  std::string name;
  /// init, evaluate, sample and pdf, in that order; then any other that was called.
  std::vector<FunctionCost> functions;
  std::uint64_t points = 0;         ///< at which it was shaded
  std::uint64_t icache_misses = 0;  ///< lines fetched, by the whole program
  std::uint32_t code_bytes = 0;     ///< what functions share is counted once
  std::uint32_t stack_bytes = 0;
  std::uint32_t argument_bytes = 0;
  std::uint32_t cache_bytes = 0;  ///< text_results
  std::uint64_t resource_bytes = 0;

  /// Of all the functions.
  sim::ThreadCycles thread_cycles() const {
    sim::ThreadCycles sum;
    for (const FunctionCost& function : functions) sum += function.thread_cycles;
    return sum;
  }
};

/// A lobe, layer, mix or modifier, in a profile.
struct ProfileLayer {
  std::string material;
  std::string path;      ///< "surface.scattering.base"
  std::string function;  ///< "fresnel_layer"
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t depth = 0;  ///< of the layers that hold it, which come before it
  std::uint64_t self = 0;   ///< thread-cycles
  std::uint64_t total = 0;  ///< with the layers that it holds
};

}  // namespace traxlab::app
