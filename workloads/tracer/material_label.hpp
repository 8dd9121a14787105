#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace traxlab::tracer {

/// What reports need to know of a linked material.
struct MaterialLabel {
  struct Function {
    std::string role;  ///< "init", "evaluate", "sample", "pdf", "emission", "cutout", ...
    std::string symbol;
  };
  /// A lobe, layer, mix or modifier: see backend::Distribution::Part.
  struct Layer {
    std::string path;
    std::string function;
    std::string file;
    std::uint32_t line = 0;
    int parent = -1;
    std::string label;
  };

  std::string name;
  std::string definition;
  int code = -1;  ///< the same for those that share their functions; -1 if it is unused
  std::uint32_t argument_bytes = 0;
  std::uint32_t cache_bytes = 0;  ///< of the text_results that it fills
  std::vector<Function> functions = {};
  std::vector<Layer> layers = {};
};

/// The names of the program's counters for material `number`: the thread-cycles spent in its
/// functions, and the points at which they were called.
std::string cycles_counter(std::size_t number);
std::string points_counter(std::size_t number);

}  // namespace traxlab::tracer
