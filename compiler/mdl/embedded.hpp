#pragma once

#include <string>
#include <vector>

#include "compiler/ir/location.hpp"

namespace traxlab::mdl {

/// MDL that is made from pieces of another file, such as the code in a graph.
struct Embedded {
  std::string text;
  /// Where each byte of the text stands, and then its end. All are in one file.
  std::vector<ir::Location> places;
};

}  // namespace traxlab::mdl
